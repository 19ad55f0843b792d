namespace cub {
// Each thread publishes its first and its last item for its neighbours. `edge` is the item beside the block's tile, if given.
template <class T, int X, int Y = 1, int Z = 1, int = 0> struct __block_neighbours {
  static constexpr int threads = X * Y * Z;
  struct TempStorage {
    T first_items[threads], last_items[threads];
  };
  TempStorage* scratch;
  __block_neighbours() : scratch(&__private_storage<TempStorage>()) {}
  __block_neighbours(TempStorage& given) : scratch(&given) {}

  // `f` takes an item, its neighbour and its place. An item that has no neighbour gives `alone` of itself.
  template <int Step, int Items> void __pairs(T const (&in)[Items], auto& out, auto f, auto alone, auto... edge) {
    int thread = __thread_rank(), other = thread + Step, end = Step < 0 ? 0 : Items - 1;
    T* published = Step < 0 ? scratch->last_items : scratch->first_items;
    published[thread] = in[Items - 1 - end];
    __syncthreads();
    for (int i = Items - 1 - end; i != end; i += Step) out[i] = f(in[i], in[i + Step], thread * Items + i);
    if (other >= 0 && other < threads)
      out[end] = f(in[end], T(published[other]), thread * Items + end);
    else if constexpr (sizeof...(edge) > 0)
      out[end] = f(in[end], T(edge)..., thread * Items + end);
    else
      out[end] = alone(in[end]);
  }

  template <int Step> void __subtract(auto const& in, auto& out, auto op, auto... edge) {
    __pairs<Step>(in, out, [&](T own, T other, int) { return op(own, other); }, [](T own) { return own; }, edge...);
  }
  void SubtractLeft(auto const& in, auto& out, auto op, auto... edge) { __subtract<-1>(in, out, op, edge...); }
  void SubtractRight(auto const& in, auto& out, auto op, auto... edge) { __subtract<1>(in, out, op, edge...); }

  // The operator may take the place of its second item too.
  template <int Step> void __flag(auto& flags, auto const& in, auto op, auto... edge) {
    auto differ = [&](T own, T other, int place) {
      T left = Step < 0 ? other : own, right = Step < 0 ? own : other;
      if constexpr (std::is_invocable_v<decltype(op), T, T, int>)
        return op(left, right, place + (Step > 0));
      else
        return op(left, right);
    };
    __pairs<Step>(in, flags, differ, [](T) { return 1; }, edge...);
  }
  void FlagHeads(auto& flags, auto const& in, auto op, auto... edge) { __flag<-1>(flags, in, op, edge...); }
  void FlagTails(auto& flags, auto const& in, auto op, auto... edge) { __flag<1>(flags, in, op, edge...); }
  void FlagHeadsAndTails(auto& heads, auto& tails, auto const& in, auto op) { FlagHeads(heads, in, op), FlagTails(tails, in, op); }
};
template <class T, int... Sizes> using BlockAdjacentDifference = __block_neighbours<T, Sizes...>;
template <class T, int... Sizes> using BlockDiscontinuity = __block_neighbours<T, Sizes...>;

template <class T, int X, int Y = 1, int Z = 1, int = 0> struct BlockShuffle {
  static constexpr int threads = X * Y * Z;
  struct TempStorage {
    T items[threads];
  };
  TempStorage* scratch;
  BlockShuffle() : scratch(&__private_storage<TempStorage>()) {}
  BlockShuffle(TempStorage& given) : scratch(&given) {}
  void __take(T in, T& out, unsigned from) {
    scratch->items[__thread_rank()] = in;
    __syncthreads();
    if (from < threads) out = scratch->items[from];
  }
  void Offset(T in, T& out, int distance = 1) { __take(in, out, __thread_rank() + distance); }
  void Rotate(T in, T& out, unsigned distance = 1) { __take(in, out, (__thread_rank() + distance) % threads); }
  template <int Items> void Up(T (&in)[Items], T (&out)[Items]) {
    T last = in[Items - 1];
    for (int i = Items - 1; i > 0; --i) out[i] = in[i - 1];
    Offset(last, out[0], -1);
  }
  template <int Items> void Down(T (&in)[Items], T (&out)[Items]) {
    T first = in[0];
    for (int i = 1; i < Items; ++i) out[i - 1] = in[i];
    Offset(first, out[Items - 1], 1);
  }
};
}  // namespace cub
