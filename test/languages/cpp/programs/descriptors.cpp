// Fragments of descriptors, for each swizzle and major mode.
#include <cute/tensor.hpp>
#include <cute/atom/mma_traits_sm90_gmma.hpp>
#include <cute/atom/mma_traits_sm100.hpp>
using namespace cute;

alignas(1024) char memory[1024];
#define SHOW(x) (print(#x ": "), print(x), print("\n"))

// All of a descriptor but its address.
template <class Fragment> void show(Fragment const& fragment) {
  SHOW(fragment);
  printf("%016llx\n", (unsigned long long)(uint64_t(fragment(0)) >> 16 << 16));
}

template <GMMA::Major major, class Atom> void hopper(Atom atom) {
  auto mma = make_tiled_mma(SM90_64x128x16_F32F16F16_SS<major, major>{}, Layout<Shape<_2, _1, _1>>{});
  Tensor tile = make_tensor(make_smem_ptr<half_t>(memory), tile_to_shape(atom, Shape<_256, _128, _2>{}));
  show(mma.get_slice(130).partition_fragment_A(tile));
  show(mma.make_fragment_B(mma.get_slice(0).partition_B(tile)));
}

template <class T, class Op, class Atom> void blackwell(Op op, Atom atom) {
  auto mma = make_tiled_mma(op);
  auto layout = UMMA::tile_to_mma_shape(atom, append(partition_shape_B(mma, Shape<_128, _64>{}), _3{}));
  show(mma.make_fragment_B(make_tensor(make_smem_ptr<T>(memory), layout)));
}

int main() {
  using T = half_t;
  hopper<GMMA::Major::K>(GMMA::Layout_K_INTER_Atom<T>{});
  hopper<GMMA::Major::K>(GMMA::Layout_K_SW32_Atom<T>{});
  hopper<GMMA::Major::K>(GMMA::Layout_K_SW128_Atom<T>{});
  hopper<GMMA::Major::MN>(GMMA::Layout_MN_INTER_Atom<T>{});
  hopper<GMMA::Major::MN>(GMMA::Layout_MN_SW64_Atom<T>{});
  hopper<GMMA::Major::MN>(GMMA::Layout_MN_SW128_Atom<T>{});
  constexpr auto K = UMMA::Major::K, MN = UMMA::Major::MN;
  blackwell<T>(SM100_MMA_F16BF16_2x1SM_SS<T, T, float, 256, 128, K, K>{}, UMMA::Layout_K_SW64_Atom<T>{});
  blackwell<T>(SM100_MMA_F16BF16_SS<T, T, float, 64, 128, K, MN>{}, UMMA::Layout_MN_SW32_Atom<T>{});
  using F = tfloat32_t;
  blackwell<F>(SM100_MMA_TF32_SS<F, F, float, 128, 128, MN, MN>{}, UMMA::Layout_MN_SW128_32B_Atom<F>{});
}
