// stmatrix into a tile whose swizzle was chosen for rows of another length.
#include <cstdio>
#include <cute/tensor.hpp>

using namespace cute;

__global__ void epilogue(const uint16_t* in, uint16_t* out) {
  auto plain = Layout<Shape<_16, _64>, Stride<_64, _1>>{};
  auto layout = composition(Swizzle<2, 3, 2>{}, Layout<Shape<_16, _64>, Stride<_64, _1>>{});
  __shared__ __align__(16) uint16_t smem[cosize_v<decltype(layout)>];
  Tensor source = make_tensor(make_gmem_ptr(in), plain);
  Tensor target = make_tensor(make_gmem_ptr(out), plain);
  Tensor tile = make_tensor(make_smem_ptr(smem), layout);

  auto mma = make_tiled_mma(SM80_16x8x16_F16F16F16F16_TN{}, Layout<Shape<_1, _1>>{}, Tile<_16, _16, _16>{});
  Tensor mine = mma.get_slice(threadIdx.x).partition_C(source);
  Tensor values = make_tensor<uint16_t>(shape(mine));
  copy(mine, values);
  auto store = make_tiled_copy_C(Copy_Atom<SM90_U32x4_STSM_N, uint16_t>{}, mma);
  copy(store, store.get_slice(threadIdx.x).retile_S(values), store.get_slice(threadIdx.x).partition_D(tile));
  __syncthreads();

  auto drain = make_tiled_copy(Copy_Atom<UniversalCopy<uint128_t>, uint16_t>{}, Layout<Shape<_4, _8>, Stride<_8, _1>>{},
                               Layout<Shape<_1, _8>>{});
  copy(drain, drain.get_slice(threadIdx.x).partition_S(tile), drain.get_slice(threadIdx.x).partition_D(target));
}

int main() {
  constexpr int inputs = 1024, outputs = 1024;
  static uint16_t in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  uint16_t *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  epilogue<<<1, 32>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
