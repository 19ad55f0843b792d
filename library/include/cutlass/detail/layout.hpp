namespace cutlass::detail {
template <int B, int M, int S> constexpr size_t alignment_for_swizzle(Swizzle<B, M, S>) {
  return size_t(1) << (B + M + cute::abs(S));
}
template <class L> constexpr size_t alignment_for_swizzle(L layout) {
  return alignment_for_swizzle(get_swizzle_portion(layout));
}
}  // namespace cutlass::detail
