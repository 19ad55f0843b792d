#include "gemm.cuh"

int main() { runGemm(1); }
