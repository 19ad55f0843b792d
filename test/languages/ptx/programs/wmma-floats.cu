#include "wmma.cuh"

int main() {
  allShapes<__nv_bfloat16, float>();
  bothMajors<16, 16, 8, wmma::precision::tf32, float, float>();
  bothMajors<8, 8, 4, double, double>();
}
