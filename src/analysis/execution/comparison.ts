import { mean, sum } from 'd3';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { CELL } from '../pictures/picture.ts';
import type { Matrix } from './matrix.ts';
import type { Expectation } from './reference.ts';
import type { Comparison, Mismatch } from './result.ts';

const LISTED = 8;
const SAMPLES = 256;
const WORK_PER_TICK = 1 << 22;

/** Whether the value is what rounding something within `slack` of `expected` to the type gives. */
function agrees({ round, category }: ScalarType, value: number, expected: number, slack: number): boolean {
  if (Number.isNaN(expected)) return Number.isNaN(value);
  if (value === round(expected)) return true;
  return category === 'float' && value >= round(expected - slack) && value <= round(expected + slack);
}

/** How well a spread of cells agrees with a reference. */
export interface Fit {
  /** The share that is right. */
  readonly share: number;
  /** The correlation of the values and the expected ones, which is near 1 if a few terms of a sum are wrong. */
  readonly correlation: number;
  /** The length of their difference, over that of the expected ones. */
  readonly distance: number;
  readonly wrongValues: ReadonlySet<number | undefined>;
}

export function fitOf(output: Matrix, expectation: Expectation, counts: (index: number) => boolean): Fit {
  const pairs: [number, number][] = [];
  const wrongValues = new Set<number | undefined>();
  let right = 0;
  for (let i = 0; i < output.cells && pairs.length < SAMPLES; i++) {
    // Steps of the golden ratio spread evenly, and fall in with no stride.
    const index = Math.floor(((i * 0.618033988749895) % 1) * output.cells);
    if (!counts(index)) continue;
    const [value, [expected, slack]] = [output.at(index), expectation.cell(index)];
    pairs.push([value ?? 0, expected]);
    if (value !== undefined && agrees(output.type, value, expected, slack)) right++;
    else wrongValues.add(value);
  }
  const centred = (side: number): number[] => {
    const middle = mean(pairs, (pair) => pair[side]) ?? 0;
    return pairs.map((pair) => pair[side] - middle);
  };
  const [x, y] = [centred(0), centred(1)];
  const correlation = sum(x, (value, i) => value * y[i]) / (Math.hypot(...x) * Math.hypot(...y));
  const distance =
    Math.hypot(...pairs.map(([value, expected]) => value - expected)) /
    Math.hypot(...pairs.map(([, expected]) => expected));
  return { share: right / Math.max(1, pairs.length), correlation: correlation || 0, distance, wrongValues };
}

export interface Verdict {
  readonly summary: Comparison;
  readonly states: Uint8Array;
  readonly expected: Float64Array;
}

/** `counts` says which cells to look at. */
export function* compare(
  name: string,
  output: Matrix,
  expectation: Expectation,
  counts: (index: number) => boolean,
): Generator<'tick', Verdict> {
  const [states, expected] = [new Uint8Array(output.cells), new Float64Array(output.cells)];
  const first: Mismatch[] = [];
  const perTick = Math.ceil(WORK_PER_TICK / (expectation.cost + 20));
  let [cells, wrong, unknown, largestError] = [0, 0, 0, 0];
  for (let index = 0; index < output.cells; index++) {
    if (index % perTick === 0) yield 'tick';
    if (!counts(index)) {
      states[index] = CELL.absent;
      continue;
    }
    const [value, [wanted, slack]] = [output.at(index), expectation.cell(index)];
    expected[index] = wanted;
    cells++;
    if (value !== undefined && agrees(output.type, value, wanted, slack)) {
      if (Number.isFinite(value - wanted)) largestError = Math.max(largestError, Math.abs(value - wanted));
      continue;
    }
    states[index] = CELL.wrong;
    if (value === undefined) unknown++;
    if (wrong++ < LISTED) first.push({ cell: output.coordinates(index), value, expected: wanted });
  }
  const { formula } = expectation;
  return { summary: { output: name, formula, cells, wrong, unknown, largestError, first }, states, expected };
}
