#include <cstdio>

template <class T, int N> struct Array {};
template <class T> int f(T) { return 0; }
template <class T> int f(T*) { return 1; }
template <class T> int f(const T*) { return 2; }
template <class T, int N> int f(Array<T, N> const&) { return 3; }
template <int N> int f(Array<float, N> const&) { return 4; }
template <class T> int f(Array<T, 1>) { return 5; }
template <class A, class B> int g(A, B) { return 0; }
template <class A> int g(A, A) { return 1; }
template <class... Ts> int g(Ts...) { return 2; }
int g(int, int) { return 3; }
int main() {
  int i;
  const int c = 0;
  printf("%d %d %d %d %d %d | %d %d %d %d\n", f(i), f(&i), f(&c), f(Array<int, 2>{}), f(Array<float, 2>{}),
         f(Array<int, 1>{}), g(1, 1.f), g(1.f, 1.f), g(1), g(1, 1));
}
