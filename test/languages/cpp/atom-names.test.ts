import { expect, test } from 'vitest';
import { execute, messages } from '../../support/program.ts';

const DETAIL = 'cutlass::gemm::collective::detail';
const HALVES = 'half_t, half_t, float';
const EXTENDED = { defines: ['CUTE_SM90_EXTENDED_MMA_SHAPES_ENABLED'] };

const run = (expression: string, options = {}) =>
  execute(`#include <cute/tensor.hpp>\nusing namespace cute;\nint main() { print(${expression}); }`, options);

// CUTLASS's builders compile under nvcc only, so they are not among the recorded programs.
test.each([
  [
    `${DETAIL}::ss_smem_selector<GMMA::Major::K, half_t, _128, Int<96>>()`,
    'Sw<2,4,3> o smem_ptr[16b](unset) o (_8,_32):(_32,_1)',
  ],
  [
    `${DETAIL}::rs_smem_selector<GMMA::Major::MN, tfloat32_t, _64, _32>()`,
    'Sw<1,4,3> o smem_ptr[32b](unset) o (_8,_8):(_1,_8)',
  ],
  [
    `${DETAIL}::sm100_smem_selector<UMMA::Major::MN, tfloat32_t, _64, _32>()`,
    'Sw<2,5,2> o smem_ptr[32b](unset) o (_32,_4):(_1,_32)',
  ],
  [
    `tile_shape(${DETAIL}::sm100_make_2sm_trivial_tiled_mma<${HALVES}, Shape<_256,_128,_64>, Shape<_2,_1,_1>, UMMA::Major::K, UMMA::Major::MN>())`,
    '(_256,_128,_16)',
  ],
  [
    'is_same_v<decltype(cutlass::epilogue::collective::detail::sm100_get_tmem_load_op<Stride<int64_t,_1,int64_t>, float, half_t, Shape<_32,_64>, false>()), SM100_TMEM_LOAD_32dp32b64x>',
    '1',
  ],
])('%s', (expression, output) => expect(run(expression)).toMatchObject({ output, diagnostics: [] }));

test('the extended shapes are chosen only under their macro', () => {
  const expression = `tile_shape(make_tiled_mma(GMMA::ss_op_selector<${HALVES}, Shape<_128, Int<160>, _64>>()))`;
  expect([run(expression).output, run(expression, EXTENDED).output]).toEqual(['(_64,_32,_16)', '(_64,_160,_16)']);
});

test.each([
  [`GMMA::ss_op_selector<${HALVES}, Shape<_32,_64,_64>>()`, /M is 32.*multiple of 64/],
  ['GMMA::ss_op_selector<float, float, float, Shape<_64,_64,_64>>()', /no wgmma multiplies float by float/],
  [
    'GMMA::rs_op_selector<int8_t, int8_t, int, Shape<_64,_64,_64>, GMMA::Major::K, GMMA::Major::MN>()',
    /only 16-bit operands/,
  ],
  [`${DETAIL}::ss_smem_selector<GMMA::Major::K, int8_t, _64, _8>()`, /is 8, and must be a multiple of 16/],
  ['SM90_64x8x16_F16F16F16_SS<UMMA::Major::K, GMMA::Major::K>{}', /MajorA must be a GMMA::Major, and is a UMMA::Major/],
  ['TMEM::op_repeater<SM100_TMEM_LOAD_16dp256b1x, 128>()', /256 bits of each lane/],
])('%s is refused', (expression, message) =>
  expect(messages(run(expression).diagnostics, 'error').join()).toMatch(message),
);

test('a selector’s namespace says which GPU to assume', () => {
  expect(run('(GMMA::Layout_K_SW32_Atom<float>{}, __CUDA_ARCH__)').output).toBe('900');
});
