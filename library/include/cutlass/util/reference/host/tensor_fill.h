namespace cutlass::reference::host {
template <class T, class L> void TensorFill(TensorView<T, L> view, auto value) {
  if (view.size() == view.capacity())
    __fill(view.data(), view.size(), T(value));
  else
    view.__visit([&](auto const& where) { view.at(where) = T(value); });
}
template <class T, class L> void TensorFill(TensorView<T, L> view) { TensorFill(view, 0); }
template <class T> void BlockFillSequential(T* start, long count, T step = T(1), T next = T(0)) {
  for (long i = 0; i < count; ++i) {
    start[i] = next;
    next = T(next + step);
  }
}
bool TensorEquals(auto const& a, auto const& b) {
  bool all = a.extent() == b.extent();
  if (all) a.__visit([&](auto const& where) { all = all && a.at(where) == b.at(where); });
  return all;
}
}  // namespace cutlass::reference::host
