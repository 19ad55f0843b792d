namespace cub {
template <class T, int Lanes = 32, int = 0> struct WarpScan : __logical_warp<Lanes> {
  struct TempStorage {};
  WarpScan() {}
  WarpScan(TempStorage&) {}
  T __up(T x, int by) { return __shfl_up_sync(this->members, x, by, this->width); }
  T Broadcast(T x, int from) { return __shfl_sync(this->members, x, from, this->width); }
  void InclusiveScan(T x, T& out, auto op) {
    for (int by = 1; by < Lanes; by *= 2) {
      T other = __up(x, by);
      if (this->lane >= by) x = op(other, x);
    }
    out = x;
  }
  void InclusiveScan(T x, T& out, auto op, T& total) {
    InclusiveScan(x, out, op);
    total = Broadcast(out, Lanes - 1);
  }
  void Scan(T x, T& inclusive, T& exclusive, auto op) {
    InclusiveScan(x, inclusive, op);
    exclusive = __up(inclusive, 1);
  }
  void ExclusiveScan(T x, T& out, auto op) { Scan(x, x, out, op); }
  void ExclusiveScan(T x, T& out, T first, auto op, T& total) {
    Scan(x, x, out, op);
    total = Broadcast(x, Lanes - 1);
    out = this->lane == 0 ? first : T(op(first, out));
  }
  void ExclusiveScan(T x, T& out, auto third, auto&& fourth) {
    if constexpr (std::is_same_v<std::decay_t<decltype(fourth)>, T>) {
      Scan(x, x, out, third);
      fourth = Broadcast(x, Lanes - 1);
    } else
      ExclusiveScan(x, out, third, fourth, x);
  }
  void InclusiveSum(T x, T& out, auto&... total) { InclusiveScan(x, out, Sum{}, total...); }
  void ExclusiveSum(T x, T& out, auto&... total) { ExclusiveScan(x, out, T(0), Sum{}, total...); }
};
}  // namespace cub
