unsigned WARP_BALLOT(int holds, unsigned lanes = ~0u) { return __ballot_sync(lanes, holds); }
auto WARP_SHFL(auto x, int from, int width = 32, unsigned lanes = ~0u) { return __shfl_sync(lanes, x, from, width); }
auto WARP_SHFL_XOR(auto x, int bits, int width = 32, unsigned lanes = ~0u) {
  return __shfl_xor_sync(lanes, x, bits, width);
}
auto WARP_SHFL_UP(auto x, unsigned by, int width = 32, unsigned lanes = ~0u) {
  return __shfl_up_sync(lanes, x, by, width);
}
auto WARP_SHFL_DOWN(auto x, unsigned by, int width = 32, unsigned lanes = ~0u) {
  return __shfl_down_sync(lanes, x, by, width);
}
