import { type ElementName, elementType } from './element.ts';
import { type Input, type Plan, ROW_MODE } from './plan.ts';

/** Random values of one type. Element i is `palette[picks[i]]`, which spares rounding millions of numbers. */
export interface Matrix {
  readonly palette: Float64Array;
  readonly picks: Uint16Array;
  readonly type: ElementName;
}

export type Operands = Readonly<Record<Input | 'c', Matrix>>;

/** How a result compares with the reference, which sums in f64. */
export interface Accuracy {
  /** How many elements of C were compared, and how many there are. */
  readonly compared: number;
  readonly total: number;
  readonly maxError: number;
  /** Elements that are off by more than rounding explains, or that were never written. */
  readonly wrong: number;
  readonly firstWrong?: { readonly m: number; readonly n: number; readonly got: number; readonly expected: number };
}

const PALETTE = 4096;
/** Multiplications that the reference may spend. */
const BUDGET = 2 ** 25;

/** xorshift32, as fractions of 1. */
function randomFractions(seed: number): () => number {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Floats lie in [-1, 1]. Integers are so small that f32 sums them exactly. */
function randomMatrix(type: ElementName, length: number, seed: number): Matrix {
  const [random, { category, signed, round }] = [randomFractions(seed), elementType(type)];
  const value = (): number => (category === 'float' ? 2 * random() - 1 : Math.floor(7 * random()) - (signed ? 3 : 0));
  const palette = Float64Array.from({ length: PALETTE }, () => round(value()));
  const picks = new Uint16Array(length);
  for (let i = 0; i < length; i++) picks[i] = random() * PALETTE;
  return { palette, picks, type };
}

export function randomOperands({ problem: [m, n, k], a, b, c }: Plan): Operands {
  return { a: randomMatrix(a.type, m * k, 1), b: randomMatrix(b.type, n * k, 2), c: randomMatrix(c.type, m * n, 3) };
}

/** The elements as `type` stores them, padded to a multiple of 16 bytes. */
export function packed({ palette, picks, type: own }: Matrix, type = own): ArrayBuffer {
  const { bits, encode } = elementType(type);
  const buffer = new ArrayBuffer(Math.ceil((picks.length * bits) / 128) * 16);
  const elements = new (bits === 8 ? Uint8Array : bits === 16 ? Uint16Array : Uint32Array)(buffer);
  const codes = Uint32Array.from(palette, encode);
  for (let i = 0; i < picks.length; i++) elements[i] = codes[picks[i]];
  return buffer;
}

/** The largest relative error of one rounding, allowing for hardware that truncates. */
function epsilon(type: ElementName): number {
  return { f16: 2 ** -10, bf16: 2 ** -7 }[type as string] ?? 2 ** -23;
}

/** All of a small C; of a large one its corners, points on its last row and column, and points anywhere. */
function* samples([m, n, k]: Plan['problem']): Generator<readonly [number, number]> {
  if (m * n * k <= BUDGET) {
    for (let i = 0; i < m * n; i++) yield [i % m, Math.floor(i / m)];
    return;
  }
  const random = randomFractions(4);
  const within = (extent: number): number => Math.floor(random() * extent);
  yield* [
    [0, 0],
    [m - 1, 0],
    [0, n - 1],
    [m - 1, n - 1],
  ] as const;
  for (let i = 4; i < Math.min(BUDGET / k / 4, 4096); i++)
    yield [i % 8 === 0 ? m - 1 : within(m), i % 8 === 1 ? n - 1 : within(n)];
}

/** `sums` says in which type the sums were kept, and after how many products each was rounded. */
export function compare(
  plan: Plan,
  operands: Operands,
  result: ArrayLike<number>,
  sums: { type: ElementName; every: number },
): Accuracy {
  const { alpha, beta, problem } = plan;
  const [rows, columns, depth] = problem;
  const strides = (input: Input): number[] => (plan[input].major === 'k' ? [depth, 1] : [1, problem[ROW_MODE[input]]]);
  const [[aRow, aStep], [bRow, bStep]] = [strides('a'), strides('b')];
  const [cRow, cColumn] = plan.c.major === 'n' ? [columns, 1] : [1, rows];
  const { a, b, c } = operands;
  const step = epsilon('f32') + epsilon(sums.type) / sums.every;
  const tally = { compared: 0, maxError: 0, wrong: 0 };
  let firstWrong: Accuracy['firstWrong'];
  const check = (m: number, n: number): void => {
    // Each rounding loses a fraction of the sum so far, so the sizes of those sums bound the error.
    let [sum, sizes] = [0, 0];
    for (let k = 0, i = m * aRow, j = n * bRow; k < depth; k++, i += aStep, j += bStep) {
      const product = a.palette[a.picks[i]] * b.palette[b.picks[j]];
      sum += product;
      sizes += Math.abs(sum) + Math.abs(product);
    }
    const at = m * cRow + n * cColumn;
    const old = beta * c.palette[c.picks[at]];
    const [got, expected] = [result[at], alpha * sum + old];
    const summing = Math.abs(alpha) * (2 * step * sizes + epsilon(sums.type) * Math.abs(sum));
    const fraction = plan.c.type === 's32' && !(Number.isInteger(alpha) && Number.isInteger(beta)) ? 1 : 0;
    // An f16 below 2^-14 may be flushed to zero.
    const tiny = plan.c.type === 'f16' || sums.type === 'f16' ? 2 ** -14 * Math.max(1, Math.abs(alpha)) : 2 ** -126;
    const allowed = summing + 2 * epsilon(plan.c.type) * (Math.abs(alpha * sum) + Math.abs(old)) + fraction + tiny;
    const error = Math.abs(got - expected);
    tally.compared++;
    if (error > tally.maxError) tally.maxError = error;
    if (error <= allowed) return;
    tally.wrong++;
    firstWrong ??= { m, n, got, expected };
  };
  for (const [m, n] of samples(problem)) check(m, n);
  // With no beta, C starts as NaN, so that an element that nothing wrote shows even outside the sample.
  for (let at = 0; tally.wrong === 0 && at < rows * columns; at++)
    if (Number.isNaN(result[at])) check(Math.floor(at / cRow) % rows, Math.floor(at / cColumn) % columns);
  return { ...tally, total: rows * columns, firstWrong };
}
