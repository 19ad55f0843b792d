#include <cstdio>
#include <cstring>

// Threads that go different ways. No kernel has a barrier, so g++ can run the threads one after another.
#ifdef __CUDACC__
void show(void (*kernel)(int*)) {
  int* out;
  cudaMallocManaged(&out, 8 * sizeof(int));
  kernel<<<1, 8>>>(out);
  cudaDeviceSynchronize();
#else
#define __global__
#define __device__
struct { int x; } threadIdx;
void show(void (*kernel)(int*)) {
  int out[8];
  for (threadIdx.x = 0; threadIdx.x < 8; ++threadIdx.x) kernel(out);
#endif
  for (int i = 0; i < 8; ++i) printf("%d ", out[i]);
  printf("\n");
}

struct Guard {
  int* count;
  __device__ ~Guard() { ++*count; }
};

__device__ void guarded(int t, int* count) {
  Guard first{count};
  if (t & 1) return;
  for (int round = 0; round < 3; ++round) {
    Guard each{count};
    if (round == t / 2) break;
  }
}

__global__ void destructors(int* out) {
  int count = 0;
  guarded(threadIdx.x, &count);
  out[threadIdx.x] = count;
}

__global__ void pointers(int* out) {
  int t = threadIdx.x, alone = 5, pair[2] = {6, 7};
  int* optional = t & 1 ? &alone : nullptr;
  int* either = t & 2 ? pair + 1 : &alone;
  if (optional) *optional += t;
  *either += 100;
  out[t] = alone + 1000 * pair[1];
}

struct Quad {
  int x, y, z, w;
};

__global__ void bytes(int* out) {
  int t = threadIdx.x, word = t;
  if (t & 1) *reinterpret_cast<char*>(&word) = 9;
  Quad quad{1, 2, 3, 4};
  (&quad.x)[t & 3] = 0;
  out[t] = word * 100 + quad.x + quad.y + quad.z + quad.w;
}

template <class... T> __device__ int firstAbove(int bound, T... x) {
  int found = -1;
  ((x > bound && (found = x)) || ...);
  return found;
}

__global__ void folds(int* out) { out[threadIdx.x] = firstAbove(threadIdx.x, 2, 4, 6) * 1000 + "abcdefgh"[threadIdx.x]; }

int main() {
  show(destructors);
  show(pointers);
  show(bytes);
  show(folds);
}
