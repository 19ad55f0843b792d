import { expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { transcribe } from '../../../src/analysis/explain/transcript/transcript.ts';
import { inJit } from '../../support/python.ts';

const programs = {
  cpp: (code) => `#include <cute/tensor.hpp>\nusing namespace cute;\nint main() {\nauto x = ${code};\n}`,
  python: (code) => inJit(`x = ${code}`),
};

function run(language, code) {
  const inspection = inspectNow(programs[language](code), { language });
  const { bindings, diagnostics } = inspection.report();
  expect(diagnostics, code).toEqual([]);
  const binding = bindings.findLast(({ name }) => name === 'x');
  const as = (wanted) => transcribe(inspection.outcome.trace, { binding: binding.id, thread: 0, language: wanted });
  return { layout: binding.layout, as };
}

const MMA = 'make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2,_2>>{}, Tile<_32,_32,_16>{})';
const copyOf = (atom) => `make_tiled_copy(${atom}, Layout<Shape<_16,_8>, Stride<_8,_1>>{}, Layout<Shape<_1,_8>>{})`;

test.each([
  'Layout<Shape<Shape<_2,_3>, Int<1000>>, Stride<Stride<_0,Int<-1>>, _6>>{}',
  'make_layout(make_shape(Int<4>{}, 7), LayoutRight{})',
  'Layout<Shape<_8>>{}',
  'Layout<_8>{}',
  'zipped_divide(make_identity_layout(make_shape(make_shape(4, _4{}), _6{})), Shape<_2,_3>{})',
  'composition(Swizzle<3,3,3>{}, Layout<Shape<_8,_64>, Stride<_64,_1>>{})',
  'make_composed_layout(Swizzle<2,0,2>{}, _4{}, Layout<Shape<_4,_4>>{})',
  MMA,
  'make_tiled_mma(SM80_16x8x8_F32TF32TF32F32_TN{})',
  'make_tiled_mma(UniversalFMA<float>{}, Layout<Shape<_16,_16,_1>>{}, Tile<Layout<Shape<_16,_4>, Stride<_4,_1>>, X, X>{})',
  copyOf('Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, half_t>{}'),
  copyOf('Copy_Atom<UniversalCopy<uint64_t>, bfloat16_t>{}'),
  `make_tiled_copy_A(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, ${MMA})`,
  `make_tiled_copy_B(Copy_Atom<SM75_U16x8_LDSM_T, half_t>{}, ${MMA})`,
])('%s comes back the same from either language', (code) => {
  const { layout, as } = run('cpp', code);
  for (const language of ['cpp', 'python']) {
    const copied = run(language, as(language).code);
    expect(copied.layout).toBe(layout);
    expect(copied.as('cpp')).toEqual(as('cpp'));
  }
});

test.each([
  ['cpp', 'make_tensor<float>(Shape<_4,_2>{})', 'python', { code: 'cute.make_layout((4, 2), stride=(1, 4))' }],
  [
    'python',
    'cute.make_layout((4, cutlass.Int32(2)))',
    'cpp',
    { code: 'make_layout(make_shape(_4{}, 2), make_stride(_1{}, _4{}))' },
  ],
  [
    'cpp',
    'make_tiled_mma(SM70_8x8x4_F32F16F16F32_NT{})',
    'python',
    { refusal: 'the DSL has no operation for SM70_8x8x4_F32F16F16F32_NT' },
  ],
  ['cpp', '3', 'python', { refusal: expect.stringContaining('only a layout') }],
])('%s: %s as %s', (from, code, to, expected) => {
  expect(run(from, code).as(to)).toEqual(expected);
});
