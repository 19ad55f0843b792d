#include <cstdio>

int add(int a, int b) { return a + b; }
int mul(int a, int b) { return a * b; }
template <int K> int scaled(int a, int b) { return K * (a + b); }
using Op = int (*)(int, int);
template <Op F> int apply() { return F(3, 4); }
template <auto F> int any() { return F(1, 1); }
template <class R, class... As> int arity(R (*)(As...)) { return sizeof...(As); }
struct Entry {
  const char* name;
  Op run;
};
int call(int f(int, int)) { return f(5, 6); }
int main() {
  Op table[] = {add, &mul, scaled<2>};
  Entry e{"mul", mul};
  Op none = nullptr, chosen = table[2];
  printf("%d %d %d %d %d %d %d\n", table[1](2, 3), (*chosen)(1, 2), e.run(2, 2), apply<add>(), apply<mul>(),
         any<&scaled<5>>(), arity(add));
  printf("%d %d %d %d %d\n", chosen == scaled<2>, chosen == scaled<3>, none == nullptr, table[0] != nullptr, call(mul));
}
