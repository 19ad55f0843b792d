#include <cstdio>
#include <type_traits>

namespace sm80 {
struct Tag {
  char c;
};
}  // namespace sm80
namespace sm90 {
struct Tag {
  double d;
};
}  // namespace sm90
template <class T> struct Stages {
  static constexpr int value = 2;
};
template <> struct Stages<sm90::Tag> {
  static constexpr int value = 5;
};
template <class T> struct Counter {
  static inline int n = sizeof(T);
};
template <class T> int next() {
  static int n = 0;
  return ++n;
}
int main() {
  Counter<sm80::Tag>::n += 10;
  next<sm80::Tag>();
  next<sm80::Tag>();
  printf("%d %d %d\n", Stages<sm80::Tag>::value, Stages<sm90::Tag>::value, std::is_same_v<sm80::Tag, sm90::Tag>);
  printf("%d %d %d\n", Counter<sm80::Tag>::n, Counter<sm90::Tag>::n, next<sm90::Tag>());
}
