namespace cub {
// clang-format off
enum BlockLoadAlgorithm { BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE,
                          BLOCK_LOAD_WARP_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED };
enum BlockStoreAlgorithm { BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE,
                           BLOCK_STORE_WARP_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED };
// clang-format on

template <int Threads, class T, int Items>
void __load(int order, int thread, auto from, T (&items)[Items], int valid = INT_MAX, auto... otherwise) {
  for (int i = 0; i < Items; ++i) {
    int place = __place<Threads, Items>(order, i, thread);
    ((items[i] = otherwise), ...);
    if (place < valid) items[i] = from[place];
  }
}
template <int Threads, class T, int Items>
void __store(int order, int thread, auto to, T (&items)[Items], int valid = INT_MAX) {
  for (int i = 0; i < Items; ++i) {
    int place = __place<Threads, Items>(order, i, thread);
    if (place < valid) to[place] = items[i];
  }
}
void LoadDirectBlocked(auto&&... args) { __load<32>(__blocked, args...); }
void LoadDirectWarpStriped(auto&&... args) { __load<32>(__warp_striped, args...); }
template <int Threads> void LoadDirectStriped(auto&&... args) { __load<Threads>(__striped, args...); }
void StoreDirectBlocked(auto&&... args) { __store<32>(__blocked, args...); }
void StoreDirectWarpStriped(auto&&... args) { __store<32>(__warp_striped, args...); }
template <int Threads> void StoreDirectStriped(auto&&... args) { __store<Threads>(__striped, args...); }

// The algorithms of loads and of stores have the same numbers.
template <bool Stores, class T, int X, int Items, int Algorithm = 0, int Y = 1, int Z = 1, int = 0>
struct __block_transfer {
  static constexpr bool exchanges = Algorithm >= BLOCK_LOAD_TRANSPOSE;
  static constexpr int order = Algorithm > BLOCK_LOAD_TRANSPOSE ? __warp_striped
                               : Algorithm % 2                  ? __striped
                                                                : __blocked;
  using Exchange = BlockExchange<T, X, Items, Algorithm == BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED, Y, Z>;
  struct WithCount : Exchange::TempStorage {
    int valid_items;
  };
  using TempStorage =
      std::conditional_t<exchanges, std::conditional_t<Stores, WithCount, typename Exchange::TempStorage>, NullType>;
  TempStorage* scratch = nullptr;
  __block_transfer() {
    if constexpr (exchanges) scratch = &__private_storage<TempStorage>();
  }
  __block_transfer(TempStorage& given) : scratch(&given) {}
  void Load(auto from, auto& items, auto... rest) {
    __load<X * Y * Z>(order, __thread_rank(), from, items, rest...);
    if constexpr (exchanges) Exchange(*scratch).__exchange(order, __blocked, items, items);
  }
  void Store(auto to, auto& items, auto... valid) {
    if constexpr (exchanges) Exchange(*scratch).__exchange(__blocked, order, items, items);
    if (exchanges && sizeof...(valid) > 0) __syncthreads();
    __store<X * Y * Z>(order, __thread_rank(), to, items, valid...);
  }
};
template <class T, int... Sizes> using BlockLoad = __block_transfer<false, T, Sizes...>;
template <class T, int... Sizes> using BlockStore = __block_transfer<true, T, Sizes...>;
}  // namespace cub
