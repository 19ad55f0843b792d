// C = A * B^T for one 32x16 tile and K = 64, in inline PTX:
// cp.async, ldmatrix and mma.sync, with a swizzle written by hand.
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdio>

constexpr int kRows = 32;
constexpr int kColumns = 16;
constexpr int kDepth = 64;

// A row is eight chunks of 16 bytes. XORing the chunk with the row
// puts the same chunk of eight rows into eight different places.
__device__ uint32_t chunk_address(half const* tile, int row, int chunk) {
  return __cvta_generic_to_shared(tile) + 128 * row + 16 * (chunk ^ row % 8);
}

__device__ void fetch(half* tile, half const* from, int rows) {
  for (int i = threadIdx.x; i < 8 * rows; i += blockDim.x) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                 :: "r"(chunk_address(tile, i / 8, i % 8)), "l"(from + 8 * i));
  }
}

__global__ void multiply(half const* a, half const* b, float* c) {
  __shared__ __align__(128) half tile_a[kRows * kDepth];
  __shared__ __align__(128) half tile_b[kColumns * kDepth];
  fetch(tile_a, a, kRows);
  fetch(tile_b, b, kColumns);
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();

  // Each of the four warps has 16x8 of C.
  int lane = threadIdx.x % 32;
  int row = threadIdx.x / 64 * 16;
  int column = threadIdx.x / 32 % 2 * 8;
  float sums[4] = {};

  for (int chunk = 0; chunk < 8; chunk += 2) {
    // Lanes 8i to 8i + 7 name the rows of matrix i.
    uint32_t left[4], right[2];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(left[0]), "=r"(left[1]), "=r"(left[2]), "=r"(left[3])
                 : "r"(chunk_address(tile_a, row + lane % 16, chunk + lane / 16)));
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0,%1}, [%2];"
                 : "=r"(right[0]), "=r"(right[1])
                 : "r"(chunk_address(tile_b, column + lane % 8, chunk + lane / 8 % 2)));
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
  }

  // A lane has two neighbours in each of two rows, eight apart.
  float* own = c + (row + lane / 4) * kColumns + column + lane % 4 * 2;
  *(float2*)own = make_float2(sums[0], sums[1]);
  *(float2*)(own + 8 * kColumns) = make_float2(sums[2], sums[3]);
}

int main() {
  // Small whole numbers, so that every product and sum is exact.
  half values[(kRows + kColumns) * kDepth];
  for (int i = 0; i < (kRows + kColumns) * kDepth; ++i) values[i] = half(float(i % 7 - 3));
  half* a;
  float *c, result[kRows * kColumns];
  cudaMalloc(&a, sizeof values);
  cudaMalloc(&c, sizeof result);
  cudaMemcpy(a, values, sizeof values, cudaMemcpyHostToDevice);
  multiply<<<1, 128>>>(a, a + kRows * kDepth, c);
  cudaMemcpy(result, c, sizeof result, cudaMemcpyDeviceToHost);
  printf("C[31][15] = %g\n", result[kRows * kColumns - 1]);
}
