// The `main` that checks and times a generated `run_gemm`. It follows the constants that say how cuBLAS sees the plan.
// cuBLAS is loaded at run time, since a toolkit may lack it where PyTorch's copy is at hand.
// Arguments: M N K alpha beta [library].
#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  exit(1);
}

template <class T>
__device__ double wide(T x) {
  if constexpr (std::is_arithmetic_v<T>) return double(x);
  else return float(x);
}

// Uniform in (-1, 1), or small whole numbers for an integer type.
template <class T>
__global__ void random_kernel(T* data, int64_t count, uint64_t seed) {
  int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  uint64_t x = (i + (seed << 40)) * 0x9e3779b97f4a7c15;
  x = (x ^ x >> 31) * 0xd6e8feb86659fd93;
  uint32_t bits = x >> 40;
  if (i >= count) return;
  if constexpr (std::is_integral_v<T>) data[i] = T(int(bits % 8) - (std::is_signed_v<T> ? 4 : 0));
  else data[i] = T(bits / float(1 << 23) - 1);
  // tfloat32_t leaves its 13 unused bits as they fall. The MMA ignores them, and cuBLAS would round by them.
  if constexpr (std::is_same_v<T, tfloat32_t>) data[i] = T::bitcast(data[i].raw() >> 13 << 13);
}

template <class T>
T* random_matrix(int64_t count, int seed) {
  T* data;
  check(cudaMalloc(&data, sizeof(T) * count));
  random_kernel<<<(count + 255) / 256, 256>>>(data, count, seed);
  return data;
}

__global__ void plain_kernel(int64_t M, int64_t N, int64_t K, double alpha, TA const* a, TB const* b, double beta, TC* c) {
  int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= M * N) return;
  int64_t m = kRowsOfC ? i / N : i % M, n = kRowsOfC ? i % N : i / M;
  double sum = 0;
  for (int64_t k = 0; k < K; ++k) sum += wide(a[kRowsOfA ? m * K + k : k * M + m]) * wide(b[kRowsOfB ? n * K + k : k * N + n]);
  sum = alpha * sum + beta * wide(c[i]);
  if constexpr (std::is_arithmetic_v<TC>) c[i] = TC(sum);
  else c[i] = TC(float(sum));
}

// The bits of doubles that are not negative order as integers do, with NaN above all.
__device__ unsigned long long largest[2];

__global__ void compare_kernel(TC const* ours, TC const* reference, int64_t count) {
  int64_t i = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= count) return;
  double sizes[2] = {wide(ours[i]) - wide(reference[i]), wide(reference[i])};
  for (int j = 0; j < 2; ++j) {
    unsigned long long bits = __double_as_longlong(sizes[j]) & ~(1ull << 63);
    if (bits > largest[j]) atomicMax(&largest[j], bits);
  }
}

float milliseconds_each(std::function<void()> const& run, int times) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  run();
  cudaEventRecord(start);
  for (int i = 0; i < times; ++i) run();
  cudaEventRecord(end);
  check(cudaEventSynchronize(end));
  float total;
  cudaEventElapsedTime(&total, start, end);
  return total / times;
}

using GemmEx = int (*)(void* handle, int turn_x, int turn_y, int rows, int columns, int depth, void const* alpha,
                       void const* x, int type_x, int pitch_x, void const* y, int type_y, int pitch_y, void const* beta,
                       void* c, int type_c, int pitch_c, int compute, int algorithm);

int main(int argc, char** argv) {
  int M = atoi(argv[1]), N = atoi(argv[2]), K = atoi(argv[3]);
  Factor alpha = Factor(Sum(atof(argv[4]))), beta = Factor(Sum(atof(argv[5])));
  int64_t count = int64_t(M) * N;
  TA* a = random_matrix<TA>(int64_t(M) * K, 1);
  TB* b = random_matrix<TB>(int64_t(N) * K, 2);
  TC* c = random_matrix<TC>(count, 3);
  TC* reference = random_matrix<TC>(count, 3);
  if (beta == 0) check(cudaMemset(c, 0xff, sizeof(TC) * count));

  void* library = argc > 6 ? dlopen(argv[6], RTLD_NOW) : nullptr;
  auto create = library ? (int (*)(void**))dlsym(library, "cublasCreate_v2") : nullptr;
  auto gemm_ex = library ? (GemmEx)dlsym(library, "cublasGemmEx") : nullptr;
  void* handle = nullptr;
  // cuBLAS writes C column by column, so for rows it computes B * A^T.
  auto cublas = [&] {
    int pitch_a = kRowsOfA ? K : M, pitch_b = kRowsOfB ? K : N;
    return kRowsOfC ? gemm_ex(handle, kRowsOfB, !kRowsOfA, N, M, K, &alpha, b, kTypeB, pitch_b, a, kTypeA, pitch_a, &beta, reference, kTypeC, N, kCompute, -1)
                    : gemm_ex(handle, kRowsOfA, !kRowsOfB, M, N, K, &alpha, a, kTypeA, pitch_a, b, kTypeB, pitch_b, &beta, reference, kTypeC, M, kCompute, -1);
  };
  auto ours = [&] { run_gemm(M, N, K, Sum(alpha), a, b, Sum(beta), c); };

  bool has_cublas = kTypeA >= 0 && kTypeB >= 0 && kTypeC >= 0 && create && gemm_ex && create(&handle) == 0 && cublas() == 0;
  if (!has_cublas) plain_kernel<<<(count + 255) / 256, 256>>>(M, N, K, alpha, a, b, beta, reference);
  ours();
  check(cudaGetLastError());
  compare_kernel<<<(count + 255) / 256, 256>>>(c, reference, count);
  double found[2];
  check(cudaMemcpyFromSymbol(found, largest, sizeof found));
  printf("error %g\n", found[0] == 0 ? 0 : found[0] / found[1]);

  // The two take turns, so that both meet the same clocks and the same heat.
  int times = std::clamp(int(4 / milliseconds_each(ours, 1)), 1, 50);
  std::vector<float> own, theirs;
  for (int round = 0; round < 9; ++round) {
    own.push_back(milliseconds_each(ours, times));
    if (has_cublas) theirs.push_back(milliseconds_each([&] { cublas(); }, times));
  }
  std::sort(own.begin(), own.end());
  std::sort(theirs.begin(), theirs.end());
  printf("kernel %g\n", own[4]);
  if (has_cublas) printf("cublas %g\n", theirs[4]);
}
