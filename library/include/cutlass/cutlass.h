namespace cutlass {
enum class Status {
  kSuccess,
  kErrorMisalignedOperand,
  kErrorInvalidDataType,
  kErrorInvalidLayout,
  kErrorInvalidProblem,
  kErrorNotSupported,
  kErrorWorkspaceNull,
  kErrorInternal,
  kErrorArchMismatch,
  kErrorInsufficientDriver,
  kErrorMemoryAllocation,
  kInvalid
};
auto cutlassGetStatusString(auto status) {
  if (int(status) == 0) return "Success";
  if (int(status) == 1) return "Error Misaligned Operand";
  if (int(status) == 2) return "Error Invalid Data Type";
  if (int(status) == 3) return "Error Invalid Layout";
  if (int(status) == 4) return "Error Invalid Problem";
  if (int(status) == 5) return "Error Not Supported";
  if (int(status) == 6) return "Error Workspace Null";
  if (int(status) == 7) return "Error Internal";
  if (int(status) == 8) return "Error Architecture Mismatch";
  if (int(status) == 9) return "Error Insufficient Driver";
  if (int(status) == 10) return "Error Memory Allocation failed";
  return "Invalid status";
}
int cuda_perror_impl(int error, auto... place) { return error; }

constexpr int NumThreadsPerWarp = 32;
constexpr int NumThreadsPerWarpGroup = 128;
constexpr int NumWarpsPerWarpGroup = 4, NumThreadsPerHalfWarp = 16, NumThreadsPerQuad = 4, NumThreadsPerQuadPair = 8;
int canonical_lane_idx() { return threadIdx.x % 32; }
int canonical_warp_idx() { return threadIdx.x / 32; }
int canonical_warp_idx_sync() { return threadIdx.x / 32; }
int canonical_warp_group_idx() { return threadIdx.x / 128; }
}  // namespace cutlass
