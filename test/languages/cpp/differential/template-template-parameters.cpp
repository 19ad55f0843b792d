#include <cstdio>

template <class T> struct Plus {
  T operator()(T a, T b) const { return a + b; }
};
template <class T> struct Max {
  T operator()(T a, T b) const { return a > b ? a : b; }
};
template <template <class> class Op, class T> T reduce(T a, T b, T c) {
  Op<T> op;
  return op(op(a, b), c);
}
template <class T> struct Rebind;
template <template <class> class Op, class T> struct Rebind<Op<T>> {
  template <class U> using to = Op<U>;
};
template <template <class> class A, template <class> class B> constexpr bool same = false;
template <template <class> class A> constexpr bool same<A, A> = true;
int main() {
  printf("%d %d %g %d %d\n", reduce<Plus>(1, 2, 3), reduce<Max>(1, 5, 3), Rebind<Plus<int>>::to<float>{}(.5f, .25f),
         same<Plus, Plus>, same<Plus, Max>);
}
