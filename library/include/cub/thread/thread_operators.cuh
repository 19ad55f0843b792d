namespace cub {
struct NullType {};
template <class K, class V> struct KeyValuePair {
  using Key = K;
  using Value = V;
  K key;
  V value;
};
#define __OPERATOR(name, result)                                           \
  struct name {                                                            \
    auto operator()(auto const& a, auto const& b) const { return result; } \
  };
__OPERATOR(Sum, a + b)
__OPERATOR(Max, a < b ? b : a)
__OPERATOR(Min, b < a ? b : a)
__OPERATOR(Equality, a == b)
__OPERATOR(Inequality, a != b)
__OPERATOR(Difference, a - b)
__OPERATOR(ArgMax, b.value > a.value || (a.value == b.value && b.key < a.key) ? b : a)
__OPERATOR(ArgMin, b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a)

unsigned LaneId() { return __thread_rank() % 32; }
template <class T> constexpr bool __is_items = std::is_array_v<std::remove_reference_t<T>>;
template <class T> T __fold(auto const& items, auto op) {
  if constexpr (__is_items<decltype(items)>) {
    T total = items[0];
    for (int i = 1; i < sizeof(items) / sizeof(items[0]); ++i) total = op(total, items[i]);
    return total;
  } else
    return items;
}
template <class Storage> Storage& __private_storage() {
  __shared__ Storage cub_storage;
  return cub_storage;
}
}  // namespace cub
