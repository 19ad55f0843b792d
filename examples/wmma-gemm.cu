// C = A * B^T with nvcuda::wmma, for one 32x32 tile and K = 64.
//
// load_matrix_sync becomes ldmatrix, which takes 16 bytes from
// each of eight rows. wmma has no swizzle, so padding is the
// only way to spread those over the banks. B's rows are padded.
// A's are 128 bytes long, and all start in bank 0.
#include <mma.h>
using namespace nvcuda;

constexpr int kSide = 32;
constexpr int kDepth = 64;

__global__ void multiply(half const* a, half const* b, float* c) {
  __shared__ __align__(32) half tile_a[kSide][kDepth];
  __shared__ __align__(32) half tile_b[kSide][kDepth + 8];

  // Eight threads move one row, 16 bytes each.
  int x = threadIdx.x % 8 * 8;
  for (int y = threadIdx.x / 8; y < kSide; y += 16) {
    *(int4*)&tile_a[y][x] = *(int4 const*)&a[y * kDepth + x];
    *(int4*)&tile_b[y][x] = *(int4 const*)&b[y * kDepth + x];
  }
  __syncthreads();

  // Each of the four warps has a 16x16 quarter of C.
  int row = threadIdx.x / 64 * 16;
  int column = threadIdx.x / 32 % 2 * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0f);

  for (int k = 0; k < kDepth; k += 16) {
    wmma::load_matrix_sync(left, &tile_a[row][k], kDepth);
    wmma::load_matrix_sync(right, &tile_b[column][k], kDepth + 8);
    wmma::mma_sync(sums, left, right, sums);
  }
  wmma::store_matrix_sync(c + row * kSide + column, sums, kSide, wmma::mem_row_major);
}

int main() {
  half *a, *b;
  float* c;
  cudaMalloc(&a, kSide * kDepth * sizeof(half));
  cudaMalloc(&b, kSide * kDepth * sizeof(half));
  cudaMalloc(&c, kSide * kSide * sizeof(float));
  multiply<<<1, 128>>>(a, b, c);
  cudaDeviceSynchronize();
}
