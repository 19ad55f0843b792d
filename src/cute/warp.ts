import { type Lanes, collapse, laneOf } from '../algebra/lanes.ts';
import { BOOL, INT, UINT } from '../numerics/scalar-type.ts';
import { WARP } from '../tensor/hardware.ts';
import { Scalar, wideScalar } from '../tensor/scalar.ts';
import { asScalar, truth } from '../machine/conversion.ts';
import type { Machine } from '../machine/machine.ts';
import { load } from '../machine/memory.ts';
import { holdingsOf } from '../machine/holdings.ts';
import { UnknownOperand, Unsupported } from '../machine/signals.ts';
import { syncWarp } from '../machine/threads/barrier.ts';
import { Cell, Struct, Unknown, type Value } from '../machine/value.ts';
import { type Call, type Definition, fn } from './builtin.ts';

// Shuffles, votes and reductions: the instructions by which the lanes of a warp read each other's registers.

/** The lane that a lane reads, given its operand. A segment has `width` lanes. One that would look outside reads itself. */
const SHUFFLES = {
  idx: (lane, wanted, width) => lane - (lane % width) + (wanted & (width - 1)),
  up: (lane, by, width) => (lane % width >= by ? lane - by : lane),
  down: (lane, by, width) => ((lane % width) + by < width ? lane + by : lane),
  // It may read from earlier segments, but not from later ones.
  bfly: (lane, bits, width) => (Math.floor((lane ^ bits) / width) > Math.floor(lane / width) ? lane : lane ^ bits),
} satisfies Record<string, (lane: number, operand: number, width: number) => number>;

export type ShuffleMode = keyof typeof SHUFFLES;

export function shuffle(m: Machine, mode: ShuffleMode, given: Value, operand: Lanes, width: number): Value {
  syncWarp(m);
  holdingsOf(m)?.shuffled();
  if (given instanceof Unknown) return given;
  if (given instanceof Struct) {
    const field = (cell: Cell): Cell =>
      new Cell(cell.name, shuffle(m, mode, load(m, cell), operand, width), m.mask.count);
    return new Struct(given.type, new Map([...given.fields].map(([name, cell]) => [name, field(cell)])));
  }
  const value = asScalar(given);
  if (!value) throw new Unsupported('only numbers are followed through a shuffle');
  const { data, type } = value;
  if (typeof data === 'number') return new Scalar(type, data, false, value.wide);
  if (Number.isNaN(width)) throw new UnknownOperand('the width of the shuffle is not known');
  const source = (thread: number): number => {
    const wanted = thread - (thread % WARP) + SHUFFLES[mode](thread % WARP, laneOf(operand, thread), width);
    return wanted < data.length ? wanted : thread;
  };
  if (value.wide)
    return wideScalar(
      type,
      Array.from(data, (_, thread) => value.exact(source(thread))),
    );
  return new Scalar(
    type,
    data.map((_, thread) => data[source(thread)]),
  );
}

/** For each running thread, a fold over the running lanes of its warp that its member mask names. */
function overMembers(c: Call, f: (thread: number, members: readonly number[]) => number): Lanes {
  const { mask } = c.m;
  const named = c.scalar(0).data;
  const results = new Float64Array(mask.lanes);
  syncWarp(c.m);
  mask.forEach((thread) => {
    const first = thread - (thread % WARP);
    const lanes = Array.from({ length: WARP }, (_, lane) => first + lane);
    results[thread] = f(
      thread,
      lanes.filter((other) => mask.on[other] && (laneOf(named, thread) >>> other) & 1),
    );
  });
  return mask.uniform(results) ?? collapse(results);
}

const bitsOf = (threads: readonly number[]): number => threads.reduce((bits, thread) => bits | (1 << thread), 0) >>> 0;

function vote(type: typeof UINT, f: (ayes: readonly number[], members: number) => number): (c: Call) => Value {
  return (c) => {
    const holds = truth(c.m, c.value(1));
    if (holds instanceof Unknown) return (syncWarp(c.m), new Unknown(holds.reason, type));
    const count = (_: number, members: readonly number[]): number =>
      f(
        members.filter((thread) => laneOf(holds, thread)),
        members.length,
      );
    return new Scalar(type, overMembers(c, count));
  };
}

const REDUCTIONS: Readonly<Record<string, (a: number, b: number) => number>> = {
  add: (a, b) => a + b,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

function reduce(c: Call, f: (a: number, b: number) => number): Value {
  const { type, data } = c.scalar(1);
  const own = type === BOOL ? INT : type;
  const fold = (thread: number, [first = thread, ...others]: readonly number[]): number =>
    own.round(others.reduce((total, other) => f(total, laneOf(data, other)), laneOf(data, first)));
  return new Scalar(own, overMembers(c, fold));
}

function matchAny(c: Call): Value {
  const { data } = c.scalar(1);
  const alike = (thread: number, members: readonly number[]): number =>
    bitsOf(members.filter((other) => laneOf(data, other) === laneOf(data, thread)));
  return new Scalar(UINT, overMembers(c, alike));
}

const SHUFFLE_FORMS = [
  ['idx', '__shfl_sync(mask, value, lane, [width])', "Reads that lane's value."],
  ['up', '__shfl_up_sync(mask, value, by, [width])', 'Reads the value of the lane that many below.'],
  ['down', '__shfl_down_sync(mask, value, by, [width])', 'Reads the value of the lane that many above.'],
  [
    'bfly',
    '__shfl_xor_sync(mask, value, bits, [width])',
    'Reads the value of the lane whose number differs in these bits.',
  ],
] as const;

export const warpDefinitions: readonly Definition[] = [
  ...SHUFFLE_FORMS.map(([mode, signature, help]) =>
    fn(signature, help, (c) =>
      shuffle(c.m, mode, c.value(1), c.scalar(2).data, c.args.length > 3 ? c.number(3) : WARP),
    ),
  ),
  fn('__ballot_sync(mask, predicate)', 'One bit for each lane in which the predicate holds.', vote(UINT, bitsOf)),
  fn(
    '__any_sync(mask, predicate)',
    'Whether it holds in any lane.',
    vote(INT, (ayes) => Number(ayes.length > 0)),
  ),
  fn(
    '__all_sync(mask, predicate)',
    'Whether it holds in all lanes.',
    vote(INT, (ayes, members) => Number(ayes.length === members)),
  ),
  fn('__match_any_sync(mask, value)', 'One bit for each lane that has the same value.', matchAny),
  ...Object.entries(REDUCTIONS).map(([name, f]) =>
    fn(`__reduce_${name}_sync(mask, value)`, "Combines the lanes' integers.", (c) => reduce(c, f)),
  ),
];
