#include <cstdio>
#include <new>

struct Barrier {
  int count;
  Barrier(int n) : count(n) {}
};
template <class T> struct Registry {
  static int ids;
  static int& slot() {
    static int s = 5;
    return s;
  }
};
template <class T> int Registry<T>::ids = 3;
template <class F> int calls(F) {
  static int n = 0;
  return ++n;
}
int main() {
  alignas(8) char smem[16];
  Barrier* b = new (smem + 4) Barrier(6);
  Registry<int>::ids++;
  Registry<int>::slot()++;
  auto l = [] {};
  auto m = [] {};
  calls(l);
  printf("%d %d %d %d %d %d", b->count, *(int*)(smem + 4), Registry<int>::ids, Registry<char>::ids,
         Registry<int>::slot(), Registry<const int>::slot());
  printf(" %d", calls(l));
  printf(" %d\n", calls(m));
}
