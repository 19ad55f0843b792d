import { expect, test } from 'vitest';
import { format } from '../../../src/algebra/format.ts';
import { dslSpelled, dslSpelling } from '../../../src/atoms/catalogue/dsl-spelling.ts';
import { families, firstInstance } from '../../../src/atoms/catalogue/family.ts';
import type { CopyOperation, MmaOperation } from '../../../src/atoms/catalogue/operation.ts';

test.each([
  ['warp.MmaF16BF16Op(BFloat16, Float32, (16, 8, 8))', 'SM80_16x8x8_F32BF16BF16F32_TN'],
  ['cute.nvgpu.warp.MmaTF32Op(shape_mnk=(16, 8, 4))', 'SM80_16x8x4_F32TF32TF32F32_TN'],
  ['warp.MmaFP8Op(Float8E5M2, Float16, (16, 8, 32))', 'SM89_16x8x32_F16E5M2E5M2F16_TN'],
  [
    'warp.MmaMXF4Op(Float4E2M1FN, Float32, Float8E8M0FNU)',
    'x64_TN_VS<float_e2m1_t, float_e2m1_t, float, float_ue8m0_t, 32>',
  ],
  ['warp.MmaMXF4NVF4Op(Float4E2M1FN, Float32, Float8E4M3FN)', 'float, float_ue4m3_t, 16>'],
  ['warp.MmaMXF8Op(Float8E5M2, Float32, Float8E8M0FNU)', 'x32_TN_VS<float_e5m2_t, float_e5m2_t,'],
  ['warp.MmaMXF8F6F4Op(Float4E2M1FN, Float8E4M3FN, Float32, Float8E8M0FNU)', 'x32_TN_VS<float_e2m1_t, float_e4m3_t,'],
  ['warp.LdMatrix8x8x16bOp()', 'SM75_U32x1_LDSM_N'],
  ['warp.LdMatrix8x8x16bOp(True, 4)', 'SM75_U16x8_LDSM_T'],
  ['warp.LdMatrix16x8x8bOp(True, 2)', 'SM100_U8x8_LDSM_T'],
  ['warp.StMatrix8x8x16bOp(num_matrices=2)', 'SM90_U32x2_STSM_N'],
  ['warp.StMatrix16x8x8bOp(True, 4)', 'SM100_U8x16_STSM_T'],
  ['warpgroup.MmaI8Op(Int8, Uint8, Int32, (64, 24), RMEM, K, K)', 'SM90_64x24x32_S32S8U8_RS_TN'],
  ['tcgen05.MmaTF32Op((256, 64, 8), TWO, TMEM, K, MN)', 'TF32_2x1SM_TS<tfloat32_t, tfloat32_t, float, 256, 64,'],
  ['tcgen05.Ld16x32bx2Op(Repetition.x4, Pack.PACK_16b_IN_32b)', 'SM100_TMEM_LOAD_16dp32b4x_16b'],
])('%s is %s', (call, name) => expect(dslSpelled(call)?.name).toContain(name));

test.each([
  ['warp.MmaF16BF16Op(BFloat16, Float16, (16, 8, 16))', /Float32 only/],
  ['warp.MmaF16BF16Op(Float32, Float32, (16, 8, 16))', /ab_dtype must be cutlass.Float16 or cutlass.BFloat16/],
  ['warp.MmaFP8Op(Float8E4M3FN, Float32, (16, 8, 8))', /\(16, 8, 16\) or \(16, 8, 32\)/],
  ['warp.MmaMXF4Op(Float4E2M1FN, Float32, Float8E4M3FN)', /sf_type must be cutlass.Float8E8M0FNU/],
  ['warp.MmaMXF8F6F4Op(Float8E4M3FN, Float8E5M2, Float32, Float8E8M0FNU)', /one of A and B must be Float4E2M1FN/],
  ['warp.MmaMXF8F6F4Op(Float6E2M3FN, Float4E2M1FN, Float32, Float8E8M0FNU)', /a_dtype must be/],
  ['warp.LdMatrix8x8x16bOp(False, 3)', /num_matrices must be 1, 2 or 4, and is 3/],
  ['warp.LdMatrix8x8x16bOp(unpack_bits=4)', /unpack_bits must be None/],
  ['warp.LdMatrix16x16x8bOp()', /transpose must be True/],
  ['warp.MmaTF32Op()', /shape_mnk is missing/],
  ['warpgroup.MmaF8Op(Float8E5M2, Float8E5M2, Float32, (64, 8), SMEM, K, MN)', /only 16-bit operands/],
  ['tcgen05.Ld16x256bOp(x64)', /repeat must be/],
])('%s is refused', (call, message) => expect(() => dslSpelled(call)).toThrow(message));

test('the forms that C++ lacks follow the same rules', () => {
  const fp8 = dslSpelled('warp.MmaFP8Op(Float8E4M3FN, Float32, (16, 8, 16))') as MmaOperation;
  expect([fp8.ptx, format(fp8.a)]).toEqual([
    'mma.sync.aligned.m16n8k16.row.col.f32.e4m3.e4m3.f32',
    '((_4,_8),(_4,_2)):((_64,_1),(_16,_8))',
  ]);
  expect(dslSpelled('tcgen05.MmaI8Op(Int8, (128, 24), ONE, SMEM, K, K)')).toMatchObject({
    dslOnly: true,
    shape: [128, 24, 32],
  });
  const load = dslSpelled('warp.LdMatrix16x16x8bOp(True, 1, 6)') as CopyOperation;
  expect(load.ptx).toBe('ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8x16.b6x16_p32');
});

test('a DSL spelling builds the atom that it was written for', () => {
  const entries = families().map(({ members }) => firstInstance(members[0]));
  const built = entries.flatMap((entry) => {
    const op = dslSpelled(dslSpelling(entry) ?? '');
    return op ? [[op.name, entry.name]] : [];
  });
  expect(built.length).toBeGreaterThan(100);
  expect(built.filter(([one, other]) => one !== other)).toEqual([]);
});
