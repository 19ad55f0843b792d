// A transposing stmatrix of two matrices in inline PTX, on rows of 64 bytes.
#include <cstdio>

__device__ void store_matrices(void* row, uint2 v) {
  unsigned address = __cvta_generic_to_shared(row);
  asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};" ::"r"(address), "r"(v.x), "r"(v.y)
               : "memory");
}

__global__ void fragments(const unsigned short* in, unsigned short* out) {
  __shared__ __align__(16) unsigned short tile[32 * 32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int k = 0; k < 4; ++k)
    store_matrices(tile + (warp * 16 + lane % 16) * 32 + k * 8, reinterpret_cast<const uint2*>(in)[k * 64 + threadIdx.x]);
  __syncthreads();
  for (int i = 0; i < 128; i += 64)
    reinterpret_cast<uint4*>(out)[i + threadIdx.x] = reinterpret_cast<uint4*>(tile)[i + threadIdx.x];
}

int main() {
  constexpr int inputs = 1024, outputs = 1024;
  static unsigned short in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  unsigned short *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  fragments<<<1, 64>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
