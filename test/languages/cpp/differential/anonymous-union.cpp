#include <algorithm>
#include <cstdio>
#include <initializer_list>
constexpr size_t most(std::initializer_list<size_t> list) { return std::max(list); }
int main() {
  union { float f; unsigned bits; unsigned short halves[2]; };
  f = 1.0f;
  printf("%x %x %d %d\n", bits, halves[1], int(most({1, 7, 3})), std::min({4, 2, 9}));
}
