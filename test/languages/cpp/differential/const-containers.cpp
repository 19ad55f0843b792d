#include <array>
#include <cstdio>
#include <vector>

struct Item {
  int f() { return 1; }
  int f() const { return 2; }
};
int p(Item*) { return 1; }
int p(const Item*) { return 2; }
int main() {
  std::vector<Item> v(1);
  const auto& cv = v;
  std::array<Item, 1> a;
  const auto& ca = a;
  int total = 0;
  for (auto& x : cv) total += x.f();
  for (auto const& x : a) total += 10 * x.f();
  for (auto x : ca) total += 100 * x.f();
  printf("%d %d %d %d %d %d\n", v[0].f(), cv[0].f(), ca[0].f(), p(v.data()), p(ca.data()), total);
}
