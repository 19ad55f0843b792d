import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { cutlassSource, needsCutlassSource } from '../../support/reference.ts';
import { type Kernel, inspectKernel } from './kernel.ts';

type Row = readonly [name: string, kernel: string | Kernel, expected: readonly RegExp[]];

const S = '__shared__ __align__(16) float s[64];';
const FILL = `${S} s[t] = 0; s[t + 32] = 0; __syncthreads();`;
const copying = (shape: string, threads: string): string => `__shared__ float s[1024];
Tensor sA = make_tensor(make_smem_ptr(s), Layout<Shape<${shape}>>{}); Tensor gA = make_tensor(make_gmem_ptr(in), Layout<Shape<${shape}>>{});
auto tiled = make_tiled_copy(Copy_Atom<UniversalCopy<float>, float>{}, Layout<Shape<${threads}>>{}); auto mine = tiled.get_slice(t);
copy(tiled, mine.partition_S(gA), mine.partition_D(sA));`;

const ROWS: readonly Row[] = [
  [
    'a barrier from a library that is not known',
    { before: 'namespace g = groups;', body: `${S} s[t] = 1; g::block().sync(); s[t + 1] = 2;` },
    [/`groups`/],
  ],
  [
    'a conflict',
    '__shared__ float s[512]; s[8 * t + 3] = 1;',
    [
      /^3 warning bank conflict: this 4-byte store to s takes 8 wavefronts against an ideal of 1\. Lanes 0, 4, 8, … 28 of warp 0 collide in bank 3$/,
    ],
  ],
  [
    'a conflict in a helper',
    { before: '__device__ void f(float* p, int i) { p[i] = 1; }', body: `${S} f(s, 2 * t);` },
    [/^1 warning bank conflict/, /^3 warning in this call, at line 1: bank conflict/],
  ],
  ['a stride of two in global memory', 'out[2 * t] = 1;', [/info poor coalescing: .* 8 sectors against an ideal of 4/]],
  ['a column in global memory', 'out[64 * t] = 1;', [/warning poor coalescing/]],
  ['two threads on one element', `${S} s[t / 2] = t;`, [/warning written twice: threads 0 and 1 both write s\[0\]/]],
  [
    'two statements on one element',
    `${S} s[t] = 1;\ns[t + 31] = 2;`,
    [/^4 warning written twice: threads 31 and 0 both write s\[31\], the first on line 3/],
  ],
  ['two statements with a barrier', `${S} s[t] = 1; __syncthreads(); s[t + 1] = 2;`, []],
  ['two statements with a warp barrier', `${S} s[t] = 1; __syncwarp(); s[t + 1] = 2;`, []],
  ['two statements with a PTX barrier', `${S} s[t] = 1; asm volatile("bar.sync 0;"); s[t + 1] = 2;`, []],
  ['two statements with unknown code between', `${S} s[t] = 1; wait_here(); s[t + 1] = 2;`, [/`wait_here`/]],
  [
    'barriers in both arms of a branch',
    {
      body: `${S} if (t < 32) { __syncthreads(); s[t] = 1; } else { s[t - 32] = 2; __syncthreads(); }`,
      launch: '1, 64',
    },
    [],
  ],
  ['a sum without an atomic', `${FILL} s[0] += 1;`, [/warning written twice/]],
  ['a flag that all threads set', `${S} s[5] = 1;`, [/info written twice: .* s\[5\]\. That is harmless only if/]],
  ['a repeated copy', `${S} s[t / 2] = in[t / 2];`, [/info written twice: .*same place/]],
  [
    'two threads on one global element',
    'out[t % 16] = t;',
    [/warning written twice: threads 0 and 16 both write element 0 of out/],
  ],
  ['atomics on one element', `${FILL} atomicAdd(s, 1.f);`, []],
  [
    'a read of what nobody wrote',
    '__shared__ float a[2][32]; a[0][t] = 1; __syncthreads(); out[t] = a[0][t] + a[1][3];',
    [/warning never written: thread 0 reads a\[1\]\[3\]/],
  ],
  [
    'a read after skipped rounds',
    '__shared__ float a[8192]; for (int i = t; i < 8192; i += 32) a[i] = 1; __syncthreads(); out[t] = a[4000 + t];',
    [],
  ],
  [
    'a read after a write at an unknown place',
    `${S} s[keys[t]] = 1; __syncthreads(); out[t] = s[t];`,
    [/info the cost .* is unknown/],
  ],
  ['a read after a write under an unknown condition', `${S} if (keys[0]) s[t] = 1; out[t] = s[t];`, []],
  [
    'the end of a shared array',
    `${FILL} out[t] = s[t + 33];`,
    [/warning out of bounds: .* thread 31 is at element 64 of s, which has 64 elements/],
  ],
  [
    'the start of a shared array',
    `${FILL} out[t] = s[t - 1];`,
    [/warning out of bounds: .* thread 0 is at element -1/],
  ],
  ['a guarded halo', `${FILL} out[t] = t > 0 ? s[t - 1] : 0;`, []],
  [
    'too little dynamic shared memory',
    { body: 'extern __shared__ float d[]; d[t] = 1;', launch: '1, 32, 64' },
    [/out of bounds: .* thread 16 /],
  ],
  ['the end of a global buffer', 'out[(1 << 18) - 8 + t] = 1;', [/out of bounds: .* thread 8 /]],
  [
    'the end of a field',
    { before: 'struct M { float a[16], b[16]; };', body: '__shared__ M m; m.a[t] = 1;' },
    [/out of bounds: .* element 16 of m\.a/],
  ],
  [
    'a misaligned vector',
    '__shared__ float a[32][5]; *(float4*)&a[t][0] = float4{};',
    [
      /bank conflict/,
      /warning misaligned: .* thread 1 starts at a\[1\]\[0\], and its byte offset 20 is not a multiple of 16/,
    ],
  ],
  ['a tiled copy that fits', copying('_32, _4', '_32, _1'), []],
  [
    'a tiled copy for more threads',
    copying('_32, _4', '_32, _2'),
    [
      /warning partly covered: .* 64 of the 128 elements of sA\. No thread of the block writes sA\(0,1\)\. The partition is for 64 threads/,
    ],
  ],
  [
    'a tiled copy that overhangs',
    copying('_16, _3', '_16, _2'),
    [/past the tile: .* thread 16 is at offset 48 of in, which is not in gA/, /past the tile: .* not in sA/],
  ],
];

describe('findings', () => {
  it.each(ROWS)('%s', (_name, kernel, expected) => {
    const { diagnostics } = inspectKernel(typeof kernel === 'string' ? { body: kernel } : kernel).report();
    const found = diagnostics.map(({ line, severity, message }) => `${line} ${severity} ${message}`);
    expect(found).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  });

  it('are only remarks where an input was assumed', () => {
    const { diagnostics } = inspectNow(
      '__global__ void k() { __shared__ float s[3]; s[threadIdx.x + 5] = 1; }',
    ).report();
    expect(diagnostics).toMatchObject([
      { severity: 'info', message: expect.stringMatching(/^with the assumed inputs, out of bounds/) },
    ]);
  });
});

describe.runIf(cutlassSource)(`CUTLASS's tutorials${needsCutlassSource}`, () => {
  const tutorial = (name: string): string => readFileSync(`${cutlassSource}/examples/cute/tutorial/${name}.cu`, 'utf8');
  const args = ['5120', '5120', '4096', 'T', 'N'];

  it.each(['sgemm_1', 'sgemm_2', 'sgemm_sm70', 'tiled_copy', 'tiled_copy_if'])(
    '%s has no warning in the launch that main makes',
    (name) => {
      const { accesses, diagnostics } = inspectNow(tutorial(name), { firstEntryOnly: true }).report();
      expect(accesses.length).toBeGreaterThan(0);
      expect(diagnostics.filter(({ severity }) => severity !== 'info')).toEqual([]);
    },
  );

  it.each([
    ['as it is', (text: string) => text, 4, 4],
    ['without its swizzle', (text: string) => text.replace(/Swizzle<3,3,3>/g, 'Swizzle<0,3,3>'), 32, 4],
    [
      'with a plain atom',
      (text: string) => text.replace(/(swizzle_atom =)[^;]*/, '$1 Layout<Shape<_8,_64>, Stride<_64,_1>>{}'),
      4,
      32,
    ],
  ])('sgemm_sm80 %s', (_name, edit, stores, loads) => {
    const { accesses } = inspectNow(edit(tutorial('sgemm_sm80')), { args }).report();
    const costs = accesses
      .filter(({ space }) => space === 'shared')
      .map(({ op, wavefronts, ideal }) => `${op} ${wavefronts}/${ideal}`);
    expect(new Set(costs)).toEqual(new Set([`cp.async ${stores}/4`, `ldmatrix ${loads}/4`]));
  });
});
