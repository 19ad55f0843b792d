import { readFileSync } from 'node:fs';
import { assert, describe, expect, test } from 'vitest';
import { execute } from '../../../src/analysis/execution/execution.ts';
import type { Refusal, Settings, Values } from '../../../src/analysis/execution/result.ts';
import { shrunken } from '../../../src/analysis/execution/size.ts';
import { CELL } from '../../../src/analysis/pictures/picture.ts';
import { drain } from '../../../src/machine/signals.ts';
import { example, executed, lineOf } from '../../support/execution.ts';

const SMALL = { args: ['64', '64', '128'] };
const [PIPELINED, PREDICATED, SPECIALISED] = ['pipelined-gemm.cu', 'predicated-gemm.cu', 'producer-consumer.cu'];

describe('the gallery', () => {
  test.each([
    [PIPELINED, ['256', '256', '128'], 'c = a·bᵀ', 65_536],
    [PREDICATED, [], 'c = a·bᵀ', 9100],
    [SPECIALISED, ['64', '128', '192'], 'c = a·bᵀ', 8192],
    ['ldmatrix-conflict.cu', [], 'c = a·bᵀ', 1024],
    ['kernel-alone.cu', [], 'out = in', 1024],
  ])('%s is right', (file, args, formula, cells) => {
    expect(executed(example(file), { args }).report).toMatchObject({
      comparison: { formula, cells, wrong: 0 },
      faults: [],
      diagnostics: [],
    });
  });

  test.each([
    [PIPELINED, '__syncthreads();', 'sA(8,0,0)', [8, 32], ['copy(load_a, tLsA_now', 'copy(fetch, tGgA']],
    [PIPELINED, 'cp_async_wait<P::kStages - 2>();', 'sA(0,0,0)', [0, 0], ['copy(load_a, tLsA_now', 'copy(fetch, tGgA']],
    [PREDICATED, '__syncthreads();  // Nobody', 'sB(0,0)', [0, 48], ['clear(to)', 'gemm(mma']],
    [SPECIALISED, 'wait_for(&full[stage], k / kStages);', 'sA(0,0,0)', [0, 128], ['copy(load_a', 'copy(fetch, tGgA']],
  ])('%s without %s has a race', (file, dropped, cell, threads, lines) => {
    const text = example(file, [dropped, '//']);
    const parties = threads.map((thread, i) => ({ thread, span: { line: lineOf(text, lines[i]) } }));
    expect(executed(text, SMALL).report.faults[0]).toMatchObject({ kind: 'race', cell, parties });
  });

  test('a dropped arrive is a deadlock, with the line of each strand', () => {
    const text = example(SPECIALISED, ['arrive(&empty[stage]);', '']);
    const parties = ['wait_for(&empty', 'wait_for(&full'].map((call) => ({ callers: [{ line: lineOf(text, call) }] }));
    expect(executed(text, SMALL).report).toMatchObject({
      faults: [{ kind: 'deadlock', parties }],
      comparison: undefined,
    });
  });

  test('a dropped predicate goes out of bounds', () => {
    const { faults } = executed(example(PREDICATED, ['tGsA, M, K', 'tGsA, M + 1, K'])).report;
    expect(faults).toMatchObject([{ kind: 'bounds', cell: 'a[4290]' }]);
  });
});

const TUTORIAL = `${process.env.CUTLASS_SRC}/examples/cute/tutorial`;

describe.skipIf(!process.env.CUTLASS_SRC)("CUTLASS's tutorial (needs CUTLASS_SRC)", () => {
  test.each([
    ['sgemm_1.cu', 'N T'],
    ['sgemm_2.cu', 'N T'],
    ['sgemm_sm80.cu', 'T N'],
  ])('%s %s is right', { timeout: 60_000 }, (file, forms) => {
    const { report, outcome } = executed(readFileSync(`${TUTORIAL}/${file}`, 'utf8'), {
      args: `256 256 128 ${forms}`.split(' '),
    });
    expect([report.comparison?.cells, report.comparison?.wrong, report.faults, outcome.trace.launches.length]).toEqual([
      65_536,
      0,
      [],
      1,
    ]);
  });
});

describe('swapped strides', () => {
  const swap = (extents: string, stride: string): readonly [string, string] => [
    `(${extents}), make_stride(${stride}, _1{})`,
    `(${extents}), make_stride(_1{}, ${stride})`,
  ];
  const text = example(PREDICATED, swap('M, N', 'N'));

  test('that cannot be right are noticed', () => {
    const { comparison, notes } = executed(example(PREDICATED, swap('M, K', 'K'))).report;
    expect(comparison?.wrong).toBeGreaterThan(8000);
    expect(notes).toEqual([expect.stringContaining('strides of mA look swapped')]);
  });

  test('of a square give the wrong cells in the given order, and each has its writer', () => {
    const { report, replayer } = executed(
      text,
      { args: ['70', '70', '5'] },
      { inputs: { a: 'random' }, orders: { c: 'row-major' } },
    );
    assert(replayer);
    const { states = [] } = drain(replayer.values({})).picture.grids[0].contents ?? {};
    expect([states[0], states[1], states[71], report.comparison?.wrong]).toEqual([
      CELL.known,
      CELL.wrong,
      CELL.known,
      70 * 69,
    ]);
    // What lands at (3,65) is the kernel's cell (65,3).
    const writer = { block: [1, 0, 0], thread: 19, span: { line: lineOf(text, 'tMgC(i) =') } };
    expect(drain(replayer.writer('c', [3, 65]))).toMatchObject(writer);
  });
});

test('values at a line follow the loop', () => {
  const text = example(PREDICATED);
  const { replayer } = executed(text, { args: ['70', '40', '33'] }, { inputs: { a: 'counting', b: 'ones' } });
  assert(replayer);
  const look = (part: string, visit: number, name?: string): Values =>
    drain(replayer.values({ name, at: { line: lineOf(text, part), visit, block: [1, 0, 0] } }));
  const sums = [0, 1, 2].map((visit) => look('gemm(mma', visit));
  expect(sums[1]).toMatchObject({ name: 'tMrC', stop: { visits: ['k = 0', 'k = 1', 'k = 2'] } });
  // Row 64 of A starts at 64·33, and the accumulators are drawn on the tile of C.
  const upTo = (k: number): number => k * 64 * 33 + (k * (k - 1)) / 2;
  expect(sums.map(({ picture }) => picture.grids[0].contents?.values[0])).toEqual([16, 32, 33].map(upTo));
  expect([...(look('gemm(mma', 2, 'sA').picture.grids[0].contents?.values.slice(0, 2) ?? [])]).toEqual([
    64 * 33 + 32,
    0,
  ]);
  expect(look('clear(tMrC)', 0, 'sA').picture.grids[0].contents?.states[0]).toBe(CELL.unknown);
});

const plain = (body: string): string => `
__global__ void k(int M, int N, int K, float alpha, float const* A, float const* B, float beta, float* C) {
  int m = blockIdx.x, n = threadIdx.x; float sum = 0;
  ${body}
}
int main() {
  int M = 6, N = 5, K = 7;
  float *a, *b, *c; cudaMalloc(&a, 4 * M * K); cudaMalloc(&b, 4 * N * K); cudaMalloc(&c, 4 * M * N);
  k<<<M, N>>>(M, N, K, 2.f, a, b, .5f, c);
}`;

describe('plain CUDA', () => {
  const gemm = (b: string, bound = 'K'): string =>
    plain(
      `for (int i = 0; i < ${bound}; ++i) sum += A[m * K + i] * B[${b}]; C[m * N + n] = alpha * sum + beta * C[m * N + n];`,
    );
  test.each([
    ['i * N + n', 'row-major'],
    ['n * K + i', 'column-major'],
  ])('with B[%s]', (index, order) => {
    const { comparison, operands } = executed(gemm(index)).report;
    expect([comparison?.formula, comparison?.wrong, operands[1].order]).toEqual(['C = 2·A·B + 0.5·C', 0, order]);
  });

  test('an order that nobody gave makes no kernel right', () => {
    const verdictOf = (index: string, settings: Settings): string => executed(gemm(index), {}, settings).report.verdict;
    expect([
      verdictOf('i * N + n', { reference: 'gemm' }),
      verdictOf('n * K + i', { reference: 'gemm' }),
      verdictOf('n * K + i', { reference: 'gemm', orders: { B: 'column-major' } }),
      verdictOf('n * K + i', { reference: 'gemm', orders: { B: 'row-major' } }),
    ]).toEqual(['clean', 'incomplete', 'clean', 'faulty']);
  });

  test('a reference that does not fit is no check', () => {
    expect(executed(gemm('i * N + n'), {}, { reference: 'copy' }).report).toMatchObject({
      verdict: 'incomplete',
      unchecked: ['nothing was compared, since `copy` does not fit these operands'],
    });
  });

  test('what was found holds for an edit of that kernel, and for no other', () => {
    const { finding } = executed(gemm('n * K + i'));
    assert(finding);
    const wrongIn = (text: string): number | undefined =>
      executed(text, {}, { held: [finding] }).report.comparison?.wrong;
    const swapped = gemm('i * N + n');
    expect([gemm('n * K + i'), swapped, swapped.replaceAll(/\bk(?=[(<])/g, 'other')].map(wrongIn)).toEqual([0, 30, 0]);
  });

  test.each([
    ['C[m * N + n] += alpha * sum;', 'clean', 'C = 2·A·B + C'],
    ['C[m * N + n] = fmaxf(0, alpha * sum + beta * C[m * N + n]);', 'clean', 'C = max(0, 2·A·B + 0.5·C)'],
    ['C[m * N + n] = cosf(9 * sum);', 'incomplete', undefined],
  ])('a kernel that ends with %s is no wrong GEMM', (store, verdict, formula) => {
    const { report } = executed(plain(`for (int i = 0; i < K; ++i) sum += A[m * K + i] * B[i * N + n]; ${store}`));
    expect([report.verdict, report.comparison?.formula]).toEqual([verdict, formula]);
  });

  test.each([
    's += A[m * K + i] * B[i * N + n]',
    's = __hfma(A[m * K + i], B[i * N + n], s)',
    's = float(s) + float(A[m * K + i]) * float(B[i * N + n])',
  ])('a sum in half, as %s, is right', (step) => {
    const text = plain(
      `half s = 0.f; for (int i = 0; i < K; ++i) ${step}; C[m * N + n] = alpha * float(s) + beta * C[m * N + n];`,
    )
      .replaceAll('float const*', 'half const*')
      .replace(
        'float *a, *b, *c; cudaMalloc(&a, 4 * M * K); cudaMalloc(&b, 4',
        'half *a, *b; float* c; cudaMalloc(&a, 2 * M * K); cudaMalloc(&b, 2',
      );
    expect(executed(text).report.comparison).toMatchObject({ cells: 30, wrong: 0 });
  });

  test('a warning is not green', () => {
    const { report } = executed(plain('C[m * N + n] = 1; sum = C[m * N + (n + 1) % N];'), {}, { reference: 'none' });
    expect([report.faults.map(({ severity }) => severity), report.verdict]).toEqual([['warning'], 'incomplete']);
  });

  test('a sum that stops short is wrong', () => {
    expect(executed(gemm('i * N + n', 'K - 1')).report.comparison?.wrong).toBe(30);
  });

  test('files give the inputs and the expected values', () => {
    const table = (shape: number[], value: number): { file: string; shape: number[]; values: Float64Array } => ({
      file: 'x.csv',
      shape,
      values: new Float64Array(shape[0] * shape[1]).fill(value),
    });
    const settings = { inputs: { A: table([6, 7], 3), B: 'ones', C: 'zeros' }, reference: table([6, 5], 42) } as const;
    expect(executed(gemm('i * N + n'), {}, settings).report.comparison).toMatchObject({
      formula: 'C = x.csv',
      wrong: 0,
    });
    expect(() => executed(gemm('i * N + n'), {}, { inputs: { A: table([2, 2], 1) } })).toThrow(
      'x.csv is 2×2, and `A` is 6×7',
    );
  });
});

test.each([
  ['arguments', example(PIPELINED), ['8192', '8192', '8192'], /the arguments (\d+) \1 \1$/],
  [
    'numbers in the text',
    plain('for (int i = 0; i < K; ++i) C[m] += 1;').replace('M = 6, N = 5, K = 7', 'M = 8192, N = 64, K = 8192'),
    [],
    /on line 7$/,
  ],
  [
    'host loop, whose rounds only look independent',
    `__global__ void k(float* x) { x[threadIdx.x] += 1; }
int main() {
  int size = 90000000;
  float* x; cudaMallocManaged(&x, 256);
  for (int i = 0; i < size; ++i) x[i % 64] = i % 64;
  k<<<1, 64>>>(x);
}`,
    [],
    /on line 3$/,
  ],
])('a large problem is refused, and shrunk by its %s', (_what, text, args, description) => {
  const program = { text, options: { args } };
  const refusal = drain(execute(program));
  assert('reason' in refusal && refusal.shrinking);
  expect(refusal.shrinking.description).toMatch(description);
  // It gets past the sizing.
  const steps = execute(shrunken(program, refusal.shrinking));
  let step = steps.next();
  while (!step.done && step.value.done === 0) step = steps.next();
  expect(step.done).toBe(false);
});

describe('a program that checks a small problem and then times large ones', () => {
  const sweep = (tile: number, first: number): string => `__global__ void k(float const* in, float* out, int width) {
  for (int row = 0; row < ${tile}; ++row) {
    int i = (blockIdx.y * ${tile} + row) * width + blockIdx.x * ${tile} + threadIdx.x;
    out[i] = in[i];
  }
}
void copy(int side) {
  float *in, *out; cudaMalloc(&in, 4L * side * side); cudaMalloc(&out, 4L * side * side);
  int blocks = (side + ${tile} - 1) / ${tile};
  k<<<dim3(blocks, blocks), ${tile}>>>(in, out, side);
}
int main() {
  int n = ${first};
  copy(n);
  for (int i = 1; i < 5; ++i) copy(i << 13);
}`;

  test('is run as far as the chosen launch, and is not green', () => {
    const { verdict, unchecked, comparison } = executed(sweep(32, 64)).report;
    expect([verdict, comparison?.wrong]).toEqual(['incomplete', 0]);
    expect(unchecked).toEqual([
      expect.stringMatching(/^the program was stopped on line \d+, since the rest is too large/),
    ]);
  });

  test('is shrunk for that launch alone, and never so that it leaves its buffers', () => {
    const offer = (text: string) => (drain(execute({ text, options: {} })) as Refusal).shrinking?.description;
    expect(offer(sweep(32, 65536))).toBe('sizes of at most 1024 on line 13');
    expect(offer(sweep(32, 65536).replace('out[i] =', 'out[i] = in[2047 * 2048] +'))).toBeUndefined();
  });
});

describe('with no reference, a kernel with a plain name', () => {
  const wrongIn = (body: string, inputs: string) =>
    executed(`__global__ void k(${inputs.replace(/\w/g, 'float const* $&')}, float* z) { int i = threadIdx.x; ${body}; }
int main() {
  float *x, *y, *z; cudaMallocManaged(&x, 1024); cudaMallocManaged(&y, 1024); cudaMallocManaged(&z, 1024);
  for (int i = 0; i < 256; ++i) x[i] = y[i] = i, z[i] = 0;
  k<<<1, 256>>>(${inputs}, z);
}`).report.comparison?.wrong;

  test.each([
    ['z[i] = 2 * x[i] + y[i]', 'x, y'],
    ['for (int j = 0; j < 3; ++j) z[i] += x[min(i + j, 255)] * y[j]', 'x, y'],
    ['z[i] = fminf(x[i], 240)', 'x'],
    ['z[i] = i % 16 ? x[i] : 0', 'x'],
    ['z[i] = (x[max(i - 1, 0)] + x[i] + x[min(i + 1, 255)]) / 3', 'x'],
  ])('is no wrong product or copy: %s', (body, inputs) => expect(wrongIn(body, inputs)).toBeUndefined());

  test.each([
    ['for (int j = 0; j < 15; ++j) z[i] += x[i / 16 * 16 + j] * y[j * 16 + i % 16]', 'x, y'],
    ['if (i < 240) z[i] = x[i]', 'x'],
    ['z[i] = x[i < 240 ? i : i - 16]', 'x'],
  ])('is one if it nearly is: %s', (body, inputs) => expect(wrongIn(body, inputs)).toBeGreaterThan(0));
});

test("a cell's writer has the visit of its line in which it wrote", () => {
  const text = `__global__ void k(float* out) {
  for (int i = 0; i < 4; ++i) out[4 * i + threadIdx.x] = i;
}
int main() { float* out; cudaMalloc(&out, 64); k<<<1, 4>>>(out); }`;
  expect(drain(executed(text).replayer.writer('out', [2, 1]))).toMatchObject({ thread: 1, round: 'i = 2', visit: 2 });
});

test('says when an input is too plain to show a wrong index', () => {
  const text = `__global__ void copy(const float* in, float* out, int n) { out[threadIdx.x] = in[0]; }
int main() {
  float ones[32], *in, *out;
  for (float& one : ones) one = 1;
  cudaMalloc(&in, 128);
  cudaMalloc(&out, 128);
  cudaMemcpy(in, ones, 128, cudaMemcpyHostToDevice);
  copy<<<1, 32>>>(in, out, 32);
}`;
  expect(executed(text).report.notes).toContain(
    'Every cell of in has the same value, so a wrong index into it would not show.',
  );
});

test('an operand that is passed as `void*` has the type of the host’s pointer', () => {
  const { operands } =
    executed(`__global__ void k(void* in, void* out) { ((char*)out)[threadIdx.x] = ((char*)in)[threadIdx.x]; }
int main() { float *a, *b; cudaMalloc(&a, 64); cudaMalloc(&b, 64); k<<<1, 64>>>(a, b); }`).report;
  expect(operands.map(({ type, shape }) => `${shape.join('×')} ${type}`)).toEqual(['4×4 float', '4×4 float']);
});
