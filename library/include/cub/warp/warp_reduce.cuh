namespace cub {
// A logical warp whose size is no power of two is the only one in its warp.
template <int Lanes> struct __logical_warp {
  static constexpr int width = (Lanes & (Lanes - 1)) == 0 ? Lanes : 32;
  int lane = LaneId() % width;
  unsigned members = (~0u >> (32 - Lanes)) << (LaneId() - LaneId() % width);
};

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
  T Sum(auto const& items, int valid = Lanes) { return Reduce(items, cub::Sum{}, valid); }
  T Max(auto const& items, int valid = Lanes) { return Reduce(items, cub::Max{}, valid); }
  T Min(auto const& items, int valid = Lanes) { return Reduce(items, cub::Min{}, valid); }
};
}  // namespace cub
