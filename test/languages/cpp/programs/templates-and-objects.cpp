#include <bits/stdc++.h>
#include <cute/tensor.hpp>
using namespace cute;
// Each row of the output starts with the line that printed it.
#define ROW printf("\n@%d ", __LINE__)
#define SHOW(...) (ROW, print(__VA_ARGS__))
template <class T, class = void> struct HasStages : std::false_type {};
template <class T> struct HasStages<T, std::void_t<decltype(T::kStages)>> : std::true_type {};
template <int N> struct Fib { enum { value = Fib<N - 1>::value + Fib<N - 2>::value }; };
template <> struct Fib<1> { enum { value = 1 }; };
template <> struct Fib<0> { enum { value = 0 }; };
template <class E = half_t> struct Base { using Element = E; static constexpr int kStages = 2;
    static constexpr bool kWide = sizeof(E) > 2; template <int I> static constexpr int scaled() { return I * kStages; }
    template <class U> using Pair = Shape<U, U>; };
template <int D, class B = Base<>> struct Traits : B { using typename B::Element; using B::kStages;
    static constexpr int kBytes = D * sizeof(Element) * kStages; };
enum class Mode : uint8_t { Row, Column = 4, Both };
enum Plain { One = 1, Two };
char const* which(Mode) { return "mode"; }
char const* which(int) { return "int"; }
char const* which(long) { return "long"; }
char const* which(unsigned) { return "unsigned"; }
char const* which(double) { return "double"; }
char const* which(bool) { return "bool"; }
char const* which(char const*) { return "text"; }
template <int N> char const* which(Int<N>) { return "static"; }
char const* kind(int&) { return "lvalue"; }
char const* kind(int const&) { return "const"; }
char const* kind(int&&) { return "rvalue"; }
template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> int pick(T) { return 1; }
template <class T, std::enable_if_t<!std::is_integral_v<T>, int> = 0> int pick(T) { return 2; }
template <class T> auto probe(T t, int) -> decltype(t.x, 1) { return 1; }
template <class T> int probe(T, long) { return 2; }
template <class T, __CUTE_REQUIRES(is_tuple<T>::value)> int tupled(T) { return 1; }
template <class T, __CUTE_REQUIRES(!is_tuple<T>::value)> int tupled(T) { return 0; }
template <Mode M> int byMode() { return 0; }
template <> int byMode<Mode::Column>() { return 1; }
template <class T> int spelled(T) { return 0; }
template <> int spelled(float) { return 1; }
template <int... Is> int total(std::integer_sequence<int, Is...>) { return (Is + ... + 0); }
template <class F, size_t... Is> void unroll(F&& f, std::index_sequence<Is...>) { (f(Int<Is>{}), ...); }
template <class T> void each(T x) { print(x); }
template <class T, class... Ts> void each(T x, Ts... rest) { print(x); print(","); each(rest...); }
template <class... Ts> void streamed(Ts const&... xs) { (std::cout << ... << xs); ((std::cout << xs << ' '), ...); }
template <template <class...> class C, class... Ts> int arity(C<Ts...>) { return sizeof...(Ts); }
template <auto V> constexpr auto twice = V * 2;
template <class T, int N> int length(T (&)[N]) { return N; }
struct Vec { int x = 1, y = 2; Vec operator+(Vec o) const { return {x + o.x, y + o.y}; }
    Vec& operator+=(Vec const& o) { x += o.x; y += o.y; return *this; }
    bool operator<(Vec const& o) const { return x < o.x; } bool operator==(Vec const& o) const { return x == o.x; }
    Vec operator-() const { return {-x, -y}; } int& operator[](int i) { return i ? y : x; }
    friend std::ostream& operator<<(std::ostream& os, Vec const& v) { return os << v.x << ':' << v.y; } };
struct Counter { static int made; static inline int other = 5; int id; Counter() : id(++made) {}
    Counter(int a, int b) : Counter() { id += a * b; } ~Counter() { printf("~%d", id); } };
int Counter::made = 10;
struct Shape2 { virtual int area() const { return 0; } int twice() const { return 2 * area(); } };
struct Square : Shape2 { int s; Square(int s) : s(s) {} int area() const override { return s * s; } };
struct Holder { int& r; int a, b = a + 1; Holder(int& r, int a) : r(r), a(a) {} };
struct Nested { Vec v; int tail[2]; };
struct Bits { unsigned low : 3; unsigned high : 5; };
struct Conv { operator int() const { return 3; } operator float() const { return 4.5f; } };
template <class D> struct Crtp { int go() { return static_cast<D*>(this)->value(); } };
struct Leaf : Crtp<Leaf> { int v = 6; int value() { return v; } };
namespace a { int f(int) { return 1; } struct S {}; int g(S) { return 7; } namespace b { constexpr int k = 3; } }
namespace c { int f(double) { return 2; } }
int next() { static int n = 0; return ++n; }
int add(int x, int y) { return x + y; }
constexpr int lg(int n) { int r = 0; while (n > 1) { n >>= 1; ++r; } return r; }
constexpr auto squares() { std::array<int, 4> r{}; for (int i = 0; i < 4; ++i) r[i] = i * i; return r; }
int table[3];
#define BOOL_SWITCH(C, NAME, ...) [&] { if (C) { constexpr static bool NAME = true; return __VA_ARGS__(); } else { constexpr static bool NAME = false; return __VA_ARGS__(); } }()
#define NAMED(x) printf(#x "=%d ", int(x))
int main() {
  ROW; print(HasStages<Base<>>::value); print(HasStages<Vec>::value); print(HasStages<int>{}());
    print(int(Fib<12>::value)); if (HasStages<Base<>>{}) print("yes");
  ROW; print(Traits<64>::kBytes); print(Traits<64, Base<float>>::kWide); print(Traits<8>::template scaled<3>());
    print(Traits<8>::Pair<_2>{}); print(twice<4>);
  ROW;
    printf("%s %s %s %s %s %s %s %s %s %s %s", which(Mode::Row), which(Two), which('a'), which(1.f), which(1u), which(1L), which(1 < 2), which("x"), which(_2{}), which(uint8_t(1)), which(uint16_t(1)));
  ROW; { int v = 0; int const k = 1; printf("%s %s %s %s", kind(v), kind(k), kind(2), kind(v + 1)); }
  ROW;
    printf("%d %d %d %d %d %d %d %d %d %d", pick(1), pick(1.5), probe(Vec{}, 0), probe(3, 0), tupled(Shape<_1>{}), tupled(1), byMode<Mode::Row>(), byMode<Mode::Column>(), spelled(1), spelled(1.f));
  ROW; print(total(std::make_integer_sequence<int, 5>{}));
    unroll([](auto i) { print(i); }, std::make_index_sequence<3>{}); each(1, _2{}, "c"); streamed(1, 'x', 2.5);
    print(arity(Shape<_1, _2>{})); print(length(table));
  ROW; { Vec v, w{3, 4}; v += w; v[1] = 9; std::cout << v + w << -v << (v < w) << std::endl; }
  ROW; { Counter p, q(2, 3); print(q.id); print(Counter::made); print(Counter::other++); print(Counter::other); }
  ROW; { Square q(3); Shape2& s = q; Shape2* p = &q; print(s.area()); print(p->twice()); print(Leaf{}.go()); }
  ROW; { int v = 1; Holder h(v, 4); h.r = 8; print(v); print(h.b); Nested n = {1, 2, 3, 4}; print(n.tail[1]);
    print(n.v.y); }
  ROW; { Bits b{9, 3}; b.low = 10; print(int(b.low)); print(int(sizeof(Bits))); }
  ROW; { Conv c; int i = c; float f = c; printf("%d %g", i, f); }
  ROW; { using namespace a; using namespace c; print(f(1)); print(f(1.0)); print(b::k); } print(g(a::S{}));
  ROW; { next(); next(); print(next()); int (*p)(int, int) = add; print(p(1, 2));
    std::function<int(int)> fact = [&](int n) { return n ? n * fact(n - 1) : 1; }; print(fact(5)); }
  ROW; { auto fib = [](auto self, int n) -> int { return n < 2 ? n : self(self, n - 1) + self(self, n - 2); };
    print(fib(fib, 10)); int k = 1; auto m = [k]() mutable { return ++k; }; m(); print(m()); print(k); }
  ROW; print(Int<lg(64)>{}); print(Int<squares()[3]>{}); print(table[1]);
    BOOL_SWITCH(table[0] == 0, Even, [&] { print(Int<Even ? 4 : 8>{}); }); NAMED(1 + 2);
  ROW;
    printf("%d %u %d %d %llx %d %d %lu", uint8_t(200) + uint8_t(100), 1u - 2, -1 < 1u, -7 / 2, 0xdeadbeefcafef00dull * 31 >> 4, -7 % 3, (char)200, sizeof(1 ? 1 : 2L));
  ROW; { int i = 3; unsigned u = 5; float x = 1.5f; print((i > 2 ? i : x) / 2); print((i > 2 ? -i : u) > 0); int j = 0;
    (i > 2 ? i : j) = 9; print(i); print(i > 2 ? _2{} : _4{}); }
  ROW;
    printf("%5.2f|%-5d|%05d|%+d|%x|%#o|%e|%g|%10s|%-4s|%c|%%|%*d|%zu|%lld|%.3s", 3.14159, 42, -42, 1, 255, 8, 1234.5, 1e-5, "hi", "a", 'z', 4, 7, sizeof(long), -5ll, "abcdef");
    print(printf("abc"));
  ROW; { int m[2][3][2] = {{{1, 2}, {3, 4}}, {{5}}}; int z[2][2][2] = {1, 2, 3, 4, 5, 6, 7}; int sum = 0;
    for (auto& p : m) for (auto& r : p) for (int v : r) sum += v; print(sum); print(z[1][0][1]);
    print(sizeof m / sizeof m[0]); print(std::size(m)); }
  ROW; { char const* names[] = {"a", "bc"}; for (auto s : names) printf("%s", s); char text[16] = "xy"; text[2] = 'z';
    puts(text); sprintf(text, "%d-%d", 1, 2); print(text); print(names[1] + 1); print(sizeof("abc"));
    for (char const* p = names[1]; *p; ++p) putchar(*p); }
  ROW; for (int v : {3, 1, 2}) print(v); for (auto [x, y] : {std::pair{1, 2}, std::pair{3, 4}}) print(x * y);
    print(std::max({1, 5, 3})); print(std::min<long>(4, 2)); print(std::clamp(9, 0, 4)); print(std::gcd(12, 18));
    print(std::abs(-3));
  ROW; { std::vector<int> v{5, 3, 9, 3}; std::sort(v.begin(), v.end());
    v.erase(std::unique(v.begin(), v.end()), v.end()); for (int x : v) print(x);
    std::sort(v.begin(), v.end(), std::greater<int>()); print(v[0]); std::reverse(v.begin(), v.end()); print(v[0]);
    print(std::count(v.begin(), v.end(), 3)); print(std::find(v.begin(), v.end(), 9) - v.begin()); }
  ROW; { std::vector<std::vector<int>> g(2, std::vector<int>(3, 1)); g[0][1] = 5; g[1].push_back(2); print(g[1][1]);
    print(g[1].size()); auto h = g; h[0][1] = 6; print(g[0][1]); std::vector<std::vector<int>> e(2); e[1].push_back(4);
    print(e[0].size()); print(e[1][0]); }
  ROW; { std::vector<std::pair<int, int>> p; p.push_back({2, 1}); p.emplace_back(1, 7); std::sort(p.begin(), p.end());
    for (auto const& [x, y] : p) printf("%d%d", x, y); std::vector<bool> seen(4); seen[1] = true; print(int(seen[1]));
    print(std::all_of(p.begin(), p.end(), [](auto q) { return q.first > 0; })); }
  ROW; { std::set<int> s{4, 1}; s.insert(4); s.insert(2); for (int x : s) print(x); print(s.size()); print(s.count(3));
    print(s.insert(9).second); std::map<int, int> m; m[3]++; m[1] += 2; m[3]++;
    for (auto& [k, v] : m) printf("%d:%d ", k, v); print(m.find(7) == m.end()); }
  ROW; { std::map<int, std::vector<int>> m; m[2].push_back(1); m[0].push_back(4); m[2].push_back(3);
    for (auto& kv : m) printf("%d:%zu ", kv.first, kv.second.size()); std::map<int, std::set<int>> b; b[1].insert(2);
    print(b[1].size()); std::unordered_set<int> u; u.insert(1); print(u.size()); }
  ROW; { std::string s = "ab"; s += 'c'; s += std::to_string(12); s = s + "!" + std::string(3, '-');
    std::cout << s << s.size() << s.substr(1, 2) << s[0] << s.empty() << (s == "x"); s[0] = 'Z'; s.push_back('q');
    s.append("rs"); puts(s.c_str()); print(s.find("12")); std::cout << std::to_string(1.5); }
  ROW; { std::ostringstream os; os << std::setw(3) << 5 << Shape<_1, _2>{};
    std::cout << os.str() << std::setw(6) << std::setprecision(3) << 3.14159 << std::hex << 255 << std::dec << std::bitset<6>(5) << std::setw(4) << Int<3>{}
    << std::setprecision(6); }
  ROW; { std::tuple<int, float> t{1, 2.5f}; std::get<0>(t) = 4; auto [x, y] = t; print(x * y);
    std::array<std::array<int, 2>, 2> a{{{1, 2}, {3, 4}}}; print(a[1][0]); std::array<int, 3> b = {1, 2, 3}; auto c = b;
    c[0] = 7; print(b == c); print(std::get<1>(b)); auto [p, q, r] = b; print(r); std::array d{1, 2}; print(d.size());
    print(std::tuple_size_v<decltype(t)>); }
  ROW; switch (Mode::Both) { case Mode::Row: print("r"); break; case Mode::Both: print("b"); default: print("d"); }
    print(int(Mode::Both)); print(sizeof(Mode)); print(static_cast<std::underlying_type_t<Mode>>(Mode::Column) + 1);
  ROW; { int i = 0; do { if (++i == 2) continue; print(i); } while (i < 4);
    for (int x = 0, y = 5; x < y; ++x, --y) print(x * y); if (int k = i * 2; k > 4) print(k); int a = i++;
    print(add(a, i)); }
  ROW; { union { float f; uint32_t u; } b; b.f = 1.5f; printf("%x ", b.u); float f = 2; uint32_t u;
    std::memcpy(&u, &f, 4); printf("%x ", u); print(reinterpret_cast<uint32_t&>(f)); print(__builtin_popcount(255));
    print(__builtin_ctz(8)); print(__builtin_clz(1)); print(std::numeric_limits<int>::max());
    print(std::numeric_limits<float>::epsilon() > 0); print(UINT32_MAX); print(INT64_MAX); }
  ROW; { int v[4] = {1, 2, 3, 4}; int* p = v; *p++ = 9; p[1] += 2; print(*p + v[0] + v[2]); print(p - v);
    print(std::accumulate(std::begin(v), std::end(v), 1, std::multiplies<int>())); std::swap(v[0], v[3]); print(v[0]);
    auto q = std::make_unique<int[]>(3); q[1] = 2; print(q[1]); int* w = new int[2]{4, 5}; print(w[1]); delete[] w; }
  ROW; { half_t a(1.5f), b = half_t(2); print(a * b); print(float(a) + 1); print(a + 1.f);
    print(half_t(0.1f) + half_t(0.2f)); print(a.raw()); print(half_t::bitcast(0x3c00)); print(sqrtf(2.f));
    print(std::pow(2, 10)); }
  ROW; { std::optional<int> o; print(o.has_value()); o = 3; print(*o); print(o.value_or(1)); }
  ROW; { Vec vs[2]; vs[1].x = 5; print(vs[0].y + vs[1].x); std::vector<Vec> w(2); print(w[1].y); w.push_back({7, 8});
    print(w.back().x); print(std::max(vs[0], vs[1]).x); std::array<Vec, 2> z; print(z[1].y);
    std::vector<Shape<int, int>> c; c.push_back(make_shape(1, 2)); c.push_back({3, 4}); print(c[1]); }
  printf("\n");
}
