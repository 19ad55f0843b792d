#include <curand_kernel.h>
#include "show.h"

__global__ void k(float* out) {
  int t = threadIdx.x;
  curandStatePhilox4_32_10_t state;
  curand_init(0x123456789ull, t * 0x10000001ull, t % 7, &state);
  out[t] = curand(&state) % 1009;
  out[32 + t] = curand4(&state).w % 1009;
  out[64 + t] = curand_uniform(&state);
  out[96 + t] = curand_uniform4(&state).y;
}

int main() {
  float* out = onDevice<float>(4 * 32);
  k<<<1, 32>>>(out);
  show("philox", out, 4, 32);
}
