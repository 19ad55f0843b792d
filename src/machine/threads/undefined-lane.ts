import { type Grid, perOwner } from '../block.ts';
import { type Fault, blockName, momentOf, partyOf } from '../fault.ts';
import type { Machine } from '../machine.ts';
import type { Span } from '../span.ts';

// A shuffle from a lane that takes no part gives an undefined value. A reduction over part of a warp may never use it. So the
// lane gives 0, as hardware mostly does, and the launch runs again with another value, to see if the result changes.

const OTHER_VALUE = 20_011;

export interface UndefinedLanes {
  /** By shuffle, what to report if its result matters. */
  readonly faults: Map<Span, Omit<Fault, 'launch'>>;
  /** The shuffle that gives the other value. */
  varied: Span | undefined;
}

export const undefinedLanesOf = perOwner<Grid, UndefinedLanes>(() => ({ faults: new Map(), varied: undefined }));

/** The value that a thread gets. `why` completes "thread 20, which…". */
export function undefinedLane(m: Machine, thread: number, source: number, why: string): number {
  if (!m.block) return 0;
  const [{ faults, varied }, { index }] = [undefinedLanesOf(m.block.cluster.grid), m.block];
  if (!faults.has(m.span)) {
    const message = `undefined shuffle: thread ${thread} of ${blockName(index)} shuffles from thread ${source}, which ${why}, and the kernel's result depends on that value`;
    const parties = [partyOf(index, thread, m)];
    faults.set(m.span, { kind: 'uninitialised', severity: 'error', message, parties, moment: momentOf(m) });
  }
  return varied === m.span ? OTHER_VALUE : 0;
}
