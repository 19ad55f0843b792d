#include <cstdio>

namespace layout {
struct Row {
  int ld;
};
int offset(Row r, int i) { return r.ld * i; }
enum class Mode { a = 1, b = 2 };
Mode operator|(Mode x, Mode y) { return Mode(int(x) + 10 * int(y)); }
template <class T> struct Box {};
}  // namespace layout
namespace numeric {
struct Half {
  int bits;
  friend Half operator-(Half h) { return {-h.bits}; }
  Half operator-(Half o) const { return {bits - o.bits - 1}; }
  friend int raw(Half h) { return h.bits; }
};
int wrapped(layout::Box<Half>) { return 3; }
}  // namespace numeric
int offset(int i) { return i; }
template <class T> int use(T t) { return offset(t, 2) + offset(1); }
int main() {
  numeric::Half h{5};
  printf("%d %d %d %d %d\n", use(layout::Row{8}), int(layout::Mode::a | layout::Mode::b), raw(-h), raw(h - h),
         wrapped(layout::Box<numeric::Half>{}));
}
