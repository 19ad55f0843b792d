#include <bits/stdc++.h>
#include <cute/tensor.hpp>
using namespace cute;
// Each row of the output starts with the line that printed it.
#define ROW printf("\n@%d ", __LINE__)
#define SHOW(...) (ROW, print(__VA_ARGS__))
struct Base { int k = 1; virtual int area() const { return 0; } int twice() const { return 2 * area(); } };
struct Square : Base { int area() const override { return 9; } };
template <class T, int N> struct Ring { T slot[N]; int head = 0; void push(T x) { slot[head++ % N] = x; } T sum() const;
    template <int I> T at() const { return slot[I]; } static constexpr int kSize = N; };
template <class T, int N> T Ring<T, N>::sum() const { T s{}; for (auto x : slot) s += x; return s; }
struct Table { std::vector<int> cells; std::string name; };
struct Parent { int v; explicit Parent(int v) : v(v) {} };
struct Child : Parent { using Parent::Parent; int w = 2; };
template <class... Ts> struct List { static constexpr size_t size = sizeof...(Ts); };
template <class L> struct Head;
template <class T, class... Ts> struct Head<List<T, Ts...>> { using type = T; using rest = List<Ts...>; };
template <int... Is> struct Max;
template <int I> struct Max<I> : Int<I> {};
template <int I, int J, int... Is> struct Max<I, J, Is...> : Max<(I > J ? I : J), Is...> {};
template <class T> constexpr int kBits = 8 * sizeof(T);
template <> constexpr int kBits<uint4_t> = 4;
template <class T> struct Outer { template <int N> struct Inner { static constexpr int value = N * sizeof(T); };
    static inline int uses = 0; };
template <class F = identity> int through(int x, F f = {}) { return f(x); }
template <class... Ts> int count(int, Ts...) { return 1; }
template <class... Ts> int count(int, int, Ts...) { return 2; }
template <bool B, class T> typename std::enable_if<B, T>::type gate(T x) { return x; }
template <bool B, class T> typename std::enable_if<!B, T>::type gate(T x) { return -x; }
enum class Flags : unsigned { A = 1, B = 2 };
constexpr Flags operator|(Flags a, Flags b) { return Flags(unsigned(a) | unsigned(b)); }
struct Config { int m, n; constexpr int area() const { return m * n; } };
constexpr Config kConfigs[] = {{2, 3}, {4, 5}};
template <int I> using Area = Int<kConfigs[I].area()>;
void bump(int* p, int& r, int v) { ++*p; r += 2; v = 0; }
void rows(int (*m)[2], int n) { for (int i = 0; i < n; ++i) print(m[i][1]); }
auto split(int x) { struct { int q, r; } out{x / 4, x % 4}; return out; }
std::pair<int, bool> found() { return {3, true}; }
int sumAll(std::initializer_list<int> xs) { int s = 0; for (int x : xs) s += x; return s + xs.size(); }
namespace cute { template <class T> void print(Ring<T, 2> const& r) { printf("ring"); } }
namespace io = std;
typedef struct { int a; } Plain;
int main() {
  ROW; { Square q; Base const& b = q; print(q.twice()); print(b.twice()); Child c(4); print(c.v + c.w); }
  ROW; { Ring<int, 3> r{}; for (int i = 1; i < 5; ++i) r.push(i); auto s = r; s.push(9); print(r.sum());
    print(s.template at<1>()); print(r.kSize); print(Ring<int, 2>{}); }
  ROW; { Table a{{1, 2}, "a"}; Table b = a; b.cells[0] = 7; b.name += "b"; a.cells.push_back(3); print(a.cells[0]);
    print(b.cells.size()); io::cout << a.name << b.name; b = a; a.cells[1] = 0; print(b.cells[1]); }
  ROW; print(sizeof(Head<List<short, int>>::type)); print(Head<List<short, int>>::rest::size);
    print(Max<3, 9, 4>::value); print(kBits<uint4_t> + kBits<int>); print(Outer<int>::Inner<3>::value);
    ++Outer<int>::uses; print(Outer<char>::uses); print(Outer<int>::uses);
  ROW; print(through(3)); print(through(3, negate{})); print(count(1)); print(count(1, 2, 3)); print(gate<true>(2));
    print(gate<false>(2)); print(unsigned(Flags::A | Flags::B)); print(Area<1>{});
    for (auto [m, n] : kConfigs) print(m + n);
  ROW; { int a = 1, b = 1, c = 1; bump(&a, b, c); printf("%d%d%d", a, b, c); int m[][2] = {{1, 2}, {3, 4}}; rows(m, 2);
    auto [q, r] = split(14); print(q * r); if (auto [v, ok] = found(); ok) print(v); print(sumAll({1, 2, 3}));
    Plain p{.a = 2}; print(p.a); }
  ROW; { uint8_t x = 250; x += 10; short s = 32767; ++s; unsigned u = 1 << 31; uint64_t w = u; w <<= 20; w |= 0xF;
    printf("%d %d %d %lx %d %ld %u %d", x, s, int(u) >> 28, w, ~x, long(-1.9), unsigned(3.99f), 1'000 + 0b11 + 017);
    bool t = 2; t += 1; print(t); print(5 / 2 * 2.0); print(7u % -3); print(char('a' + 1)); print('a' + 1); }
  ROW; { float f = 0; for (int i = 0; i < 10; ++i) f += 0.1f;
    printf("%.9g %d %.17g %g %g", f, f == 1.f, 0.1 + 0.2, std::floor(-0.5), float(16777217)); print(std::max(1.f, 2.f));
    print(std::max<size_t>({1, 4})); print(std::abs(-2.5)); print(std::lround(2.5)); }
  ROW; { auto add = [](auto a) { return [=](auto b) { return a + b; }; }; print(add(_2{})(_3{})); int n = 0;
    auto tick = [&n] { return n++; }; decltype(tick()) y = 5; print(n + y);
    auto all = [](auto&&... xs) { return (xs && ...); }; print(all(1, true, 2));
    print([]<class T>(T) { return sizeof(T); }(1.0)); }
  ROW; { using namespace std; vector<string> w{"b", "a"}; w.push_back("c"); sort(w.begin(), w.end());
    for (auto& s : w) cout << s; set<pair<int, int>> s; s.insert({2, 1}); s.emplace(1, 5); cout << s.begin()->second;
    map<string, int> m{{"x", 1}}; m["w"] = 2;
    for (auto it = m.begin(); it != m.end(); ++it) cout << it->first << it->second;
    cout << *max_element(w.begin(), w.end()); }
  ROW; { std::vector<int> v(5); std::iota(v.begin(), v.end(), 1); v.insert(v.begin() + 1, 9); v.resize(2); v.resize(3);
    for (int x : v) print(x); std::vector<std::array<int, 2>> a(2, {1, 2}); a[1][0] = 5; print(a[0][0] + a[1][0]);
    std::set<std::tuple<int, int>> t{{2, 1}, {1, 3}}; print(std::get<1>(*t.begin()));
    std::vector<char const*> n{"p", "q"}; print(n[1]); }
  ROW; { std::vector<int> v{3, 1, 2}; for (auto it = v.rbegin(); it != v.rend(); ++it) print(*it); }
  ROW; { char grid[2][4]; std::memset(grid, '.', sizeof grid); grid[1][2] = '#';
    for (auto& r : grid) printf("%.4s|", r); int own[2][2]; std::fill(&own[0][0], &own[0][0] + 4, -1); print(own[1][1]);
    std::memset(own, -1, sizeof own); print(own[0][1]); static int z[2]; print(z[1]); }
  ROW; { int i = 0; while (true) { switch (i++) { case 0: continue; case 1: { print(i); break; } default: i = 9; }
    if (i > 5) break; } print(i); print((i++, i)); print(__func__); }
  printf("\n");
}
