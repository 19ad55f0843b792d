#include <cstdint>
#include <cstdio>

template <uint32_t N> struct State {
  int index = 0;
  uint32_t phase = 0;
  State& operator++() {
    if (++index == N) {
      index = 0;
      phase ^= 1;
    }
    return *this;
  }
  State operator++(int) {
    State old = *this;
    ++*this;
    return old;
  }
};
template <class S> void advance(S s, int n) {
  while (n--) ++s;
}
template <class S> void advanceInPlace(S&& s, int n) {
  while (n--) s++;
}
int main() {
  State<3> s;
  advance(s, 2);
  advanceInPlace(s, 4);
  auto old = s++;
  advance<State<3>&>(s, 1);
  printf("%d %u %d\n", s.index, s.phase, old.index);
}
