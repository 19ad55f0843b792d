#include <cstdio>
#include <type_traits>

template <class T> struct Iterator {
  using reference = T&;
  T* p;
  reference operator*() const { return *p; }
};
template <class T> void bump(typename Iterator<T>::reference x) { x += 1; }
template <class T> struct Holder {
  T held;
};
int main() {
  int v[2] = {1, 2};
  Iterator<int> it{v};
  *it = 5;
  bump<int>(v[1]);
  decltype(*it) r = *it;
  r++;
  int n = 0;
  Holder<int&> h{n};
  auto copy = h;
  copy.held = 9;
  decltype(auto) same = (n);
  same += 1;
  decltype(auto) other = n;
  other = 0;
  std::add_lvalue_reference_t<int> z = v[1];
  z *= 2;
  printf("%d %d %d %zu\n", v[0], v[1], n, sizeof(h));
}
