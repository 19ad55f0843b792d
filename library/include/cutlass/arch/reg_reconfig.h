namespace cutlass::arch {
template <uint32_t N> void warpgroup_reg_alloc() {}
template <uint32_t N> void warpgroup_reg_dealloc() {}
}  // namespace cutlass::arch
