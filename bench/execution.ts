import { readFileSync } from 'node:fs';
import { execute } from '../src/analysis/execution/execution.ts';
import { run } from '../src/entries/run.ts';
import { drain } from '../src/machine/signals.ts';
import { show } from './figures.ts';
import { bytesInUse, warmTimes } from './timing.ts';

type Size = readonly [M: number, N: number, K: number];
const SMALL: Size = [256, 256, 128];
const TEN_TIMES: Size = [640, 512, 256];
/** Many blocks, and one block with a long loop. */
const LARGE: readonly Size[] = [
  [1024, 1024, 32],
  [64, 64, 16_384],
];

const gemm = readFileSync('examples/pipelined-gemm.cu', 'utf8');

/** The whole program, with the kernels that fill A and B, and every check. */
const program = (size: Size): ReturnType<typeof run> => run(gemm, { args: size.map(String) }, 'execute');

function tripleLoop([M, N, K]: Size): () => Float32Array {
  const [a, b] = [M, N].map((rows) => Float32Array.from({ length: rows * K }, (_, i) => (i % 7) - 3));
  return () => multiply(a, b, M, N, K);
}

function multiply(a: Float32Array, b: Float32Array, M: number, N: number, K: number): Float32Array {
  const c = new Float32Array(M * N);
  for (let m = 0; m < M; m++) {
    for (let n = 0; n < N; n++) {
      let sum = 0;
      for (let k = 0; k < K; k++) sum += a[m * K + k] * b[n * K + k];
      c[m * N + n] = sum;
    }
  }
  return c;
}

const inPlace = readFileSync('bench/programs/in-place.cu', 'utf8');

function mostInUse(steps: ReturnType<typeof run>): number {
  let most = 0;
  while (!steps.next().done) most = Math.max(most, bytesInUse());
  return most;
}

/** V8 drops code that has not run for several collections, which must not happen during a measurement. */
const SETTLING_COLLECTIONS = 8;

/** The most that is alive at any of the run's pauses. */
function peakBytes(start: (size: Size) => ReturnType<typeof run>, size: Size): number {
  let floor = Infinity;
  for (let i = 0; i < SETTLING_COLLECTIONS; i++) {
    drain(start([64, 64, 32]));
    floor = Math.min(floor, bytesInUse());
  }
  return mostInUse(start(size)) - floor;
}

const tensorBytes = ([M, N, K]: Size): number => 2 * (M + N) * K + 4 * M * N;
const megabytes = (bytes: number): string => `${(bytes / 2 ** 20).toFixed(1)} MB`;
const SPARE_BYTES = 2 * 2 ** 20;

function showPeak(what: string, peak: number, tensors: number): void {
  show(
    `peak memory, ${what}: tensors of ${megabytes(tensors)}`,
    megabytes(peak),
    `at most twice that and ${megabytes(SPARE_BYTES)}`,
    peak <= 2 * tensors + SPARE_BYTES,
  );
}

export function benchExecution(): void {
  const checked = drain(execute({ text: gemm, options: { args: SMALL.map(String) } }));
  if ('reason' in checked || checked.report.comparison?.wrong !== 0) throw new Error('the GEMM gave the wrong matrix');
  const [plain, small] = warmTimes([tripleLoop(SMALL), () => drain(program(SMALL))], 15);
  show(`a plain triple loop, ${SMALL.join('×')}`, `${plain.toFixed(1)} ms`);
  show(
    'execute, a tensor-core GEMM of that size',
    `${small.toFixed(0)} ms = ${(small / plain).toFixed(1)}×`,
    'at most 20×',
    small <= 20 * plain,
  );
  const [once, tenTimes] = warmTimes(
    [SMALL, TEN_TIMES].map((size) => () => drain(program(size))),
    3,
  );
  show(
    `execute, ten times the work, ${TEN_TIMES.join('×')}`,
    `${tenTimes.toFixed(0)} ms = ${(tenTimes / once).toFixed(1)}×`,
    'at most 12×',
    tenTimes <= 12 * once,
  );
  for (const size of LARGE) showPeak(size.join('×'), peakBytes(program, size), tensorBytes(size));
  const scaling = (size: Size): ReturnType<typeof run> => run(inPlace, { args: size.map(String) }, 'execute');
  showPeak('an update in place', peakBytes(scaling, [2048, 2048, 1]), 4 * 2048 * 2048);
}
