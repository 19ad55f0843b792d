import { laneOf } from '../../algebra/lanes.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Mask, union } from '../../tensor/mask.ts';
import { type Grid, perOwner } from '../block.ts';
import type { Touch } from '../guard.ts';
import type { Machine } from '../machine.ts';

// A thread that spins lets the others run, since one of them has to set the flag or free the lock.

/** A place that is polled this often in a row is waited on. */
const POLLS_OF_A_SPIN = 64;

interface Polling {
  address: number;
  polls: number;
}

interface Spin {
  readonly global: Polling;
  readonly shared: Polling;
  /** Those that spin, by the first thread of each strand. */
  readonly threads: Map<number, Mask>;
  isLock: boolean;
}

export const spinOf = perOwner((_grid: Grid): Spin => ({
  global: { address: NaN, polls: 0 },
  shared: { address: NaN, polls: 0 },
  threads: new Map(),
  isLock: false,
}));

export const isLong = ({ polls }: Polling): boolean => polls > POLLS_OF_A_SPIN;

export function noteSpin(m: Machine, grid: Grid, touch: Touch): void {
  const { pointer, writes, atomic, mask = m.mask } = touch;
  const isShared = pointer.buffer.space !== 'global';
  if (isShared && !m.isPolling && !m.isSpinning) return;
  const spin = spinOf(grid);
  const polling = isShared ? spin.shared : spin.global;
  const isPoll = m.isPolling && (atomic || (!writes && (!isShared || pointer.isVolatile || m.isVolatile)));
  const address = isPoll ? pointer.buffer.address + laneOf(touch.at, mask.first) / 8 : NaN;
  polling.polls = address === polling.address ? polling.polls + 1 : 0;
  polling.address = address;
  m.isSpinning = isLong(spin.global) || isLong(spin.shared);
  if (!m.isSpinning) spin.threads.clear();
  else if (isLong(polling)) {
    spin.threads.set(mask.first, mask);
    spin.isLock = atomic === 'cas' || atomic === 'exch';
  }
}

/** Finer groups, in which the spinning warps run apart from the others, or else each thread that spins on a lock. */
export function apartFromSpin(grid: Grid, groups: readonly Mask[]): readonly Mask[] | undefined {
  const spin = spinOf(grid);
  const threads = [...spin.threads.values()].reduce<Mask | undefined>(union, undefined);
  if (!threads) return undefined;
  const holdsOthers = ({ on }: Mask): boolean =>
    on.some((own, i) => own && threads.on[i]) && on.some((own, i) => own && !threads.on[i]);
  if (!groups.some(holdsOthers)) return undefined;
  for (const unit of spin.isLock ? [WARP, 1] : [WARP]) {
    const keyOf = (first: number): number => (threads.on.subarray(first, first + unit).includes(1) ? first : -1);
    const finer = groups.flatMap((group) => splitBy(group, unit, keyOf));
    if (finer.length > groups.length) return finer;
  }
  return undefined;
}

/** Puts together the `unit`s of threads that have one key. `keyOf` gets the first thread of a unit. */
export function splitBy({ on }: Mask, unit: number, keyOf: (first: number) => unknown): Mask[] {
  const parts = new Map<unknown, Uint8Array>();
  on.forEach((running, thread) => {
    if (!running) return;
    const key = keyOf(thread - (thread % unit));
    const part = parts.get(key) ?? new Uint8Array(on.length);
    part[thread] = 1;
    parts.set(key, part);
  });
  return [...parts.values()].map((part) => new Mask(part));
}
