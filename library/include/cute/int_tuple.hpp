namespace cute {
template <class T = int> auto to_array(auto const& tuple) {
  return apply(flatten_to_tuple(tuple), [](auto... items) { return array<T, sizeof...(items)>{T(items)...}; });
}
template <int N, class T> auto make_int_tuple(auto const& items, int n, T const& rest) {
  return transform(make_seq<N>{}, [&](auto i) { return i < n ? T(items[i]) : rest; });
}
}  // namespace cute
