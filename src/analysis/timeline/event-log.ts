import { laneOf } from '../../algebra/lanes.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import type { ThreadBlock } from '../../machine/block.ts';
import { type Party, partyOf } from '../../machine/fault.ts';
import type { Touch } from '../../machine/guard.ts';
import type { Machine } from '../../machine/machine.ts';
import type { Phase, Probe, Signal } from '../../machine/observer.ts';
import { warpsOf } from '../../machine/order.ts';
import type { Span } from '../../machine/span.ts';
import { arrayName } from '../../machine/threads/cell-name.ts';
import { type CallPath, roundLabel } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { type Mask, union } from '../../tensor/mask.ts';

export const MOST_EVENTS = 50_000;

/** The bits of one array within which an event reads or writes, or the place of its mbarrier. */
export interface Extent {
  readonly buffer: Buffer;
  readonly name: string;
  readonly writes: boolean;
  low: number;
  high: number;
}

/** A signal, or all that one place in the text does between two signals. */
export interface Event extends Pick<Party, 'span' | 'callers'>, Pick<Signal, 'phase' | 'amount' | 'reason'> {
  readonly kind: Signal['kind'] | 'read' | 'write' | 'mma' | 'flight';
  /** Of the barrier, or of the instruction. */
  readonly name: string;
  /** The same for all events of one place and its calls. */
  readonly site: number;
  readonly block: ThreadBlock;
  threads: Mask;
  readonly round: string;
  readonly epoch: number;
  readonly extents: Extent[];
  /** For a flight: the phases that it completes on, or else the wait for its group. */
  readonly ends: (Phase | Event)[];
}

/** Writes down what the blocks that are `watched` do while they run. */
export class EventLog implements Probe {
  readonly events: Event[] = [];
  private readonly sites = new Map<CallPath, Map<Span, number>>();
  private siteCount = 0;
  /** By block: the events that more accesses may still join. */
  private readonly open = new Map<ThreadBlock, Map<string, Event>>();
  /** The flights that have landed since the last signal, which is what they landed by. */
  private readonly landed = new Set<Event>();

  constructor(
    private readonly m: Machine,
    private readonly isWatched: (block: ThreadBlock) => boolean,
    /** Loads from global memory and from registers are left out, except at these places. */
    private readonly suspects: ReadonlySet<Span>,
  ) {}

  private get block(): ThreadBlock | undefined {
    const { block } = this.m;
    return block && this.events.length < MOST_EVENTS && this.isWatched(block) ? block : undefined;
  }

  private get site(): number {
    const { path, span } = this.m;
    const spans = this.sites.get(path) ?? new Map<Span, number>();
    const site = spans.get(span) ?? this.siteCount++;
    this.sites.set(path, spans.set(span, site));
    return site;
  }

  private add(block: ThreadBlock, threads: Mask, own: Pick<Event, 'kind' | 'name'> & Partial<Event>): Event {
    const { m, site } = this;
    const { span, callers } = partyOf(block.index, threads.first, m);
    const [round, { epoch }] = [roundLabel(m.round), block.cluster.order];
    const event = { extents: [], ends: [], ...own, site, span, callers, block, threads, round, epoch };
    this.events.push(event);
    return event;
  }

  private joined(block: ThreadBlock, kind: Event['kind'], name: string): Event {
    const { mask } = this.m;
    const open = this.open.get(block) ?? new Map<string, Event>();
    const key = `${this.site} ${kind} ${name} ${warpsOf(mask).join()}`;
    const event = open.get(key) ?? this.add(block, mask, { kind, name });
    event.threads = union(event.threads, mask) ?? mask;
    this.open.set(block, open.set(key, event));
    return event;
  }

  touched({ pointer, tensor, at, bits, writes, flight, op = '', mask = this.m.mask }: Touch): void {
    const [{ block, m }, { buffer }] = [this, pointer];
    const isNear = buffer.space === 'shared' || buffer.space === 'tmem';
    if (!block || !(isNear || writes || this.suspects.has(m.span))) return;
    const event = this.joined(block, flight ? 'flight' : writes ? 'write' : 'read', op);
    flight?.landings.push(() => this.landed.add(event));
    const name = arrayName(m, pointer, tensor);
    let extent = event.extents.find((own) => own.buffer === buffer && own.name === name && own.writes === writes);
    if (!extent) event.extents.push((extent = { buffer, name, writes, low: Infinity, high: -Infinity }));
    for (let thread = mask.first; thread < mask.lanes; thread++) {
      if (!mask.on[thread]) continue;
      extent.low = Math.min(extent.low, laneOf(at, thread));
      extent.high = Math.max(extent.high, laneOf(at, thread) + bits);
    }
  }

  multiplied({ sources }: MmaOperation): void {
    const { block } = this;
    // The others are flights.
    if (block && sources.b === 'registers') this.joined(block, 'mma', '');
  }

  signalled(signal: Signal): void {
    const [{ block }, { kind, name, phase, place, amount, reason, threads = this.m.mask }] = [this, signal];
    const landed = [...this.landed];
    this.landed.clear();
    if (!block) return;
    if (phase) for (const flight of landed) flight.ends.push(phase);
    if (kind === 'complete') return;
    const warps = warpsOf(threads);
    const open = this.open.get(block);
    for (const [key, event] of open ?? [])
      if (warpsOf(event.threads).some((warp) => warps.includes(warp))) open?.delete(key);
    const last = this.events.at(-1);
    const isAlike = last?.kind === kind && last.site === this.site && last.block === block && last.name === name;
    // The warps of one arrival come one by one, and a loop may poll many times.
    const isMore = kind === 'arrive' && phase?.number === last?.phase?.number && !last?.threads.on[threads.first];
    if (isAlike && phase?.barrier === last.phase?.barrier && (isMore || kind === 'wait')) {
      last.threads = union(last.threads, threads) ?? threads;
      return;
    }
    const extents = place ? [{ buffer: place.buffer, name, writes: true, low: place.bit, high: place.bit + 64 }] : [];
    const event = this.add(block, threads, { kind, name, phase, amount, reason, extents });
    if (!phase) for (const flight of landed) flight.ends.push(event);
  }
}
