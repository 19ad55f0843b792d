// Threads write a tile under one of the hardware's layouts, and TMA stores it.
#include <cstdio>
#include <cute/tensor.hpp>
#include <cute/atom/copy_traits_sm90_tma.hpp>
using namespace cute;

using SmemLayout = decltype(tile_to_shape(GMMA::Layout_K_SW32_Atom<float>{}, Shape<_32, _32>{}));

template <class Store> __global__ void store(const __grid_constant__ Store tma, const float* in) {
  __shared__ __align__(1024) float memory[cosize_v<SmemLayout>];
  Tensor tile = make_tensor(make_smem_ptr(memory), SmemLayout{});
  for (int r = 0; r < 32; r++) tile(r, threadIdx.x) = in[r * 32 + threadIdx.x];
  tma_store_fence();
  __syncthreads();
  if (threadIdx.x == 0) {
    auto slice = tma.get_slice(0);
    copy(tma, slice.partition_S(tile), slice.partition_D(tma.get_tma_tensor(Shape<_32, _32>{})));
    tma_store_arrive();
    tma_store_wait<0>();
  }
}

int main() {
  static float in[1024];
  static float out[1024];
  for (int i = 0; i < 1024; ++i) in[i] = float(float(i * 37 % 31));
  float* d_in;
  float* d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  cudaMemset(d_out, 0, sizeof(out));
  Tensor target = make_tensor(make_gmem_ptr(d_out), Layout<Shape<_32, _32>, Stride<_32, _1>>{});
  auto tma = make_tma_copy(SM90_TMA_STORE{}, target, SmemLayout{});
  store<<<1, 32>>>(tma, d_in);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < 1024; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
