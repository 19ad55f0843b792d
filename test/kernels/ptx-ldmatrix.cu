// ldmatrix in inline PTX, on rows of 128 bytes.
#include <cstdio>

__global__ void fragments(const unsigned short* in, unsigned short* out) {
  __shared__ __align__(16) unsigned short tile[16][64];
  int lane = threadIdx.x;
  for (int r = 0; r < 16; r += 4)
    *reinterpret_cast<uint4*>(&tile[r + lane / 8][lane % 8 * 8]) = reinterpret_cast<const uint4*>(in)[r * 8 + lane];
  __syncthreads();
  for (int k = 0; k < 4; ++k) {
    unsigned address = __cvta_generic_to_shared(&tile[lane % 16][k * 16 + lane / 16 * 8]);
    uint4 v;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)
                 : "r"(address));
    reinterpret_cast<uint4*>(out)[k * 32 + lane] = v;
  }
}

int main() {
  constexpr int inputs = 1024, outputs = 1024;
  static unsigned short in[inputs], out[outputs];
  for (int i = 0; i < inputs; ++i) in[i] = i * 37 % 1021;
  unsigned short *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  fragments<<<1, 32>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < outputs; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\n", checksum);
}
