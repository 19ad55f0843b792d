// One atom, named as a type, lays out both operands of an MMA. Vectors go in, and ldmatrix takes them out.
#include <cstdio>
#include <cute/tensor.hpp>

using namespace cute;

using Atom = Layout<Shape<_8, _64>, Stride<_64, _1>>;
using LayoutA = decltype(tile_to_shape(Atom{}, Shape<_32, _64>{}));
using LayoutB = decltype(tile_to_shape(Atom{}, Shape<_16, _64>{}));

__global__ void multiply(const half_t* in, float* out) {
  __shared__ __align__(16) half_t a[cosize_v<LayoutA>];
  __shared__ __align__(16) half_t b[cosize_v<LayoutB>];
  Tensor gA = make_tensor(make_gmem_ptr(in), Layout<Shape<_32, _64>, Stride<_64, _1>>{});
  Tensor gB = make_tensor(make_gmem_ptr(in + 2048), Layout<Shape<_16, _64>, Stride<_64, _1>>{});
  Tensor gC = make_tensor(make_gmem_ptr(out), Layout<Shape<_32, _16>>{});
  Tensor sA = make_tensor(make_smem_ptr(a), LayoutA{});
  Tensor sB = make_tensor(make_smem_ptr(b), LayoutB{});

  auto load = make_tiled_copy(Copy_Atom<UniversalCopy<uint128_t>, half_t>{}, Layout<Shape<_8, _8>, Stride<_8, _1>>{},
                              Layout<Shape<_1, _8>>{});
  auto loader = load.get_slice(threadIdx.x);
  copy(load, loader.partition_S(gA), loader.partition_D(sA));
  copy(load, loader.partition_S(gB), loader.partition_D(sB));
  __syncthreads();

  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2, _1>>{}, Tile<_32, _16, _16>{});
  auto thread = mma.get_slice(threadIdx.x);
  Tensor rA = thread.partition_fragment_A(sA);
  Tensor rB = thread.partition_fragment_B(sB);
  Tensor rC = thread.partition_fragment_C(gC);
  auto readA = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
  auto readB = make_tiled_copy_B(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);
  copy(readA, readA.get_slice(threadIdx.x).partition_S(sA), readA.get_slice(threadIdx.x).retile_D(rA));
  copy(readB, readB.get_slice(threadIdx.x).partition_S(sB), readB.get_slice(threadIdx.x).retile_D(rB));
  clear(rC);
  gemm(mma, rA, rB, rC);
  copy(rC, thread.partition_C(gC));
}

int main() {
  constexpr int inputs = 3072, outputs = 512;
  static half_t in[inputs];
  static float out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = half_t(i * 37 % 1021 % 8);
  half_t* d_in;
  float* d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  multiply<<<1, 64>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
