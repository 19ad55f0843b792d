namespace cub {
enum WarpExchangeAlgorithm { WARP_EXCHANGE_SMEM, WARP_EXCHANGE_SHUFFLE };
enum WarpLoadAlgorithm { WARP_LOAD_DIRECT, WARP_LOAD_STRIPED, WARP_LOAD_VECTORIZE, WARP_LOAD_TRANSPOSE };
enum WarpStoreAlgorithm { WARP_STORE_DIRECT, WARP_STORE_STRIPED, WARP_STORE_VECTORIZE, WARP_STORE_TRANSPOSE };

template <class T, int Items, int Lanes = 32, int Algorithm = WARP_EXCHANGE_SMEM>
struct WarpExchange : __logical_warp<Lanes> {
  static constexpr int held = Items * Lanes + 1;
  static constexpr bool isPadded = Items > 4 && (Items & (Items - 1)) == 0;
  struct InMemory {
    T items_shared[held + isPadded * (held / 32)];
  };
  using TempStorage = std::conditional_t<Algorithm == WARP_EXCHANGE_SMEM, InMemory, NullType>;
  TempStorage* scratch;
  WarpExchange(TempStorage& given) : scratch(&given) {}
  void __exchange(int from, int to, auto const& in, auto& out) {
    for (int i = 0; i < Items; ++i) scratch->items_shared[__place<Lanes, Items>(from, i, this->lane)] = in[i];
    __syncwarp(this->members);
    for (int i = 0; i < Items; ++i) out[i] = scratch->items_shared[__place<Lanes, Items>(to, i, this->lane)];
  }
  void BlockedToStriped(auto const& in, auto& out) { __exchange(__blocked, __striped, in, out); }
  void StripedToBlocked(auto const& in, auto& out) { __exchange(__striped, __blocked, in, out); }
};

template <class T, int Items, int Algorithm = 0, int Lanes = 32> struct __warp_transfer : __logical_warp<Lanes> {
  static constexpr bool exchanges = Algorithm == WARP_LOAD_TRANSPOSE;
  static constexpr int order = Algorithm % 2 ? __striped : __blocked;
  using Exchange = WarpExchange<T, Items, Lanes>;
  using TempStorage = std::conditional_t<exchanges, typename Exchange::TempStorage, NullType>;
  TempStorage* scratch;
  __warp_transfer() : scratch(&__private_storage<TempStorage>()) {}
  __warp_transfer(TempStorage& given) : scratch(&given) {}
  void Load(auto from, auto& items, auto... rest) {
    __load<Lanes>(order, this->lane, from, items, rest...);
    if constexpr (exchanges) Exchange(*scratch).StripedToBlocked(items, items);
  }
  void Store(auto to, auto& items, auto... valid) {
    if constexpr (exchanges) Exchange(*scratch).BlockedToStriped(items, items);
    __store<Lanes>(order, this->lane, to, items, valid...);
  }
};
template <class T, int... Sizes> using WarpLoad = __warp_transfer<T, Sizes...>;
template <class T, int... Sizes> using WarpStore = __warp_transfer<T, Sizes...>;
}  // namespace cub
