#include "hopper.cuh"

constexpr int DEPTH = 192;

// Warp 4 loads 64 columns of A and B at a time into two stages, and the warpgroup multiplies them.
__global__ void gemm(__grid_constant__ CUtensorMap const mapA, __grid_constant__ CUtensorMap const mapB, int* out, int swizzle) {
  __shared__ __align__(1024) half a[2][64 * 64], b[2][16 * 64];
  __shared__ uint64_t full[2], empty[2];
  int t = threadIdx.x;
  if (t < 2) {
    initBarrier(full + t, 1);
    initBarrier(empty + t, 128);
  }
  __syncthreads();
  if (t == 128) {
    for (int k = 0; k < DEPTH / 64; k++) {
      waitFor(empty + k % 2, k / 2 % 2 ^ 1);
      expectBytes(full + k % 2, sizeof a[0] + sizeof b[0]);
      loadTile(a[k % 2], &mapA, 64 * k, 0, full + k % 2);
      loadTile(b[k % 2], &mapB, 64 * k, 0, full + k % 2);
    }
  } else if (t < 128) {
    float d[8] = {};
    for (int k = 0; k < DEPTH / 64; k++) {
      waitFor(full + k % 2, k / 2 % 2);
      for (int i = 0; i < 64; i += 16) multiply(d, descriptor(a[k % 2] + i, 16, 1024, swizzle), descriptor(b[k % 2] + i, 16, 1024, 1), k + i);
      asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(window(empty + k % 2)) : "memory");
    }
    for (int i = 0; i < 8; i++) out[(t / 32 * 16 + t % 32 / 4 + i / 2 % 2 * 8) * 16 + i / 4 * 8 + t % 4 * 2 + i % 2] = d[i];
  }
}

void runGemm(int swizzle) {
  half* a = onDevice<half>(80 * DEPTH, [](int i) { return half(float(small(i))); });
  auto map = [](half* tensor, int rows) { return mapOf(tensor, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, DEPTH, rows, 64, rows, CU_TENSOR_MAP_SWIZZLE_128B); };
  int* out;
  cudaMalloc(&out, 4096);
  gemm<<<1, 160>>>(map(a, 64), map(a + 64 * DEPTH, 16), out, swizzle);
  showWords("C", out, 1024);
  int corner, expected = 0;
  cudaMemcpy(&corner, out + 1023, 4, cudaMemcpyDeviceToHost);
  for (int k = 0; k < DEPTH; k++) expected += small(63 * DEPTH + k) * small(79 * DEPTH + k);
  printf("C[63][15] is %d, and should be %d\n", corner, expected);
}
