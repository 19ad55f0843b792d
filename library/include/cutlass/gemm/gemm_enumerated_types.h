namespace cutlass::gemm {
enum class Operand { kA, kB, kC, kD };
}  // namespace cutlass::gemm
