const ARCHITECTURES = [50, 60, 61, 70, 72, 75, 80, 86, 89, 90, 100, 101, 103, 120];
const FAST_MATH = ['cos', 'sin', 'sqrt', 'exp', 'log', 'tanh'];

/** What the traits and the device code of kernel libraries take from CUTLASS. */
export const DEVICE_TEXT = `
${ARCHITECTURES.map((level) => `struct Sm${level} { static constexpr int kMinComputeCapability = ${level}; };`).join('\n')}
${FAST_MATH.map((name) => `template <class T> T fast_${name}(T x) { return T(${name}(double(x))); }`).join('\n')}
template <class T> constexpr T fast_min(T a, T b) { return b < a ? b : a; }
template <class T> constexpr T fast_max(T a, T b) { return a < b ? b : a; }
template <int B, int M, int S> constexpr size_t alignment_for_swizzle(Swizzle<B, M, S>) { return size_t(1) << (B + M + cute::abs(S)); }
template <class L> constexpr size_t alignment_for_swizzle(L layout) { return alignment_for_swizzle(get_swizzle_portion(layout)); }
template <class N> constexpr auto sm90_cluster_shape_to_tma_atom(N blocks) {
  if constexpr (size(N{}) == 1) return SM90_TMA_LOAD{}; else return SM90_TMA_LOAD_MULTICAST{};
}
struct KernelHardwareInfo {
  int device_id = 0, sm_count = 0, max_active_clusters = 0;
  static int query_device_multiprocessor_count(int device = 0) {
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, device);
    return properties.multiProcessorCount;
  }
};
template <class Operator> __global__ void device_kernel(typename Operator::Params const params) {
  extern __shared__ char smem[];
  Operator op;
  op(params, smem);
}
template <class Operator> Status kernel_launch(dim3 grid, dim3 block, size_t bytes, auto stream, auto const& params, bool early) {
  device_kernel<Operator><<<grid, block, bytes>>>(params);
  return Status::kSuccess;
}
template <class GlobalStride, class T, class Tile> constexpr auto sm90_get_smem_store_op_for_accumulator() {
  constexpr bool wide = size<1>(Tile{}) % 16 == 0;
  if constexpr (sizeof(T) == 2 && is_constant_v<1, decltype(size<0>(GlobalStride{}))>) return conditional_t<wide, SM90_U16x8_STSM_T, SM90_U16x4_STSM_T>{};
  else if constexpr (sizeof(T) == 2 && is_constant_v<1, decltype(size<1>(GlobalStride{}))>) return conditional_t<wide, SM90_U32x4_STSM_N, SM90_U32x2_STSM_N>{};
  else return AutoVectorizingCopyWithAssumedAlignment<128>{};
}
`;
