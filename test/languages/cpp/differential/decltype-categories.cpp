#include <cstdio>
#include <type_traits>

struct S {
  int x;
  int& r;
  const int c;
};
int& lvalue();
int&& xvalue();
int value();
int main() {
  int a = 0;
  const int k = 1;
  int& r = a;
  S s{1, a, 2};
  int* p = &a;
  using namespace std;
  printf("%d %d %d %d\n", is_same_v<decltype(a), int>, is_same_v<decltype((a)), int&>,
         is_same_v<decltype(k), const int>, is_same_v<decltype(r), int&>);
  printf("%d %d %d\n", is_same_v<decltype(s.x), int>, is_same_v<decltype(s.r), int&>, is_same_v<decltype(*p), int&>);
  printf("%d %d %d %d\n", is_same_v<decltype(lvalue()), int&>, is_same_v<decltype(xvalue()), int&&>,
         is_same_v<decltype(value()), int>, is_same_v<decltype(a + 1L), long>);
}
