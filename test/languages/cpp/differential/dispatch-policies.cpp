#include <cstdio>
#include <type_traits>

struct Sm80 {};
struct Sm90 {};
struct Auto {};
struct Pingpong {};
struct FastPingpong : Pingpong {};
template <int N> struct StageCount {};
template <class Arch, class Stages, class Schedule, class Enable = void> struct Builder {
  static_assert(sizeof(Arch) == 0, "no such builder");
};
template <int N, class Schedule> struct Builder<Sm80, StageCount<N>, Schedule> {
  static constexpr int stages = N;
};
template <class Stages, class Schedule>
struct Builder<Sm90, Stages, Schedule, std::enable_if_t<std::is_base_of_v<Pingpong, Schedule>>> {
  static constexpr int stages = 7;
};
template <class Stages> struct Builder<Sm90, Stages, Auto> : Builder<Sm90, Stages, FastPingpong> {
  static constexpr bool isAuto = true;
};
template <bool B> struct Pick {
  using type = std::conditional_t<B, Builder<Sm80, StageCount<3>, Auto>, Builder<int, int, int>>;
  using Unused = Builder<char, int, int>;
};
int main() {
  printf("%d %d %d\n", Pick<true>::type::stages, Builder<Sm90, Auto, Auto>::stages, Builder<Sm90, Auto, Auto>::isAuto);
}
