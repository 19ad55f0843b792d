import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { messages } from '../support/program.ts';
import { inKernel } from '../support/python.ts';

const HALF = 'SM80_16x8x16_F32F16F16F32_TN';

/** S = Q·K, then O = P·V with P made from S. The tiles are M×32. */
function kernel({
  atom = HALF,
  rows = 16,
  warps = '_1,_1',
  between = 'for (int i = 0; i < size(S); ++i) P(i) = half_t(S(i) * 2);',
  pairs = '_2{}',
  reshape = 'make_layout(make_layout(get<0>(P.layout()), get<0>(pairs)), get<1>(P.layout()), get<1>(pairs))',
  tileOfV = 'Layout<Shape<_32,_32>, Stride<_32,_1>>{}',
  loadV = 'copy(thr.partition_B(sV), V);',
  multiply = 'gemm(mma, A, V, O);',
}): string {
  return `__global__ void k() {
    __shared__ half_t q[${rows * 32}], v[1024];
    TiledMMA mma = make_tiled_mma(${atom}{}, Layout<Shape<${warps}>>{}, Tile<X,_16,_16>{});
    auto thr = mma.get_slice(threadIdx.x);
    Tensor sQ = make_tensor(make_smem_ptr(q), Layout<Shape<Int<${rows}>,_32>, Stride<_32,_1>>{});
    Tensor sV = make_tensor(make_smem_ptr(v), ${tileOfV});
    Tensor Q = thr.partition_fragment_A(sQ);
    Tensor V = thr.partition_fragment_B(sV);
    Tensor S = partition_fragment_C(mma, Shape<Int<${rows}>,_32>{});
    Tensor O = make_fragment_like(S);
    copy(thr.partition_A(sQ), Q);
    ${loadV}
    gemm(mma, Q, V, S);
    Tensor P = make_fragment_like<half_t>(S);
    ${between}
    auto pairs = logical_divide(get<2>(P.layout()), ${pairs});
    Tensor A = make_tensor(P.data(), ${reshape});
    ${multiply}
  }`;
}

const warnings = (text: string): string[] => {
  const { diagnostics } = inspectNow(text).report();
  expect(messages(diagnostics, 'error')).toEqual([]);
  return messages(diagnostics, 'warning').filter((message) => message.includes('other elements'));
};

const ldmatrix = (operand: string): string =>
  `auto c = make_tiled_copy_${operand}(Copy_Atom<SM75_U32x4_LDSM_N, half_t>{}, mma); auto t = c.get_slice(threadIdx.x);
   Tensor into = make_tensor(V.data(), shape(t.partition_D(sV))); copy(c, t.partition_S(sV), ${operand === 'B' ? 't.retile_D(V)' : 'into'});`;
const COLUMNS_FIRST = 'make_layout(make_layout(get<0>(pairs), get<0>(P.layout())), get<1>(P.layout()), get<1>(pairs))';
const CONVERTED =
  '*reinterpret_cast<cutlass::Array<half_t, 16>*>(P.data()) = cutlass::NumericArrayConverter<half_t, float, 16>{}(*reinterpret_cast<cutlass::Array<float, 16>*>(S.data()));';

test.each([
  ['the usual reshape', {}],
  ['several tiles and warps along M', { rows: 64, warps: '_2,_1' }],
  ['B loaded by ldmatrix', { loadV: ldmatrix('B') }],
  ['a converter', { between: CONVERTED }],
  ['k-slices in another order', { multiply: 'for (int k = 1; k >= 0; --k) gemm(mma, A(_,_,k), V(_,_,k), O);' }],
  [
    "a row's maximum in a fragment of its own",
    {
      between: `Tensor top = make_tensor<float>(_2{}); for (int i = 0; i < 16; ++i) top(i / 2 % 2) = S(i);
        for (int i = 0; i < 16; ++i) P(i) = half_t(S(i) - top(i / 2 % 2));`,
    },
  ],
  [
    'a wrong view, after the registers were moved to fit it',
    {
      between: 'for (int i = 0; i < 16; ++i) P(i / 8 * 8 + i % 8 / 2 + i % 2 * 4) = half_t(S(i));',
      reshape: COLUMNS_FIRST,
    },
  ],
  [
    'a wrong view of values that were shuffled',
    { between: 'for (int i = 0; i < 16; ++i) P(i) = half_t(__shfl_xor_sync(-1, S(i), 1));', reshape: COLUMNS_FIRST },
  ],
  [
    'K permuted alike in both operands',
    { pairs: 'Layout<_2,_2>{}', tileOfV: 'Layout<Shape<_32,Shape<_8,_2,_2>>, Stride<_32,Stride<_1,_16,_8>>>{}' },
  ],
])('is silent for %s', (_what, parts) => expect(warnings(kernel(parts))).toEqual([]));

test.each([
  [
    'values in the wrong order',
    { reshape: COLUMNS_FIRST },
    /T0 V0 and T0 V2 of A .* share a column, but they hold \(0,0\) and \(0,1\) of S/,
  ],
  ['the same after a converter', { reshape: COLUMNS_FIRST, between: CONVERTED }, /share a column/],
  ['the same after a copy', { reshape: COLUMNS_FIRST, between: 'copy(S, P);' }, /share a column/],
  [
    'a compact reshape of two row tiles',
    { rows: 32, reshape: 'Shape<_8,_2,_2>{}' },
    /share a row, but they hold \(0,0\) and \(16,0\)/,
  ],
  ['the wrong pairs of columns', { pairs: 'Layout<_2,_2>{}' }, /\(0,16\) of S by \(0,8\) of v .* out of step along K/],
  [
    'warps along N, which lack half of each row',
    { warps: '_1,_2', reshape: 'Shape<_8,_1,_1>{}', multiply: 'gemm(mma, A(_,_,0), V(_,_,0), O);' },
    /out of step/,
  ],
  ["B loaded by A's copy", { loadV: ldmatrix('A'), multiply: '' }, /of B for B\(/],
])('warns of %s', (_what, parts, message) => expect(warnings(kernel(parts))).toEqual([expect.stringMatching(message)]));

test("the change that the gallery's attention kernel suggests is warned of", () => {
  const text = readFileSync(new URL('../../examples/attention.cu', import.meta.url), 'utf8');
  expect(warnings(text.replace('()), _2{})', '()), Layout<_2, _4>{})'))).toEqual([
    expect.stringMatching(/out of step/),
  ]);
});

const inPython = (stride: string): string =>
  inKernel(`mma = cute.make_tiled_mma(cute.nvgpu.warp.MmaF16BF16Op(cutlass.Float16, cutlass.Float32, (16, 8, 16)))
A = cute.make_rmem_tensor((8, 1, 1), cutlass.Float16)
B = cute.make_rmem_tensor((4, 2, 1), cutlass.Float16)
S = cute.make_rmem_tensor((4, 1, 2), cutlass.Float32)
cute.gemm(mma, S, A, B, S)
S.store(cute.math.exp2(S.load() * 2.0))
P = cute.make_fragment_like(S, cutlass.Float16)
P.store(S.load().to(cutlass.Float16))
cute.gemm(mma, S, cute.make_tensor(P.iterator, cute.make_layout(((2, 2, 2), 1, 1), stride=(${stride}, 0, 0))), B, S)`);

test('in Python, the elements are followed through a TensorSSA', () => {
  expect(warnings(inPython('(1, 2, 4)'))).toEqual([]);
  expect(warnings(inPython('(1, 4, 2)'))).toEqual([expect.stringMatching(/share a column/)]);
});
