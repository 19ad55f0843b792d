namespace at {
// As it is outside the capture of a graph, where both numbers are given by value.
struct PhiloxCudaState {
  uint64_t seed = 0, offset = 0, __rest[2];
  PhiloxCudaState() = default;
  PhiloxCudaState(uint64_t first, uint64_t second) : seed(first), offset(second) {}
};
}  // namespace at

namespace at::cuda::philox {
auto unpack(PhiloxCudaState const& state) { return std::make_tuple(state.seed, state.offset); }
}  // namespace at::cuda::philox
