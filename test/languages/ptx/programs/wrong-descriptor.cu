// The tensor map has the 128-byte swizzle, and the descriptor of A the 64-byte one.
#include "gemm.cuh"

int main() { runGemm(2); }
