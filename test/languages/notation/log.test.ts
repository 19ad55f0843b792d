import { expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { execute, messages } from '../../support/program.ts';

function values(text: string): string[] {
  const { bindings, diagnostics } = inspectNow(text).report();
  expect(messages(diagnostics, 'error')).toEqual([]);
  return bindings.map(
    ({ name, role, layout, text: value }) => `${role === 'variable' ? `${name} ` : ''}${layout ?? value}`,
  );
}

test.each([
  [
    'labels',
    '$ ./a.out\nUsing device 0: sm_80 (108 SMs), float tile\nsA : (_8,_4):(_4,_1)\nsB = _8:_1\ndone at 12:30',
    ['sA (_8,_4):(_4,_1)', 'sB _8:_1'],
  ],
  ['a layout alone among other lines', 'Running test 1\n(4,8):(1,4)\nPASSED', ['(_4,_8):(_1,_4)']],
  ['two on a line', 'got (_2,3):(_1,_2) but wanted (6):(_1)', ['got (_2,3):(_1,_2)', 'wanted (6):(_1)']],
  ['every thread printing the same', '[0] tile is _8:_1\n[1] tile is _8:_1', ['tile _8:_1']],
  ['rows of numbers', '(_4):(_1) starts at 8\n0 1 2 3', ['(_4):(_1)']],
  ['a call and its result', 'mma.get_layout() = (_4):(_1)', ['get_layout (_4):(_1)']],
  ['colours', '\u001b[32mok\u001b[0m tile (_8):(_1)', ['tile (_8):(_1)']],
  [
    'tensors, with their tables',
    'sA: smem_ptr[16b](0x7f00) o Sw<3,3,3> o _0 o (_8,_64):(_64,_1):\n    0    1\n    2    3\ncA: ArithTuple(_0,_0) o (_2,_2):(_1@0,_1@1)',
    ['sA Sw<3,3,3> o _0 o (_8,_64):(_64,_1)', 'cA (_2,_2):(_1@0,_1@1)'],
  ],
  ['print_layout', '(_2,_2):(_1,_2)\n      0   1 \n    +---+---+\n 0  | 0 | 2 |\n    +---+---+', ['(_2,_2):(_1,_2)']],
  ["the DSL's", 'gA: tensor<ptr<f16, gmem, align<16>> o (128,?):(?{div=8},1)>', ['gA (_128,?):(?,_1)']],
  ['a call typed under it', 'tile: (_4,_2):(_1,_4)\ncoalesce(tile)\nsize(tile) = 8', ['tile (_4,_2):(_1,_4)', '_8:_1']],
])('a log: %s', (_what, text, expected) => expect(values(text)).toEqual(expected));

test.each([
  'make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2,_2>>{}, Tile<_32,Layout<Shape<_8,_2,_2>,Stride<_1,_16,_8>>,_16>{})',
  'make_tiled_mma(SM70_8x8x4_F32F16F16F32_NT{}, Layout<Shape<_2,_2>,Stride<_2,_1>>{})',
  'make_tiled_mma(UniversalFMA<float>{}, Layout<Shape<_16,_16>>{})',
  'make_tiled_mma(SM90_64x64x16_F16F16F16_SS<GMMA::Major::K, GMMA::Major::K>{})',
  'MMA_Atom<SM80_16x8x32_S32S8S8S32_TN>{}',
  'make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEALWAYS<uint128_t>, half_t>{}, Layout<Shape<_16,_8>,Stride<_8,_1>>{}, Layout<Shape<_1,_8>>{})',
  'make_tiled_copy_B(Copy_Atom<SM75_U16x4_LDSM_T, half_t>{}, make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}))',
])('what is printed of %s is read back', (code) => {
  const { output } = execute(`int main() { print(${code}); }`);
  expect(values(`$ ./a.out\nmine: ${output}Done`)).toEqual([`mine ${output}`]);
});

const [TILE, MIXED] = ['(_8,_4):(_1,_8)', '(?,_4):(_1,?)'];

test.each([
  [
    'GCC',
    'x.cpp:9:5: error: no match for ‘operator=’ (operand types are ‘cute::Layout<cute::tuple<cute::C<8>, cute::C<4> >, cute::tuple<cute::C<1>, cute::C<8> > >’ and ‘const cute::Layout<cute::tuple<int, cute::C<4> >, cute::tuple<cute::C<1>, long int> >’)\n    9 |   a = b;\n      |   ~~^~~\nnote: candidate: cute::Layout<Shape, Stride>::Layout()',
    [TILE, MIXED],
  ],
  [
    'nvcc',
    'layout.hpp(1055): error: static assertion failed\n detected during instantiation of "auto cute::composition_impl(const LShape &) [with LShape=cute::tuple<cute::_8, cute::_4>, LStride=cute::tuple<cute::C<1>, cute::C<(int)8>>, RShape=cute::C<3>, RStride=cute::_m2]" at line 9',
    [`LLayout ${TILE}`, 'RLayout _3:_-2'],
  ],
  [
    'a swizzled tensor',
    'note: [with T = cute::Tensor<cute::ViewEngine<float*>, cute::ComposedLayout<cute::Swizzle<3, 3, 3>, cute::C<0U>, cute::Layout<cute::C<64>, cute::C<1>>>>]',
    ['Sw<3,3,3> o _0 o _64:_1'],
  ],
  [
    'basis strides',
    'cute::Layout<cute::tuple<cute::C<2>>, cute::tuple<cute::ScaledBasis<cute::C<1>, 1, 0>>>',
    ['(_2):(_1@0@1)'],
  ],
  ['Clang', "error: no viable conversion from 'Layout<cute::tuple<C<8>, C<4>>, tuple<C<1>, C<8>>>' to 'int'", [TILE]],
])("a compiler's message: %s", (_what, text, expected) => expect(values(text)).toEqual(expected));

test('a type that is cut short says so', () => {
  const { diagnostics } = inspectNow('error: cute::Layout<cute::tuple<cute::C<8>, …>>').report();
  expect(messages(diagnostics, 'error').join()).toMatch(/cut short/);
});

test.each([
  ['a = (4,8):(1,4)\ncoalesce a', 'notation'],
  ['a = (4,8):(1,4)\nb = nothing', 'notation'],
  ['cute::tuple<int, int> a;\nint main() { puts("error: ") + ; }', 'cpp'],
  ['// error: it is (4,8):(1,4)\nusing L = cute::Layout<cute::tuple<cute::C<8>>>;\nauto a = L{} + ;', 'cpp'],
])('a mistake is not passed over as a line of a log: %s', (text, language) => {
  const report = inspectNow(text).report();
  expect([report.language, messages(report.diagnostics, 'error').length > 0]).toEqual([language, true]);
});
