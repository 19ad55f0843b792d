// One tile under two layouts that are written apart: it is filled through one and read through the other.
#include <cstdio>
#include <cute/tensor.hpp>

using namespace cute;

__global__ void transpose(const float* in, float* out) {
  __shared__ float smem[32 * 32];
  auto shape = make_shape(Int<32>{}, Int<32>{});
  Tensor source = make_tensor(make_gmem_ptr(in), make_layout(shape));
  Tensor target = make_tensor(make_gmem_ptr(out), make_layout(shape));
  Tensor tile = make_tensor(make_smem_ptr(smem), make_layout(shape));
  Tensor transposed = make_tensor(make_smem_ptr(smem), make_layout(shape, LayoutRight{}));
  auto threads = Layout<Shape<_32, _8>>{};
  copy(local_partition(source, threads, threadIdx.x), local_partition(tile, threads, threadIdx.x));
  __syncthreads();
  copy(local_partition(transposed, threads, threadIdx.x), local_partition(target, threads, threadIdx.x));
}

int main() {
  constexpr int inputs = 1024, outputs = 1024;
  static float in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  transpose<<<1, 256>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
