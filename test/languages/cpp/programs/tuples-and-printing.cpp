#include <bits/stdc++.h>
#include <cute/tensor.hpp>
using namespace cute;
// Each row of the output starts with the line that printed it.
#define ROW printf("\n@%d ", __LINE__)
#define SHOW(...) (ROW, print(__VA_ARGS__))
template <class Engine, class L> void describe(Tensor<Engine, L> const& t) { print(L{});
    print(sizeof_bits_v<typename Engine::value_type>); }
struct Stage { ArrayEngine<half_t, 24> a; array_aligned<float, 5> b; Layout<Shape<int, _4>> l; Shape<int, int64_t> s; };
int main() {
  float f[512]; int n[512]; half_t h[4096];
  for (int i = 0; i < 512; ++i) { f[i] = i * 0.5f; n[i] = i; h[i] = half_t(i); }
  auto t = make_tensor(&n[0], make_shape(_4{}, 6));
  auto id = make_identity_tensor(make_shape(_4{}, make_shape(2, _3{})));
  SHOW(id); SHOW(id(5));
  SHOW(id(_, 4)); print(id(1, _)); print(id(1, make_coord(1, _)));
  ROW; print_tensor(id);
  ROW; print_tensor(make_identity_tensor(_4{})); print_tensor(make_identity_tensor(make_shape(3)));
  ROW; std::cout << make_identity_tensor(make_shape(2, 2));
  ROW; std::cout << t << t.layout() << t.shape() << Int<3>{} << Swizzle<2, 3, 3>{} << E<1>{}
    << composition(Swizzle<2, 3, 3>{}, Layout<_64>{});
  SHOW(recast<uint4_t>(t).layout()); print(recast<uint1_t>(t).layout());
  ROW; { auto q = make_tensor<int4_t>(Shape<_2, _3>{}); for (int i = 0; i < 6; ++i) q(i) = int4_t(i * 2 - 5);
    print_tensor(q, false); print(int(q(3).get())); }
  ROW; { auto q = make_tensor<bool>(Shape<_2, _3>{}); for (int i = 0; i < 6; ++i) q(i) = i % 2; print_tensor(q, false);
    std::cout << q; }
  ROW; print_tensor(make_tensor(&h[0], Shape<_2, _3>{}), false); print(h[3]);
    std::cout << h[3] << make_tensor(&h[0], Shape<_2, _3>{});
  ROW; print(bfloat16_t(1.5f)); print(tfloat32_t(1.25f)); print(float_e4m3_t(3.3f)); print(float_e5m2_t(3.3f));
    print(uint8_t(65)); print(int8_t(65)); print('c'); print(true); print(2.5); print(short(3)); print(size_t(4));
    print(uint4_t(3));
  ROW; pretty_print(uint8_t(65)); pretty_print(int8_t(65)); pretty_print(short(3)); pretty_print(3u);
    pretty_print(int64_t(3)); pretty_print(3ull); pretty_print(2.5); pretty_print(bfloat16_t(1.5f));
    pretty_print(tfloat32_t(1.5f)); pretty_print(float_e4m3_t(1.5f)); pretty_print(_3{}); pretty_print(uint4_t(3));
    pretty_print(size_t(3));
  ROW; describe(make_tensor(&h[0], Shape<_2, _3>{})); describe(make_tensor<float>(Shape<_2, _3>{}));
  ROW;
    printf("%d %d %d %d %d", int(sizeof(Stage)), int(sizeof(t)), int(sizeof(make_tensor<half_t>(Shape<_2, _3>{}))), int(sizeof(Shape<int, _2, int>)), int(sizeof(ArrayEngine<uint4_t, 7>)));
  ROW;
    printf("%d %d %d %d %d", int(alignof(ArrayEngine<half_t, 3>)), int(sizeof(array_subbyte<uint4_t, 6>)), int(sizeof(uint128_t)), int(sizeof(array<short, 3>)), int(sizeof(cutlass::Array<uint4_t, 8>)));
  ROW; print(is_static<decltype(t.layout())>{}); print(is_static<_4>::value); print(is_static_v<Shape<_2>>);
    print(rank_v<Shape<_2, _3>>); print(cosize_v<Layout<_4>>); print(true_type{}); print(_2{} < _3{});
  auto s = make_tensor(make_smem_ptr(&h[0]), tile_to_shape(composition(Swizzle<3, 3, 3>{}, Layout<Shape<_8, _64>, Stride<_64, _1>>{}), Shape<_32, _64, _2>{}));
  SHOW(s(_, _, 1).layout()); print(s(3, _, 1).layout()); print(s(_, 9, _0{}).layout());
    print(s(_3{}, _, _0{}).layout());
  SHOW(local_tile(s, Shape<_8, _16>{}, make_coord(1, 2)).layout());
    print(int(&local_tile(s, Shape<_8, _16>{}, make_coord(1, 2))(3, 3, 0) - h));
  SHOW(local_partition(s, Layout<Shape<_4, _8>, Stride<_8, _1>>{}, 13).layout()); print(recast<uint128_t>(s).layout());
  SHOW(get_nonswizzle_portion(s.layout())); print(get_swizzle_portion(s.layout())); print(s.layout().layout_b());
    print(s.layout().offset()); print(s.layout().layout_a());
  ROW; print(make_fragment_like<float>(Layout<Shape<_2, _4>, Stride<_4, _1>>{}).layout());
  SHOW(coalesce(t).layout()); print(flatten(id).layout()); print(take<0, 1>(id).layout()); print(group_modes<0, 2>(id));
    print(tensor<1>(id)); print(layout<1, 0>(id)); print(shape<1>(id)); print(size<1, 1>(id));
  SHOW(domain_offset(make_coord(1, 2), id)); print(domain_offset(make_coord(1, 2), t)(0));
    print(zipped_divide(id, Shape<_2, _2>{}));
  SHOW(t[make_coord(1, 2)]); print(t[7]); print(t.get_flat_coord(9)); print(t.size()); print(decltype(t)::rank);
    print(t.stride()); print(*t.data()); print(t.data()[3]);
  SHOW(select<1, 0>(t.layout())); print(coshape(t.layout())); print(max_alignment(t.layout()));
    print(t.compose(Layout<_2>{}, Layout<_3>{}).layout()); print(t.tile(_2{}, _3{}).layout());
  SHOW(filter_zeros(make_tensor(&n[0], Shape<_4, _2>{}, Stride<_0, _1>{})).layout());
    print(logical_divide(t, Shape<_2>{}).layout());
  auto mix = make_tuple(1, 2.5f, _3{}, make_tuple('a', Layout<_2>{}));
  SHOW(mix); print(get<3, 1>(mix)); print(rank(mix)); print(tuple_size<decltype(mix)>::value);
  SHOW(append(mix, 1.5)); print(prepend(mix, 2u)); print(take<1, 3>(mix)); print(select<2, 1>(mix));
  SHOW(reverse(mix)); print(front(mix)); print(back(mix)); print(flatten(mix)); print(tuple_cat(mix, mix)); 
  SHOW(replace<1>(mix, 7)); print(insert<1>(mix, 7.5)); print(remove<0>(mix)); print(group<0, 2>(mix));
    print(repeat<2>(1.5f)); print(wrap(1.5f));
  SHOW(get<1>(make_tuple(t, Layout<_2>{}))); print(get<0>(make_tuple(t, Layout<_2>{})).layout());
    print(size<0>(make_tuple(Layout<_2>{}, 3)));
  auto shp = make_shape(_2{}, make_shape(3, _4{}), _5{});
  SHOW(find_if(Shape<_1, _2, _3>{}, [](auto x) { return x > _1{}; })); print(find(Shape<_1, _2, _3>{}, _3{}));
    print(find(Shape<_1, _2, _3>{}, _7{}));
  SHOW(any_of(Shape<_1, _2>{}, [](auto x) { return x > _1{}; }));
    print(all_of(make_shape(1, 2), [](auto x) { return x > 1; }));
    print(none_of(Shape<_1, _2>{}, [](auto x) { return x > _4{}; }));
  SHOW(filter_tuple(shp, [](auto x) { if constexpr (is_tuple<decltype(x)>::value) return x; else return make_tuple(); }));
  SHOW(transform_apply(shp, [](auto x) { return size(x); }, [](auto... x) { return (x + ...); }));
    print(fold_first(make_shape(2, _3{}, 4), [](auto a, auto b) { return a * b; }));
  SHOW(iscan(make_shape(_2{}, _3{}, 4), _1{}, multiplies{}));
    print(escan(make_shape(_2{}, _3{}, 4), _1{}, multiplies{}));
  SHOW(transform_layout(make_layout(shp), [](auto l) { return coalesce(l); })); print(transform_leaf(shp, negate{}));
    print(fold(make_shape(3, 9), 0, max_fn{}));
  SHOW(zip(make_shape(1, 2), make_shape(_3{}, _4{}))); print(unflatten(make_shape(1, 2, 3, 4), shp));
    print(repeat_like(shp, _0{})); print(product_like(shp, make_shape(1, 1, 1))); print(tuple_repeat<1>(3));
  SHOW(make_basis_like(shp)); print(basis_get(E<1>{}, shp)); print(basis_value(E<1>{} * 3));
    print(E<0>{} * 2 + E<1>{} * _3{}); print(as_arithmetic_tuple(E<1, 0>{}));
  ROW; for_each(make_seq<3>{}, [](auto i) { print(i); }); print(make_seq<3>{}); print(tuple_seq<decltype(shp)>{}); 
  ROW; { int a, b; std::tie(a, b) = std::make_tuple(3, 4); print(a * b); auto [x, y] = id(5); print(x); print(y); }
  SHOW(to_array<int>(make_shape(2, _3{}))[1]); print(make_int_tuple<3>(n, 2, 9));
  SHOW(conditional_return<true>(1, _2{})); print(safe_div(_8{}, _2{})); print(cute::min(_3{}, 4, 2));
    print(cute::max(1.5f, 2.5f)); print(cute::abs(Int<-3>{})); print(round_up(13, _8{}));
  SHOW(divmod(7, 2).div_); print(rotl(0x80000001u, 1)); print(bit_ceil(5u)); print(bit_floor(5u));
    print(countl_zero(8u)); print(bytes_to_bits(_2{})); print(bits_to_bytes(9));
  SHOW(inner_product(make_shape(2, _3{}), make_shape(_4{}, _5{}))); print(sum(shp));
    print(lex_less(make_coord(1, 2), make_coord(1, 3))); print(elem_less(_1{}, _2{}));
    print(elem_scale(make_shape(2, 3), make_shape(_2{}, _2{}))); print(congruent(shp, shp));
    print(is_congruent<Shape<_1>, Shape<int>>::value);
  ROW; print(is_weakly_congruent<_1, Shape<int>>::value); print(is_flat<Shape<_1, int>>::value);
    print(is_scaled_basis<E<0>>::value);
  SHOW(cutlass::ceil_div(7, 2)); print(cutlass::sizeof_bits<half_t>::value); print(cutlass::round_up(7, 4));
    print(cutlass::const_min(3, 4)); print(cutlass::log2_up<5>::value); print(int(cutlass::is_pow2<8>::value));
  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2, _2>>{}, Tile<_32, _32, _16>{});
  auto thr = mma.get_slice(37);
  SHOW(thr); print(size(mma)); print(size<1>(mma)); print(thr.thr_vmnk_); print(mma.thr_layout_vmnk_); 
  SHOW(typename decltype(mma)::AtomShape_MNK{}); print(decltype(mma)::ThrLayoutVMNK{}); print(tile_shape(mma));
    print(tile_size<1>(mma)); print(thr_size<1>(mma)); print(decltype(mma){}.template tile_size_mnk<2>());
  SHOW(partition_fragment_C(mma, Shape<_64, _64>{}).layout()); print(partition_shape_A(mma, Shape<_64, _32>{}));
    print(partition_shape_C(mma, make_shape(64, 96)));
    print(mma.make_fragment_C(partition_shape_C(mma, Shape<_64, _64>{})).layout());
  SHOW(thr.partition_A(s).layout()); print(thr.partition_fragment_B(s(_, _, 0)).layout());
    print(thr.partition_C(make_identity_tensor(Shape<_64, _32>{})));
  auto cp = make_tiled_copy(Copy_Atom<UniversalCopy<uint128_t>, half_t>{}, Layout<Shape<_16, _8>, Stride<_8, _1>>{}, Layout<Shape<_1, _8>>{});
  SHOW(cp.get_slice(9)); print(size(cp)); print(tile_size<1>(cp)); print(decltype(cp)::Tiler_MN{});
    print(decltype(cp)::TiledNumThr{}); print(decltype(cp)::NumValSrc);
  SHOW(decltype(cp)::get_slice(9).partition_D(s).layout()); print(cp.get_slice(_9{}).partition_S(s).layout());
    print(cp.get_slice(9).thr_idx_);
  SHOW(make_cotiled_copy(Copy_Atom<UniversalCopy<uint64_t>, half_t>{}, Layout<Shape<_32, _4>, Stride<_4, _1>>{}, Layout<Shape<_16, _16>, Stride<_16, _1>>{}));
  SHOW(Copy_Atom<DefaultCopy, float>{}); print(Copy_Atom<AutoVectorizingCopyWithAssumedAlignment<64>, half_t>{});
    print(Copy_Atom<Copy_Traits<SM75_U32x2_LDSM_N>, int8_t>{}); print(MMA_Atom<UniversalFMA<float>>{});
  SHOW(make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, uint4_t>{}, Layout<Shape<_8, _4>>{}, Layout<Shape<_32, _1>>{}));
  SHOW(make_tiled_copy_B(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, thr).get_slice(37).retile_D(thr.partition_fragment_B(s(_, _, 0))).layout());
  ROW; { auto a = make_tensor<float>(Shape<_2, _2>{}); fill(a, 2); auto b = a; b(0) = 5; auto v = a(_, 1); v(0) = 7;
    print(a(0) + a(2)); cute::transform(a, [](float x) { return x * x; }); print(a(2)); }
  ROW; { using T = Tensor<ViewEngine<smem_ptr<half_t*>>, Layout<_4>>;
    print(is_same_v<T, decltype(make_tensor(make_smem_ptr(&h[0]), Layout<_4>{}))>); print(is_smem<T>::value);
    print(is_gmem_v<T>); }
  ROW; { Tensor<ArrayEngine<int, 4>, Layout<_4>> a; clear(a); a(1) = 3; print_tensor(a, false);
    print(is_rmem<decltype(a)>::value); }
  ROW; print(make_tensor(counting_iterator<int>(3), Layout<_4>{}));
  ROW; print_layout(Layout<Shape<_2, _3>, Stride<Int<-1>, _4>>{});
    print_layout(make_layout(make_shape(2, 2), make_stride(0, 0)));
  SHOW(make_layout(make_shape(4u, size_t(3))));
    print(Layout<Shape<int, int>, Stride<_1, int>>(make_shape(2, 3), make_stride(_1{}, 2)));
    print(Layout<Shape<_2, int>>{}); print(Shape<int, _2>{4, {}}); print(Stride<int64_t, _1>{});
  SHOW(make_layout(Shape<_2, _3>{}) == Layout<Shape<_2, _3>>{}); print(make_shape(2, 3) == Shape<_2, _3>{});
    print(_4{} * 2); print(_4{} / _2{}); print(-_4{}); print(_1{} << _3{}); print(_4{} && _0{});
    print(true ? _4{} : _4{});
  SHOW(nullspace(Layout<Shape<_2, _3>, Stride<_0, _1>>{}));
    print(make_ordered_layout(Shape<_2, _3, _4>{}, Step<_2, _0, _1>{}));
    print(make_layout(Shape<_2, _3>{}, GenRowMajor{})); print(compact_row_major(shp));
  printf("\n");
}
