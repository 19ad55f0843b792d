import { CuteError } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { type Lanes, addLanes, collapse, laneOf } from '../../algebra/lanes.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import type { Machine } from '../machine.ts';
import type { Signal } from '../observer.ts';
import type { Run } from '../signals.ts';
import { type Party, blockName, lineName, partyOf, reportFault } from '../fault.ts';
import { isNew } from './reported.ts';
import { byId } from './barrier.ts';
import { inBlockOfRank, perOwner, runningBlock } from '../block.ts';
import { type Clock, join } from '../order.ts';
import { isScheduled, waitUntil } from '../strand.ts';

// Each function acts once for each running thread, on the barrier that its own pointer names. In `inspect` mode they
// do nothing, and no wait blocks.

const MOST_ARRIVALS = 2 ** 20 - 1;

/** A phase ends when no arrival and no byte is outstanding. */
class MBarrier {
  /** How many phases have ended. */
  phase = 0;
  pending: number;
  bytes = 0;
  /** What the phase in progress has been told, and what the ended ones were. */
  readonly gathering: Clock = [];
  readonly released: Clock = [];
  /** Stands for the operations that complete on it. */
  agent: number | undefined;
  /** By warp, the phase for which a `try_wait` has last failed. */
  readonly refused = new Map<number, number>();
  /** Who initialised it, until a use that is not ordered after that has been reported. */
  origin: { readonly party: Party; readonly warp: number; readonly epoch: number } | undefined;

  constructor(
    public expected: number,
    /** Such as `full[1]`. */
    private readonly label: string,
    private readonly place: Signal['place'],
  ) {
    this.pending = expected;
  }

  get name(): string {
    return `the mbarrier \`${this.label}\``;
  }

  signal(kind: Signal['kind'], number = this.phase): Signal {
    return { kind, name: this.label, place: this.place, phase: { barrier: this, number } };
  }

  update(arrivals: number, bytes: number): void {
    if (arrivals > this.pending)
      throw new CuteError(
        `${this.name} gets more than the ${count(this.expected, 'arrival')} that it was initialised for in one phase`,
      );
    this.pending -= arrivals;
    this.bytes += bytes;
    if (this.pending > 0 || this.bytes !== 0) return;
    join(this.released, this.gathering);
    this.phase++;
    this.pending = this.expected;
  }

  /** The phase before the first counts as ended, with parity 1. */
  hasEnded(parity: number): boolean {
    return (this.phase & 1) !== (parity & 1);
  }

  get outstanding(): string {
    const arrivals = this.pending > 0 ? [`${this.pending} of its ${count(this.expected, 'arrival')}`] : [];
    if (this.bytes < 0) return `which got ${count(-this.bytes, 'byte')} more than it expects`;
    return `which lacks ${[...arrivals, ...(this.bytes > 0 ? [count(this.bytes, 'byte')] : [])].join(' and ')}`;
  }
}

const barriersIn = perOwner<Buffer, Map<number, MBarrier>>(() => new Map());

function labelOf({ name, region, at }: Pointer, thread: number): string {
  return `${name || 'shared'}[${(laneOf(at, thread) - (region?.start ?? 0)) / 64}]`;
}

export function barrierAt(pointer: Pointer, thread: number): MBarrier {
  const found = barriersIn(pointer.buffer).get(laneOf(pointer.at, thread));
  if (found) return found;
  throw new CuteError(`thread ${thread} uses the mbarrier \`${labelOf(pointer, thread)}\` before it is initialised`);
}

/** `mbarrier.init` */
export function initMBarrier(m: Machine, pointer: Pointer, arrivals: Lanes): void {
  if (!isScheduled(m)) return;
  if (pointer.buffer.space !== 'shared') throw new CuteError('an mbarrier must be in shared memory');
  m.mask.forEach((thread) => {
    const expected = laneOf(arrivals, thread);
    if (!(expected >= 1 && expected <= MOST_ARRIVALS))
      throw new CuteError(`an mbarrier counts 1 to ${MOST_ARRIVALS} arrivals, and not ${expected}`);
    const [bit, { index, firstWarp, cluster }] = [laneOf(pointer.at, thread), runningBlock(m)];
    const barrier = new MBarrier(expected, labelOf(pointer, thread), { buffer: pointer.buffer, bit });
    barrier.origin = { party: partyOf(index, thread, m), warp: firstWarp + (thread >> 5), epoch: cluster.order.epoch };
    barriersIn(pointer.buffer).set(bit, barrier);
  });
  m.probe?.signalled?.({ kind: 'init', name: pointer.name });
}

/** Another warp may use a barrier only after something has ordered it after the initialisation. */
function checkOrigin(m: Machine, barrier: MBarrier, warp: number): void {
  const [{ origin }, { index, firstWarp, cluster }] = [barrier, runningBlock(m)];
  if (!origin || origin.warp === warp || origin.epoch <= cluster.order.clocks[warp][origin.warp]) return;
  barrier.origin = undefined;
  if (m.trace.partlyFollowed.has(m.launch) || !isNew(m, origin.party.span)) return;
  const parties = [partyOf(index, m.mask.on.indexOf(1, (warp - firstWarp) * WARP), m), origin.party];
  const [here, there] = parties.map((party) => lineName(party, parties[0]));
  const other = origin.party.block === index ? '' : ` of ${blockName(origin.party.block)}`;
  const message = `race on ${barrier.name} in ${blockName(index)}: thread ${parties[0].thread} uses it on ${here}, and thread ${origin.party.thread}${other} initialises it on ${there}, with no barrier between them`;
  reportFault(m, { kind: 'race', severity: 'error', message, parties });
}

export interface Arrival {
  /** How many arrivals each thread makes: 1 unless given. 0 for a bare `expect_tx` or `complete_tx`. */
  readonly count?: Lanes;
  /** Bytes to expect before arriving. Negative for `complete_tx`. */
  readonly bytes?: Lanes;
  /** The block of the cluster whose barrier is meant, if it is not that of the pointer. */
  readonly rank?: Lanes;
  /** `arrive_drop`: later phases expect that many fewer. */
  readonly drops?: boolean;
}

/** 1 for each thread of that thread's warp. */
const warpFlags = ({ mask }: Machine, thread: number): Lanes =>
  Float64Array.from(mask.on, (_, other) => Number(other >> 5 === thread >> 5));

/** Gives each thread the number of the phase that it arrived in. Its parity is what to wait for. */
export function arriveOnMBarrier(m: Machine, pointer: Pointer, arrival: Arrival = {}): Lanes {
  if (!isScheduled(m)) return 0;
  const { count = 1, bytes = 0, rank, drops } = arrival;
  const { firstWarp, cluster } = runningBlock(m);
  const phases = new Float64Array(m.mask.lanes);
  let last: readonly [MBarrier, number] | undefined;
  m.mask.forEach((thread) => {
    const barrier = barrierAt(rank === undefined ? pointer : inBlockOfRank(m, pointer, laneOf(rank, thread)), thread);
    const warp = firstWarp + Math.floor(thread / WARP);
    if (last?.[0] !== barrier || last[1] !== warp) {
      checkOrigin(m, barrier, warp);
      cluster.order.release([warp], barrier.gathering);
      m.probe?.signalled?.({
        ...barrier.signal('arrive'),
        amount: laneOf(bytes, thread),
        threads: m.mask.where(warpFlags(m, thread)),
      });
    }
    last = [barrier, warp];
    phases[thread] = barrier.phase;
    if (drops) barrier.expected -= laneOf(count, thread);
    barrier.update(laneOf(count, thread), laneOf(bytes, thread));
  });
  return m.mask.uniform(phases) ?? phases;
}

function* awaitPhase(m: Machine, pointer: Pointer, parity: Lanes, polls: boolean): Run<Lanes> {
  m.barrier('block');
  if (!isScheduled(m)) return 1;
  const { mask } = m;
  const { firstWarp, cluster } = runningBlock(m);
  const isUniform = mask.uniform(pointer.at) !== undefined && mask.uniform(parity) !== undefined;
  const askers: number[] = [];
  if (isUniform) askers.push(mask.first);
  else mask.forEach((thread) => askers.push(thread));
  // A thread that is waiting when its phase ends goes on, even if the next phase ends before its turn comes.
  const phases = new Map(askers.map((thread) => [thread, barrierAt(pointer, thread).phase]));
  const passes = (thread: number): boolean => {
    const barrier = barrierAt(pointer, thread);
    return barrier.hasEnded(laneOf(parity, thread)) || barrier.phase !== phases.get(thread);
  };
  const reason = (): string => {
    const thread = askers.find((asker) => !passes(asker)) ?? mask.first;
    const { name, phase, outstanding } = barrierAt(pointer, thread);
    return `for phase ${phase} of ${name}, ${outstanding}`;
  };
  const warpsOf = (thread: number): number[] =>
    isUniform ? runningBlock(m).warps(mask) : [firstWarp + Math.floor(thread / WARP)];
  for (const thread of askers) for (const warp of warpsOf(thread)) checkOrigin(m, barrierAt(pointer, thread), warp);
  const watched = barrierAt(pointer, mask.first);
  const awaited = watched.phase - Number(watched.hasEnded(laneOf(parity, mask.first)));
  m.probe?.signalled?.({ ...watched.signal('wait', awaited), reason });
  yield* waitUntil(m, () => askers.every(passes), reason, polls);
  const passed = askers.filter(passes);
  if (passed.length > 0) m.probe?.signalled?.(watched.signal('pass', awaited));
  for (const thread of passed) cluster.order.acquire(warpsOf(thread), barrierAt(pointer, thread).released);
  return isUniform ? passed.length : collapse(Float64Array.from(mask.on, (_, t) => Number(passed.includes(t))));
}

/** Holds the running threads until the phase of that parity has ended. */
export function* waitOnMBarrier(m: Machine, pointer: Pointer, parity: Lanes): Run<void> {
  const { mask } = m;
  // Warpgroups that take turns wait on one line for different phases. Only those that are held count as waiting.
  for (const [, threads] of byId(mask, isScheduled(m) ? addLanes(pointer.at, parity) : 0)) {
    m.mask = threads;
    yield* awaitPhase(m, pointer, parity, false);
  }
  m.mask = mask;
}

/** A GPU may give up on a phase at any time. So a warp's first try fails, unless it already knows that the phase has ended. */
function failsFirst(m: Machine, pointer: Pointer, parity: Lanes): boolean {
  const [block, { mask }] = [runningBlock(m), m];
  const barrier = barrierAt(pointer, mask.first);
  const hasEnded = barrier.hasEnded(laneOf(parity, mask.first));
  const phase = barrier.phase - Number(hasEnded);
  const isKnown = (warp: number): boolean =>
    hasEnded &&
    barrier.released.every((epoch, agent) => agent === warp || epoch <= block.cluster.order.clocks[warp][agent]);
  const failing = block.warps(mask).filter((warp) => barrier.refused.get(warp) !== phase && !isKnown(warp));
  for (const warp of failing) barrier.refused.set(warp, phase);
  return failing.length > 0;
}

/** `try_wait` and `test_wait`: lets other strands run first, and gives 1 for each thread whose phase has then ended. */
export function* tryWaitOnMBarrier(m: Machine, pointer: Pointer, parity: Lanes): Run<Lanes> {
  return isScheduled(m) && failsFirst(m, pointer, parity) ? 0 : yield* awaitPhase(m, pointer, parity, true);
}
