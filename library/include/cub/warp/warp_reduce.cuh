namespace cub {
// A logical warp whose size is no power of two is the only one in its warp.
template <int Lanes> struct __logical_warp {
  static constexpr int width = (Lanes & (Lanes - 1)) == 0 ? Lanes : 32;
  int lane = LaneId() % width;
  unsigned members = (~0u >> (32 - Lanes)) << (LaneId() - LaneId() % width);
};

template <int Lanes> auto ShuffleIndex(auto value, int from, unsigned members) { return __shfl_sync(members, value, from, Lanes); }
template <int Lanes> auto ShuffleUp(auto value, int by, int first, unsigned members) {
  return __shfl_up_sync(members, value, int(LaneId() % Lanes) - by < first ? 0 : by, Lanes);
}
template <int Lanes> auto ShuffleDown(auto value, int by, int last, unsigned members) {
  return __shfl_down_sync(members, value, LaneId() % Lanes + by > last ? 0 : by, Lanes);
}

template <class T, int Lanes = 32, int = 0> struct WarpReduce : __logical_warp<Lanes> {
  struct TempStorage {};
  WarpReduce() {}
  WarpReduce(TempStorage&) {}
  T Reduce(auto const& items, auto op, int valid = Lanes) {
    T total = __fold<T>(items, op);
    for (int by = 1; by < Lanes; by *= 2) {
      T other = __shfl_down_sync(this->members, total, this->lane + by < Lanes ? by : 0, this->width);
      if (this->lane + by < valid) total = op(total, other);
    }
    return total;
  }
  // `ends` has a bit for the last lane of each segment, counted in the warp.
  T __by_segment(T item, unsigned ends, auto op) {
    int length = __ffs(ends >> LaneId());
    return Reduce(item, op, length == 0 ? Lanes : min(Lanes, this->lane + length));
  }
  T HeadSegmentedReduce(T item, int head, auto op) { return __by_segment(item, __ballot_sync(this->members, head) >> 1, op); }
  T TailSegmentedReduce(T item, int tail, auto op) { return __by_segment(item, __ballot_sync(this->members, tail), op); }
  T HeadSegmentedSum(T item, int head) { return HeadSegmentedReduce(item, head, cub::Sum{}); }
  T TailSegmentedSum(T item, int tail) { return TailSegmentedReduce(item, tail, cub::Sum{}); }
  T Sum(auto const& items, int valid = Lanes) { return Reduce(items, cub::Sum{}, valid); }
  T Max(auto const& items, int valid = Lanes) { return Reduce(items, cub::Max{}, valid); }
  T Min(auto const& items, int valid = Lanes) { return Reduce(items, cub::Min{}, valid); }
};
}  // namespace cub
