import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fixSource, printedBy } from './support.ts';

// Kernels that transpose a tile, and reach it in other ways too: some in a block, or with arguments, that the search
// does not run. `R` and `C` stand for the coordinates, and `N` for the side, a macro that may be set from outside.

const HELPERS = `template <class P> __device__ float at(P p, int i) { return p[i]; }
__device__ float at_row(const float* row, int c) { return row[c]; }
__device__ float& next_to(float& e, int by) { return (&e)[by]; }`;

/** How the tile is declared, the element that most code uses, and the other ways to the same element. */
const TILES = [
  {
    declared: '__shared__ float s[N][N];',
    element: 's[R][C]',
    others: [
      's[0][R * N + C]',
      '(&s[0][0])[R * N + C]',
      'at(&s[0][0], R * N + C)',
      'at_row(s[R], C)',
      'next_to(s[0][C], R * N)',
      '*(s[R] + C)',
      '((float*)s)[R * N + C]',
      '(R < 3 ? &s[0][0] : &s[1][0] - N)[R * N + C]',
      's[R][C] + sizeof(s)',
    ],
  },
  {
    declared: '__shared__ float s[N * N]; float* p = s; __shared__ float small[N + 3]; small[t] = t;',
    element: 's[R * N + C]',
    others: [
      'p[R * N + C]',
      'at(s, R * N + C)',
      'at(s, R * N + C) + at(in, C)',
      'at_row(p + R * N, C)',
      'at(s, C) + at(small, C)',
      'next_to(s[C], R * N)',
      '((float(*)[N])s)[R][C]',
      '[&] { return p[R * N + C]; }()',
    ],
  },
  {
    declared: 'extern __shared__ float s[]; extern __shared__ float twin[]; float* tail = s + N * N; tail[t] = t;',
    element: 's[R * N + C]',
    others: ['twin[R * N + C]', 's[N * N + C]', 'tail[R * N + C - N * N]', 'tail[C]', 'at(s, R * N + C)'],
  },
  {
    declared: '__shared__ union { float a[N][N]; float f[N * N]; } u;',
    element: 'u.a[R][C]',
    others: ['u.f[R * N + C]'],
  },
  {
    above: 'struct Tile { float a[N][N]; };',
    declared: '__shared__ Tile m;',
    element: 'm.a[R][C]',
    others: ['((const Tile*)in)->a[R][C]', '((float*)&m)[R * N + C]', 'at_row(m.a[R], C)'],
  },
  {
    above:
      '#include <cute/tensor.hpp>\nusing namespace cute;\nusing L = Layout<Shape<Int<N>, Int<N>>, Stride<Int<N>, _1>>;',
    declared: '__shared__ float s[cosize_v<L>]; auto tile = make_tensor(make_smem_ptr(s), L{});',
    element: 'tile(R, C)',
    others: [
      's[R * N + C]',
      'L{}(R, C)',
      'make_tensor(make_gmem_ptr(in), L{})(R, C)',
      'tile.data()[R * N + C]',
      'tile(R, _)(C)',
      'at(&tile(R, 0), C)',
      'make_tensor(tile.data(), Layout<Int<N * N>>{})(R * N + C)',
      'stride<0>(tile)',
    ],
  },
];

const CONDITIONS = ['true', 'blockIdx.x == 1', 'flag', 'flag && blockIdx.x == 1', 'N == 20'];

const kernels = fc
  .constantFrom(...TILES)
  .chain((tile) =>
    fc.tuple(
      fc.constant(tile),
      fc.array(fc.tuple(fc.constantFrom(...CONDITIONS), fc.constantFrom(tile.element, ...tile.others)), {
        minLength: 1,
        maxLength: 2,
      }),
      fc.boolean(),
    ),
  )
  .map(([{ above = '', declared, element }, extras, isLiteral]) => {
    const at = (text: string, r: string, c: string): string => text.replace(/\bR\b/g, r).replace(/\bC\b/g, c);
    const text = `#include <cstdio>
${above}
${HELPERS}
__global__ void kernel(const float* in, float* out, bool flag) {
  int t = threadIdx.x;
  ${declared}
  for (int i = 0; i < N; i++) ${at(element, 'i', 't')} = in[i * N + t];
  __syncthreads();
  float v = ${at(element, 't', '3')};
  ${extras.map(([condition, other]) => `if (${condition}) v += 2 * ${at(other, '(N - 1 - t)', '(t / 2)')};`).join('\n  ')}
  out[blockIdx.x * N + t] = v;
}
int main(int argc, char**) {
  static float h[1024];
  float *in, *out;
  for (int i = 0; i < 1024; i++) h[i] = i * 37 % 1021;
  cudaMalloc(&in, 4096);
  cudaMalloc(&out, 4096);
  cudaMemcpy(in, h, 4096, cudaMemcpyHostToDevice);
  kernel<<<2, N, (N * N + N) * sizeof(float)>>>(in, out, argc > 1);
  cudaMemcpy(h, out, 8 * N, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 2 * N; i++) printf("%g ", h[i]);
}`;
    return isLiteral ? text.replace(/\bN\b/g, '32') : `#ifndef N\n#define N 32\n#endif\n${text}`;
  });

it('makes no edit that changes what a program prints, in any block, with other arguments or another size', () => {
  let edited = 0;
  const numRuns = Number(process.env.FIX_RUNS ?? 40);
  fc.assert(
    fc.property(kernels, (text) => {
      const fixed = fixSource(text).text;
      if (fixed === text) return;
      edited++;
      for (const options of [{}, { args: ['x'] }, { args: ['x'], defines: ['N=20'] }]) {
        const printed = printedBy(text, options);
        expect(printed).toMatch(/^(\d+ ){40,64}$/);
        expect(printedBy(fixed, options), fixed).toBe(printed);
      }
    }),
    { seed: 19, numRuns, endOnFailure: true },
  );
  expect(edited).toBeGreaterThan(numRuns / 5);
}, 120_000);
