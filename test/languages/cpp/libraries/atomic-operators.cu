#include <cuda/atomic>
#include <cuda_awbarrier_primitives.h>
#include "show.h"

__device__ cuda::atomic<int, cuda::thread_scope_device> counter{4};

__global__ void k(int* out) {
  __shared__ __mbarrier_t barrier;
  int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, 64);
  __syncthreads();
  cuda::atomic_ref<int> down(out[0]), bits(out[1]), flips(out[2]);
  down--, --down, counter++;
  bits |= 1 << t % 20, flips ^= t * 9;
  cuda::std::atomic_ref<int>(out[3]).fetch_add(t, cuda::std::memory_order_relaxed);
  __nv_atomic_fetch_add(out + 4, t, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  __nv_atomic_fetch_max(out + 5, t, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token));
  if (t > 0) return;
  bits &= ~4;
  cuda::atomic_ref<int> copy(out[6]);
  copy = counter.load();
  counter = 3;
  out[7] = counter + __nv_atomic_load_n(out + 5, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_BLOCK);
}

int main() {
  int* out = onDevice(8);
  k<<<1, 64>>>(out);
  show("atomics", out, 2, 4);
}
