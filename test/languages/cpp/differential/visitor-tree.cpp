#include <cstdio>
#include <tuple>

struct Acc {
  template <class... A> float visit(float acc, A...) const { return acc; }
};
struct Scalar {
  float value;
  float visit(float) const { return value; }
};
template <template <class> class Fn> struct Compute {
  template <class... A> float visit(float, A... xs) const { return Fn<float>{}(xs...); }
};
template <class T> struct Mul {
  T operator()(T a, T b) { return a * b; }
};
template <class T> struct Relu {
  T operator()(T a) { return a > 0 ? a : 0; }
};
template <class Node, class... Children> struct Tree {
  std::tuple<Children...> children;
  Node node;
  float visit(float acc) const {
    return std::apply([&](auto const&... c) { return node.visit(acc, c.visit(acc)...); }, children);
  }
};
int main() {
  using Scaled = Tree<Compute<Mul>, Scalar, Acc>;
  Tree<Compute<Relu>, Scaled> t{{Scaled{{Scalar{2}, Acc{}}, {}}}, {}};
  auto u = t;
  std::get<0>(std::get<0>(u.children).children).value = -1;
  printf("%g %g %g\n", t.visit(3), t.visit(-3), u.visit(-3));
}
