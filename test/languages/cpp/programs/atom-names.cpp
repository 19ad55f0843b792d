#include <cute/tensor.hpp>
#include <cute/atom/mma_traits_sm90_gmma_sparse.hpp>
#include <cute/atom/mma_traits_sm120_sparse.hpp>
using namespace cute;
template <GMMA::Major M, class T> auto pick() { if constexpr (M == GMMA::Major::K) return GMMA::Layout_K_SW64_Atom<T>{}; else return GMMA::Layout_SW128_Atom<T, M>{}; }
template <class Op> struct MajorOfB;
template <GMMA::Major A, GMMA::Major B, GMMA::ScaleIn... Signs>
struct MajorOfB<SM90::GMMA::MMA_64x8x16_F32F16F16_SS<A, B, Signs...>> { static constexpr int value = int(B); };

int main() {
  static constexpr cute::GMMA::Major major = true ? GMMA::Major::MN : GMMA::Major::K;
  print(make_tiled_mma(SM90_64x64x16_F16F16F16_SS<GMMA::Major::K,major>{}));
  print(pick<major, half_t>()); print("\n");
  print(pick<GMMA::Major::K, float>()); print("\n");
  using Tile = Shape<_128,Int<160>,_64>;
  using Mma = decltype(cute::make_tiled_mma(cute::GMMA::ss_op_selector<half_t,half_t,float,Tile>(), Layout<Shape<_2,_1,_1>>{}));
  print(Mma{});
  print(make_tiled_mma(GMMA::rs_op_selector<float_e4m3_t,float_e4m3_t,float,Tile,GMMA::Major::K,GMMA::Major::K>()));
  auto u = make_tiled_mma(SM100_MMA_F16BF16_2x1SM_SS<half_t, half_t, float, 256, 256, UMMA::Major::K, UMMA::Major::K>{});
  print(u);
  auto s = partition_shape_A(u, make_shape(_256{}, _64{}));
  print(UMMA::tile_to_mma_shape(UMMA::Layout_K_SW128_Atom<half_t>{}, s)); print("\n");
  print(UMMA::tile_to_mma_shape(UMMA::Layout_MN_SW128_Atom<half_t>{}, append(s,_3{}), Step<_2,_1,_3>{})); print("\n");
  using T = MMA_Traits<SM120::BLOCKSCALED::SPARSE::SM120_SPARSE_16x8x128_TN_VS<float_e2m1_t, float_e2m1_t, float, float_ue8m0_t, 64>>;
  print(T::ELayout{}); print(typename T::SFALayout{}); print(T::SFVecSize); print("\n");
  print(MMA_Atom<SM90::GMMA::SPARSE::GMMA_64x8x64_S32U8S8_SS_TN_SATURATE<>>{});
  print(MMA_Atom<SM90::GMMA::MMA_64x8x32_S32U8S8_SS_TN>{});
  print(Copy_Atom<SM100_TMEM_LOAD_32dp32b1x,float>{});
  print(Copy_Traits<SM100::TMEM::LOAD::SM100_TMEM_LOAD_16dp256b2x_16b>::ValID{}); print("\n");
  print(MajorOfB<SM90_64x8x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::MN>>::value); print("\n");
  print(Copy_Atom<decltype(TMEM::op_repeater<SM100_TMEM_LOAD_16dp32b1x_16b, 768>()), half_t>{});
  print(Copy_Atom<decltype(TMEM::tmem_load_to_store(SM100_TMEM_LOAD_16dp128b2x{})), float>{});
  print(MMA_Atom<decltype(rr_blockscaled_op_selector_sm120<float_e2m1_t, float_e2m1_t, float, float_ue4m3_t, 16, false>())>{});
  print(is_same_v<MMA_Traits<SM90::GMMA::SPARSE::GMMA_64x8x16_F32TF32TF32_SS_TN<>>::ValTypeA, sparse_elem<2, tfloat32_t>>);
  print(is_same_v<SM90_64x8x32_S32U8S8_SS_TN::DRegisters, void>); print("\n");
  print(as_position_independent_swizzle_layout(GMMA::Layout_K_SW128_Atom<double>{})); print("\n");
  print(GMMA::Layout_K_SW64_Atom<uint4_t>{}); print("\n");
}
