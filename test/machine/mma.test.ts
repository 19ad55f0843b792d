import { describe, expect, test } from 'vitest';
import { executed } from '../support/execution.ts';
import { execute } from '../support/program.ts';

const HEAD = '#include <cute/tensor.hpp>\nusing namespace cute;\n';

/** C = A·Bᵀ by one block, on row-major operands that hold random values. */
function product(types: string, [M, N, K]: readonly number[], mma: string, body: string): string {
  const [A, C] = types.split(' ');
  const matrix = (name: string, rows: number, columns: number): string =>
    `Tensor m${name} = make_tensor(make_gmem_ptr(${name}), Layout<Shape<Int<${rows}>, Int<${columns}>>, Stride<Int<${columns}>, _1>>{});`;
  return `${HEAD}using TA = ${A}; using TC = ${C}; using Mma = decltype(make_tiled_mma(${mma}));
__global__ void k(TA* A, TA* B, TC* C) {
  ${matrix('A', M, K)} ${matrix('B', N, K)} ${matrix('C', M, N)}
  Mma mma; auto own = mma.get_slice(threadIdx.x); int t = threadIdx.x;
  ${body}
}
int main() {
  TA *a, *b; TC* c;
  cudaMalloc(&a, ${M * K} * sizeof_bits_v<TA> / 8); cudaMalloc(&b, ${N * K} * sizeof_bits_v<TA> / 8); cudaMalloc(&c, ${M * N} * sizeof(TC));
  k<<<1, size(Mma{})>>>(a, b, c);
}`;
}

function verdict(text: string): unknown {
  const { report } = executed(text);
  return [report.comparison?.wrong, ...[...report.faults, ...report.diagnostics].map(({ message }) => message)];
}

const LOAD = `Tensor a = own.partition_fragment_A(mA), b = own.partition_fragment_B(mB), c = own.partition_fragment_C(mC);
  copy(own.partition_A(mA), a); copy(own.partition_B(mB), b); clear(c);`;
const STORE = 'copy(c, own.partition_C(mC));';
const K_LOOP = 'for (int k = 0; k < size<2>(a); ++k)';

describe('each kind of atom gives the product', () => {
  test.each([
    ['UniversalFMA<float>{}, Layout<Shape<_4, _8>>{}', 'float float'],
    ['UniversalFMA<double>{}, Layout<Shape<_4, _8>>{}', 'double double'],
    ['UniversalFMA<int>{}, Layout<Shape<_4, _8>>{}', 'int int'],
    ['SM61_DP4A{}, Layout<Shape<_4, _8>>{}', 'int8_t int'],
    ['SM70_8x8x4_F32F16F16F32_NT{}, Layout<Shape<_2, _2>>{}', 'half_t float'],
    ['SM80_16x8x16_F16F16F16F16_TN{}, Layout<Shape<_1, _2>>{}', 'half_t half_t'],
    ['SM80_16x8x8_F32BF16BF16F32_TN{}', 'bfloat16_t float'],
    ['SM80_16x8x8_F32TF32TF32F32_TN{}', 'float float'],
    ['SM80_8x8x4_F64F64F64F64_TN{}', 'double double'],
    ['SM80_16x8x32_S32S8S8S32_TN{}', 'int8_t int'],
    ['SM80_16x8x64_S32S4S4S32_TN{}', 'int4b_t int'],
    ['SM80_16x8x256_S32U1U1S32_TN_ANDPOPC{}', 'uint1b_t int'],
    ['SM89_16x8x32_F32E4M3E4M3F32_TN{}', 'float_e4m3_t float'],
  ])('%s', (mma, types) => {
    const K = types.startsWith('uint1b') ? 256 : 64;
    expect(verdict(product(types, [16, 16, K], mma, `${LOAD} gemm(mma, a, b, c); ${STORE}`))).toEqual([0]);
  });

  test('registers in the wrong order give the wrong matrix', () => {
    const body = `${LOAD} auto x = a(1); a(1) = a(2); a(2) = x; gemm(mma, a, b, c); ${STORE}`;
    expect(
      executed(product('half_t float', [16, 16, 16], 'SM80_16x8x16_F32F16F16F32_TN{}', body)).report.comparison?.wrong,
    ).toBeGreaterThan(200);
  });
});

test.each([
  [
    '(V) by (V)',
    `${K_LOOP} for (int i = 0; i < size<1>(c); ++i) for (int j = 0; j < size<2>(c); ++j) gemm(mma, a(_, i, k), b(_, j, k), c(_, i, j));`,
  ],
  ['(M) by (N)', `${K_LOOP} gemm(a(0, _, k), b(0, _, k), c(0, _, _));`],
  ['(M,K) by (N,K)', 'gemm(a(0, _, _), b(0, _, _), c(0, _, _));'],
  ['(V,M) by (V,N)', `${K_LOOP} gemm(mma, a(_, _, k), b(_, _, k), c);`],
  ['another D', `Tensor d = make_fragment_like(c); ${K_LOOP} { gemm(mma, d, a(_, _, k), b(_, _, k), c); copy(d, c); }`],
])('gemm of the form %s', (_form, body) => {
  expect(
    verdict(product('float float', [8, 16, 4], 'UniversalFMA<float>{}, Layout<Shape<_4, _8>>{}', LOAD + body + STORE)),
  ).toEqual([0]);
});

describe('cooperative_gemm', () => {
  const STAGE = `__shared__ TA x[size(mA)], y[size(mB)]; __shared__ TC z[size(mC)];
    Tensor sA = make_tensor(make_smem_ptr(x), mA.layout()), sB = make_tensor(make_smem_ptr(y), mB.layout()), sC = make_tensor(make_smem_ptr(z), mC.layout());
    cooperative_copy<64>(t, mA, sA); cooperative_copy<64>(t, mB, sB); __syncthreads();`;
  const BACK = '__syncthreads(); cooperative_copy<64>(t, sC, mC);';
  test.each([
    ['whole tiles', [32, 16, 32], `cooperative_gemm(t, mma, 1.f, sA, sB, 0.f, sC); ${BACK}`],
    ['ragged tiles', [19, 11, 21], `cooperative_gemm(t, mma, 1.f, sA, sB, 0.f, sC); ${BACK}`],
    [
      'alpha, beta and functions',
      [16, 16, 16],
      `auto neg = [](auto v) { return -v; }; cooperative_gemm(t, mma, 2.f, sA, sB, 0.f, sC); cooperative_gemm(t, mma, 3.f, sA, sB, -2.f, sC, neg, neg, identity{}, neg); ${BACK}`,
    ],
    [
      'into registers, by ldmatrix',
      [16, 16, 32],
      `Tensor c = own.partition_fragment_C(mC); clear(c); cooperative_gemm(t, mma, sA, sB, c, identity{}, identity{}, SM75_U32x4_LDSM_N{}, SM75_U32x2_LDSM_N{}); ${STORE}`,
    ],
  ])('%s', (_what, size, body) => {
    const text = product('half_t float', size, 'SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_1, _2>>{}', STAGE + body);
    const whole = executed(text, {}, { inputs: { A: 'counting', B: 'identity' } }).report;
    expect([whole.comparison?.wrong, whole.faults, whole.diagnostics]).toEqual([0, [], []]);
  });
});

describe('SM120', () => {
  /** `a`, `b`, `sfa` and `sfb` are functions of (row, k). Prints how many cells differ from the plain sum. */
  const checked = (op: string, K: number, body: string): string => {
    const { output, diagnostics } = execute(`${HEAD}
__global__ void k(int* wrong) {
  auto mma = make_tiled_mma(${op}{}); using Traits = MMA_Traits<${op}>; auto own = mma.get_slice(threadIdx.x); int t = threadIdx.x;
  auto a = [](int m, int k) { return float((m + k) % 4 - 1); }; auto b = [](int n, int k) { return float((n * k) % 3); };
  auto sfa = [](int m, int k) { return float(1 << (m + k / 16) % 3); }; auto sfb = [](int n, int k) { return float(1 << (n + k / 16) % 2); };
  Tensor c = make_tensor<float>(Shape<_4>{}); clear(c);
  ${body}
  for (int v = 0; v < 4; ++v) {
    int at = typename Traits::CLayout{}(t, v); float sum = 0;
    for (int k = 0; k < ${K}; ++k) sum += term(at % 16, at / 16, k);
    atomicAdd(wrong, sum != c(v));
  }
}
int main() { int* w; cudaMallocManaged(&w, 4); *w = 0; k<<<1, 32>>>(w); printf("%d", *w); }`);
    return output + diagnostics.map(({ message }) => message).join();
  };
  const fill = (
    name: string,
    type: string,
    layout: string,
    rows: number,
    value: string,
    shape = `Shape<decltype(size<1>(typename Traits::${layout}{}))>{}`,
  ): string =>
    `Tensor ${name} = make_tensor<${type}>(${shape});
     for (int v = 0; v < size(${name}); ++v) { int at = typename Traits::${layout}{}(t, v), r = at % ${rows}, k = at / ${rows}; ${name}(v) = ${type}(${value}); }`;
  const SCALES = 'Layout<Shape<Shape<_16, _4>>, Stride<Stride<_0, _1>>>{}';

  test('block-scaled FP4', () => {
    const body = `${fill('x', 'float_e2m1_t', 'ALayout', 16, 'a(r, k)')} ${fill('y', 'float_e2m1_t', 'BLayout', 8, 'b(r, k)')}
      ${fill('p', 'float_ue4m3_t', 'SFALayout', 16, 'sfa(r, k)', SCALES)} ${fill('q', 'float_ue4m3_t', 'SFBLayout', 8, 'sfb(r, k)', SCALES)}
      gemm(mma, make_zip_tensor(x, p), make_zip_tensor(y, q), c);
      auto term = [&](int m, int n, int k) { return a(m, k) * sfa(m, k) * b(n, k) * sfb(n, k); };`;
    expect(
      checked(
        'SM120::BLOCKSCALED::SM120_16x8x64_TN_VS<float_e2m1_t, float_e2m1_t, float, float_ue4m3_t, 16>',
        64,
        body,
      ),
    ).toBe('0');
  });

  test('FP4 in bytes, once it is shifted', () => {
    const body = `${fill('x', 'uint8_t', 'ALayout', 16, 'float_e2m1_t(a(r, k)).raw()')} ${fill('y', 'float_e4m3_t', 'BLayout', 8, 'b(r, k)')}
      fp4_shift_A(SM120_16x8x32_TN<float_e2m1_t, float_e4m3_t, float>{}, x); gemm(mma, x, y, c);
      auto term = [&](int m, int n, int k) { return a(m, k) * b(n, k); };`;
    expect(checked('SM120_16x8x32_TN<float_e2m1_t, float_e4m3_t, float>', 32, body)).toBe('0');
  });

  // Of each four, row m keeps the elements m % 3 and 3.
  test('sparse FP8', () => {
    const body = `Tensor x = make_tensor<typename Traits::ValTypeA>(Shape<_32>{}); Tensor e = make_tensor<typename Traits::ValTypeE>(Shape<_32>{});
      Tensor kept = recast<float_e4m3_t>(x); Tensor nibbles = recast<uint4b_t>(e);
      for (int v = 0; v < 16; ++v) { int at = typename Traits::ALayout{}(t, 2 * v), m = at % 16; kept(v) = float_e4m3_t(a(m, at / 64 * 4 + (v % 2 ? 3 : m % 3))); }
      for (int v = 0; v < 8; ++v) nibbles(v) = uint4b_t(12 + typename Traits::ELayout{}(t, 4 * v) % 16 % 3);
      ${fill('y', 'float_e4m3_t', 'BLayout', 8, 'b(r, k)')}
      gemm(mma, make_zip_tensor(x, e), y, c);
      auto term = [&](int m, int n, int k) { return k % 4 == 3 || k % 4 == m % 3 ? a(m, k) * b(n, k) : 0.f; };`;
    expect(checked('SM120::SPARSE::SM120_SPARSE_16x8x64_TN<float_e4m3_t, float_e4m3_t, float>', 64, body)).toBe('0');
  });
});

test.each([
  ['SM75_U32x1_MOVM_T', 1, 'r(0) = 2 * t + (2 * t + 1 << 16);', 'r(0) & 0xffff', '0 16 32 48 1'],
  ['SM50_Shuffle_U32_2x2Trans_XOR1', 2, 'r(0) = 2 * t; r(1) = 2 * t + 1;', 'r(1)', '2 3 6 7 10'],
])('the copy atom %s moves values between lanes', (atom, count, set, get, printed) => {
  const { output } =
    execute(`${HEAD}__global__ void k() { int t = threadIdx.x; Tensor r = make_tensor<uint32_t>(Shape<Int<${count}>>{}); ${set}
    copy(Copy_Atom<${atom}, uint32_t>{}, r, r); if (t < 5) printf("%d ", ${get}); } int main() { k<<<1, 32>>>(); }`);
  expect(output.trim()).toBe(printed);
});
