// Each element is read and written, so each needs a stamp for the check of races.
#include <cstdlib>

__global__ void scale(float* x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = 2 * x[i] + 1;
}

int main(int argc, char** argv) {
  int count = atoi(argv[1]) * atoi(argv[2]);
  float* x;
  cudaMalloc(&x, count * sizeof(float));
  cudaMemset(x, 0, count * sizeof(float));
  scale<<<count / 256, 256>>>(x);
}
