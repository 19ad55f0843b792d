namespace cub {
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class T, int X, int Algorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0> struct BlockScan {
  static constexpr int threads = X * Y * Z, warps = (threads + 31) / 32;
  static constexpr bool byWarps = Algorithm == BLOCK_SCAN_WARP_SCANS && threads % 32 == 0;
  using Grid = BlockRakingLayout<T, threads>;
  struct alignas(32) ByWarps {
    T warp_aggregates[warps];
    char unused[warps];
    T block_prefix;
  };
  struct Raking {
    char unused;
    typename Grid::TempStorage grid;
    T block_aggregate;
  };
  using TempStorage = std::conditional_t<byWarps, ByWarps, Raking>;
  TempStorage* scratch;
  BlockScan() : scratch(&__private_storage<TempStorage>()) {}
  BlockScan(TempStorage& given) : scratch(&given) {}

  // `extra` is nothing, a place for the block's total, or a callback that makes the prefix of that total.
  template <class E> static constexpr bool __is_total = std::is_same_v<std::decay_t<E>, T>;
  template <class E> static constexpr bool __is_callback = !__is_total<E> && !std::is_same_v<std::decay_t<E>, NullType>;

  // Each gives the fold of all that comes before this thread. Thread 0 gets nothing of use, unless there is a callback.
  T __before_by_warps(T own, auto op, auto& extra) {
    int thread = __thread_rank();
    T before;
    WarpScan<T>().Scan(own, own, before, op);
    if (thread % 32 == 31) scratch->warp_aggregates[thread / 32] = own;
    __syncthreads();
    T total = scratch->warp_aggregates[0];
    for (int warp = 1; warp < warps; ++warp) {
      if (thread / 32 == warp) before = thread % 32 == 0 ? total : T(op(total, before));
      total = op(total, T(scratch->warp_aggregates[warp]));
    }
    if constexpr (__is_total<decltype(extra)>) extra = total;
    if constexpr (__is_callback<decltype(extra)>) {
      if (thread < 32) total = extra(total);
      if (thread == 0) scratch->block_prefix = total;
      __syncthreads();
      T prefix = scratch->block_prefix;
      before = thread == 0 ? prefix : T(op(prefix, before));
    }
    return before;
  }
  T __before_among_rakers(T own, auto op, auto& extra, T& total) {
    WarpScan<T, Grid::RAKING_THREADS> scan;
    T before;
    scan.Scan(own, own, before, op);
    total = scan.Broadcast(own, Grid::RAKING_THREADS - 1);
    if constexpr (__is_callback<decltype(extra)>) {
      T prefix = scan.Broadcast(extra(total), 0);
      before = scan.lane == 0 ? prefix : T(op(prefix, before));
    }
    return before;
  }
  T __before_by_raking(T own, auto op, auto& extra) {
    int thread = __thread_rank();
    T total = own;
    if constexpr (warps == 1) {
      own = __before_among_rakers(own, op, extra, total);
    } else {
      *Grid::PlacementPtr(scratch->grid, thread) = own;
      __syncthreads();
      if (thread < Grid::RAKING_THREADS) {
        T before = __before_among_rakers(Grid::__rake(scratch->grid, thread, threads, op), op, extra, total);
        T* segment = Grid::RakingPtr(scratch->grid, thread);
        for (int i = 0; i < Grid::SEGMENT_LENGTH && thread * Grid::SEGMENT_LENGTH + i < threads; ++i) {
          T item = segment[i];
          segment[i] = before;
          before = thread + i == 0 && !__is_callback<decltype(extra)> ? item : T(op(before, item));
        }
        if (__is_total<decltype(extra)> && thread == 0) scratch->block_aggregate = total;
      }
      __syncthreads();
      own = *Grid::PlacementPtr(scratch->grid, thread);
      if constexpr (__is_total<decltype(extra)>) total = scratch->block_aggregate;
    }
    if constexpr (__is_total<decltype(extra)>) extra = total;
    return own;
  }

  template <bool Inclusive> void __scan(auto const& in, auto& out, auto first, auto op, auto&& extra) {
    T before = __fold<T>(in, op);
    if constexpr (byWarps)
      before = __before_by_warps(before, op, extra);
    else
      before = __before_by_raking(before, op, extra);
    bool isFirst = __thread_rank() == 0 && !__is_callback<decltype(extra)>;
    if constexpr (!std::is_same_v<decltype(first), NullType>) {
      before = isFirst ? T(first) : T(op(T(first), before));
      isFirst = false;
    }
    auto step = [&](T item, T& result) {
      T after = isFirst ? item : T(op(before, item));
      result = Inclusive ? after : before;
      before = after, isFirst = false;
    };
    if constexpr (__is_items<decltype(in)>)
      for (int i = 0; i < sizeof(in) / sizeof(T); ++i) step(in[i], out[i]);
    else
      step(in, out);
  }
  // The third argument is a first value or the operator.
  template <bool Inclusive>
  void __scan_any(auto const& in, auto& out, auto third, auto&& fourth, auto&& fifth, auto...) {
    if constexpr (__is_total<decltype(third)> || __is_number(third))
      __scan<Inclusive>(in, out, third, fourth, fifth);
    else
      __scan<Inclusive>(in, out, NullType{}, third, fourth);
  }
  void InclusiveScan(auto const& in, auto& out, auto&&... rest) {
    __scan_any<true>(in, out, rest..., NullType{}, NullType{});
  }
  void ExclusiveScan(auto const& in, auto& out, auto&&... rest) {
    __scan_any<false>(in, out, rest..., NullType{}, NullType{});
  }
  void InclusiveSum(auto const& in, auto& out, auto&... extra) { InclusiveScan(in, out, Sum{}, extra...); }
  void ExclusiveSum(auto const& in, auto& out, auto&... extra) { ExclusiveScan(in, out, T(0), Sum{}, extra...); }
};
}  // namespace cub
