// Fragments in tensor memory, the copies that reach them, and TMA for a pair of blocks.
#include <cute/tensor.hpp>
#include <cute/atom/mma_traits_sm100.hpp>
#include <cute/atom/copy_traits_sm100_tma.hpp>
using namespace cute;

alignas(1024) char memory[1024];
#define SHOW(x) (print(#x ": "), print(x), print("\n"))
constexpr auto K = UMMA::Major::K;
using H = half_t;

template <class Op, class Load> void accumulator(Op op, Load load) {
  auto mma = make_tiled_mma(op);
  auto tile = make_shape(tile_size<0>(mma) * _2{}, tile_size<1>(mma));
  Tensor sums = mma.make_fragment_C(partition_shape_C(mma, tile));
  sums.data() = 64;
  auto copy = make_tmem_copy(load, sums);
  SHOW(sums); print(copy);
  SHOW(copy.get_slice(70).partition_S(sums));
  SHOW(copy.get_slice(70).partition_D(mma.get_slice(size(mma) - 1).partition_C(make_identity_tensor(tile))));
  SHOW(raw_pointer_cast(sums.data() + 3)); SHOW(TMEM::DP<typename decltype(sums)::value_type>{});
}

int main() {
  accumulator(SM100_MMA_F16BF16_SS<H, H, float, 128, 64, K, K>{}, SM100_TMEM_LOAD_32dp32b8x{});
  accumulator(SM100_MMA_F16BF16_SS<H, H, float, 64, 64, K, K>{}, SM100_TMEM_LOAD_16dp256b2x{});
  accumulator(SM100_MMA_F16BF16_TS<H, H, H, 64, 32, K, K>{}, SM100_TMEM_LOAD_16dp128b2x_16b{});
  accumulator(SM100_MMA_F16BF16_2x1SM_SS<H, H, float, 128, 128, K, K>{}, SM100_TMEM_LOAD_32dp32b16x{});

  auto from_tmem = make_tiled_mma(SM100_MMA_F16BF16_2x1SM_TS<H, H, float, 128, 64, K, K>{});
  Tensor a = from_tmem.make_fragment_A(make_tensor(make_smem_ptr<H>(memory), partition_shape_A(from_tmem, Shape<_128, _64>{})));
  SHOW(a); SHOW(a(_, 0, 3));
  print(make_tmem_copy(SM100_TMEM_STORE_32dp32b4x{}, a));

  using E = float_e2m1_t; using S = float_ue4m3_t;
  using Scaled = decltype(make_tiled_mma(SM100_MMA_MXF4_SS<E, E, float, S, 128, 256, 16, K, K>{}));
  Tensor factors = make_tensor<Scaled::FrgTypeSFB>(Shape<Shape<_256, Shape<_16, _4>>, _1, _4>{});
  SHOW(factors);
  Tensor compact = make_tensor(factors.data(), filter_zeros(factors.layout()));
  auto to_tmem = make_utccp_copy(SM100_UTCCP_4x32dp128bit_1cta{}, compact);
  print(to_tmem);
  auto stored = Layout<Shape<Shape<Shape<Shape<_32, _4>, _2>, Shape<_1, _4>>, _1, _4>,
                       Stride<Stride<Stride<Stride<_16, _4>, _2048>, Stride<_0, _1>>, _0, _512>>{};
  Tensor source = to_tmem.get_slice(0).partition_S(make_tensor(make_smem_ptr<S>(memory), stored));
  SHOW(get_utccp_smem_desc_tensor<SM100_UTCCP_4x32dp128bit_1cta>(source));
  SHOW(to_tmem.get_slice(0).partition_D(compact));

  auto pair = make_tiled_mma(SM100_MMA_F16BF16_2x1SM_SS<H, H, float, 256, 128, K, K>{});
  Tensor global = make_tensor(make_gmem_ptr<H>(memory), make_shape(1024, 256), LayoutRight{});
  auto tiler = Shape<_256, _128, _64>{};
  auto smem = UMMA::tile_to_mma_shape(UMMA::Layout_K_SW128_Atom<H>{}, partition_shape_B(pair, Shape<_128, _64>{}));
  auto cluster = tiled_divide(make_layout(Shape<_4, _2, _1>{}), make_tile(Layout<_2>{}));
  auto atom = make_tma_atom_B_sm100(SM100_TMA_2SM_LOAD_MULTICAST{}, global, smem, tiler, pair, cluster);
  print(atom);
  Tensor tiles = pair.get_slice(1).partition_B(local_tile(atom.get_tma_tensor(shape(global)), Shape<_128, _64>{}, make_coord(2, _)));
  auto [from, to] = tma_partition(atom, 1, make_layout(size<1>(cluster)),
                                  group_modes<0, 3>(make_tensor(make_smem_ptr<H>(memory), smem)), group_modes<0, 3>(tiles));
  SHOW(from); SHOW(to.layout());

  auto four = make_tiled_mma(SM100_MMA_F16BF16_SS<H, H, float, 128, 64, K, K>{}, Layout<Shape<_2, _2, _1>>{});
  auto rows = UMMA::tile_to_mma_shape(UMMA::Layout_K_SW128_Atom<H>{}, partition_shape_A(four, Shape<_256, _64>{}));
  print(make_tma_copy_A_sm100(SM90_TMA_LOAD_MULTICAST{}, global, rows, tiler, four));
}
