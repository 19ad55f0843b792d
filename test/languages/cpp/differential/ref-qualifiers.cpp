#include <cstdio>
#include <utility>

struct Builder {
  int n = 0;
  int kind() & { return 1; }
  int kind() && { return 2; }
  int kind() const& { return 3; }
  Builder& add(int k) {
    n += k;
    return *this;
  }
};
int main() {
  Builder b;
  const Builder c;
  printf("%d %d %d %d %d\n", b.kind(), Builder{}.kind(), c.kind(), std::move(b).kind(), Builder{}.add(2).add(3).n);
}
