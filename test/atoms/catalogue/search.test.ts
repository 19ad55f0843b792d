import { expect, test } from 'vitest';
import { architecturesOf } from '../../../src/atoms/catalogue/architecture.ts';
import { entryNamed } from '../../../src/atoms/catalogue/family.ts';
import { type Filters, search } from '../../../src/atoms/catalogue/search.ts';
import { knownType } from '../../../src/numerics/scalar-type.ts';

const names = (text: string, filters?: Filters) =>
  search(text, filters).hits.map(({ entry }) => entry.name.replace(/[GU]MMA::Major::/g, ''));

test.each([
  ['asm volatile("mma.sync.aligned.m16n8k16.row.col." "f32.bf16.bf16.f32 {%0,%1}"', ['SM80_16x8x16_F32BF16BF16F32_TN']],
  ['mma.sync.aligned.m16n8k32.row.col.satfinite.s32.u8.s8.s32', ['SM80_16x8x32_S32U8S8S32_TN_SATURATE']],
  ['mma.sync.aligned.m16n8k32.row.col.s32.u8.s8.s32', ['SM80_16x8x32_S32U8S8S32_TN']],
  ['@p ldmatrix.sync.aligned.m8n8.x4.shared::cta.b16 {r0, r1, r2, r3}, [a];', ['SM75_U32x4_LDSM_N']],
  ['stmatrix.x2.m8n8', ['SM90_U32x2_STSM_N', 'SM90_U16x4_STSM_T']],
  [
    'wgmma.mma_async.sync.aligned.m64n40k8.f32.tf32.tf32',
    ['SM90_64x40x8_F32TF32TF32_SS_TN<>', 'SM90_64x40x8_F32TF32TF32_RS_TN<>'],
  ],
  [
    'mma.sync.aligned.m16n8k32.row.col.kind::f8f6f4.f16.e3m2.e2m1.f16',
    ['SM120_16x8x32_TN<float_e3m2_t, float_e2m1_t, half_t>'],
  ],
  ['tcgen05.ld.sync.aligned.32x32b.x64.b32', ['SM100_TMEM_LOAD_32dp32b64x']],
  ['using Mma = MMA_Atom<cute::SM80_16x8x8_F32TF32TF32F32_TN>;', ['SM80_16x8x8_F32TF32TF32F32_TN']],
  ['Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<cute::uint128_t>, half_t>', ['SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>']],
  ['op = warp.MmaF16BF16Op(cutlass.Float16, cutlass.Float16, (16, 8, 8))', ['SM80_16x8x8_F16F16F16F16_TN']],
  ['sm90_64x96x16_f32bf16bf16_ss', ['SM90_64x96x16_F32BF16BF16_SS<K, K>']],
  ['hopper bf16 sparse RS n48', ['SM90::GMMA::SPARSE::GMMA_64x48x32_F32BF16BF16_RS<K, K>']],
  ['64x72 tf32 sm_100 ss dense', ['SM100_MMA_TF32_SS<tfloat32_t, tfloat32_t, float, 64, 72, K, K>']],
  ['MmaTF32Op m16', ['SM80_16x8x4_F32TF32TF32F32_TN', 'SM80_16x8x8_F32TF32TF32F32_TN']],
  ['mma.sp.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32', []],
])('%s', (text, found) => expect(names(text)).toEqual(found));

test('filters narrow the list', () => {
  expect(names('', { arch: 75, type: knownType('int8_t'), shape: '8 x * x 16' })).toEqual([
    'SM75_8x8x16_S32S8S8S32_TN',
  ]);
  expect(names('wgmma', { arch: 100 })).toEqual([]);
});

test('a spelling that does not exist says why, and a long text is refused', () => {
  expect(search('SM100_MMA_S8_SS<int8_t, int8_t, int32_t, 32, 8, 0, 0>').refusal).toMatch(/M must be/);
  expect(search('a'.repeat(5000)).refusal).toMatch(/at most 4000/);
});

test.each([
  ['SM80_16x8x16_F32F16F16F32_TN', 'sm_80+'],
  ['SM90_64x8x32_S32S8S8_SS_TN', 'sm_90a'],
  ['SM100_MMA_S8_SS<int8_t, int8_t, int32_t, 64, 8, 0, 0>', 'sm_100a sm_110a'],
  ['SM100_U8x8_LDSM_T', 'sm_100a sm_103a sm_110a sm_120a sm_121a'],
  ['DefaultCopy', 'any'],
])('%s runs on %s', (name, targets) => expect(architecturesOf(entryNamed(name)!).join(' ')).toBe(targets));

test.each([
  ['wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0,%1,%2,%3}, {%4,%5,%6,%7}, %8, p, 1, 1, 0;', '_RS'],
  ['"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 "\n "{%0,%1,%2,%3},"\n " %4, %5, p, 1, 1, 0, 0;"', '_SS'],
  ['tcgen05.mma.cta_group::1.kind::f16 [%0], [%1], %2, %3, p;', '_TS'],
  ['hopper bf16 A in registers', '_RS'],
])('the operands of %j choose the form %s', (text, form) => {
  expect(new Set(search(text).hits.map(({ entry }) => /_[RST]S/.exec(entry.name)?.[0]))).toEqual(new Set([form]));
});
