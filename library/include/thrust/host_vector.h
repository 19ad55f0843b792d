namespace thrust {
template <class T> using host_vector = std::__vector<T, false>;
template <class T> using device_vector = std::__vector<T, true>;
template <class T> using universal_vector = std::__vector<T, true>;
}  // namespace thrust
