namespace cutlass::gemm::collective::detail {
template <class N> constexpr auto sm90_cluster_shape_to_tma_atom(N blocks) {
  if constexpr (size(N{}) == 1)
    return SM90_TMA_LOAD{};
  else
    return SM90_TMA_LOAD_MULTICAST{};
}
}  // namespace cutlass::gemm::collective::detail
