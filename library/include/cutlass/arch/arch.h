struct Sm50 {
  static constexpr int kMinComputeCapability = 50;
};
struct Sm60 {
  static constexpr int kMinComputeCapability = 60;
};
struct Sm61 {
  static constexpr int kMinComputeCapability = 61;
};
struct Sm70 {
  static constexpr int kMinComputeCapability = 70;
};
struct Sm72 {
  static constexpr int kMinComputeCapability = 72;
};
struct Sm75 {
  static constexpr int kMinComputeCapability = 75;
};
struct Sm80 {
  static constexpr int kMinComputeCapability = 80;
};
struct Sm86 {
  static constexpr int kMinComputeCapability = 86;
};
struct Sm89 {
  static constexpr int kMinComputeCapability = 89;
};
struct Sm90 {
  static constexpr int kMinComputeCapability = 90;
};
struct Sm100 {
  static constexpr int kMinComputeCapability = 100;
};
struct Sm101 {
  static constexpr int kMinComputeCapability = 101;
};
struct Sm103 {
  static constexpr int kMinComputeCapability = 103;
};
struct Sm120 {
  static constexpr int kMinComputeCapability = 120;
};
template <class T> T fast_cos(T x) { return T(cos(double(x))); }
template <class T> T fast_sin(T x) { return T(sin(double(x))); }
template <class T> T fast_sqrt(T x) { return T(sqrt(double(x))); }
template <class T> T fast_exp(T x) { return T(exp(double(x))); }
template <class T> T fast_log(T x) { return T(log(double(x))); }
template <class T> T fast_tanh(T x) { return T(tanh(double(x))); }
template <class T> constexpr T fast_min(T a, T b) { return b < a ? b : a; }
template <class T> constexpr T fast_max(T a, T b) { return a < b ? b : a; }
template <int B, int M, int S> constexpr size_t alignment_for_swizzle(Swizzle<B, M, S>) {
  return size_t(1) << (B + M + cute::abs(S));
}
template <class L> constexpr size_t alignment_for_swizzle(L layout) {
  return alignment_for_swizzle(get_swizzle_portion(layout));
}
template <class N> constexpr auto sm90_cluster_shape_to_tma_atom(N blocks) {
  if constexpr (size(N{}) == 1)
    return SM90_TMA_LOAD{};
  else
    return SM90_TMA_LOAD_MULTICAST{};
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
template <class Operator>
Status kernel_launch(dim3 grid, dim3 block, size_t bytes, auto stream, auto const& params, bool early) {
  device_kernel<Operator><<<grid, block, bytes>>>(params);
  return Status::kSuccess;
}
template <class GlobalStride, class T, class Tile> constexpr auto sm90_get_smem_store_op_for_accumulator() {
  constexpr bool wide = size<1>(Tile{}) % 16 == 0;
  if constexpr (sizeof(T) == 2 && is_constant_v<1, decltype(size<0>(GlobalStride{}))>)
    return conditional_t<wide, SM90_U16x8_STSM_T, SM90_U16x4_STSM_T>{};
  else if constexpr (sizeof(T) == 2 && is_constant_v<1, decltype(size<1>(GlobalStride{}))>)
    return conditional_t<wide, SM90_U32x4_STSM_N, SM90_U32x2_STSM_N>{};
  else
    return AutoVectorizingCopyWithAssumedAlignment<128>{};
}
