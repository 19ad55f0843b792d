#include <cstdio>

constexpr int kStages = 2;
int pitch() { return 1; }
template <int N> struct Base {
  static constexpr int kStages = N;
  using Element = char;
  int pitch() const { return 33; }
};
template <class Element, int N> struct Mainloop : Base<N> {
  int stages() { return kStages * 10 + this->kStages; }
  int bytes() { return sizeof(Element); }
  int free() { return pitch() + this->pitch(); }
};
int main() {
  Mainloop<double, 7> m;
  printf("%d %d %d\n", m.stages(), m.bytes(), m.free());
}
