import { describe, expect, test } from 'vitest';
import { IMPORTS, inJit, inKernel, output } from '../../support/python.ts';

const SETUP = `from cutlass import Boolean, Float16, Float32, Int32
from cutlass.cute.nvgpu import warp
def counting(shape, dtype=Float32, start=0):
    t = cute.make_rmem_tensor(shape, dtype)
    for i in range(cute.size(t)): t[i] = dtype(start + i)
    return t
def show(t): cute.printf(' '.join(['{}'] * cute.size(t)), *[Int32(t[i]) for i in range(cute.size(t))])
`;
const FMA = 'fma = cute.make_mma_atom(cute.nvgpu.MmaUniversalOp(Float32))\n';
const gemm = (a, b, c) =>
  `${FMA}c = counting(${c})\ncute.gemm(atom=fma, d=c, a=counting(${a}, start=1), b=counting(${b}, start=1), c=c)\nshow(c)`;
const PLAIN = 'cute.make_copy_atom(cute.nvgpu.CopyUniversalOp(), Float32)';

describe('operations', () => {
  test.each([
    [gemm('1', '1', '1'), '1'],
    [gemm('(1, 2)', '(1, 2)', '(1, 2, 2)'), '1 3 4 7'],
    [gemm('(1, 2, 2)', '(1, 1, 2)', '(1, 2, 1)'), '7 11'],
    [gemm('2', '2', '(2, 2)'), '1 3 4 7'],
    [gemm('(2, 2)', '(1, 2)', '(2, 1)'), '7 11'],
    [`d = counting((1, 3), start=9)\ncute.copy(${PLAIN}, counting((1, 3)), d)\nshow(d)`, '0 1 2'],
    ['d = counting(3, start=9)\ncute.basic_copy(counting(3), d)\nshow(d)', '0 1 2'],
    ['d = counting(4, start=9)\ncute.autovec_copy(counting(4), d)\nshow(d)', '0 1 2 3'],
    ['d = counting(3, start=9)\ncute.basic_copy_if(counting(3, Boolean), counting(3), d)\nshow(d)', '9 1 2'],
    ['x = counting(3).load()\ncute.printf("{} {} {}", cute.any_(x), cute.all_(x), cute.all_(x + 1))', '1 0 1'],
    ['x = counting(4).load()\nshow(cute.where(x > 2, 2.0, x))', '0 1 2 2'],
    ['x = counting((2, 2)).load()\nshow(x.reduce(cute.ReductionOp.ADD, 0, (None, 1)) * 2)', '4 8'],
    ['cute.printf("Thread {}: %d", Int32(3), 4)', 'Thread 3: 4'],
    [
      'from cutlass.cutlass_dsl import for_generate, yield_out\nt = counting(4)\nfor i in for_generate(1, Int32(3)):\n    t[i] = 7.0\n    yield_out()\nshow(t)',
      '0 7 7 3',
    ],
    [
      'from cutlass.cutlass_dsl import if_generate\nif_generate(Int32(1) > 2, lambda: cute.printf("yes"), lambda: cute.printf("no"))',
      'no',
    ],
    ['x = 0\nfor i in range(Int32(4)):\n    if i % 2 == 1: x += i\nprint(x)\ncute.printf(x)', '?\n4'],
    ['n = Int32(5)\nwhile n > 1: n //= 2\ncute.printf(n)', '1'],
  ])('%s', (lines, printed) => expect(output(SETUP + inJit(lines))).toBe(`${printed}\n`));

  test.each([
    ['clz(Int32(1))', 31],
    ['clz(Uint64(1))', 63],
    ['clz(Int64(1 << 40))', 23],
    ['bfind(Uint32(1 << 31))', 31],
    ['bfind(Int32(-8))', 2],
    ['bfind(Uint64(1 << 40))', 40],
    ['log2_of_pow2_int(Int32(64))', 6],
    ['bfe(Uint32(0xABCD), 4, 8)', 0xbc],
    ['bfe(Uint32(0xABCD), Int32(4), Int32(0))', 0],
    ['bfe(Uint32(0xF0000000), 28, 8)', 15],
    ['bfe(Uint32(0xF0000000), 32, 8)', 0],
    ['bfe(Int32(0xE0), 4, 4)', -2],
    ['bfe(Uint64(5 << 40), 40, 4)', 5],
  ])('%s is %i', (call, result) =>
    expect(output(`from cutlass import *\n${inJit(`cute.printf("{}", cute.arch.${call})`)}`)).toBe(`${result}\n`),
  );

  test('a 64-bit mul_hi is unknown', () =>
    expect(output(inJit('cute.printf("{}", cute.arch.mul_hi(cutlass.Uint64(1 << 40), cutlass.Uint64(4)))'))).toContain(
      'is not followed',
    ));

  test.each([
    ['warp.MMA_F32F32F32_M16N8K8_TN()', 'Write MmaF16BF16Op('],
    ['cute.make_copy_atom(cute.nvgpu.CopyUniversalOp(), element_type=cute.Float32)', 'copy_internal_type'],
    ['cute.make_identity_tensor((4, 4)) < (4, 4)', 'cute.elem_less'],
    ['cute.prefetch(counting(4), cache_level=cute.CacheEvictionPriority.EVICT_FIRST)', 'write cute.prefetch(tma_atom'],
    ['cute.any_(counting(4))', 'Write tensor.load()'],
    ['t = counting(4)\ncute.where(t > 1, 1.0, t)', 'tensor.load()'],
    [`${FMA}cute.make_tiled_mma(fma).atom`, 'Pass the TiledMma itself'],
    ['cute.basic_copy(counting(4), counting(4, Float16))', '.to(cutlass.Float16)'],
    ['counting((2, 2))[:, 0]', 'sliced with None'],
    ['if Int32(1) > 0:\n    y = 1\ncute.printf(y)', '`y` is not defined'],
  ])('%s is refused', (lines, advice) => {
    const printed = output(`${SETUP + inJit(lines)}# __main__`);
    expect(printed).toContain('error: ');
    expect(printed).toContain(advice);
  });

  test.each([
    'cute.gemm(mma, c, [a, sfa], [b, sfb], c)',
    'mma.set(warp.Field.SFA, sfa.iterator)\nmma.set(warp.Field.SFB, sfb.iterator)\ncute.gemm(mma, c, a, b, c)',
  ])('a block-scaled MMA applies its factors: %s', (call) => {
    const lines = `mma = cute.make_tiled_mma(warp.MmaMXF8Op(cutlass.Float8E4M3FN, Float32, cutlass.Float8E8M0FNU))
def filled(size, dtype, value):
    t = cute.make_rmem_tensor(size, dtype)
    t.fill(value)
    return t
a, b, c = filled(16, cutlass.Float8E4M3FN, 1.0), filled(8, cutlass.Float8E4M3FN, 3.0), filled(4, Float32, 1.0)
factor = cute.make_layout(32, stride=0)
sfa, sfb = filled(factor, cutlass.Float8E8M0FNU, 2.0), filled(factor, cutlass.Float8E8M0FNU, 4.0)
${call}
if tidx == 5: show(c)`;
    expect(output(SETUP + inKernel(lines))).toBe('769 769 769 769\n');
  });
});

describe('warp operations', () => {
  const made = (expression, options?) =>
    output(`${IMPORTS}from cutlass import *\nfrom cutlass.cute.nvgpu.warp import *\nprint(${expression})`, options);

  test.each([
    ['MmaF16BF16Op(BFloat16, Float32, (16, 8, 8))', '(16, 8, 8)'],
    ['MmaTF32Op(shape_mnk=(16, 8, 4))', '(16, 8, 4)'],
    ['MmaFP8Op(Float8E5M2, Float16, (16, 8, 16))', '(16, 8, 16)'],
    ['MmaMXF4Op(Float4E2M1FN, Float32, Float8E8M0FNU)', '(16, 8, 64)'],
    ['MmaMXF4NVF4Op(Float4E2M1FN, Float32, Float8E4M3FN)', '(16, 8, 64)'],
    ['MmaMXF8Op(Float8E5M2, Float32, Float8E8M0FNU)', '(16, 8, 32)'],
    ['MmaMXF8F6F4Op(Float4E2M1FN, Float8E4M3FN, Float32, Float8E8M0FNU)', '(16, 8, 32)'],
  ])('%s', (op, shape) => expect(made(`cute.make_mma_atom(${op}).shape_mnk`)).toBe(`${shape}\n`));

  test.each([
    ['LdMatrix8x8x16bOp(True, 4), Float16', 8],
    ['LdMatrix16x8x8bOp(True, 2), Int8', 8],
    ['LdMatrix16x16x8bOp(True, 2, unpack_bits=4), Int8', 16],
    ['StMatrix8x8x16bOp(num_matrices=4), Float16', 8],
    ['StMatrix16x8x8bOp(True, 4), Int8', 16],
  ])('%s', (args, values) =>
    expect(made(`cute.size(cute.make_copy_atom(${args}).layout_dst_tv, [1])`)).toBe(`${values}\n`),
  );

  test.each([
    ['MmaF16BF16Op(BFloat16, Float16, (16, 8, 16))', 'Float32 only'],
    ['MmaF16BF16Op(Float32, Float32, (16, 8, 16))', 'ab_dtype'],
    ['MmaF16BF16Op(Float16, Float32, (16, 16, 16))', 'shape_mnk'],
    ['MmaF16BF16Op(Float16, Float32)', 'shape_mnk is missing'],
    ['MmaTF32Op((16, 8, 16))', 'shape_mnk'],
    ['MmaFP8Op(Float16, Float32, (16, 8, 32))', 'ab_dtype'],
    ['MmaMXF4Op(Float4E2M1FN, Float32, Float8E4M3FN)', 'sf_type'],
    ['MmaMXF8F6F4Op(Float8E4M3FN, Float8E5M2, Float32, Float8E8M0FNU)', 'must be Float4E2M1FN'],
    ['LdMatrix8x8x16bOp(num_matrices=3)', 'num_matrices'],
    ['LdMatrix8x8x16bOp(unpack_bits=4)', 'unpack_bits'],
    ['LdMatrix16x8x8bOp(False, 2)', 'transpose'],
    ['StMatrix16x8x8bOp()', 'transpose'],
    ['cute.make_mma_atom(MmaTF32Op((16, 8, 8))).set(Field.SFA, 0)', 'no field SFA'],
  ])('%s is refused', (expression, cause) => expect(made(expression)).toMatch(new RegExp(`^error: .*${cause}`)));

  test('an operation that the chosen GPU lacks is refused', () => {
    expect(made('MmaMXF8Op(Float8E5M2, Float32, Float8E8M0FNU)', { arch: 'sm_90' })).toContain('the target is sm_90');
  });
});
