#include <cstdio>
#include <functional>
#include <type_traits>

template <class F> struct Epilogue {
  F f;
  float operator()(float x) const { return f(x); }
};
template <class F> auto make(F f) { return Epilogue<F>{f}; }
int main() {
  float alpha = 2;
  auto scale = make([=](float x) { return alpha * x; });
  auto shift = make([&](float x) { return alpha + x; });
  alpha = 10;
  auto sized = []<class T>(T const&) { return sizeof(T); };
  auto self = [](auto& again, int n) -> int { return n ? n + again(again, n - 1) : 0; };
  std::function<int(int)> boxed = [k = 3](int x) { return k * x; };
  printf("%g %g %d %zu %d %d\n", scale(3), shift(3), std::is_same_v<decltype(scale), decltype(shift)>, sized(1.0),
         self(self, 4), boxed(2));
  auto times = [&]<int N>(int x) { return N * x + int(alpha); };
  printf("%d %d\n", times.template operator()<3>(2), int(sized.operator()('a')));
}
