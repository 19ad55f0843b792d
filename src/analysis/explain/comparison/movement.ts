import { evaluator, sizeOf } from '../../../algebra/evaluator.ts';
import { count } from '../../../algebra/format.ts';
import { type AnyLayout, plainPart } from '../../../algebra/layout.ts';
import { hasBasis, rank } from '../../../algebra/measure.ts';
import { mode } from '../../../algebra/modes.ts';
import { allStatic, onOffsets } from '../../../algebra/plain-numbers.ts';
import { WARP } from '../../../tensor/hardware.ts';
import type { Grid } from '../../pictures/picture.ts';

/** One thread holds one element as one of its values. */
export interface Holding {
  readonly element: string;
  readonly thread: number;
  readonly value: number;
}

/** From the cheapest to the dearest. */
const REACHES = ['none', 'registers', 'warp', 'shared', 'missing'] as const;

export interface Movement {
  /** How far the element that must go furthest has to go. */
  readonly reach: (typeof REACHES)[number];
  /** How many of the wanted values have to go that far, and of how many. */
  readonly counts: readonly [number, number];
  /** The first of them. */
  readonly witness?: { readonly to: Holding; readonly from?: Holding };
}

const MOST_PAIRS = 1 << 18;

/** Undefined unless the layout can be read as (thread, value) → element. */
export function holdingsOfLayout(given: AnyLayout): Holding[] | undefined {
  const layout = onOffsets(allStatic(given));
  if (rank(layout) !== 2 || hasBasis(plainPart(layout)) || sizeOf(layout) > MOST_PAIRS) return undefined;
  const [threads, element] = [sizeOf(mode(layout, 0)), evaluator(layout)];
  return Array.from({ length: sizeOf(layout) }, (_, pair) => ({
    element: String(element(pair)),
    thread: pair % threads,
    value: Math.floor(pair / threads),
  }));
}

/** Elements are named by their row and column, or the other way round. */
export function holdingsOfGrid({ rows, columns, holders }: Grid, transposed: boolean): Holding[] {
  const holdings: Holding[] = [];
  for (let cell = 0; holders && cell < rows.count * columns.count; cell++) {
    const place = [rows.start + Math.floor(cell / columns.count), columns.start + (cell % columns.count)];
    const element = `(${(transposed ? place.reverse() : place).join(',')})`;
    for (let i = holders.start[cell]; i < holders.start[cell + 1]; i++)
      holdings.push({ element, thread: holders.thread[i], value: holders.value[i] });
  }
  return holdings;
}

function distance(from: Holding, to: Holding): number {
  if (from.thread === to.thread) return from.value === to.value ? 0 : 1;
  return Math.floor(from.thread / WARP) === Math.floor(to.thread / WARP) ? 2 : 3;
}

/** Each wanted value comes from the nearest thread that has its element. */
export function movementBetween(have: readonly Holding[], want: readonly Holding[]): Movement {
  const keys = ({ element, thread, value }: Holding): string[] => [
    `${element} ${thread} ${value}`,
    `${element} ${thread}`,
    `${element} w${Math.floor(thread / WARP)}`,
    element,
  ];
  const sources = new Map(have.toReversed().flatMap((holding) => keys(holding).map((key) => [key, holding] as const)));
  let [furthest, many, witness]: [number, number, Movement['witness']] = [0, 0, undefined];
  for (const to of want) {
    const from = sources.get(keys(to).find((key) => sources.has(key)) ?? '');
    const far = from ? distance(from, to) : REACHES.length - 1;
    if (far > furthest) [furthest, many, witness] = [far, 0, { to, from }];
    if (far === furthest) many++;
  }
  return { reach: REACHES[furthest], counts: [many, want.length], witness };
}

export function describeMovement({ reach, counts, witness }: Movement, [a, b]: readonly string[]): string {
  if (!witness) return 'Every element stays in its register: no data moves.';
  const { from, to } = witness;
  const share = `${counts[0]} of ${count(counts[1], 'value')}`;
  if (!from) return `${a} lacks elements that ${b} holds (${share}), such as ${to.element} in T${to.thread}.`;
  const verdicts = {
    registers: `Data stays in each thread's registers, in another order (${share} change place).`,
    warp: `Data stays within its warp, so shuffles can move it (${share} change thread).`,
    shared: `Data must go through shared memory (${share} change warp).`,
  };
  const verdict = verdicts[reach as keyof typeof verdicts];
  return `${verdict} Element ${to.element} is T${from.thread} V${from.value} in ${a}, and T${to.thread} V${to.value} in ${b}.`;
}
