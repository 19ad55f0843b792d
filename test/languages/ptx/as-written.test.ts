import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { execute } from '../../support/program.ts';

const report = (text, options = {}) => inspectNow(text, options).report();
const costs = ({ accesses }) => accesses.filter(({ space }) => space === 'shared').map(({ wavefronts }) => wavefronts);

const CONFLICT = '__shared__ float s[1024]; s[threadIdx.x * 32] = 1;';
const launched = (body: string): string => `__global__ void k() {\n${body}\n}\nint main() { k<<<1, 32>>>(); }`;

describe('the architecture that nothing names', () => {
  test.each([
    ['sm_80', '// wgmma.fence'],
    ['sm_90', 'asm("wgmma.fence.sync.aligned;");'],
    ['sm_100', 'asm("tcgen05.fence::after_thread_sync;");'],
    ['sm_80', '#ifdef BLACKWELL\nasm("tcgen05.fence::after_thread_sync;");\n#endif'],
  ])('is %s for %s', (arch, body) => {
    expect(report(launched(body)).arch).toBe(arch);
  });

  test('is the one for which a kernel is kept', () => {
    const text = launched(`#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ >= 1000)\n${CONFLICT}\n#endif`);
    expect(report(text)).toMatchObject({ arch: 'sm_100', verdict: 'conflicts' });
    expect(report(text, { arch: 'sm_90' })).toMatchObject({ arch: 'sm_90', verdict: 'clean' });
  });
});

test('a header has the macros and types of the file that includes it', () => {
  const header =
    '__global__ void k() { __shared__ real s[2048]; s[threadIdx.x * HALF(64)] = 1; }\nvoid go() { k<<<1, 32>>>(); }';
  const files = { 'main.cu': 'typedef float real;\n#define HALF(n) ((n) / 2)\n#include "k.cuh"\nint main() { go(); }' };
  const result = report(header, { file: 'k.cuh', files });
  expect([costs(result), result.gaps]).toEqual([[32], []]);
});

test("of a header's kernels with one name, those of the namespace in use count", () => {
  const files = { 'lib.h': ['a', 'b'].map((name) => `namespace ${name} { __global__ void k() {} }`).join('\n') };
  const { kernels } = report('#include "lib.h"\nint main() { b::k<<<1, 32>>>(); }', { file: 'main.cu', files });
  expect(kernels.map(({ line }) => line)).toEqual([2]);
});

test.each([
  [
    'a constant operand completes an opcode',
    launched('int x; asm("add.s%2 %0, %1, %2;" : "=r"(x) : "r"(1), "n"(32)); if (threadIdx.x == 0) printf("%d", x);'),
    '33',
  ],
  [
    'a barrier is destroyed by hand',
    launched(
      'using B = cuda::barrier<cuda::thread_scope_block>; __shared__ B b; if (threadIdx.x == 0) { init(&b, 1); (&b)->~B(); printf("1"); }',
    ),
    '1',
  ],
  [
    'an argument is a pointer into an array',
    `struct P { int a : 2 * 4 = 7; int b; }; __global__ void k(P p) { printf("%d %d", p.a, p.b); }
     int main() { P all[2]; all[1].b = 4; void* args[] = {all + 1}; cudaLaunchKernel((void*)k, 1, 1, args); }`,
    '7 4',
  ],
])('%s', (_what, text, output) => {
  expect(execute(text)).toMatchObject({ output, diagnostics: [] });
});

test('a loop over the versions of a kernel runs them all, however long its checks take', () => {
  const text = `template <int S> __global__ void k() { __shared__ float s[1024]; s[threadIdx.x * S] = 1; }
    template <int S = 1> void go(int which) { if (which == S) k<S><<<1, 32>>>(); else if constexpr (S < 12) go<S + 1>(which); }
    int main() { for (int which : {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}) { go(which);
      int sum = 0; for (int i = 0; i < 4000; i++) { sum += i; sum ^= 1; sum -= 2; sum |= 4; } } }`;
  expect(costs(report(text, { entry: 'main' }))).toEqual([1, 2, 1, 4, 1, 2, 1, 8, 1, 2, 1, 4]);
});

test("rounds that a producer skips leave the consumers' variables known", () => {
  const text = `__global__ void k(int n) { __shared__ float s[1024]; int tile = 0;
      if (threadIdx.x < 32) { while (tile * tile < n) tile += 1 + tile % 3; }
      else if (tile == 0) s[threadIdx.x % 32 * 32] = 1; }
    int main() { k<<<1, 64>>>(100000000); }`;
  const result = report(text);
  expect([costs(result), result.gaps]).toEqual([[32], []]);
});

test('an index that went below 0 in threads which do not use it', () => {
  const body =
    '__shared__ float s[2][512]; size_t half = threadIdx.x / 16; if (half > 0) s[half - 1][threadIdx.x % 16 * 32] = 1;';
  const result = report(launched(body));
  expect([costs(result), result.gaps]).toEqual([[16], []]);
});

test("an alias that nothing uses does not make a header's struct", () => {
  const files = { 'tile.h': 'template <int N> struct Tile { static_assert(N % 16 == 0); };' };
  const verdict = (use: string): string =>
    report(`#include "tile.h"\n${launched(`using Row = Tile<1>; ${use}`)}`, { file: 'main.cu', files }).verdict;
  expect([verdict(''), verdict('Row row;')]).toEqual(['clean', 'incomplete']);
});

test('a launcher that no arguments of main were found for has those of its calls', () => {
  const text = `template <int N> __global__ void k() { __shared__ float s[1024]; s[threadIdx.x * N] = 1; }
    template <int N> void go() { k<N><<<1, 32>>>(); }
    int main(int argc, char** argv) { if (argc != 3) return 1; int n = std::stoi(argv[1]); std::string how(argv[2]);
      if (how == "ss") { if (n == 2) go<2>(); else if (n == 3) go<3>(); } }`;
  expect(costs(report(text))).toEqual([2, 1]);
});

test('a main in an included file launches the kernel, and no other file is asked', () => {
  const files = { 'harness.impl': 'int main() { k<2><<<1, 32>>>(); }', 'other.cu': 'void f() { k<8><<<1, 32>>>(); }' };
  const text =
    'template <int N> __global__ void k() { __shared__ float s[1024]; s[threadIdx.x * N] = 1; }\n#include "harness.impl"';
  expect(costs(report(text, { file: 'k.cu', files }))).toEqual([2]);
});

test('one register in braces is a value', () => {
  const body = 'int x; asm("add.s32 %0, {%1}, 2;" : "=r"(x) : "r"(5)); if (threadIdx.x == 0) printf("%d", x);';
  expect(execute(launched(body)).output).toBe('7');
});
