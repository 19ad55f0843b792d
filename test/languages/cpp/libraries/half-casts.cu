#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include "show.h"

#define PUT(x) out[row++ * 32 + t] = (x);
#define CASTS(x) \
  PUT((signed char)x) PUT((unsigned char)x) PUT((short)x) PUT((unsigned short)x) PUT(int(x) / 4) PUT(unsigned(x) / 4)

__global__ void k(int* out) {
  int t = threadIdx.x, row = 0;
  float x = t == 31 ? NAN : (t % 2 ? -1.37f : 1.37f) * (1 << t / 2);
  CASTS(half(x)) CASTS(nv_bfloat16(9 * x)) CASTS(__nv_fp8_e4m3(x)) CASTS(__nv_fp8_e5m2(x))
  PUT(float(nv_bfloat16(0x1010000 + t - 16)) / 1024) PUT(float(nv_bfloat16(1 + 0x1p-8 + (t - 16) * 1e-12)) * 256)
  half2 pair = __floats2half2_rn(t, -t), before = pair++;
  --pair, ++pair;
  PUT(__high2float(pair) + 100 * __low2float(before))
  __nv_fp8_e4m3 narrow;
  narrow.__x = 3 * t;
  PUT(float(narrow) * 512)
  PUT(__half_as_ushort(CUDART_MIN_DENORM_FP16) + __bfloat16_as_ushort(CUDART_MAX_NORMAL_BF16))
}

int main() {
  int* out = onDevice(29 * 32);
  k<<<1, 32>>>(out);
  show("casts", out, 29, 32);
}
