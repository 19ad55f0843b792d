#include <cstdio>
#include <type_traits>

template <class T> auto sizeOf(const T& x, int) -> decltype(x.size()) { return x.size(); }
template <class T> int sizeOf(const T&, long) { return -1; }
template <class T> struct Adds {
  template <class U> static auto test(U* u) -> decltype(*u + *u, std::true_type{});
  template <class> static std::false_type test(...);
  static constexpr bool value = decltype(test<T>(nullptr))::value;
};
template <class T> char probe(typename T::type*);
template <class T> long probe(...);
struct Sized {
  using type = int;
  int size() const { return 7; }
};
struct Mutating {
  int size() { return 8; }
};
int main() {
  printf("%d %d %d %d %d %zu %zu\n", sizeOf(Sized{}, 0), sizeOf(3, 0), sizeOf(Mutating{}, 0), Adds<int>::value,
         Adds<Sized>::value, sizeof(probe<Sized>(0)), sizeof(probe<int>(0)));
}
