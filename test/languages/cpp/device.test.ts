import { describe, expect, test } from 'vitest';
import { run } from '../../../src/entries/run.ts';
import { drain } from '../../../src/machine/signals.ts';

/** Runs the kernel `k(int* out)` and gives what it printed, and then the first `count` elements of `out`. */
function launched(source: string, launch: string, count: number): string {
  const text = `using namespace cute;
${source}
int main() {
  int* out; cudaMallocManaged(&out, 4096); cudaMemset(out, 0, 4096);
  ${launch}; cudaDeviceSynchronize();
  for (int i = 0; i < ${count}; ++i) printf(i ? " %d" : "%d", out[i]);
}`;
  const { output, diagnostics } = drain(run(text, { file: 'k.cu' }, 'execute')).trace;
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return output;
}

const kernel = (body: string): string => `__global__ void k(int* out) { int t = threadIdx.x; ${body} }`;

const BODIES: readonly (readonly [what: string, threads: number, body: string, out: string])[] = [
  ['an early return', 4, 'if (t == 1) return; out[t] = 5; if (t > 1) return; out[t] += 1;', '6 0 5 5'],
  [
    'break and continue',
    4,
    'for (int i = 0; ; ++i) { if (i == 1) continue; if (i > t) break; out[t] += i + 1; }',
    '1 1 4 8',
  ],
  [
    'a return from nested loops',
    3,
    'for (int i = 0; i < 3; ++i) for (int j = 0; j < 3; ++j) { if (i + j > t) return; ++out[t]; }',
    '1 2 5',
  ],
  ['a do loop', 3, 'int n = t; do out[t] += 2; while (n-- > 0);', '2 4 6'],
  [
    'a switch that falls through',
    4,
    'switch (t) { case 0: out[t] = 1; case 1: out[t] += 2; break; case 3: return; default: out[t] = 9; } out[t] *= 2;',
    '6 4 18 0',
  ],
  [
    'continue inside a switch',
    2,
    'for (int i = 0; i < 3; ++i) { switch (i + t) { case 1: continue; } out[t] += i; }',
    '2 3',
  ],
  ['&& that guards a division', 3, 'out[t] = t != 0 && 6 / t == 3;', '0 0 1'],
  ['?: with an effect in one arm', 3, 'int n = 0; out[t] = t & 1 ? n++ : 7; out[t] += 10 * n;', '7 10 7'],
  [
    'a lambda that returns early',
    3,
    'auto f = [&](int x) { if (x == 1) return 10; return x; }; out[t] = f(t);',
    '0 10 2',
  ],
  [
    'recursion to different depths',
    4,
    'auto f = [](auto self, int n) -> int { return n < 2 ? 1 : n * self(self, n - 1); }; out[t] = f(f, t);',
    '1 1 2 6',
  ],
  [
    'a register array at each thread’s own index',
    3,
    'int r[3] = {4, 5, 6}; r[t] = 0; out[t] = r[0] + r[1] * r[(t + 1) % 3];',
    '25 4 24',
  ],
  [
    'a struct assigned in some threads',
    3,
    'int2 p = {1, 2}; if (t == 1) p = {3, 4}; if (t == 2) p.y = 9; out[t] = p.x * p.y;',
    '2 12 9',
  ],
  ['a variable set in both arms', 2, 'int x; if (t) x = 3; else x = 4; out[t] = x;', '4 3'],
  ['a reference to each thread’s own element', 2, 'int& r = out[1 - t]; r = t + 1;', '2 1'],
  ['a choice between two variables', 2, 'int a = 1, b = 2; (t ? a : b) = 5; out[t] = 10 * a + b;', '15 52'],
  [
    'a reference returned from two places',
    2,
    'int a[2] = {1, 2}; auto f = [&]() -> int& { if (t) return a[0]; return a[1]; }; f() = 5; out[t] = 10 * a[0] + a[1];',
    '15 52',
  ],
  ['a swap in some threads', 2, 'int a = 1, b = 2; if (t) cute::swap(a, b); out[t] = 10 * a + b;', '12 21'],
  [
    'a butterfly sum',
    32,
    'int x = t; for (int d = 16; d; d /= 2) x += __shfl_xor_sync(~0u, x, d); out[t] = x;',
    '496 496',
  ],
  [
    'shuffles within groups',
    32,
    'out[t] = __shfl_down_sync(~0u, t, 1, 2) + 10 * __shfl_up_sync(~0u, t, 2, 4) + 100 * __shfl_sync(~0u, t, 1, 2);',
    '101 111 303 313',
  ],
  ['a shuffle in the second warp', 64, 'int x = __shfl_sync(~0u, t, 3); if (t % 32 == 0) out[t / 32] = x;', '3 35'],
  ['a shuffle of 64 bits', 32, 'uint64_t x = ~0ull - t; out[t] = int(__shfl_xor_sync(~0u, x, 1));', '-2 -1'],
  [
    'votes',
    32,
    'out[t] = __popc(__ballot_sync(~0u, t % 4 == 0)) + 10 * __any_sync(~0u, t == 31) + 100 * __all_sync(~0u, t < 31);',
    '18',
  ],
  ['atomics', 8, 'atomicAdd(out, t); atomicMax(out + 1, t); atomicOr(&out[2], 1 << t);', '28 7 255'],
  [
    'an atomic on shared memory',
    8,
    '__shared__ int n; if (!t) n = 0; __syncthreads(); atomicAdd(&n, 2); __syncthreads(); out[t] = n;',
    '16',
  ],
  [
    'a tree reduction',
    64,
    '__shared__ int s[64]; s[t] = t; __syncthreads(); for (int d = 32; d; d >>= 1) { if (t < d) s[t] += s[t + d]; __syncthreads(); } out[0] = s[0];',
    '2016',
  ],
  [
    'a consumer warp written before its producer',
    64,
    '__shared__ int s[32]; if (t < 32) { for (int i = 0; i < 2; ++i) { __syncthreads(); out[t] += s[t]; __syncthreads(); } } else { for (int i = 0; i < 2; ++i) { s[t - 32] = t + i; __syncthreads(); __syncthreads(); } }',
    '65 67',
  ],
  [
    'three roles',
    96,
    '__shared__ int a, b; int w = t / 32; if (w == 0) { __syncthreads(); __syncthreads(); out[0] = b; } else if (w == 1) { __syncthreads(); b = a + 1; __syncthreads(); } else { a = 4; __syncthreads(); __syncthreads(); }',
    '5',
  ],
  [
    'a role that returns',
    64,
    '__shared__ int a; if (t < 32) { __syncthreads(); out[0] = a; return; } a = 4; __syncthreads();',
    '4',
  ],
  [
    'a view that is moved',
    2,
    'auto v = make_tensor(make_gmem_ptr(out), _1{}); v.data() = v.data() + t; if (t) v.data() = v.data() + 1; v(0) = 7;',
    '7 0 7',
  ],
  ['a reference to two variables', 2, 'int a = 1, b = 2; int& r = t ? a : b; r = 5; out[t] = a;', '1 5'],
  [
    'a pointer to two arrays',
    2,
    'int a[2] = {1, 2}, b[2] = {3, 4}; int* p = t ? a : b; p[1] += 5; out[t] = 10 * a[1] + b[1];',
    '29 74',
  ],
  ['a pointer that is null in some threads', 2, 'out[t] = 0; int* p = t ? out + 1 : nullptr; if (p) *p = 7;', '0 7'],
  ['a table of pointers', 2, 'int a = 1, b = 2; int* all[2] = {&a, &b}; *all[t] = 5; out[t] = 10 * a + b;', '52 15'],
  [
    'a reference to two structs',
    2,
    'struct P { int x; void add() { x += 5; } } p{1}, q{2}; P& r = t ? p : q; r.add(); out[t] = 10 * p.x + q.x;',
    '17 62',
  ],
  ['an assignment to a choice', 2, 'int a = 1, b = 2; (t ? a : b) = 5; out[t] = 10 * a + b;', '15 52'],
  ['unsigned thread arithmetic', 2, 'out[t] = (threadIdx.x - 1) / 2 > 5;', '1 0'],
  ['printf in lane order', 3, 'if (t != 1) printf("t%d ", t);', 't0 t2 0'],
  [
    'a tensor slice chosen by a branch',
    2,
    'auto m = make_tensor(out, Shape<_2, _2>{}); auto s = m(_, 0); if (t) s = m(_, 1); s(1) = t + 1;',
    '0 1 0 2',
  ],
  [
    'a converted fragment',
    2,
    'auto r = make_tensor<float>(_2{}); fill(r, t + 1.5f); auto h = cutlass::NumericArrayConverter<half_t, float, 2>{}(*reinterpret_cast<cutlass::Array<float, 2>*>(r.data())); out[t] = 2 * make_tensor(make_rmem_ptr<half_t>(&h), r.layout())(1);',
    '3 5',
  ],
];

describe('threads in lockstep', () => {
  test.each(BODIES)('%s', (_what, threads, body, out) => {
    const count = out.split(' ').filter((word) => /^-?\d/.test(word)).length;
    expect(launched(kernel(body), `k<<<1, ${threads}>>>(out)`, count)).toBe(out);
  });
});

describe('launches', () => {
  const source = `template <int N> __global__ void k(int* out, int x) {
    extern __shared__ int s[];
    s[threadIdx.y] = x;
    out[blockIdx.x * blockDim.y + threadIdx.y] = N * s[threadIdx.y] + blockIdx.x + gridDim.x;
  }`;
  test.each([
    'k<2><<<2, dim3(1, 2), 8>>>(out, 3)',
    'auto f = &k<2>; f<<<{2}, {1, 2}, 8, 0>>>(out, 3)',
    'int x = 3; void* args[] = {&out, &x}; cudaLaunchKernel((void*)k<2>, dim3(2), dim3(1, 2), args, 8, 0)',
    'cudaLaunchConfig_t c = {}; c.gridDim = 2; c.blockDim = {1, 2, 1}; c.dynamicSmemBytes = 8; cudaLaunchKernelEx(&c, k<2>, out, 3)',
  ])('%s', (launch) => expect(launched(source, launch, 4)).toBe('8 8 9 9'));
});

describe('an unknown condition', () => {
  test.each([
    ['int x = 1; if (u) x = 2; else x = 2;', '2'],
    ['int x = 1; if (u) x = 2;', '?'],
    ['int x = 1; if (u) return 0;', '1'],
    ['int x = u && 0;', '0'],
    ['int x = u ? 3 : 3;', '3'],
    ['int x = 0; for (int i = 0; i < 3; ++i) { if (u) break; x += 1; }', '?'],
    ['int x = 0; while (u) x = 1;', '?'],
    ['int x = 0; switch (u) { case 1: x = 4; }', '?'],
    ['int x = [&] { if (u) return 1; return 2; }();', '?'],
    ['int x = 0; [&] { if (u) return; x = 1; }();', '1'],
    ['int a[1] = {1}; if (u) a[0] = 2; int x = a[0];', '?'],
    [
      'float c[4] = {}; unsigned a = 0; SM80_16x8x8_F32F16F16F32_TN::fma(c[0], c[1], c[2], c[3], a, a, a, c[0], c[1], c[2], c[3]); int x = c[3];',
      '?',
    ],
    ['int x = 1; mystery(&x);', '?'],
    ['std::vector<int> v(1); mystery(v); int x = v[0];', '?'],
    ['std::vector<int> v(2); if (u) v.push_back(1); int x = v.size();', '?'],
  ])('%s', (code, out) => {
    const text = `int main() { int u = mystery(); ${code} printf("%d", x); }`;
    expect(drain(run(text, { file: 'k.cu' }, 'execute')).trace.output).toBe(out);
  });
});

test('a tensor-core GEMM through cp.async and ldmatrix equals the plain sum', () => {
  const source = `
using Smem = decltype(tile_to_shape(composition(Swizzle<2, 3, 3>{}, Layout<Shape<_8, _32>, Stride<_32, _1>>{}), Shape<_32, _32>{}));
__global__ void k(half_t const* a, half_t const* b, int* out) {
  __shared__ half_t as[cosize_v<Smem>], bs[cosize_v<Smem>];
  Tensor gA = local_tile(make_tensor(make_gmem_ptr(a), Shape<_32, _64>{}, LayoutRight{}), Shape<_32, _32>{}, make_coord(0, _));
  Tensor gB = local_tile(make_tensor(make_gmem_ptr(b), Shape<_32, _64>{}, LayoutRight{}), Shape<_32, _32>{}, make_coord(0, _));
  Tensor sA = make_tensor(make_smem_ptr(as), Smem{}), sB = make_tensor(make_smem_ptr(bs), Smem{});
  auto load = make_tiled_copy(Copy_Atom<SM80_CP_ASYNC_CACHEGLOBAL<uint128_t>, half_t>{}, Layout<Shape<_32, _4>, Stride<_4, _1>>{}, Layout<Shape<_1, _8>>{});
  auto mma = make_tiled_mma(SM80_16x8x16_F32F16F16F32_TN{}, Layout<Shape<_2, _2>>{}, Tile<_32, _32, _16>{});
  auto mine = load.get_slice(threadIdx.x);
  auto thr = mma.get_slice(threadIdx.x);
  Tensor rA = thr.partition_fragment_A(sA), rB = thr.partition_fragment_B(sB), rC = partition_fragment_C(mma, Shape<_32, _32>{});
  Copy_Atom<SM75_U32x4_LDSM_N, half_t> ldsm;
  auto toA = make_tiled_copy_A(ldsm, mma).get_slice(threadIdx.x), toB = make_tiled_copy_B(ldsm, mma).get_slice(threadIdx.x);
  clear(rC);
  for (int step = 0; step < size<2>(gA); ++step) {
    copy(load, mine.partition_S(gA(_, _, step)), mine.partition_D(sA));
    copy(load, mine.partition_S(gB(_, _, step)), mine.partition_D(sB));
    cp_async_fence(); cp_async_wait<0>(); __syncthreads();
    copy(ldsm, toA.partition_S(sA), toA.retile_D(rA));
    copy(ldsm, toB.partition_S(sB), toB.retile_D(rB));
    gemm(mma, rA, rB, rC);
    __syncthreads();
  }
  copy(rC, thr.partition_C(make_tensor(make_gmem_ptr(out), Shape<_32, _32>{}, LayoutRight{})));
}`;
  const launch = `half_t *a, *b; cudaMallocManaged(&a, 4096); cudaMallocManaged(&b, 4096);
    for (int i = 0; i < 2048; ++i) { a[i] = half_t(i * i % 7 - 3); b[i] = half_t(i % 11 - 5); }
    k<<<1, 128>>>(a, b, out)`;
  const product = Array.from({ length: 1024 }, (_, at) => {
    const [row, column] = [64 * Math.floor(at / 32), 64 * (at % 32)];
    return Array.from({ length: 64 }, (_term, i) => (((row + i) ** 2 % 7) - 3) * (((column + i) % 11) - 5)).reduce(
      (x, y) => x + y,
      0,
    );
  });
  expect(launched(source, launch, 1024)).toBe(product.join(' '));
});

test('a launch on another buffer of the same name is no repeat', () => {
  const text = `__global__ void fill(float* p) { p[threadIdx.x] = threadIdx.x; }
    float* make() { float* p; cudaMallocManaged(&p, 256); fill<<<1, 64>>>(p); return p; }
    int main() { float *a = make(), *b = make(); cudaDeviceSynchronize(); printf("%g", a[3] + b[10]); }`;
  expect(drain(run(text, {}, 'execute')).trace.output).toBe('13');
});

test('each thread of each block changes its own copy of a struct that the kernel is given', () => {
  const source = `struct View { int* at; int counts[2]; __device__ void step(int by) { at += by; counts[1] += by; } };
    __global__ void k(View v) { if (threadIdx.x) v.step(1); v.step(2 * blockIdx.x); *v.at = v.counts[1]; }`;
  expect(launched(source, 'k<<<2, 2>>>(View{out, {0, 10}})', 4)).toBe('10 11 12 13');
});

test('a float that only some threads have loaded is known in those', () => {
  const body = 'float r[2]; if (t < 2) r[0] = t + 1; float x = 2 * r[0]; if (t < 2) out[t] = x;';
  expect(launched(kernel(body), 'k<<<1, 4>>>(out)', 3)).toBe('2 4 0');
});

test('a view that is made from nothing points nowhere', () => {
  const body =
    'auto view = make_tensor(out, make_shape(4)); decltype(view) none{}; out[0] = none.data() == nullptr; out[1] = size(none);';
  expect(launched(kernel(body), 'k<<<1, 1>>>(out)', 2)).toBe('1 0');
});
