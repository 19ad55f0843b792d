import { describe, expect, it } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { type Kernel, costs, inspectKernel } from './kernel.ts';

type Row = readonly [name: string, kernel: string | Kernel, expected: readonly string[]];

const asKernel = (kernel: string | Kernel): Kernel => (typeof kernel === 'string' ? { body: kernel } : kernel);
const S = '__shared__ __align__(16) float s[2048];';

const PLAIN: readonly Row[] = [
  [
    'two loads in one expression',
    `${S} s[t] = 1; s[32 + t] = 1; __syncthreads(); out[t] = s[t] + s[2 * t];`,
    ['st 4: 1/1', 'st 4: 1/1', 'ld 4: 1/1', 'ld 4: 2/1'],
  ],
  ['a stride of two', `${S} s[2 * t] = 1;`, ['st 4: 2/1']],
  [
    'a transpose in a 2-D block',
    {
      body: '__shared__ float a[32][32]; a[threadIdx.y][t] = 1; __syncthreads(); out[t] = a[t][threadIdx.y];',
      launch: '1, dim3(32, 32)',
    },
    ['st 4: 1/1', 'ld 4: 32/1'],
  ],
  [
    'a warp of two rows',
    { body: '__shared__ float a[16][17]; a[threadIdx.y][t] = 1;', launch: '1, dim3(16, 16)' },
    ['st 4: 2/1'],
  ],
  [
    'a 3-D block',
    { body: '__shared__ float a[4][4][16]; a[threadIdx.z][threadIdx.y][t] = 1;', launch: '1, dim3(4, 4, 4)' },
    ['st 4: 4/1'],
  ],
  ['an XOR swizzle', '__shared__ float a[32][32]; for (int c = 0; c < 32; c++) a[t][c ^ t] = 1;', ['st 4: 1/1']],
  ['a partial last warp', { body: `${S} if (t >= 32) s[32 * t] = 1;`, launch: '1, 37' }, ['st 4: 5/1']],
  ['the arms of a branch', `${S} if (t % 4 == 0) s[32 * t] = 1; else s[t] = 2;`, ['st 4: 8/1', 'st 4: 1/1']],
  ['an early return', `${S} if (t >= 3) return; s[32 * t] = 1;`, ['st 4: 3/1']],
  ['the arms of ?:', `${S} out[t] = t < 4 ? s[32 * t] : 0.f;`, ['ld 4: 4/1']],
  ['the right side of &&', `${S} bool b = t < 2 && s[32 * t] > 0;`, ['ld 4: 2/1']],
  ['+=', `${S} s[4 * t] += 1;`, ['ld 4: 4/1', 'st 4: 4/1']],
  ['++', '__shared__ int n[64]; n[2 * t]++;', ['ld 4: 2/1', 'st 4: 2/1']],
  [
    'an interleaved reduction',
    {
      body: `${S} for (int d = 1; d < 256; d *= 2) { int i = 2 * d * t; if (i < 256) s[i] += s[i + d]; __syncthreads(); }`,
      launch: '1, 256',
    },
    ['ld 4: 8/1', 'ld 4: 8/1', 'st 4: 8/1'],
  ],
  ['float4 through a cast', `${S} reinterpret_cast<float4*>(s)[2 * t] = make_float4(1, 2, 3, 4);`, ['st 16: 8/4']],
  ['float4 through a reference', `${S} float4 v = reinterpret_cast<float4&>(s[4 * t]);`, ['ld 16: 4/4']],
  ['float4 through a C cast', `${S} *(float4*)&s[4 * t] = *(const float4*)&in[4 * t];`, ['st 16: 4/4']],
  ['float4 into an array', `${S} float r[4]; *(float4*)r = *(float4*)(s + 8 * t);`, ['ld 16: 8/4']],
  ['one field of a float4', '__shared__ float4 v[32]; out[t] = v[t].y;', ['ld 4: 4/1']],
  ['doubles', '__shared__ double d[64]; d[t] = 1; d[2 * t] = 2;', ['st 8: 2/2', 'st 8: 4/2']],
  [
    'halves and bytes',
    '__shared__ half h[2048]; __shared__ char c[32]; h[64 * t] = half(1); c[t] = 1;',
    ['st 2: 32/1', 'st 1: 1/1'],
  ],
  [
    'a struct of three floats',
    { before: 'struct P { float x, y, z; };', body: '__shared__ P p[32]; P q = p[t];' },
    ['ld 4: 1/1'],
  ],
  [
    'an aligned struct',
    { before: 'struct alignas(8) P { float x, y; };', body: '__shared__ P p[32]; p[t] = P{1, 2};' },
    ['st 8: 2/2'],
  ],
  [
    'an array in a struct',
    { before: 'struct M { int n; float a[32][8]; };', body: '__shared__ M m; m.a[t][0] = 1;' },
    ['st 4: 8/1'],
  ],
  [
    'dynamic shared memory',
    { body: 'extern __shared__ char raw[]; float* p = (float*)(raw + 256); *(p + 16 * t) = 1;', launch: '1, 32, 4096' },
    ['st 4: 16/1'],
  ],
  ['a pointer to rows', `${S} float (*rows)[64] = (float (*)[64])s; rows[t][1] = 1;`, ['st 4: 32/1']],
  [
    'a volatile pointer in a helper',
    { before: '__device__ void f(volatile float* p, int i) { p[i] = 1; }', body: `${S} f(s, t); f(s, 8 * t);` },
    ['st 4: 1/1', 'st 4: 8/1'],
  ],
  [
    'a reference that is only written',
    {
      before: '__device__ float& at(float* p, int i) { return p[i]; }',
      body: `${S} at(s, 2 * t) = 1; float& r = s[t]; r = 2;`,
    },
    ['st 4: 2/1', 'st 4: 1/1'],
  ],
  ['an address that is only taken', `${S} float* p = &s[32 * t]; int n = sizeof(s[t]);`, []],
  ['an atomic', '__shared__ int n[64]; atomicAdd(&n[2 * t], 1);', ['atomic 4: 2/1']],
  ['neighbours in a loop', `${S} for (int i = 0; i < 4; i++) s[4 * t + i] = 1;`, ['st 4: 4/1, as 16: 4/4']],
  [
    'neighbours in two statements',
    `${S} s[2 * t] = 1; s[2 * t + 1] = 2;`,
    ['st 4: 2/1, as 8: 2/2', 'st 4: 2/1, as 8: 2/2'],
  ],
  ['neighbours that are not aligned', `${S} s[2 * t + 1] = 1; s[2 * t + 2] = 2;`, ['st 4: 2/1', 'st 4: 2/1']],
  ['neighbours across a barrier', `${S} s[2 * t] = 1; __syncthreads(); s[2 * t + 1] = 2;`, ['st 4: 2/1', 'st 4: 2/1']],
];

const tensor = (name: string, pointer: string, layout: string): string =>
  `Tensor ${name} = make_tensor(${pointer}, ${layout});`;
const ROWS = 'Layout<Shape<_32, _8>, Stride<_8, _1>>{}';
const TILES = `${S} ${tensor('sA', 'make_smem_ptr(s)', ROWS)} ${tensor('gA', 'make_gmem_ptr(in)', ROWS)} Tensor r = make_tensor<float>(Shape<_8>{});`;

const CUTE: readonly Row[] = [
  ['indexing', `${TILES} sA(t, 0) = 1;`, ['st 4: 8/1']],
  ['a static copy', `${TILES} copy(sA(t, _), r);`, ['ld 16: 8/4']],
  ['DefaultCopy', `${TILES} copy(DefaultCopy{}, sA(t, _), r);`, ['ld 4: 8/1, as 16: 8/4']],
  [
    'a promise of 64 bits',
    `${TILES} copy(AutoVectorizingCopyWithAssumedAlignment<64>{}, sA(t, _), r);`,
    ['ld 8: 8/2, as 16: 8/4'],
  ],
  [
    'a slice of a swizzle, which has run-time strides',
    `${TILES} ${tensor('z', 'make_smem_ptr(s)', `composition(Swizzle<2, 1, 4>{}, ${ROWS})`)} copy(z(t, _), r); copy_aligned(z(t, _), r);`,
    ['ld 4: 2/1, as 8: 2/2', 'ld 8: 2/2'],
  ],
  [
    'a stride of _0 in the destination',
    `${S} auto l = Layout<Shape<_2, _4>, Stride<_0, _1>>{}; ${tensor('z', 'make_smem_ptr(s + 4 * t)', 'l')} Tensor r = make_tensor<float>(l); copy(r, z);`,
    ['st 16: 4/4'],
  ],
  ['AutoCopyAsync', `${TILES} copy(AutoCopyAsync{}, gA(t, _), sA(t, _));`, ['cp.async 4: 8/8']],
  ['AutoCopyAsync from registers', `${TILES} copy(AutoCopyAsync{}, r, sA(t, _));`, ['st 4: 8/1, as 16: 8/4']],
  [
    'a predicate',
    `${TILES} Tensor p = make_tensor<bool>(Shape<_8>{}); for (int i = 0; i < 8; i++) p(i) = i == 0 && t < 12; copy_if(p, r, sA(t, _));`,
    ['st 4: 3/1'],
  ],
  [
    '4-bit values',
    `__shared__ char raw[512]; ${tensor('z', 'make_smem_ptr<int4_t>(raw)', ROWS)} Tensor r = make_tensor<int4_t>(Shape<_8>{}); copy(z(t, _), r);`,
    ['ld 1: 1/1'],
  ],
  [
    'cooperative_copy',
    `${TILES} cooperative_copy<32>(t, gA, sA); cooperative_copy<32, 128>(t, gA, sA);`,
    ['st 4: 1/1', 'st 16: 4/4'],
  ],
  [
    'cooperative_copy with a remainder',
    { body: `${TILES} cooperative_copy<48, 128>(t, gA, sA);`, launch: '1, 48' },
    ['st 16: 4/4'],
  ],
  [
    'cooperative_copy with cp.async',
    `${TILES} cooperative_copy<32, 64>(t, gA, sA, AutoCopyAsync{});`,
    ['cp.async 8: 2/2'],
  ],
];

const A = `${S} unsigned a = __cvta_generic_to_shared(s), x, y, z, w;`;
const X4 = 'sync.aligned.m8n8.x4.shared.b16';

const PTX: readonly Row[] = [
  [
    'ldmatrix.x4',
    `${A} asm volatile("ldmatrix.${X4} {%0,%1,%2,%3}, [%4+16];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "r"(a + 128 * t));`,
    ['ldmatrix 16: 32/4'],
  ],
  [
    'ldmatrix.x2.trans',
    `${A} asm("ldmatrix.sync.aligned.x2.trans.m8n8.shared.b16 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "r"(a + 32 * t));`,
    ['ldmatrix 16: 4/2'],
  ],
  ['stmatrix', `${A} asm("stmatrix.${X4} [%0], {%1,%1,%1,%1};" :: "r"(a + 16 * t), "r"(t));`, ['stmatrix 16: 4/4']],
  [
    'cp.async and its groups',
    `${A} asm("cp.async.cg.shared.global.L2::128B [%0], [%1], %2;\\n" :: "r"(a + 32 * t), "l"(in + 4 * t), "n"(16)); asm("cp.async.commit_group;"); asm("cp.async.wait_group %0;" :: "n"(0));`,
    ['cp.async 16: 32/4'],
  ],
  [
    'a predicated cp.async',
    `${A} asm("{\\n .reg .pred p;\\n setp.ne.b32 p, %0, 0;\\n @p cp.async.ca.shared.global [%1], [%2], 4;\\n}" :: "r"((int)(t < 5)), "r"(a + 128 * t), "l"(in + t));`,
    ['cp.async 4: 5/1'],
  ],
  [
    'a cp.async that fills with zeros',
    `${A} asm("cp.async.ca.shared.global [%0], [%1], 4, %2;" :: "r"(a + 128 * t), "l"(in + t), "r"(t < 5 ? 4 : 0));`,
    ['cp.async 4: 32/1'],
  ],
  [
    'cvta',
    `${A} asm("{ .reg .u64 u; cvta.to.shared.u64 u, %1; cvt.u32.u64 %0, u; }" : "=r"(x) : "l"(s + 2 * t)); asm("st.shared.u32 [%0], %1;" :: "r"(x), "r"(t));`,
    ['st 4: 2/1'],
  ],
  [
    'a vector load',
    `${A} float f[4]; asm("ld.shared.v4.f32 {%0,%1,%2,%3}, [%4];" : "=f"(f[0]), "=f"(f[1]), "=f"(f[2]), "=f"(f[3]) : "r"(a));`,
    ['ld 16: 2/2'],
  ],
  [
    '__pipeline_memcpy_async',
    `${S} __pipeline_memcpy_async(&s[4 * t], &in[2 * t], 8); __pipeline_commit(); __pipeline_wait_prior(0);`,
    ['cp.async 8: 4/2'],
  ],
];

const GLOBAL: readonly Row[] = [
  ['a row', 'out[t] = in[t + 1];', ['ld 4: 5/4', 'st 4: 4/4']],
  ['a column and a broadcast', 'out[64 * t] = in[0];', ['ld 4: 1/1', 'st 4: 32/4']],
  ['a row backwards', '((float4*)out)[31 - t] = float4{};', ['st 16: 16/16']],
  ['a gather', 'out[t] = in[keys[t]];', ['ld 4: 4/4', 'ld 4: ?', 'st 4: 4/4']],
];

describe.each([
  ['plain CUDA', PLAIN, 'shared'],
  ['CuTe', CUTE, 'shared'],
  ['inline PTX', PTX, 'shared'],
  ['global memory', GLOBAL, 'global'],
])('%s', (_group, rows, space) => {
  it.each(rows)('%s', (_name, kernel, expected) => {
    const { diagnostics } = inspectKernel(asKernel(kernel)).report();
    expect(diagnostics.filter(({ severity, message }) => severity === 'error' || /is unknown$/.test(message))).toEqual(
      [],
    );
    expect(costs(asKernel(kernel), space)).toEqual(expected);
  });
});

const UNKNOWN: readonly (readonly [name: string, body: string, reason: RegExp])[] = [
  ['an index that is read', `${S} s[keys[t]] = 1;`, /depends on what is read from keys/],
  ['an index in a variable', `${S} int j = keys[t] % 64;\ns[j] = 1;`, /depends on `j`.*read from keys/],
  [
    'a pointer that was moved by data',
    `${S} int j = keys[t];\nfloat* p = s + j;\np[t] = 1;`,
    /depends on `j`.*read from keys/,
  ],
  ['memcpy', `${S} float r[4]; memcpy(r, s + 4 * t, 16);`, /memcpy/],
  ['a function without a body', `${S} void fill(float*); fill(s);`, /`fill`/],
  ['a function that is not declared', `${S} mystery(s + t);`, /`mystery`/],
  [
    'a tensor of unknown layout',
    `${S}\nTensor z = make_tensor(make_smem_ptr(s), mystery());\nz(t) = 1;`,
    /`z`.*`mystery`/,
  ],
  ['a pointer chosen by data', `${S} __shared__ float u[32];\nfloat* p = keys[0] ? s : u;\np[t] = 1;`, /`p`|keys/],
  ['a copy with an unknown atom', `${TILES} copy(mystery(), sA(t, _), r);`, /`mystery`/],
  ['a copy that CuTe refuses', `${TILES} copy(Copy_Atom<UniversalCopy<uint128_t>, float>{}, sA(_, t % 8), r);`, /./],
  [
    'PTX at an address from data',
    `${A} asm("ld.shared.u32 %0, [%1];" : "=r"(x) : "r"(a + keys[t]));`,
    /read from keys/,
  ],
  ['PTX that is not run', `${A} asm("vred.shared.add.u32 [%0], 1;" :: "r"(a));`, /vred\.shared/],
];

describe('what cannot be counted', () => {
  it.each(UNKNOWN)('%s', (_name, body, reason) => {
    const shared = inspectKernel({ body })
      .report()
      .accesses.filter(({ space }) => space === 'shared');
    expect(shared.map(({ unknown }) => unknown)).toEqual([expect.stringMatching(reason)]);
    expect(shared[0].wavefronts).toBeUndefined();
  });
});

describe('a summary', () => {
  it('adds up every instruction once', () => {
    const { accesses } = inspectKernel({
      body: `${S} float sum = 0; for (int i = 0; i < 3; i++) sum += fmaxf(s[2 * t + 128 * i], 0.f);`,
      launch: '1, 64',
    }).report();
    expect(accesses.map(({ total }) => total)).toEqual([{ wavefronts: 12, ideal: 6 }]);
  });

  it('names the rounds that it covers', () => {
    const { accesses } = inspectKernel({ body: `${S} for (int i = 0; i < 5000; i++) s[t] = i;` }).report();
    expect(accesses[0].covers).toMatch(
      /^block \(0,0,0\), the first \d+ rounds and the last of 5000 in the loop on line 3$/,
    );
  });

  it.each([
    [`${S} atomicAdd(s + t, 1.f);`, /a loop of a load and a compare-and-swap/],
    [`${S} __pipeline_memcpy_async(s + 4 * t, in + int(in[t]), 16);`, /global addresses are not known/],
    [`${S} __pipeline_memcpy_async(s + t, in + 64 * t, 4);`, /rows in global memory cost 32/],
  ])('says what the count rests on in %s', (body, note) => {
    const access = inspectKernel({ body })
      .report()
      .accesses.find(({ space }) => space === 'shared');
    expect(access?.notes.join(' ')).toMatch(note);
  });
});

it('each element that a function returns by reference has a row of its own', () => {
  const text = `__device__ float& at(float* p, int i) { return p[i]; }
    __global__ void k(float* out) { __shared__ float s[1024]; int t = threadIdx.x; out[t] = at(s, 32 * t) + at(s, t); }`;
  const { accesses } = inspectNow(text, { file: 'k.cu', lets: { blockDim: '32' } }).report();
  expect(accesses.filter(({ space }) => space === 'shared').map(({ wavefronts }) => wavefronts)).toEqual([32, 1]);
});
