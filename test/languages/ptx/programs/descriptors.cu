#include "hopper.cuh"

__global__ void k(uint32_t* out, int form) {
  __shared__ __align__(1024) half s[8192];
  for (int i = threadIdx.x; i < 8192; i += 128) s[i] = half(float(small(i)));
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  float d[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  half* b = s + 5120;
  if (form == 0) multiply(d, descriptor(s, 128, 256, 0), descriptor(b, 256, 128, 0), 1);
  if (form == 1) multiply<-1>(d, descriptor(s + 16, 16, 1024, 1), descriptor(b + 48, 16, 1024, 1), 1);
  if (form == 2) multiply(d, descriptor(s + 16, 16, 512, 2), descriptor(b, 16, 256, 3), 1);
  if (form == 3) multiply<1, 1, 1>(d, descriptor(s, 128, 256, 0), descriptor(b, 512, 128, 0), 1);
  if (form == 4) multiply<1, 1, 1>(d, descriptor(s, 4096, 1024, 1), descriptor(b, 1024, 256, 3), 1);
  if (form == 5) multiply<1, 1, 0>(d, descriptor(s, 2048, 512, 2), descriptor(b, 16, 1024, 1), 1);
  if (form == 6) multiply(d, descriptor(s + 192, 16, 1024, 1), descriptor(b, 16, 1024, 1), 1);
  if (form == 7) multiply(d, descriptor(s + 192, 16, 1024, 1, 3), descriptor(b + 64, 16, 512, 2, 1), 1);
  if (form == 8) {
    uint32_t* a = reinterpret_cast<uint32_t*>(s) + 4 * threadIdx.x;
    uint32_t a0 = a[0], a1 = a[1], a2 = a[2], a3 = a[3];
    startSums();
    asm volatile("wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 {%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%9,%10,%11}, %12, 1, 1, -1, 1;" END_SUMS
                 : SUMS("f", d) : "r"(a0), "r"(a1), "r"(a2), "r"(a3), "l"(descriptor(b, 1024, 256, 3)) : "memory");
  }
  int n[8] = {};
  if (form == 9) {
    startSums();
    asm volatile("wgmma.mma_async.sync.aligned.m64n16k32.s32.s8.u8 {%0,%1,%2,%3,%4,%5,%6,%7}, %8, %9, 0;" END_SUMS
                 : SUMS("r", n) : "l"(descriptor(s, 16, 1024, 1)), "l"(descriptor(b, 128, 256, 0)) : "memory");
  }
  for (int i = 0; i < 8; i++) out[8 * threadIdx.x + i] = int(d[i]) + n[i];
}

int main() {
  char const* names[] = {"K-major", "128 bytes, negated", "64 and 32 bytes", "MN-major", "MN-major, 128 and 32 bytes", "MN-major, 64 bytes",
                         "off a multiple of 1024", "a base offset", "A in registers", "integers"};
  uint32_t* out;
  cudaMalloc(&out, 4096);
  for (int form = 0; form < 10; form++) {
    k<<<1, 128>>>(out, form);
    showWords(names[form], out, 1024);
  }
}
