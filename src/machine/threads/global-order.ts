import { laneOf } from '../../algebra/lanes.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { type Grid, type ThreadBlock, perOwner } from '../block.ts';
import { IN_FLIGHT, type Touch } from '../guard.ts';
import type { Machine } from '../machine.ts';
import type { Span } from '../span.ts';
import { type Event, GlobalShadow, MOST_EVENTS } from './global-shadow.ts';
import { areSignals, judgeConflict, sourceOf } from './race.ts';
import type { Source } from './shadow.ts';
import { acquire, hasAcquired, release, signalsOf } from './signalling.ts';

// Races in global memory, within a block and between blocks.

/** A place that is polled this often in a row is waited on. */
const POLLS_OF_A_SPIN = 64;

class Watch {
  /** Index 0 stands for no access. */
  readonly events: Event[] = new Array<Event>(1);
  readonly shadows = new Map<Buffer, GlobalShadow>();
  readonly latest = new Map<Span, number>();
  polled = NaN;
  polls = 0;
}

/** `stamped` has the buffers that an earlier try found to be written after many reads. */
const stateOf = perOwner((_grid: Grid) => ({ watch: new Watch(), stamped: new Set<Buffer>() }));

/** Before the blocks run, and again before they run once more. */
export function watchGlobalMemory(grid: Grid): void {
  stateOf(grid).watch = new Watch();
}

const outlineOf = perOwner(({ index, firstWarp }: ThreadBlock): Source['block'] => ({ index, firstWarp }));

function eventOf({ events, latest }: Watch, block: ThreadBlock, source: Source, { flight }: Touch): number {
  const { order } = block.cluster;
  const [id = 0, epoch] = [latest.get(source.span), flight?.epoch ?? order.epoch];
  const last = id > 0 ? events[id] : undefined;
  const isAlike = last?.path === source.path && last.op === source.op && last.role === source.role;
  if (isAlike && last.epoch === epoch && last.block.index === block.index) return id;
  const event: Event = { ...source, block: outlineOf(block), epoch, releases: signalsOf(block.cluster).releases };
  flight?.landings.push(
    (_threads, agent) => event.epoch === epoch && Object.assign(event, { epoch: order.epoch, agent }),
  );
  latest.set(source.span, events.length);
  return events.push(event) - 1;
}

/** A thread that spins lets the others run, since one of them has to set the flag. */
function noteSpin(m: Machine, watch: Watch, { pointer, at, writes, atomic, mask = m.mask }: Touch): void {
  const address = m.isPolling && (!writes || atomic) ? pointer.buffer.address + laneOf(at, mask.first) / 8 : NaN;
  watch.polls = address === watch.polled ? watch.polls + 1 : 0;
  watch.polled = address;
  m.isSpinning = watch.polls > POLLS_OF_A_SPIN;
}

/** Whoever has seen a flag has seen its store, although that comes just after the fence. */
const releasedIn = ({ role, op, epoch }: Event): number =>
  role && op !== '' ? 0 : role === 'flag' ? epoch - 1 : epoch;

export function checkGlobalOrder(m: Machine, block: ThreadBlock, touch: Touch): void {
  const { pointer, at, bits, writes, atomic, mask = m.mask } = touch;
  const [{ cluster }, { buffer }] = [block, pointer];
  const { watch, stamped } = stateOf(cluster.grid);
  noteSpin(m, watch, touch);
  let shadow = watch.shadows.get(buffer);
  if (!shadow) watch.shadows.set(buffer, (shadow = new GlobalShadow(buffer.bits, stamped.has(buffer))));
  // An atomic's write stands for its read too.
  if (!writes && (atomic || shadow.ignoresReads)) return;
  if (shadow.ignoresReads) {
    stamped.add(buffer);
    cluster.grid.mustRestart = true;
  }
  if (watch.events.length >= MOST_EVENTS)
    return void m.unknown('there are too many accesses of global memory to look for races');
  const source = sourceOf(m, block, touch);
  const { releases } = signalsOf(cluster);
  let seesFlag = false;
  shadow.visit(
    { event: eventOf(watch, block, source, touch), at, bits, mask },
    writes,
    (thread, bit, id, other, wrote) => {
      const event = watch.events[id];
      if (other === thread && event.block.index === block.index) return;
      const [warp, agent] = [block.firstWarp + (thread >> 5), event.agent ?? event.block.firstWarp + (other >> 5)];
      if (areSignals(source, writes, event, wrote))
        return void (seesFlag ||= wrote && (!writes || atomic !== undefined));
      const isOrdered =
        event.releases === releases
          ? event.epoch <= cluster.order.clocks[warp][agent]
          : hasAcquired(cluster, warp, event.releases, agent, releasedIn(event));
      if (isOrdered) return;
      const earlier = { source: event, thread: other, wrote, inFlight: event.epoch >= IN_FLIGHT };
      judgeConflict(m, block, source, touch, { thread, bit, earlier });
    },
  );
  if (seesFlag) acquire(block, block.warps(mask));
  if (writes && source.role) release(block, block.warps(mask));
}
