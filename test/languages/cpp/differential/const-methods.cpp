#include <cstdio>

struct Inner {
  int f() { return 1; }
  int f() const { return 2; }
};
struct Fragment {
  Inner in;
  mutable Inner free;
  Inner items[2];
  mutable int reads = 0;
  int get() { return in.f(); }
  int get() const {
    ++reads;
    return in.f() * 10 + free.f();
  }
};
int byRef(const Fragment& f) { return f.get(); }
int byPointer(const Fragment* f) { return f->items[1].f(); }
int main() {
  Fragment f;
  const Fragment& r = f;
  int a = byRef(f);
  printf("%d %d %d %d %d\n", f.get(), a, byPointer(&f), r.in.f(), const_cast<Fragment&>(r).get());
  printf("%d\n", f.reads);
}
