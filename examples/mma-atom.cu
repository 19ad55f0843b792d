// An MMA atom is one instruction. This one has a warp multiply a 16x16 A
// by a 16x8 B and add the result to a 16x8 C, all in registers.
// The hardware fixes which lane holds which element: click a cell.
#include <cute/tensor.hpp>
using namespace cute;

auto ampere = MMA_Atom<SM80_16x8x16_F32F16F16F32_TN>{};

// With tf32 an element fills a whole register, so K is half as long.
auto tf32 = MMA_Atom<SM80_16x8x8_F32TF32TF32F32_TN>{};

// On Volta eight lanes work together: 0 to 3 and 16 to 19.
auto volta = MMA_Atom<SM70_8x8x4_F32F16F16F32_TN>{};
