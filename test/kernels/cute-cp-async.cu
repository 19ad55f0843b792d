// cp.async.ca into dynamic shared memory, under a layout that the host makes, with no `using namespace`.
#include <cstdio>
#include <cute/tensor.hpp>

template <class SmemLayout>
__global__ void blocks(SmemLayout layout, const float* in, float* out) {
  using cute::Layout, cute::Shape, cute::Stride, cute::_1, cute::_4, cute::_8, cute::_32;
  extern __shared__ __align__(16) float smem[];
  auto tile = cute::make_tensor(cute::make_smem_ptr(smem), layout);
  auto source = cute::make_tensor(cute::make_gmem_ptr(in), Layout<Shape<_32, _32>, Stride<_32, _1>>{});
  auto target = cute::make_tensor(cute::make_gmem_ptr(out), Layout<Shape<_32, _32>, Stride<_32, _1>>{});

  auto load = cute::make_tiled_copy(cute::Copy_Atom<cute::SM80_CP_ASYNC_CACHEALWAYS<cute::uint128_t>, float>{},
                                    Layout<Shape<_4, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _4>>{});
  cute::copy(load, load.get_slice(threadIdx.x).partition_S(source), load.get_slice(threadIdx.x).partition_D(tile));
  cute::cp_async_fence();
  cute::cp_async_wait<0>();
  __syncthreads();

  auto drain = cute::make_tiled_copy(cute::Copy_Atom<cute::UniversalCopy<cute::uint128_t>, float>{},
                                     Layout<Shape<_32, _1>>{}, Layout<Shape<_1, _4>>{});
  cute::copy(drain, drain.get_slice(threadIdx.x).partition_S(tile), drain.get_slice(threadIdx.x).partition_D(target));
}

int main() {
  constexpr int inputs = 1024, outputs = 1024;
  static float in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  auto layout = cute::make_layout(cute::Shape<cute::_32, cute::Shape<cute::_4, cute::_8>>{},
                                  cute::Stride<cute::_4, cute::Stride<cute::_1, cute::_128>>{});
  blocks<<<1, 32, cute::cosize(layout) * sizeof(float)>>>(layout, d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
