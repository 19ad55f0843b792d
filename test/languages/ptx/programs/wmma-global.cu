#include <vector>
#include "wmma.cuh"

// From global memory, with an epilogue on the registers, and then the same in PTX.
__global__ void k(half const* in, float* out) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::col_major> a[2];
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, half> zero;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> c[2];
  wmma::fill_fragment(zero, 1.0f);
  wmma::load_matrix_sync(b, in + 16 * (threadIdx.x / 32), 32);
  for (int i = 0; i < 2; i++) {
    wmma::load_matrix_sync(a[i], in + 512 + 16 * i, 32);
    wmma::mma_sync(c[i], a[i], b, zero);
    for (int v = 0; v < c[i].num_elements; v++) c[i].x[v] = c[i].x[v] * 2 + v;
    wmma::store_matrix_sync(out + 512 * i + 16 * (threadIdx.x / 32), c[i], 32, wmma::mem_row_major);
  }
}

__global__ void inPtx(half const* in, float* out) {
  asm volatile("{ .reg .b32 a<8>, b<8>; .reg .f32 c<8>;\n"
               "wmma.load.a.sync.aligned.row.m32n8k16.global.f16 {a0,a1,a2,a3,a4,a5,a6,a7}, [%0];\n"
               "wmma.load.b.sync.aligned.row.m32n8k16.f16 {b0,b1,b2,b3,b4,b5,b6,b7}, [%0+64], 32;\n"
               "wmma.load.c.sync.aligned.col.m32n8k16.f32 {c0,c1,c2,c3,c4,c5,c6,c7}, [%1];\n"
               "wmma.mma.sync.aligned.row.row.m32n8k16.f32.f32 {c0,c1,c2,c3,c4,c5,c6,c7}, {a0,a1,a2,a3,a4,a5,a6,a7},\n"
               "  {b0,b1,b2,b3,b4,b5,b6,b7}, {c0,c1,c2,c3,c4,c5,c6,c7};\n"
               "wmma.store.d.sync.aligned.row.m32n8k16.f32 [%1+2048], {c0,c1,c2,c3,c4,c5,c6,c7}; }" ::"l"(in), "l"(out) : "memory");
}

int main() {
  std::vector<half> values(1024);
  for (int i = 0; i < 1024; i++) values[i] = half(float(small(i)));
  half* in;
  float* out;
  cudaMalloc(&in, 2048);
  cudaMalloc(&out, 4096);
  cudaMemcpy(in, values.data(), 2048, cudaMemcpyHostToDevice);
  k<<<1, 64>>>(in, out);
  showWords("C++", out, 1024);
  inPtx<<<1, 32>>>(in, out);
  showWords("PTX", out, 1024);
}
