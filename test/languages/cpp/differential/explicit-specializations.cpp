#include <cstdio>

template <class T, int N = 4> int convert(T) { return N; }
template <> int convert<float, 4>(float) { return 40; }
template <> int convert(double) { return 80; }
template <int Bytes> int load() { return 0; }
template <> int load<16>() { return 128; }
template <class T> struct Limits {
  static int max();
  static const int digits;
  int both() const;
};
template <class U> int Limits<U>::max() { return sizeof(U); }
template <> int Limits<char>::max() { return 127; }
template <class U> const int Limits<U>::digits = 8 * sizeof(U);
template <class V> int Limits<V>::both() const { return max() + digits; }
int main() {
  printf("%d %d %d %d %d %d | %d %d %d\n", convert(1), convert(1.f), convert<float, 2>(1.f), convert(1.0), load<16>(),
         load<4>(), Limits<int>::max(), Limits<char>::max(), Limits<short>{}.both());
}
