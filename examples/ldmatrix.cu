// ldmatrix loads 8x8 matrices of halves from shared memory. Each lane gives
// the address of one row, and receives elements from other lanes' rows:
// just the ones that the MMA expects it to hold.
#include <cute/tensor.hpp>
using namespace cute;

auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{});

// Four matrices are the whole 16x16 A of this MMA.
auto load_a = make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma);

// B is 8x16, so it takes two.
auto load_b = make_tiled_copy_B(Copy_Atom<SM75_U32x2_LDSM_N, half_t>{}, mma);

// The T form transposes each matrix, for an A stored column after column.
auto load_at = make_tiled_copy_A(Copy_Atom<SM75_U16x8_LDSM_T, half_t>{}, mma);
