namespace cub {
enum __arrangement { __blocked, __striped, __warp_striped };

// The place in the block's tile of item `i` of a thread.
template <int Threads, int Items> int __place(int arrangement, int i, int thread = __thread_rank()) {
  if (arrangement == __blocked) return thread * Items + i;
  if (arrangement == __striped) return i * Threads + thread;
  return thread / 32 * 32 * Items + i * (Threads < 32 ? Threads : 32) + thread % 32;
}

template <class T, int X, int Items, bool TimeSliced = false, int Y = 1, int Z = 1, int = 0> struct BlockExchange {
  static constexpr int threads = X * Y * Z;
  static constexpr bool isPadded = Items > 4 && (Items & (Items - 1)) == 0;
  // With time slices the warps take turns, in the scratch memory of one.
  static constexpr int held = (TimeSliced && threads > 32 ? 32 : threads) * Items;
  struct alignas(16) TempStorage {
    T buff[held + isPadded * (held / 32)];
  };
  TempStorage* scratch;
  BlockExchange() : scratch(&__private_storage<TempStorage>()) {}
  BlockExchange(TempStorage& given) : scratch(&given) {}
  T& __at(int place) { return scratch->buff[place + isPadded * (place / 32)]; }
  void __take(int to, auto& out) {
    for (int i = 0; i < Items; ++i) out[i] = __at(__place<threads, Items>(to, i));
  }
  void __exchange(int from, int to, auto const& in, auto& out) {
    if constexpr (held < threads * Items) {
      T moved[Items];
      for (int first = 0; first < threads * Items; first += held) {
        __syncthreads();
        for (int i = 0; i < Items; ++i)
          if (unsigned place = __place<threads, Items>(from, i) - first; place < held) __at(place) = in[i];
        __syncthreads();
        for (int i = 0; i < Items; ++i)
          if (unsigned place = __place<threads, Items>(to, i) - first; place < held) moved[i] = __at(place);
      }
      for (int i = 0; i < Items; ++i) out[i] = moved[i];
      return;
    }
    for (int i = 0; i < Items; ++i) __at(__place<threads, Items>(from, i)) = in[i];
    if (from == __warp_striped || to == __warp_striped)
      __syncwarp();
    else
      __syncthreads();
    __take(to, out);
  }
  void __scatter(int to, auto const& in, auto& out, auto const& ranks) {
    if (held < threads * Items) out[0] = __unknown("a time-sliced scatter is not modelled");
    for (int i = 0; i < Items; ++i) __at(ranks[i]) = in[i];
    __syncthreads();
    __take(to, out);
  }
#define __EXCHANGE(name, from, to)                                        \
  void name(auto const& in, auto& out) { __exchange(from, to, in, out); } \
  void name(auto& items) { __exchange(from, to, items, items); }
#define __SCATTER(name, to)                                                                  \
  void name(auto const& in, auto& out, auto const& ranks) { __scatter(to, in, out, ranks); } \
  void name(auto& items, auto const& ranks) { __scatter(to, items, items, ranks); }
  __EXCHANGE(BlockedToStriped, __blocked, __striped)
  __EXCHANGE(StripedToBlocked, __striped, __blocked)
  __EXCHANGE(BlockedToWarpStriped, __blocked, __warp_striped)
  __EXCHANGE(WarpStripedToBlocked, __warp_striped, __blocked)
  __SCATTER(ScatterToBlocked, __blocked)
  __SCATTER(ScatterToStriped, __striped)
};
}  // namespace cub
