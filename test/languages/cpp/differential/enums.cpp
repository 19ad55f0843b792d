#include <cstdint>
#include <cstdio>
#include <type_traits>

enum Layout { kRow, kColumn };
enum Big { kAll = 0xffffffffu };
enum Huge { kFar = 1ull << 40, kNext };
enum class Op : uint8_t { add = 200, mul };
namespace other {
enum class Op : uint8_t { add = 200 };
}
int f(Layout) { return 1; }
int f(int) { return 2; }
template <Op O> struct Cost {
  static constexpr int v = int(O);
};
struct Traits {
  enum { kThreads = 128, kWarps = kThreads / 32 };
};
int main() {
  Layout l = kColumn;
  printf("%d %d %d %d %zu %llu %d %d %d %zu\n", f(l), f(kRow), f(l + 1), kAll > 0, sizeof(Huge),
         (unsigned long long)kNext, Cost<Op::mul>::v, std::is_same_v<Op, other::Op>, Traits::kWarps, sizeof(Op));
}
