namespace cutlass::epilogue::collective::detail {
template <class GlobalStride, class T, class Tile> constexpr auto sm90_get_smem_store_op_for_accumulator() {
  constexpr bool wide = size<1>(Tile{}) % 16 == 0;
  if constexpr (sizeof(T) == 2 && is_constant_v<1, decltype(size<0>(GlobalStride{}))>)
    return conditional_t<wide, SM90_U16x8_STSM_T, SM90_U16x4_STSM_T>{};
  else if constexpr (sizeof(T) == 2 && is_constant_v<1, decltype(size<1>(GlobalStride{}))>)
    return conditional_t<wide, SM90_U32x4_STSM_N, SM90_U32x2_STSM_N>{};
  else
    return AutoVectorizingCopyWithAssumedAlignment<128>{};
}
}  // namespace cutlass::epilogue::collective::detail
