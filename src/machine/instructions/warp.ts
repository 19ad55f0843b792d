import { type Lanes, collapse, laneOf, newLanes } from '../../algebra/lanes.ts';
import { UINT } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { type Mask, union } from '../../tensor/mask.ts';
import { Scalar, wideScalar } from '../../tensor/scalar.ts';
import { type ThreadBlock, perOwner } from '../block.ts';
import { asScalar } from '../conversion.ts';
import { holdingsOf } from '../holdings.ts';
import type { Machine } from '../machine.ts';
import { allocateLocal, load, read, write } from '../memory.ts';
import { select } from '../merge.ts';
import { type Run, Unsupported } from '../signals.ts';
import { type Step, after, start } from '../step.ts';
import { isScheduled, waitUntil } from '../strand.ts';
import { pointee } from '../type.ts';
import { undefinedLane } from '../threads/undefined-lane.ts';
import { Cell, Struct, Unknown, type Value } from '../value.ts';
import { hasWholeWarps } from './transfer.ts';
import { noteAbsence, syncWarp } from '../threads/warp-meeting.ts';

// Shuffles, votes and reductions: the instructions by which the lanes of a warp read each other's registers. The lanes
// that a member mask names meet even if they are in different arms of a branch.

interface Arrival {
  readonly instruction: string;
  readonly threads: Mask;
  readonly value: Value;
  readonly partners: Arrival[];
  /** The threads that it names and that have neither come nor exited. */
  absent(): number[];
}

/** The threads that came, what each brought, and those that were named and did not come. */
interface Meeting {
  readonly present: Mask;
  readonly value: Value;
  readonly absent: readonly number[];
}

const waiting = perOwner<ThreadBlock, Set<Arrival>>(() => new Set());

const firstOf = (thread: number): number => thread - (thread % WARP);
const names = (members: Lanes, thread: number, other: number): boolean => ((laneOf(members, thread) >>> other) & 1) > 0;

function namedOthers({ on, lanes, count }: Mask, members: Lanes): number[] {
  const others: number[] = [];
  for (let first = 0; count < lanes && first < lanes; first += WARP) {
    const end = Math.min(lanes, first + WARP);
    let named = 0;
    for (let thread = first; thread < end; thread++) if (on[thread]) named |= laneOf(members, thread);
    for (let thread = first; thread < end; thread++) if (!on[thread] && (named >>> thread) & 1) others.push(thread);
  }
  return others;
}

function* awaitPartners(m: Machine, block: ThreadBlock, own: Arrival): Run<Meeting> {
  const open = waiting(block);
  for (const other of open) {
    if (other.instruction !== own.instruction || !other.absent().some((thread) => own.threads.on[thread])) continue;
    other.partners.push(own);
    own.partners.push(other);
  }
  open.add(own);
  // Lanes that skip the branch never come, so the wait ends when nothing else can run.
  yield* waitUntil(
    m,
    () => own.absent().length === 0,
    () => `at ${own.instruction}, for the other lanes of its mask`,
    true,
  );
  open.delete(own);
  noteAbsence(m, block, own.instruction, own.absent());
  return own.partners.reduce<Meeting>(
    ({ present, value, absent }, other) => ({
      present: union(present, other.threads) ?? present,
      value: select(other.threads, other.value, value),
      absent,
    }),
    { present: own.threads, value: own.value, absent: own.absent() },
  );
}

function meet(m: Machine, instruction: string, members: Lanes, value: Value): Step<Meeting> {
  const { mask: threads, block } = m;
  syncWarp(m, members);
  const [others, partners] = [namedOthers(threads, members), new Array<Arrival>()];
  const absent = (): number[] =>
    others.filter((thread) => block?.live?.on[thread] && !partners.some((other) => other.threads.on[thread]));
  return block && isScheduled(m) && absent().length > 0
    ? start(awaitPartners(m, block, { instruction, threads, value, partners, absent }))
    : { present: threads, value, absent: absent() };
}

const IN_OTHER_ARM = 'its mask names lanes that are in another arm of a branch';

export type ShuffleMode = 'idx' | 'up' | 'down' | 'bfly';

export interface Shuffle {
  readonly mode: ShuffleMode;
  readonly members: Lanes;
  /** The lane, the distance or the bits to flip. Only its low five bits count. */
  readonly operand: Lanes;
  /** Bits 0 to 4 are the last lane that may be read, or for `up` the first. Bits 8 to 12 mask off a lane's segment. */
  readonly control: Lanes;
}

/** The thread that a thread reads, or -1 if that is out of range, so that it reads itself. */
export function shuffleSource({ mode, operand, control }: Shuffle, thread: number): number {
  const [lane, by, bits] = [thread % WARP, laneOf(operand, thread) & 31, laneOf(control, thread)];
  const segment = (bits >> 8) & 31;
  const limit = (lane & segment) | (bits & 31 & ~segment);
  if (mode === 'up') return lane - by >= limit ? thread - by : -1;
  const wanted = mode === 'down' ? lane + by : mode === 'bfly' ? lane ^ by : (lane & segment) | (by & ~segment);
  return wanted <= limit ? thread - lane + wanted : -1;
}

/** A thread with a negative source gets `filler`. */
function gathered(m: Machine, given: Value, sources: Int32Array, filler?: number): Value {
  if (given instanceof Unknown) return new Unknown(given.cause, given.type);
  if (given instanceof Struct) {
    const field = (cell: Cell): Cell => new Cell(cell.name, gathered(m, load(m, cell), sources, filler), m.mask.count);
    return new Struct(given.type, new Map([...given.fields].map(([name, cell]) => [name, field(cell)])));
  }
  if (given instanceof Pointer && given.extent !== undefined) {
    const array = allocateLocal(m, pointee(given), given.extent);
    for (let i = 0; i < given.extent; i++)
      write(m, array.element(i), gathered(m, read(m, given.element(i)), sources, filler));
    return array.with({ extent: given.extent });
  }
  const value = asScalar(given);
  if (!value) throw new Unsupported('only numbers are followed through a shuffle');
  const { data, type, wide } = value;
  if (typeof data === 'number' && filler === undefined) return new Scalar(type, data, false, wide);
  if (wide)
    return wideScalar(
      type,
      Array.from(sources, (source) => (source < 0 ? BigInt(filler ?? 0) : value.exact(source))),
    );
  const [values, filled] = [newLanes(sources.length), type.round(filler ?? 0)];
  for (let thread = 0; thread < values.length; thread++)
    values[thread] = sources[thread] < 0 ? filled : laneOf(data, sources[thread]);
  return new Scalar(type, values);
}

/** What is known of an unknown number's differences between threads moves with it. */
function shuffledUnknown({ mask }: Machine, request: Shuffle, { cause, type, affine }: Unknown): Unknown {
  const moved = (base: Float64Array): Float64Array =>
    base.map((own, thread) => base[shuffleSource(request, thread)] ?? own);
  const form = affine && (typeof affine.base === 'number' ? affine : { ...affine, base: moved(affine.base) });
  return new Unknown(cause, type, undefined, hasWholeWarps(mask) ? form : undefined);
}

export function shuffle(m: Machine, request: Shuffle, given: Value): Step<Value> {
  holdingsOf(m)?.shuffled();
  return after(meet(m, `shfl.${request.mode}`, request.members, given), ({ present, value }) => {
    if (value instanceof Unknown) return shuffledUnknown(m, request, value);
    const { on, lanes } = m.mask;
    const sources = new Int32Array(lanes);
    let filler: number | undefined;
    for (let thread = 0; thread < lanes; thread++) {
      const source = on[thread] ? shuffleSource(request, thread) : -1;
      sources[thread] = source < 0 || source >= lanes ? thread : source;
      if (source < 0 || present.on[source]) continue;
      const isNamed = source < lanes && names(request.members, thread, source);
      const hasExited = isNamed && !m.block?.live?.on[source];
      if (isScheduled(m)) {
        const why =
          source >= lanes
            ? 'the block does not have'
            : hasExited
              ? 'has exited'
              : isNamed
                ? 'does not come here'
                : 'its mask does not name';
        filler ??= undefinedLane(m, thread, source, why);
        sources[thread] = -1;
      } else if (isNamed) {
        const exited = `thread ${thread} shuffles from thread ${source}, which has exited`;
        return new Unknown(hasExited ? m.unknown(exited).cause : IN_OTHER_ARM, asScalar(value)?.type);
      }
    }
    return gathered(m, value, sources, filler);
  });
}

/** Gives each running thread what `fold` makes of the threads that its mask names. */
function overMembers(
  m: Machine,
  instruction: string,
  members: Lanes,
  given: Scalar | Unknown,
  fold: (value: Scalar, threads: readonly number[], thread: number) => number,
): Step<Lanes | Unknown> {
  return after(meet(m, instruction, members, given), ({ present, value, absent }) => {
    if (!(value instanceof Scalar)) return value instanceof Unknown ? value : new Unknown(IN_OTHER_ARM);
    if (absent.length > 0 && m.mode === 'inspect') return new Unknown(IN_OTHER_ARM);
    const results = new Float64Array(m.mask.lanes);
    m.mask.forEach((thread) => {
      const warp = Array.from({ length: WARP }, (_, lane) => firstOf(thread) + lane);
      const threads = warp.filter((other) => present.on[other] && names(members, thread, other));
      results[thread] = fold(value, threads, thread);
    });
    return m.mask.uniform(results) ?? collapse(results);
  });
}

const bitsOf = (threads: readonly number[]): number => threads.reduce((bits, thread) => bits | (1 << thread), 0) >>> 0;

const typed = (type: Scalar['type']) => (result: Lanes | Unknown) =>
  result instanceof Unknown ? new Unknown(result.cause, type) : new Scalar(type, result);

const VOTES = {
  ballot: bitsOf,
  any: (ayes) => Number(ayes.length > 0),
  all: (ayes, count) => Number(ayes.length === count),
  uni: (ayes, count) => Number(ayes.length === 0 || ayes.length === count),
} satisfies Record<string, (ayes: readonly number[], count: number) => number>;

export type VoteMode = keyof typeof VOTES;

export function vote(m: Machine, mode: VoteMode, members: Lanes, holds: Scalar | Unknown): Step<Scalar | Unknown> {
  const count = ({ data }: Scalar, threads: readonly number[]): number =>
    VOTES[mode](
      threads.filter((thread) => laneOf(data, thread)),
      threads.length,
    );
  return after(overMembers(m, `vote.${mode}`, members, holds, count), typed(UINT));
}

/** `any` gives the lanes that have a thread's value, and `all` gives its members if they all do. */
export function match(
  m: Machine,
  mode: 'any' | 'all',
  members: Lanes,
  given: Scalar | Unknown,
): Step<Scalar | Unknown> {
  const alike = (value: Scalar, threads: readonly number[], thread: number): number => {
    const same = threads.filter((other) =>
      value.wide
        ? value.exact(other) === value.exact(thread)
        : Object.is(laneOf(value.data, other), laneOf(value.data, thread)),
    );
    return mode === 'any' || same.length === threads.length ? bitsOf(same) : 0;
  };
  return after(overMembers(m, `match.${mode}`, members, given, alike), typed(UINT));
}

export const REDUCTIONS = {
  add: (a, b) => a + b,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
} satisfies Record<string, (a: number, b: number) => number>;

export function reduce(
  m: Machine,
  combine: (a: number, b: number) => number,
  members: Lanes,
  given: Scalar | Unknown,
): Step<Scalar | Unknown> {
  const type = given.type ?? UINT;
  const fold = ({ data }: Scalar, threads: readonly number[], thread: number): number =>
    type.round(
      threads.slice(1).reduce((all, other) => combine(all, laneOf(data, other)), laneOf(data, threads[0] ?? thread)),
    );
  return after(overMembers(m, 'redux', members, given, fold), typed(type));
}

/** For each thread, a bit for each running lane of its warp. */
export function activeMask({ mask }: Machine): Lanes {
  const bits = new Float64Array(mask.lanes);
  for (let first = 0; first < mask.lanes; first += WARP) {
    const running = mask.on.subarray(first, first + WARP).reduce((all, on, lane) => all | (on << lane), 0);
    bits.fill(running >>> 0, first, first + WARP);
  }
  return mask.uniform(bits) ?? bits;
}
