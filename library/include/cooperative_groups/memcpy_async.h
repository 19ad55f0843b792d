namespace cooperative_groups {
// Elements narrower than 4 bytes move in the widest pieces that both addresses allow.
template <class T, class Size> void memcpy_async(auto const& group, T* to, auto const* from, Size bytes) {
  constexpr size_t promised = cuda::__alignment<T, Size>();
  size_t common = (size_t)to | (size_t)from | size_t(bytes);
  if (promised >= 4)
    cuda::__copy_async<promised>(group, to, from, bytes);
  else if (common % 16 == 0)
    cuda::__copy_async<16>(group, to, from, bytes);
  else if (common % 4 == 0)
    cuda::__copy_async<4>(group, to, from, bytes);
  else
    cuda::__copy_async<promised>(group, to, from, bytes);
  __pipeline_commit();
}
template <class T> void memcpy_async(auto const& group, T* to, size_t room, T const* from, size_t count) {
  memcpy_async(group, to, from, (room < count ? room : count) * sizeof(T));
}
template <unsigned Pending> void wait_prior(auto const& group) {
  __pipeline_wait_prior(Pending);
  group.sync();
}
void wait(auto const& group) { wait_prior<0>(group); }
}  // namespace cooperative_groups
