#include <cstdio>

namespace lib {
inline namespace v2 {
int version() { return 2; }
}  // namespace v2
namespace detail {
constexpr int k = 1;
int f(int) { return 1; }
}  // namespace detail
namespace gemm::detail {
constexpr int k = 2;
int get() { return k * 10 + lib::detail::k; }
}  // namespace gemm::detail
}  // namespace lib
namespace lib::detail {
int f(double) { return 2; }
}  // namespace lib::detail
namespace d = lib::detail;
namespace {
int hidden = 4;
}
int f(char) { return 3; }
using lib::detail::f;
int main() {
  printf("%d %d %d %d %d %d %d\n", lib::version(), lib::gemm::detail::get(), d::k, f(1), f(1.0), f('c'), hidden);
}
