import type { Lanes } from '../../algebra/lanes.ts';
import type { Mask } from '../../tensor/mask.ts';
import { type Source, THREAD_BITS, THREAD_MASK, finestShift } from './shadow.ts';
import type { Release } from './signalling.ts';

// A stamp is `event << 10 | thread`, and 0 means never.
export const MOST_EVENTS = 2 ** (32 - THREAD_BITS) - 1;
const MOST_UNSTAMPED = 256;

/** An instruction, as one block runs it between two signals. It outlives the block, so it holds little. */
export interface Event extends Omit<Source, 'agent'> {
  epoch: number;
  agent?: number;
  /** Those of its cluster. */
  readonly releases: readonly Release[];
}

export interface GlobalVisit {
  /** An index into the launch's events. */
  readonly event: number;
  readonly at: Lanes;
  readonly bits: number;
  readonly mask: Mask;
}

/** Is told of each earlier access of a place that a thread reaches, unless both are reads. */
export type Judge = (thread: number, bit: number, event: number, other: number, wrote: boolean) => void;

/**
 * For each granule of a global buffer, its last write and two of its reads. Most buffers are only read, so reads are not
 * stamped until the first write.
 */
export class GlobalShadow {
  /** A granule has `1 << shift` bits. */
  private shift = 7;
  /** The writes, the latest reads, and reads by other threads that those replaced. Each is made when it is first needed. */
  private layers: (Uint32Array | undefined)[] = [];
  private unstamped: GlobalVisit[] | undefined;
  /** Set once there were too many reads to keep. */
  hasLostReads = false;

  constructor(
    private readonly size: number,
    stampsAtOnce: boolean,
  ) {
    this.unstamped = stampsAtOnce ? undefined : [];
  }

  get ignoresReads(): boolean {
    return this.hasLostReads && this.unstamped !== undefined;
  }

  visit(visit: GlobalVisit, writes: boolean, judge: Judge): void {
    const { unstamped } = this;
    if (unstamped && !writes) {
      this.hasLostReads = unstamped.push(visit) > MOST_UNSTAMPED;
      if (this.hasLostReads) unstamped.length = 0;
      return;
    }
    this.unstamped = undefined;
    for (const read of unstamped ?? []) this.stamp(read, false, judge);
    this.stamp(visit, writes, judge);
  }

  private layer(i: number): Uint32Array {
    return (this.layers[i] ??= new Uint32Array(Math.ceil(this.size / 2 ** this.shift)));
  }

  private refine({ at, bits, mask }: GlobalVisit): void {
    const shift = finestShift(at, bits, mask);
    if (shift >= this.shift) return;
    const by = this.shift - shift;
    this.shift = shift;
    this.layers = this.layers.map((old) => {
      if (!old) return undefined;
      const stamps = new Uint32Array(old.length << by);
      for (let i = 0; i < stamps.length; i++) stamps[i] = old[i >> by];
      return stamps;
    });
  }

  private stamp(visit: GlobalVisit, writes: boolean, judge: Judge): void {
    this.refine(visit);
    const { event, at, bits, mask } = visit;
    const { shift, size, layers } = this;
    const stamps = this.layer(writes ? 0 : 1);
    for (let thread = mask.first, { on } = mask; thread < on.length; thread++) {
      const start = typeof at === 'number' ? at : at[thread];
      if (!on[thread] || !(start >= 0 && start + bits <= size)) continue;
      for (let granule = start >>> shift, last = (start + bits - 1) >>> shift; granule <= last; granule++) {
        for (let i = 0; i < (writes ? layers.length : 1); i++) {
          const earlier = layers[i]?.[granule];
          if (earlier)
            judge(
              thread,
              Math.max(start, granule * 2 ** shift),
              earlier >>> THREAD_BITS,
              earlier & THREAD_MASK,
              i === 0,
            );
        }
        const [old, own] = [stamps[granule], event * 2 ** THREAD_BITS + thread];
        if (!writes && old !== 0 && old !== own) this.keepOther(granule, old, own);
        stamps[granule] = own;
      }
    }
  }

  /** A thread may read a place and then write it, so one read by another thread is worth keeping. */
  private keepOther(granule: number, old: number, own: number): void {
    if ((old & THREAD_MASK) !== (own & THREAD_MASK) || !this.layers[2]?.[granule]) this.layer(2)[granule] = old;
  }
}
