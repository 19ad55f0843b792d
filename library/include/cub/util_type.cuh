namespace cub {
template <class T> struct Uninitialized {
  T storage;
  T& Alias() { return storage; }
};
template <int N> struct Log2 {
  static constexpr int VALUE = N <= 1 ? 0 : 32 - __builtin_clz(N - 1);
};
template <int N> struct PowerOfTwo {
  static constexpr bool VALUE = (N & (N - 1)) == 0;
};
template <int N> struct Int2Type {
  static constexpr int VALUE = N;
};

int RowMajorTid(int x, int y, int z) { return (z == 1 ? 0 : threadIdx.z * x * y) + (y == 1 ? 0 : threadIdx.y * x) + threadIdx.x; }
template <int Lanes, int = 0> unsigned WarpMask(unsigned warp) {
  return (~0u >> (32 - Lanes)) << (PowerOfTwo<Lanes>::VALUE && Lanes < 32 ? warp * Lanes : 0);
}
void CTA_SYNC() { __syncthreads(); }
void WARP_SYNC(unsigned members) { __syncwarp(members); }
}  // namespace cub

constexpr int CUB_WARP_THREADS(int) { return 32; }
constexpr int CUB_PTX_WARP_THREADS = 32;
