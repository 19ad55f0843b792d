import { expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { detectLanguage } from '../../../src/entries/run.ts';

const texts = (text, options = {}) =>
  inspectNow(text, options)
    .report()
    .bindings.map((binding) => `${binding.name} → ${binding.text}`);

test('lines may name values and use earlier ones', () => {
  expect(texts('a = (4,8):(8,1)  # rows\nb = composition(a, 8:4)\nb(3) + size(a)\n')).toEqual([
    'a → (_4,_8):(_8,_1)',
    'b → _8:_1',
    'b(3) + size(a) → _35',
  ]);
});

test('atoms keep their namespaces and enumerators', () => {
  const lines = [
    'a = tile_shape(make_tiled_mma(SM90_64x24x16_F32F16F16_SS<GMMA::Major::K, GMMA::Major::MN>))',
    'b = tile_shape(make_tiled_mma(SM90::GMMA::SPARSE::GMMA_64x8x16_F32TF32TF32_SS_TN<>))',
    'c = GMMA::Layout_K_SW64_Atom<float>',
  ];
  expect(texts(lines.join('\n'))).toEqual([
    'a → (_64,_24,_16)',
    'b → (_64,_8,_16)',
    'c → Sw<2,4,3> o smem_ptr[32b](unset) o (_8,_16):(_16,_1)',
  ]);
});

test('a bare integer is run-time once the text has a static one, unless the user says otherwise', () => {
  const text = 'a = coalesce((_4,8):(_1,4))';
  expect([texts(text), inspectNow(text).report().dialect]).toEqual([['a → (_4,8):(_1,4)'], 'cpp']);
  expect(texts(text, { dialect: 'dsl' })).toEqual(['a → _32:_1']);
});

test('an expression may go on over indented lines', () => {
  expect(texts('a = zipped_divide(\n  (8,4):(1,8),\n  (2,2))')).toEqual(['a → ((_2,_2),(_4,_2)):((_1,_8),(_2,_16))']);
});

test('a broken line has its place, and the others still show', () => {
  const { bindings, diagnostics } = inspectNow('a = 4:1\nb = (4,8:(1,4)\nc = size(a)\nd = size(b)').report();
  expect(bindings.map(({ kind }) => kind)).toEqual(['layout', 'unknown', 'integer', 'unknown']);
  expect(diagnostics).toMatchObject([{ severity: 'error', line: 2, column: 8 }]);
});

test.each([
  ['smem_ptr[16b](0x7f3a00000410) o (_8,4):(4,_1):', { layout: '(_8,4):(4,_1)', space: 'shared', offset: 0 }],
  ['Sw<3,4,3>_smem_ptr[16b](0x400) o (_8,_64):(_64,_1)', { text: expect.stringContaining('Sw<3,4,3> on bytes') }],
  ['ArithTuple(_0,4) o (_8,_4):(_1@0,_1@1)', { text: '(_8,_4):(_1@0,_1@1) over ArithTuple(_0,4)' }],
  ['counting_iter(7) o (4,8):(1,4)', { text: '(4,8):(1,4) over counting_iter(7)' }],
])('the printed tensor %s is read', (text, fields) => {
  expect(inspectNow(text).report().bindings).toMatchObject([{ kind: 'tensor', ...fields }]);
});

test('atoms can be named too', () => {
  const [mma] = inspectNow('m = make_tiled_mma(SM80_16x8x8_F32F16F16F32_TN, (2,2):(1,2))').report().bindings;
  expect(mma).toMatchObject({ kind: 'tiled_mma', text: expect.stringContaining('128 threads') });
});

test.each([
  ['(4,8):(1,4)', 'notation'],
  ['# using int tiles\na = Sw<3,3,3> o _0 o (_8,_64):(_64,_1)', 'notation'],
  ['a = (4,8):(1,4);', 'notation'],
  ['print(make_layout(make_shape(4, 8)));', 'cpp'],
  ['auto a = make_layout(', 'cpp'],
  ['Layout<Shape<_4,_8>>{}', 'cpp'],
  ['#include <cute/tensor.hpp>', 'cpp'],
])('%j is %s', (text, language) => expect(detectLanguage(text)).toBe(language));
