#include <cstdio>
#include <type_traits>

namespace platform {
template <class T> struct remove_const {
  using type = T;
};
template <class T> struct remove_const<const T> {
  using type = T;
};
template <class T> struct remove_reference {
  using type = T;
};
template <class T> struct remove_reference<T&> {
  using type = T;
};
template <class A, class B> struct is_same : std::false_type {};
template <class A> struct is_same<A, A> : std::true_type {};
template <bool B, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> {
  using type = T;
};
}  // namespace platform
template <class T> using bare = typename platform::remove_const<typename platform::remove_reference<T>::type>::type;
template <class T> typename platform::enable_if<sizeof(T) == 4, int>::type width(T) { return 32; }
template <class T> typename platform::enable_if<sizeof(T) != 4, int>::type width(T) { return -1; }
int main() {
  printf("%d %d %d %d\n", platform::is_same<bare<const int&>, int>::value, platform::is_same<const int, int>::value,
         width(1.f), width(1.0));
}
