#include <bits/stdc++.h>
#include <cute/tensor.hpp>
using namespace cute;
// Each row of the output starts with the line that printed it.
#define ROW printf("\n@%d ", __LINE__)
#define SHOW(...) (ROW, print(__VA_ARGS__))
template <class T, class = void>
struct Has : false_type {};
template <class T>
struct Has<T, std::void_t<decltype(std::declval<T>().x)>> : true_type {};
int main() {
  float f[64];
  ROW;
  {
    auto l = make_layout(make_shape(4, 8), make_stride(8, 1));
    stride<0>(l) = 16;
    print(l);
  }
  ROW;
  {
    auto l = make_layout(make_shape(4, 8), make_stride(8, 1));
    get<0>(l.shape()) = 2;
    print(l);
  }
  ROW;
  {
    auto s = make_shape(1, make_shape(2, 3));
    get<1, 0>(s) = 5;
    auto& r = get<0>(s);
    r = 9;
    print(s);
  }
  ROW;
  {
    using St = Stride<int64_t, _1, int64_t>;
    St s;
    get<0>(s) = 4;
    get<2>(s) = 0;
    print(s);
    St z{};
    print(z);
  }
  ROW;
  {
    using St = Stride<int64_t, _1>;
    St s = make_stride(4l, _1{});
    St u = {5, _1{}};
    St w{6, {}};
    print(s);
    print(u);
    print(w);
  }
  ROW;
  {
    auto t = make_tensor(&f[0], Layout<_4>{});
    auto p = t.data();
    ++p;
    p += 1;
    print(int(p - t.data()));
    print(p == t.data() + 2);
  }
  ROW;
  {
    auto t = make_tensor(make_smem_ptr(&f[0]), Layout<_4>{});
    print(int(t.data().get() + 1 - f));
    print(int(raw_pointer_cast(t.data() + 2) - f));
    print(int(&t(3) - f));
  }
  ROW;
  {
    auto t = make_tensor(make_gmem_ptr(reinterpret_cast<half_t const*>(f)), Layout<_4>{});
    print(sizeof(typename decltype(t)::element_type));
    print(is_same_v<decltype(t)::value_type, half_t>);
  }
  ROW;
  {
    auto c = make_identity_tensor(Shape<_4, _4>{});
    auto x = c(1, 2) + make_coord(1, 1);
    print(x);
    print(get<0>(c(5)) < 3);
    print(x == make_coord(2, 3));
  }
  ROW;
  {
    auto c = make_identity_tensor(make_shape(4, 4));
    print(c.data());
    print(*c.data());
    print(c(_, 1).data().coord_);
  }
  ROW;
  {
    auto r = make_tensor<bool>(Shape<_2, _2>{}, Stride<_1, _0>{});
    r(0, 0) = true;
    r(1, 0) = false;
    if (r(0, 1)) print("y");
    print(int(!r(1, 1)));
  }
  ROW;
  {
    auto r = make_tensor<uint4_t>(_4{});
    clear(r);
    r(1) = uint4_t(3);
    uint4_t v = r(1);
    print(int(v));
    print(recast<uint16_t>(r)(0));
  }
  ROW;
  {
    auto r = make_tensor<half_t>(_4{});
    fill(r, half_t(1));
    auto& w = reinterpret_cast<uint32_t&>(r(0));
    printf("%x", w);
    auto h = *reinterpret_cast<half2*>(&r(2));
    print(float(h.x));
  }
  ROW;
  {
    cutlass::Array<half_t, 4> a;
    a.fill(half_t(2));
    print(float(a[3]));
    print(decltype(a)::kElements);
    print(sizeof(a));
  }
  ROW;
  {
    auto mma = make_tiled_mma(SM80_16x8x16_F16F16F16F16_TN{});
    print(size(decltype(mma){}));
    print(decltype(size(mma))::value);
    print(size<0>(typename decltype(mma)::Shape_MNK{}));
    print(typename decltype(mma)::ThrID{});
    print(mma.tile_size_mnk<0>());
  }
  ROW;
  {
    using M = decltype(make_tiled_mma(SM80_16x8x16_F16F16F16F16_TN{}));
    print(M::make_fragment_C(make_shape(Shape<_2, _2>{}, _1{}, _2{})).layout());
    print(sizeof(M::ValTypeC));
  }
  ROW;
  {
    using C = decltype(make_tiled_copy(Copy_Atom<DefaultCopy, float>{}, Layout<Shape<_4, _2>>{}));
    print(C::get_layoutS_TV());
    print(size<0>(C::Tiler_MN{}));
    print(shape(C::Tiler_MN{}));
  }
  ROW;
  {
    print(Layout<Shape<_2, _3>>::rank);
    print(Int<3>::value);
    print(_3::type{});
    constexpr int v = _3{};
    print(v);
    print(size(Shape<>{}));
    print(C<true>{});
    print(Int<int(2.5)>{});
  }
  ROW;
  {
    constexpr auto s = make_shape(_2{}, 3);
    using T = decltype(s);
    print(get<0>(T{}));
    print(tuple_element_t<0, remove_cvref_t<T>>{});
    print(is_constant<2, decltype(get<0>(s))>::value);
  }
  ROW;
  {
    for_each(make_tuple(Layout<_2>{}, Layout<_3>{}), [](auto l) { print(l); });
    std::apply([](auto... x) { (print(x), ...); }, std::make_tuple(1, _2{}));
  }
  ROW;
  {
    auto [a, b] = slice_and_offset(make_coord(1, _), Layout<Shape<_2, _3>>{});
    print(a);
    print(b);
  }
  ROW;
  {
    auto t = make_tensor(counting_iterator<int>{}, Layout<_4>{});
    print(t(2));
    auto u = make_tensor(counting_iterator(5), Layout<_4>{});
    print(u);
    print(*(u.data() + 1));
  }
  ROW;
  {
    print(get_swizzle_portion(Layout<_4>{}));
    print(composition(Swizzle<1, 0, 1>{}, Layout<_4>{}).layout_a()(3));
    print(right_inverse(Swizzle<1, 0, 1>{}));
  }
  ROW;
  {
    struct P {
      int m;
      decltype(make_layout(make_shape(0, _2{}))) l;
      float* p;
    };
    P ps[2];
    ps[1].l = make_layout(make_shape(3, _2{}));
    ps[1].p = f;
    print(ps[1].l);
    P q = ps[1];
    print(size(q.l));
  }
  ROW;
  {
    std::array<Shape<int, int>, 2> a = {make_shape(1, 2), make_shape(3, 4)};
    for (auto [m, n] : a) print(m * n);
    get<0>(a[1]) = 7;
    print(a[1]);
  }
  ROW;
  {
    decltype(make_tensor<float>(_2{})) r[2];
    clear(r[0]);
    fill(r[1], 1.f);
    r[0](1) = 3;
    print(int(r[0](1) + r[1](1)));
  }
  ROW;
  {
    using R = decltype(make_tensor<float>(_2{}));
    struct S {
      R m;
      R s;
      void go() {
        cute::fill(m, 1.f);
        clear(s);
      }
    };
    S x;
    x.go();
    S y = x;
    y.m(0) = 5;
    print(int(x.m(0) + y.m(0)));
  }
  ROW;
  {
    int n = 0;
    CUTE_UNROLL for (int i = 0; i < size(Shape<_2, _2>{}); ++i) n += i;
    for (auto i = _0{} + 0; i < _3{}; i += _2{}) n++;
    print(n);
  }
  ROW;
  {
    std::cout << std::left << std::setw(4) << "a" << "|" << std::right << std::fixed << std::setprecision(1) << 2.25f
              << true << 'c' << uint8_t(65) << std::string(2, '-') << size(Layout<_2>{});
  }
  ROW;
  {
    half_t h = half_t(1.f);
    h += half_t(2);
    h *= half_t(2);
    float g = h;
    print(g);
    print(static_cast<int>(h));
  }
  ROW;
  {
    print(cute::sizeof_bits<uint128_t>::value / cute::sizeof_bits_v<half_t>);
    print(sizeof(cute::uint_bit_t<64>));
  }
  ROW;
  {
    dim3 g(size(ceil_div(100, _32{})), _2{});
    print(g.x * g.y * g.z);
    dim3 b(size(Layout<_64>{}));
    print(b.x);
  }
  ROW;
  {
    auto sh = make_shape(8, 4);
    auto d = idx2crd(13, sh);
    print(d);
    print(crd2idx(d, sh));
    print(size<1>(sh) % 3);
    print(product(take<0, 1>(sh)));
  }
  ROW;
  {
    static constexpr int A[] = {1, 2};
    constexpr std::array<int, 2> B{3, 4};
    print(Int<A[1] + B[0] + B.size()>{});
    enum { K = 2 };
    print(Int<K>{});
    static_assert(B[1] == 4);
  }
  ROW;
  {
    auto f2 = [](auto n) {
      constexpr int k = n;
      return Int<k * n>{};
    };
    print(f2(_3{}));
    auto f3 = [](auto const& t) { return Int<size(decltype(t.layout()){})>{}; };
    print(f3(make_tensor(&f[0], _4{})));
  }
  ROW;
  {
    struct A {
      int x;
    };
    struct B {};
    auto has = [](auto t) { return Has<decltype(t)>::value; };
    print(has(A{}));
    print(has(B{}));
    print(has(1));
  }
  ROW;
  {
    std::vector<std::vector<int>> g(2);
    for (auto& r : g) r.resize(2);
    g[1][1] = 4;
    g.push_back(g[1]);
    g[1][1] = 1;
    print(g[2][1]);
    g.resize(5);
    g[4].push_back(1);
    print(g[3].size());
    g.assign(2, std::vector<int>(1, 3));
    g[0][0] = 1;
    print(g[1][0]);
  }
  ROW;
  {
    std::vector<int> v[2];
    v[0].push_back(1);
    print(v[1].size());
    std::array<std::vector<int>, 2> a;
    a[0].push_back(2);
    auto b = a;
    b[0][0] = 5;
    print(a[0][0]);
    print(a[1].size());
    std::set<int> s[2];
    s[1].insert(3);
    print(s[0].size());
  }
  ROW;
  {
    std::vector<int> a{1, 2}, b{3};
    std::swap(a, b);
    a.swap(b);
    print(a.size());
    std::vector<std::string> n(2);
    n[0] += "x";
    std::cout << n[0] << n[1] << "|";
    std::vector<float*> p(1);
    print(p[0] == nullptr);
  }
  ROW;
  {
    std::map<int, std::string> m;
    m[1] += "a";
    m[0] += "b";
    m[1] += "c";
    for (auto& [k, v] : m) std::cout << k << v;
    std::map<std::pair<int, int>, int> c;
    c[{1, 2}]++;
    c[{1, 2}]++;
    print(c[{1, 2}]);
  }
  ROW;
  {
    std::vector<int> v{1, 2, 3};
    std::sort(v.rbegin(), v.rend());
    print(v[0]);
    std::sort(v.begin(), v.end(), [](int a, int b) { return a % 3 < b % 3; });
    print(v[2]);
    print(std::accumulate(v.begin(), v.end(), 0.5));
    std::fill(v.begin(), v.end(), 7);
    print(v[1]);
  }
  ROW;
  {
    std::vector<std::pair<int, int>> v{{2, 1}, {1, 2}};
    std::reverse(v.begin(), v.end());
    print(v[0].first);
    std::swap(v[0], v[1]);
    print(v[0].first);
    auto p = std::make_pair(1, 2.5);
    p = {3, 4};
    print(p.second);
    std::string s = "ab";
    for (size_t i = 0; i < s.size(); ++i) putchar(s[i]);
  }
  ROW;
  {
    struct S {
      int a = 1;
      S() = default;
      S(int x) : a(x) {}
      S(S const&) = default;
      S& operator=(S const&) = default;
      static S make() { return 5; }
    };
    S s = S::make(), t;
    t = s;
    print(t.a);
    S u{};
    print(u.a);
  }
  ROW;
  {
    int a = 5;
    int* p = &a;
    int** q = &p;
    **q = 6;
    struct N {
      int v;
      N* next;
    };
    N n2{2, nullptr}, n1{1, &n2};
    for (N* i = &n1; i; i = i->next) a += i->v;
    print(a);
  }
  printf("\n");
}
