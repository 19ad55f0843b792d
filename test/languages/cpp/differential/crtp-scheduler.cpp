#include <cstdio>

template <class Derived> struct Scheduler {
  int tile = 0;
  int next() {
    tile += static_cast<Derived*>(this)->stride();
    return static_cast<Derived const&>(*this).swizzle(tile);
  }
  int stride() { return 1; }
};
struct Persistent : Scheduler<Persistent> {
  int grid = 4;
  int stride() { return grid; }
  int swizzle(int t) const { return t ^ 1; }
};
struct Single : Scheduler<Single> {
  int swizzle(int t) const { return -t; }
};
int main() {
  Persistent p;
  Single s;
  p.next();
  s.next();
  int a = p.next(), b = s.next();
  printf("%d %d\n", a, b);
}
