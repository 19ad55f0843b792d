namespace cute {
template <class Warps, class Tiler> struct __tmem_warps {
  using TiledLayout_TV = Warps;
  using Tiler_MN = Tiler;
  int warp;
  static __tmem_warps get_slice(int index) { return {index}; }
  auto partition(auto const& whole) const {
    auto by_warp = zipped_divide(whole.layout(), Tiler{}).compose(Warps{}, _);
    return make_tensor(whole.data(), by_warp)(warp, repeat<rank_v<decltype(whole)>>(_));
  }
};

// Each of four warps reaches its own 32 lanes of tensor memory.
auto make_tmem_warp_partitioner(auto const& tmem) {
  using Element = typename remove_cvref_t<decltype(tmem)>::value_type;
  auto lanes = make_layout(_4{}, _32{} * TMEM::DP<Element>{});
  auto starts = composition(make_layout(left_inverse(tmem.layout()), Layout<_1, _0>{}), lanes);
  auto extents = product_each(shape(tmem));
  auto tiler = transform(tuple_seq<decltype(extents)>{}, [&](auto mode) {
    auto only = replace<mode>(repeat_like(extents, _0{}), _1{});
    return filter(composition(make_layout(extents, only), starts));
  });
  auto warps = composition(left_inverse(composition(make_layout(extents), tiler)), starts);
  return __tmem_warps<decltype(warps), decltype(tiler)>{};
}
}  // namespace cute
