#include <cute/tensor.hpp>
#include <cutlass/arch/arch.h>
#include <cutlass/detail/layout.hpp>
#include <cutlass/fast_math.h>
using namespace cute;

struct Storage : aligned_struct<128> {
  array_aligned<half_t, 72> tile;
};
struct Outer {
  char flag;
  Storage storage;
};

struct Old { using Arch = cutlass::arch::Sm80; };
template <class T> struct OnlyForNew { static constexpr int stages = T::stages; };
template <class T> struct ForAny { static constexpr int stages = 2; };

int main() {
  printf("%d %d %d\n", int(sizeof(Storage)), int(sizeof(Outer)), int(alignof(Outer)));
  using Chosen = std::conditional_t<Old::Arch::kMinComputeCapability >= 90, OnlyForNew<Old>, ForAny<Old>>;
  printf("%d\n", Chosen::stages);
  auto tile = composition(Swizzle<2, 3, 3>{}, Layout<Shape<_8, _32>>{});
  printf("%d %d\n", int(cutlass::detail::alignment_for_swizzle(tile)), int(cutlass::detail::alignment_for_swizzle(Layout<_8>{})));
  printf("%.4f %.4f %d\n", cutlass::fast_tanh(0.5f), cutlass::fast_exp(1.0f), cutlass::fast_max(2, 3));
}
