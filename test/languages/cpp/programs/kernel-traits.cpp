#include <bits/stdc++.h>
#include <cute/tensor.hpp>
using namespace cute;
// Each row of the output starts with the line that printed it.
#define ROW printf("\n@%d ", __LINE__)
#define SHOW(...) (ROW, print(__VA_ARGS__))
template <class T> void byValue(T t) { t(0) = 9; }
template <class L> auto rowcol(L acc) { static_assert(decltype(size<0>(acc))::value == 4);
    auto l = logical_divide(acc, Shape<_2>{});
    return make_layout(make_layout(get<0, 1>(l), get<1>(l)), make_layout(get<0, 0>(l), get<2>(l))); }
template <class S, class D> void told(Layout<S, D> l) { print(S{}); print(l.stride()); }
template <int B, int M, int S, class O, class L> void told(ComposedLayout<Swizzle<B, M, S>, O, L> l) { print(B + M + S);
    print(L{}); }
template <class... A> void told(TiledMMA<A...> m) { print(size(m)); }
template <class... A> void told(Copy_Atom<A...> const& m) { print(sizeof...(A)); }
template <class... T> void told(tuple<T...> const& t) { print(sizeof...(T)); }
template <class T, int... Is> auto pickAll(T const& t, seq<Is...>) { return make_tuple(get<Is>(t) * 2 ...); }
template <int I, int N, class F> void staticFor(F f) { if constexpr (I < N) { f(Int<I>{}); staticFor<I + 1, N>(f); } }
template <class T> constexpr int leaves() { if constexpr (is_tuple<T>::value) return decltype(rank(flatten(T{})))::value;
    else return 1; }
template <class E, int D> struct K {
  static constexpr int kSw = D % 64 == 0 ? 3 : 2, kK = D % 64 == 0 ? 64 : 32;
  using Atom = decltype(composition(Swizzle<kSw, 3, 3>{}, Layout<Shape<_8, Int<kK>>, Stride<Int<kK>, _1>>{}));
  using Q = decltype(tile_to_shape(Atom{}, Shape<_64, Int<D>>{}));
  using Vt = decltype(composition(Q{}, make_layout(Shape<Int<D>, _64>{}, GenRowMajor{})));
  using Op = std::conditional_t<std::is_same_v<E, half_t>, MMA_Atom<SM80_16x8x16_F32F16F16F32_TN>, MMA_Atom<SM80_16x8x16_F32BF16BF16F32_TN>>;
  using Mma = TiledMMA<Op, Layout<Shape<_4, _1, _1>>, Tile<_64, _16, _16>>;
  static constexpr int kBytes = size(Q{}) * sizeof(E);
  static constexpr auto kTile = make_shape(_64{}, Int<D>{});
  struct Smem { array_aligned<E, cosize_v<Q>> q; union { array_aligned<E, cosize_v<Vt>, 128> v; float o[3]; };
    bool flag; };
};
struct MyMma : TiledMMA<MMA_Atom<SM75_16x8x8_F32F16F16F32_TN>, Layout<Shape<_2, _1, _1>>> {};
struct View { Layout<Shape<int, _4>, Stride<_4, _1>> l; int at(int i) const { return l(i); } };
int main() {
  std::vector<float> v(8192); std::iota(v.begin(), v.end(), 0.f);
  using T = K<bfloat16_t, 96>;
  auto c = [](auto l) { return make_tensor(counting_iterator<int>(0), l); };
  SHOW(T::Vt{}); print(T::kBytes); print(T::kTile); print(sizeof(T::Smem)); print(offsetof(T::Smem, flag));
    print(get<1>(T::kTile).value); print(T::Q{}(3, 40));
  T::Mma mma; auto thr = mma.get_thread_slice(70);
  SHOW(thr.partition_fragment_B(c(T::Vt{})).layout()); print(thr.partition_B(c(T::Vt{})));
  auto acc = partition_fragment_C(mma, Shape<_64, _32>{});
  SHOW(rowcol(acc.layout())); print(make_tensor(acc.data(), rowcol(acc.layout())).layout());
    print(decltype(size(acc))::value); print(CUTE_STATIC_V(size<2>(acc))); print(decltype(acc)::layout_type{});
    print(sizeof(decltype(acc)::value_type));
  ROW; clear(acc); byValue(acc); print(acc(0)); byValue(acc(_, 1 - 1, _)); print(acc(0));
    print(recast<float2>(acc)(0).x); print(recast<uint32_t>(acc)(0));
    print(recast<cutlass::Array<float, 4>>(acc).layout());
  ROW; told(make_layout(make_shape(_2{}, 3))); told(T::Atom{}); told(mma); told(Copy_Atom<DefaultCopy, int>{});
    told(Shape<_1, _2>{}); print(pickAll(make_shape(1, _2{}, 3), make_range<1, 3>{}));
    staticFor<0, 3>([](auto i) { print(get<i>(Shape<_4, _5, _6>{})); print(get<decltype(i)::value>(make_shape(1, 2, 3))); });
    print(leaves<Shape<_1, Shape<_2, _3>>>());
  SHOW(MyMma{}.get_slice(33).partition_C(c(Layout<Shape<_32, _8>>{}))); print(MyMma::AtomShape_MNK{});
  ROW; { View w{make_layout(make_shape(3, _4{}), Stride<_4, _1>{})}; print(w.at(4)); print(w.l); }
  SHOW(make_tensor(v.data(), 12).layout()); print(make_tensor(v.data(), make_shape(2, 3), LayoutRight{}).layout());
    print(make_tensor(v.data() + 5, _4{}, _2{})(2)); print(make_tensor<int>(_4{}).layout());
    print(make_tensor<int>(Shape<_2, _2>{}, LayoutRight{}).layout());
  auto g = c(make_layout(make_shape(100, 70, 3), make_stride(70, _1{}, 7000)));
  SHOW(local_tile(g, Shape<_32, _16>{}, make_coord(1, _))); print(local_tile(g, Shape<_32>{}, 2));
    print(local_tile(g(_, _, 1), make_shape(10, _7{}), 4)); print(local_tile(g(_, 0, 0), _8{}, 3));
    print(local_tile(g, make_tile(Layout<_4, _2>{}, _8{}), make_coord(0, 1, 2)));
  SHOW(local_partition(g, Layout<Shape<_4, _2>>{}, 5)); print(local_partition(g(_, 0, 0), Layout<_4>{}, _1{}));
    print(local_partition(c(Layout<Shape<_8, _8>>{}), Layout<Shape<Shape<_2, _2>, _2>, Stride<Stride<_1, _4>, _2>>{}, 6));
    print(outer_partition(g, Shape<_4, _2>{}, make_coord(1, _1{})));
    print(local_partition(g, make_layout(make_shape(4, 2)), 3));
  SHOW(flat_divide(g, Shape<_4, _2>{})(_, _, 1, 2, 0));
    print(tiled_divide(g, Shape<_4, _2>{})(make_coord(_, 1), 1, _, 0));
    print(composition(c(Layout<Shape<_4, _8>>{}), Layout<Shape<_2, _4>, Stride<_8, _1>>{})(1, _)); print(g(_));
    print(g(_, _, _));
  auto id = make_identity_tensor(shape(g));
  SHOW(local_tile(id, Shape<_32, _16>{}, make_coord(3, 4)));
    print(thr.partition_C(local_tile(id, Shape<_64, _16>{}, make_coord(1, 2, 1)))(3));
    print(elem_less(id(5, 6, 1), shape(g))); print(id(_, _3{}, 1)); print(get<1>(id(_2{}, _3{}, _0{})));
  ROW; print_tensor(local_tile(make_identity_tensor(Shape<_4, _4>{}), Shape<_2, _2>{}, make_coord(1, _0{})));
    print_tensor(c(Layout<Shape<_2, _2, _2, _2>>{})); print_tensor(c(Layout<Shape<Shape<_2, _2>>>{}));
    print_tensor(make_tensor(counting_iterator<long>(-2), Layout<_3>{}));
  ROW;
    print_tensor(cute::lazy::transform(make_identity_tensor(Shape<_2, _2>{}), [](auto x) { return elem_less(x, make_coord(1, 2)); }), false);
    print(make_tensor(make_inttuple_iter(make_coord(1, _2{})), make_layout(Shape<_2, _2>{}, make_stride(E<1>{}, E<0>{} * 4)))(3));
    print(make_tensor(make_inttuple_iter(make_coord(0, 0)), Layout<_2, E<1>>{}));
  ROW; print_layout(T::Atom{}.layout_b().compose(_2{}, _3{}));
    print_layout(make_layout(make_shape(make_shape(2, 2), 2), LayoutRight{}));
    print_layout(composition(Swizzle<1, 0, 2>{}, _1{}, Layout<Shape<_2, _4>>{}));
  ROW; { auto a = make_tensor(v.data(), Shape<_4, _2>{}); auto b = make_tensor_like<double>(a); copy(a, b);
    print_tensor(b, false); auto h = make_fragment_like<half_t>(a); copy(a, h); print(h(5));
    auto i8 = make_tensor<int8_t>(shape(a)); copy(a, i8); print_tensor(i8, false); auto u = make_tensor<uint16_t>(_2{});
    fill(u, 70000 - 65000); print_tensor(u, false); }
  ROW; { auto a = make_tensor<int>(Shape<_2, _2>{}); for (int i = 0; i < size(a); ++i) a[i] = i;
    auto b = make_tensor_like(a); cute::transform(a, a, b, [](int x, int y) { return x * y + 1; });
    for_each(b, [](int& x) { x *= 2; }); print_tensor(b, false); b = a; a(0) = 5; print(b(0)); a(_, 1)(0) += 3;
    print(a(2)); }
  ROW; { auto l = make_layout(make_shape(4, _2{})); auto [m, n] = l.shape(); print(m); print(n);
    l = make_layout(make_shape(6, _2{})); print(l); auto s = make_shape(1, 2); get<0>(s) = 7; get<1>(s) += 1; print(s);
    int k = n; print(k); auto x = n + n; print(x); long y = size(l); print(y); print(float(n) / 4); print(n * 1.5); }
  SHOW(size(make_shape(3, 4u))); print(make_layout(make_shape(int64_t(1) << 20, 1 << 20))(5, 1 << 19));
    print(Layout<Shape<_4, _4>>{}(uint8_t(7))); print(ceil_div(7u, _2{})); print(make_coord(true, 'a'));
    print(idx2crd(7ul, Shape<_2, _4>{})); print(Swizzle<3, 3, 3>{}(200u)); print(Swizzle<3, 3, 3>::apply(_128{}));
    print(Swizzle<3, 3, 3>::num_bits);
  using Tr = MMA_Traits<SM80_16x8x32_S32S8S8S32_TN>;
  SHOW(Tr::ALayout{}); print(sizeof_bits_v<Tr::ValTypeA>);
    print(std::extent<SM80_16x8x32_S32S8S8S32_TN::ARegisters>::value); print(get<0>(Tr::Shape_MNK{}));
    print(Copy_Traits<SM75_U16x8_LDSM_T>::DstLayout{}); print(Copy_Atom<SM75_U16x8_LDSM_T, half_t>::ValLayoutDst{});
    print(sizeof(SM80_16x8x32_S32S8S8S32_TN::CRegisters));
  SHOW(make_tiled_mma(UniversalFMA<float, half_t, half_t>{}, Layout<Shape<_4, _2>, Stride<_2, _1>>{}, make_tile(Layout<Shape<_4, _2>, Stride<_2, _1>>{}, _)));
    print(make_tiled_mma(SM70_8x8x4_F32F16F16F32_NT{}).get_layoutC_TV());
    print(make_tiled_mma(MMA_Atom<SM80_8x8x4_F64F64F64F64_TN>{}, Layout<_2>{}).get_layoutB_TV());
  auto ld = make_tiled_copy_B(Copy_Atom<SM75_U16x8_LDSM_T, bfloat16_t>{}, mma);
  SHOW(ld.get_thread_slice(41).partition_S(c(T::Vt{}))); print(ld.get_layoutS_TV());
    print(ld.tidfrg_D(Layout<Shape<_32, _32>>{}));
    print(make_tiled_copy_C_atom(Copy_Atom<UniversalCopy<uint32_t>, half_t>{}, mma));
    print(make_tiled_copy_S(Copy_Atom<DefaultCopy, half_t>{}, ld));
  SHOW(make_tiled_copy(Copy_Atom<UniversalCopy<cutlass::AlignedArray<float, 4>>, float>{}, Layout<_32>{}, Layout<_4>{}));
    print(make_tiled_copy(Copy_Atom<UniversalCopy<float4>, float>{}, Layout<Shape<_2, _2>>{}, Layout<Shape<_4, _1>>{}).get_slice(3).partition_S(c(Layout<Shape<_8, _4, _2>>{})));
    print(Copy_Atom<UniversalCopy<uint_byte_t<8>>, uint8_t>{}); print(Copy_Atom<AutoVectorizingCopy, double>{});
  SHOW(max_common_vector(make_tensor(v.data(), _8{}), make_tensor<float>(_8{})));
    print(max_alignment(make_tensor(v.data(), Shape<_4, _2>{}, Stride<_1, _6>{}))); print(upcast<4>(T::Atom{}));
    print(recast_layout<half_t, uint4_t>(T::Atom{}));
    print(recast<double>(make_tensor(v.data(), make_shape(6, 4))).layout()); print(cosize(g.layout())); print(depth(g));
    print(congruent(g.shape(), g.stride()));
  ROW; { constexpr auto l = make_layout(make_shape(4, 8)); static_assert(size(l) == 32); print(Int<l(1, 2)>{});
    constexpr int n = size(Layout<Shape<_4, _2>>{}); int a[n] = {}; print(Int<n / 2>{});
    static_assert(rank(decltype(g.layout()){}) == 3); CUTE_STATIC_ASSERT_V(size<0>(acc) == _4{});
    static_assert(size(acc) == 16); if constexpr (rank(g) == 3) print("r3"); print(Int<size<1>(acc) + sizeof(a)>{}); }
  ROW; print("%d %s\n", 3, "x"); print("100%\n");
    std::cout << std::setw(6) << size(g) << ' ' << g.layout() << ' ' << id(3) << ' ' << _ << ' ' << make_tile(Layout<_2>{}, _) << ' ' << half_t(0.1f) << ' ' << 1e10f << ' ' << size(acc);
    printf("%d %d", int(size(acc)), size(acc).value); print(std::string("s").c_str()); print(4_c);
  ROW; { cutlass::half_t a[4] = {1_hf, 2_hf}; print(a[1] / a[0] - a[3]); print(-a[1]); print(a[1] > a[0]);
    cute::array<int, 3> b{1, 2, 3}; print(b[2]); print(b.size()); for (auto x : b) print(x); print(get<1>(b));
    fill(b, 4); print(b[0]); print(float(float_e4m3_t(500.f))); print(int(uint4_t(7)) + 1); }
  printf("\n");
}
