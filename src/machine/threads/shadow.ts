import { type Lanes, laneOf } from '../../algebra/lanes.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { Span } from '../span.ts';
import type { ThreadBlock } from '../block.ts';
import type { Site } from '../fault.ts';
import { type Flight, IN_FLIGHT } from '../guard.ts';
import type { Order } from '../order.ts';

// A stamp is two integers: an epoch, and `source << 10 | thread`. Epoch 0 means never.
const THREAD_BITS = 10;
const THREAD_MASK = (1 << THREAD_BITS) - 1;

/** An instruction of the text, as one block runs it. */
export interface Source extends Site {
  readonly op: string;
  readonly block: ThreadBlock;
  /** Set once an mbarrier tracks it. Otherwise its agent is the thread's warp. */
  readonly agent?: number;
}

export class Sources {
  readonly list: Source[] = [];
  private readonly bySpan = new Map<Span, number[]>();

  idOf(source: Source): number {
    const ids = this.bySpan.get(source.span) ?? [];
    const found = ids.find((id) => {
      const { op, block, agent, path } = this.list[id];
      return op === source.op && block === source.block && agent === source.agent && path === source.path;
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
  readonly at: Lanes;
  readonly bits: number;
  readonly mask: Mask;
  readonly flight?: Flight;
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

  constructor(
    private readonly size: number,
    warps: number,
    private readonly order: Order,
    private readonly sources: Sources,
  ) {
    this.stride = 2 + 2 * warps;
    this.stamps = new Int32Array(Math.ceil(size / 128) * this.stride);
  }

  private refine({ at, bits, mask }: Visit): void {
    let edges = bits;
    if (typeof at === 'number') edges |= at;
    else for (let thread = mask.first; thread < at.length; thread++) if (mask.on[thread]) edges |= at[thread];
    const shift = Math.max(3, 31 - Math.clz32(edges & -edges));
    if (shift >= this.shift) return;
    const { stamps: old, stride } = this;
    const by = this.shift - shift;
    this.stamps = new Int32Array(old.length << by);
    this.shift = shift;
    for (let granule = 0; granule < this.stamps.length / stride; granule++) {
      const from = (granule >> by) * stride;
      for (let i = 0; i < stride; i++) this.stamps[granule * stride + i] = old[from + i];
    }
  }

  /** Stamps an access, and tells `found` of each conflict. */
  visit(visit: Visit, writes: boolean, found: (conflict: Conflict) => void): void {
    this.refine(visit);
    const { source, at, bits, mask, flight } = visit;
    const { stamps, stride, shift, size } = this;
    const { list } = this.sources;
    const { firstWarp } = source.block;
    const epoch = flight?.epoch ?? this.order.epoch;
    const own = this.sources.idOf(source) << THREAD_BITS;
    const checked = writes ? stride : 2;
    for (let thread = mask.first; thread < mask.lanes; thread++) {
      const start = laneOf(at, thread);
      if (!mask.on[thread] || !(start >= 0 && start + bits <= size)) continue;
      const warp = firstWarp + (thread >> 5);
      const clock = this.order.clocks[warp];
      const slot = writes ? 0 : 2 + 2 * (thread >> 5);
      for (let granule = start >> shift, last = (start + bits - 1) >> shift; granule <= last; granule++) {
        const base = granule * stride;
        if (!writes && stamps[base] === 0) found({ thread, bit: Math.max(start, granule << shift) });
        for (let i = base; i < base + checked; i += 2) {
          if (stamps[i] === 0) continue;
          const earlier = list[stamps[i + 1] >> THREAD_BITS];
          const other = stamps[i + 1] & THREAD_MASK;
          const agent = earlier.agent ?? earlier.block.firstWarp + (other >> 5);
          if (stamps[i] <= clock[agent]) continue;
          const inFlight = stamps[i] >= IN_FLIGHT;
          if (other === thread && agent === warp && (!inFlight || (flight && writes && i === base))) continue;
          const bit = Math.max(start, granule << shift);
          found({ thread, bit, earlier: { source: earlier, thread: other, wrote: i === base, inFlight } });
        }
        stamps[base + slot] = epoch;
        stamps[base + slot + 1] = own | thread;
      }
    }
    flight?.landings.push((threads, agent) => this.land(visit, writes, threads, agent));
  }

  private land({ source, at, bits, mask, flight }: Visit, writes: boolean, threads: Mask, agent?: number): void {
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
