import { type Lanes, indexMask, laneOf } from '../../algebra/lanes.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { Span } from '../span.ts';
import type { ThreadBlock } from '../block.ts';
import type { Site } from '../fault.ts';
import { type Flight, IN_FLIGHT } from '../guard.ts';
import type { Clock, Order } from '../order.ts';

// A stamp is two integers: an epoch, and `source << 10 | thread`. Epoch 0 means never.
export const THREAD_BITS = 10;
const MOST_UNSTAMPED = 256;
export const THREAD_MASK = (1 << THREAD_BITS) - 1;

/** An instruction of the text, as one block runs it. */
export interface Source extends Site {
  readonly op: string;
  readonly block: Pick<ThreadBlock, 'index' | 'firstWarp'>;
  /** `flag` is declared to be one, `signal` may be one, and `conditional` is an atomic that writes only if a test holds. */
  readonly role?: 'flag' | 'signal' | 'conditional';
  readonly isBlockScoped?: boolean;
  /** Set once an mbarrier tracks it. Otherwise its agent is the thread's warp. */
  readonly agent?: number;
}

export class Sources {
  readonly list: Source[] = [];
  private readonly bySpan = new Map<Span, number[]>();

  idOf(source: Source): number {
    const ids = this.bySpan.get(source.span) ?? [];
    const found = ids.find((id) => {
      const { op, block, agent, path, role } = this.list[id];
      return (
        op === source.op &&
        role === source.role &&
        block === source.block &&
        agent === source.agent &&
        path === source.path
      );
    });
    if (found !== undefined) return found;
    this.bySpan.set(source.span, [...ids, this.list.length]);
    return this.list.push(source) - 1;
  }
}

/** An earlier access that nothing orders before the present one. Absent `source` means that nothing wrote there. */
export interface Conflict {
  readonly thread: number;
  readonly bit: number;
  readonly earlier?: { source: Source; thread: number; wrote: boolean; inFlight: boolean };
}

export interface Visit {
  readonly source: Source;
  readonly places: { readonly at: Lanes };
  readonly bits: number;
  readonly mask: Mask;
  readonly flight?: Flight;
}

/** The widest granule, from 1 to 16 bytes, that the edges of these accesses fall on. */
export function finestShift(at: Lanes, bits: number, mask: Mask): number {
  let edges = bits | 128;
  if (typeof at === 'number') edges |= at;
  else for (let thread = mask.first; thread < at.length; thread++) if (mask.on[thread]) edges |= at[thread];
  return Math.max(3, 31 - Math.clz32(edges & -edges));
}

/**
 * For each granule of a shared buffer, its last write, and its last read by each warp. Granules start at 16 bytes and
 * are halved when a narrower access comes, so a kernel that moves vectors costs little.
 */
export class Shadow {
  /** A granule has `1 << shift` bits. */
  private shift = 7;
  /** Each granule has `stride` integers: the write's stamp, then a read's for each warp. */
  private readonly stride: number;
  private stamps: Int32Array;
  /** Reads that no write can have raced with. Most are over, by a barrier, before any write comes to look for their stamps. */
  private unstamped: { readonly visit: Visit; readonly epoch: number }[] = [];
  /** A buffer that an asynchronous operation writes stays at that operation's epoch, so its reads are always stamped. */
  private latestWrite = 0;
  /** Of the reads that have stamps. */
  private latestRead = 0;
  /** How many granules nothing has written. */
  private unwritten: number;

  constructor(
    private readonly size: number,
    warps: number,
    private readonly order: Order,
    private readonly sources: Sources,
  ) {
    this.stride = 2 + 2 * warps;
    this.unwritten = Math.ceil(size / 128);
    this.stamps = new Int32Array(this.unwritten * this.stride);
  }

  private refine({ places: { at }, bits, mask }: Visit): void {
    if (this.shift <= 3) return;
    const shift = finestShift(at, bits, mask);
    if (shift >= this.shift) return;
    const { stamps: old, stride } = this;
    const by = this.shift - shift;
    this.stamps = new Int32Array(old.length << by);
    this.shift = shift;
    this.unwritten *= 1 << by;
    if (this.latestWrite + this.latestRead === 0) return;
    for (let granule = 0; granule < this.stamps.length / stride; granule++) {
      const from = (granule >> by) * stride;
      for (let i = 0; i < stride; i++) this.stamps[granule * stride + i] = old[from + i];
    }
  }

  /** Stamps an access, and tells `found` of each conflict. */
  visit(visit: Visit, writes: boolean, found: (conflict: Conflict) => void): void {
    const { order, unstamped } = this;
    const settled = order.settled;
    if (unstamped.length > 0 && unstamped[unstamped.length - 1].epoch <= settled) unstamped.length = 0;
    const isSafe = !writes && !visit.flight && this.latestWrite <= settled && unstamped.length < MOST_UNSTAMPED;
    if (isSafe && (this.unwritten === 0 || this.isWritten(visit)))
      return void unstamped.push({ visit, epoch: order.epoch });
    for (const read of unstamped.splice(0)) this.stamp(read.visit, false, read.epoch, () => undefined);
    const epoch = visit.flight?.epoch ?? order.epoch;
    this.stamp(visit, writes, epoch, found);
    if (writes) this.latestWrite = Math.max(this.latestWrite, epoch);
  }

  /** The first place of an access that an ordinary store wrote, and that the clock does not cover. */
  uncovered({ places: { at }, bits, mask }: Visit, clock: Clock): Required<Conflict> | undefined {
    const { stamps, stride, shift, sources } = this;
    const start = laneOf(at, mask.first);
    for (let granule = start >> shift; granule <= (start + bits - 1) >> shift; granule++) {
      const [epoch, stamp] = [stamps[granule * stride], stamps[granule * stride + 1]];
      const [source, thread] = [epoch > 0 && sources.list[stamp >> THREAD_BITS], stamp & THREAD_MASK];
      if (source && source.op === '' && epoch > (clock[source.block.firstWarp + (thread >> 5)] ?? 0))
        return { thread: mask.first, bit: granule << shift, earlier: { source, thread, wrote: true, inFlight: false } };
    }
    return undefined;
  }

  private isWritten({ places: { at }, bits, mask }: Visit): boolean {
    const { stamps, stride, shift } = this;
    for (let thread = mask.first, { on } = mask; thread < on.length; thread++) {
      if (on[thread] === 0) continue;
      const start = (typeof at === 'number' ? at : at[thread]) | 0;
      for (let granule = start >> shift; granule <= (start + bits - 1) >> shift; granule++)
        if (!(stamps[granule * stride] > 0)) return false;
    }
    return true;
  }

  private stamp(visit: Visit, writes: boolean, epoch: number, found: (conflict: Conflict) => void): void {
    this.refine(visit);
    const {
      source,
      places: { at },
      bits,
      mask,
      flight,
    } = visit;
    const { stamps, stride, shift, size } = this;
    const { firstWarp } = source.block;
    const own = this.sources.idOf(source) << THREAD_BITS;
    const checked = writes && this.latestRead > this.order.settled ? stride : 2;
    if (!writes) this.latestRead = Math.max(this.latestRead, epoch);
    const { on } = mask;
    const starts = typeof at === 'number' ? Float64Array.of(at) : at;
    const inStarts = indexMask(starts);
    for (let thread = mask.first, warp = -1, settled = 0; thread < on.length; thread++) {
      const exact = starts[thread & inStarts];
      if (on[thread] === 0 || !(exact >= 0 && exact + bits <= size)) continue;
      const start = exact | 0;
      if (warp !== firstWarp + (thread >> 5)) settled = this.order.settledFor((warp = firstWarp + (thread >> 5)));
      const slot = writes ? 0 : 2 + 2 * (thread >> 5);
      for (let granule = start >> shift, last = (start + bits - 1) >> shift; granule <= last; granule++) {
        const base = granule * stride;
        if (stamps[base] === 0 && writes) this.unwritten--;
        else if (stamps[base] === 0) found({ thread, bit: Math.max(start, granule << shift) });
        for (let i = base; i < base + checked; i += 2) {
          if (stamps[i] <= settled) continue;
          const earlier = this.unordered(i, i === base, thread, warp, writes && flight !== undefined);
          if (earlier) found({ thread, bit: Math.max(start, granule << shift), earlier });
        }
        stamps[base + slot] = epoch;
        stamps[base + slot + 1] = own | thread;
      }
    }
    flight?.landings.push((threads, agent) => this.land(visit, writes, threads, agent));
  }

  /** The access of the stamp at `i`, unless it is ordered before this thread's. Asynchronous writes of one thread are in order. */
  private unordered(
    i: number,
    wrote: boolean,
    thread: number,
    warp: number,
    isAsyncWrite: boolean,
  ): Conflict['earlier'] {
    const { stamps } = this;
    const source = this.sources.list[stamps[i + 1] >> THREAD_BITS];
    const other = stamps[i + 1] & THREAD_MASK;
    const agent = source.agent ?? source.block.firstWarp + (other >> 5);
    if (this.order.hasEnded(stamps[i], agent, other, warp, thread)) return undefined;
    const inFlight = stamps[i] >= IN_FLIGHT;
    if (other === thread && agent === warp && (!inFlight || (isAsyncWrite && wrote))) return undefined;
    return { source, thread: other, wrote, inFlight };
  }

  private land(
    { source, places: { at }, bits, mask, flight }: Visit,
    writes: boolean,
    threads: Mask,
    agent?: number,
  ): void {
    const { stamps, stride, shift, size } = this;
    const own = this.sources.idOf({ ...source, agent }) << THREAD_BITS;
    for (let thread = mask.first; thread < mask.lanes; thread++) {
      const start = laneOf(at, thread);
      if (!mask.on[thread] || !threads.on[thread] || !(start >= 0 && start + bits <= size)) continue;
      const slot = writes ? 0 : 2 + 2 * (thread >> 5);
      for (let granule = start >> shift, last = (start + bits - 1) >> shift; granule <= last; granule++) {
        const i = granule * stride + slot;
        if (stamps[i] !== flight?.epoch) continue;
        stamps[i] = this.order.epoch;
        stamps[i + 1] = own | thread;
      }
    }
  }
}
