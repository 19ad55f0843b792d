#include <cstdio>
#include <vector>
int main() {
  const int n = 96;
  float *A = new float[n * n], *B = new float[n * n], *C = new float[n * n];
  for (int i = 0; i < n * n; ++i) {
    A[i] = i % 7;
    B[i] = i % 5;
  }
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) {
      float s = 0;
      for (int k = 0; k < n; ++k) s += A[i * n + k] * B[k * n + j];
      C[i * n + j] = s;
    }
  printf("%f\n", C[5]);
}
