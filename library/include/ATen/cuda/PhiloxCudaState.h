namespace at {
// Outside the capture of a graph, where both numbers are given by value.
struct PhiloxCudaState {
  struct Payload {
    uint64_t val;
  };
  Payload seed_{}, offset_{};
  uint64_t offset_intragraph_ = 0;
  bool captured_ = false;
  PhiloxCudaState() = default;
  PhiloxCudaState(uint64_t seed, uint64_t offset) : seed_{seed}, offset_{offset} {}
};
}  // namespace at

namespace at::cuda::philox {
auto unpack(PhiloxCudaState const& state) { return std::make_tuple(state.seed_.val, state.offset_.val); }
}  // namespace at::cuda::philox
