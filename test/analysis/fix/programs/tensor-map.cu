// TMA loads a tile, of which each thread then reads a row.
#include <cstdio>
#include <cstdint>
#include <cuda.h>

constexpr int SIDE = 32;

__device__ void copy_in(void* to, const CUtensorMap* map, unsigned bar) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, 0}], [%2];"
               :: "r"((unsigned)__cvta_generic_to_shared(to)), "l"(map), "r"(bar) : "memory");
}

__global__ void rows(const __grid_constant__ CUtensorMap map, float* out) {
  __shared__ alignas(128) float tile[SIDE][SIDE];
  __shared__ uint64_t barrier;
  int t = threadIdx.x;
  unsigned bar = __cvta_generic_to_shared(&barrier);
  if (t == 0) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" :: "r"(bar));
    asm volatile("fence.proxy.async.shared::cta;");
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 4096;" :: "r"(bar));
    copy_in(tile, &map, bar);
  }
  __syncthreads();
  asm volatile("{ .reg .pred p; wait: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], 0; @!p bra wait; }" :: "r"(bar) : "memory");
  for (int c = 0; c < SIDE; c += 4) ((float4*)out)[c * 8 + t] = *(float4*)&tile[t][c];
  // more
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
  CUtensorMap map;
  cuuint64_t extents[] = {SIDE, SIDE}, strides[] = {SIDE * sizeof(float)};
  cuuint32_t box[] = {SIDE, SIDE};
  cuuint32_t steps[] = {1, 1};
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, d_in, extents, strides, box, steps,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                         CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  rows<<<1, 32>>>(map, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < 1024; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
