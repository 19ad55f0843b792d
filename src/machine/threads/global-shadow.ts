import type { Lanes } from '../../algebra/lanes.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { Release } from './release.ts';
import { type Source, THREAD_BITS, THREAD_MASK, finestShift } from './shadow.ts';
import { StampTable } from './stamp-table.ts';

// A stamp is `event << 10 | thread`, and 0 means never.
export const MOST_EVENTS = 2 ** (32 - THREAD_BITS) - 1;
/** The addresses that are kept of a buffer that needs no stamps yet. */
const MOST_UNSTAMPED = 1 << 14;

/** An instruction, as one block runs it between two signals. It outlives the block, so it holds little. */
export interface Event extends Omit<Source, 'agent'> {
  readonly writes: boolean;
  epoch: number;
  agent?: number;
  /** Stands for its cluster. */
  readonly home: object;
  /** For a flag's store. */
  vouchesFor: Release | undefined;
  /** Set once a thread has polled it, which shows it to be a flag's store. */
  isPolled: boolean;
}

export interface GlobalVisit {
  /** An index into the launch's events. */
  readonly event: number;
  readonly at: Lanes;
  readonly bits: number;
  readonly mask: Mask;
}

/** Is told of each earlier access of a place that a thread reaches, unless both are reads. */
export type Judge = (thread: number, bit: number, event: Event, other: number) => void;

/** A buffer that is only read, or of which no byte is written twice, has no race. That takes a bit for each byte to tell. */
export class Usage {
  /** Undefined once there are too many to keep. */
  visits: GlobalVisit[] | undefined = [];
  private addresses = 0;
  private isRead = false;
  private written: Uint8Array | undefined = undefined;

  constructor(private readonly size: number) {}

  /** Notes an access, and gives false if it may conflict with an earlier one or with itself. */
  admits(at: Lanes, bits: number, { on, first }: Mask, writes: boolean): boolean {
    this.isRead ||= !writes;
    if (!writes) return !this.written;
    if (this.isRead) return false;
    const { size } = this;
    const written = (this.written ??= new Uint8Array(Math.ceil(size / 64)));
    for (let thread = first; thread < on.length; thread++) {
      const start = typeof at === 'number' ? at : at[thread];
      if (!on[thread] || !(start >= 0 && start + bits <= size)) continue;
      for (let byte = start >>> 3, end = (start + bits + 7) >>> 3; byte < end; byte = (byte | 7) + 1) {
        const flags = ((1 << Math.min(8, end - byte)) - 1) << (byte & 7);
        if (written[byte >>> 3] & flags) return false;
        written[byte >>> 3] |= flags;
      }
    }
    return true;
  }

  keep(visit: GlobalVisit): void {
    this.addresses += typeof visit.at === 'number' ? 32 : visit.at.length;
    if (this.addresses > MOST_UNSTAMPED) this.visits = undefined;
    // Lanes are cut from a large array, which one that is kept would keep alive.
    else this.visits?.push({ ...visit, at: typeof visit.at === 'number' ? visit.at : visit.at.slice() });
  }
}

/**
 * For each granule of a global buffer, its last access. Only if another kind or another thread replaces that, it also has
 * the last write and one earlier read. A kernel that updates each element in place thus needs one stamp for each.
 */
export class GlobalShadow {
  /** A granule has `1 << shift` bits. */
  private shift = 7;
  private last: StampTable;
  private write: StampTable | undefined = undefined;
  private read: StampTable | undefined = undefined;

  constructor(
    private readonly size: number,
    private readonly events: readonly Event[],
  ) {
    this.last = new StampTable(Math.ceil(size / 128));
  }

  private refine({ at, bits, mask }: GlobalVisit): void {
    const by = this.shift - finestShift(at, bits, mask);
    if (by <= 0) return;
    this.shift -= by;
    [this.last, this.write, this.read] = [this.last.refined(by), this.write?.refined(by), this.read?.refined(by)];
  }

  visit(visit: GlobalVisit, judge: Judge): void {
    this.refine(visit);
    const { event, at, bits, mask } = visit;
    const { shift, size, last, events } = this;
    const { writes } = events[event];
    const tell = (stamp: number | undefined, thread: number, bit: number): void => {
      if (stamp && (writes || events[stamp >>> THREAD_BITS].writes))
        judge(thread, bit, events[stamp >>> THREAD_BITS], stamp & THREAD_MASK);
    };
    for (let thread = mask.first, { on } = mask; thread < on.length; thread++) {
      const start = typeof at === 'number' ? at : at[thread];
      if (!on[thread] || !(start >= 0 && start + bits <= size)) continue;
      const own = event * 2 ** THREAD_BITS + thread;
      for (let granule = start >>> shift, end = (start + bits - 1) >>> shift; granule <= end; granule++) {
        const old = last.get(granule);
        last.set(granule, own);
        if (old === 0 || old === own) continue;
        const bit = Math.max(start, (granule << shift) >>> 0);
        tell(old, thread, bit);
        tell(this.write?.get(granule), thread, bit);
        if (writes) tell(this.read?.get(granule), thread, bit);
        this.keep(granule, old, own);
      }
    }
  }

  /** How little is likely to order two accesses: 0 for one thread, and then for one warp, one block and any two. */
  private distance(a: number, b: number): number {
    if (this.events[a >>> THREAD_BITS].block !== this.events[b >>> THREAD_BITS].block) return 3;
    const threads = (a ^ b) & THREAD_MASK;
    return threads >= 32 ? 2 : Number(threads > 0);
  }

  /** Keeps of a stamp that is replaced what the new one cannot stand for. */
  private keep(granule: number, old: number, own: number): void {
    const [before, now] = [this.events[old >>> THREAD_BITS], this.events[own >>> THREAD_BITS]];
    const isAtomic = now.role !== undefined && now.op !== '';
    if (!before.writes) {
      const [distance, kept] = [this.distance(old, own), this.read?.get(granule)];
      if (distance > 0 && (!kept || distance >= this.distance(kept, own)))
        (this.read ??= new StampTable(this.last.length)).set(granule, old);
    } else if (!now.writes || (isAtomic && before.op === '')) {
      (this.write ??= new StampTable(this.last.length)).set(granule, old);
    }
    if (now.writes && !isAtomic && this.write?.get(granule)) this.write.set(granule, 0);
  }
}
