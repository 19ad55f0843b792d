import type { Buffer } from '../../tensor/buffer.ts';
import { type Grid, type ThreadBlock, perOwner } from '../block.ts';
import { IN_FLIGHT, type Touch } from '../guard.ts';
import type { Machine } from '../machine.ts';
import type { Span } from '../span.ts';
import { type Event, GlobalShadow, MOST_EVENTS, Usage } from './global-shadow.ts';
import { areSignals, judgeConflict, reportUnfenced, sourceOf } from './race.ts';
import { type Release, gathered } from './release.ts';
import type { Source } from './shadow.ts';
import { acquire, hasAcquired, release, signalsOf } from './signalling.ts';

// Races in global memory, within a block and between blocks.

export class Watch {
  /** Index 0 stands for no access. */
  readonly events: Event[] = new Array<Event>(1);
  readonly shadows = new Map<Buffer, Usage | GlobalShadow>();
  readonly latest = new Map<Span, number[]>();
  /** Set once a block has waited for another. */
  hasWaits = false;
  /** Set if an access is no race only because of what an atomic had seen. That may depend on the order of the blocks. */
  trustsAtomics = false;
}

/** `stamped` has the buffers that an earlier try found to need stamps, when it was too late for them. */
const stateOf = perOwner((_grid: Grid) => ({ watch: new Watch(), stamped: new Set<Buffer>() }));

/** Before the blocks run, and again before they run once more. */
export function watchGlobalMemory(grid: Grid): Watch {
  return (stateOf(grid).watch = new Watch());
}

const outlineOf = perOwner(({ index, firstWarp }: ThreadBlock): Source['block'] => ({ index, firstWarp }));

function eventOf({ events, latest }: Watch, block: ThreadBlock, source: Source, { flight, writes }: Touch): number {
  const { order } = block.cluster;
  const { span, path, op, role, isBlockScoped } = source;
  const ids = latest.get(span) ?? [0, 0];
  const [id, epoch] = [ids[Number(writes)], flight?.epoch ?? order.epoch];
  const last = id > 0 ? events[id] : undefined;
  const isAlike = last?.path === path && last.op === op && last.role === role;
  if (isAlike && last.epoch === epoch && last.block.index === block.index) return id;
  const { home } = signalsOf(block.cluster);
  const event: Event = {
    span,
    path,
    op,
    role,
    isBlockScoped,
    block: outlineOf(block),
    writes,
    epoch,
    agent: undefined,
    home,
    vouchesFor: undefined,
    isPolled: false,
  };
  flight?.landings.push(
    (_threads, agent) => event.epoch === epoch && Object.assign(event, { epoch: order.epoch, agent }),
  );
  ids[Number(writes)] = events.length;
  latest.set(span, ids);
  return events.push(event) - 1;
}

/** Whoever has seen a flag has seen its store, although that comes just after the fence. */
const releasedIn = ({ role, op, epoch, isPolled }: Event): number =>
  isPolled || (role && op !== '') ? 0 : role === 'flag' ? epoch - 1 : epoch;

/** The buffer's stamps, from the first access that may conflict with another. */
function shadowFor(
  grid: Grid,
  { pointer: { buffer }, at, bits, writes }: Touch,
  mask: Machine['mask'],
): Usage | GlobalShadow | undefined {
  const { watch, stamped } = stateOf(grid);
  let usage = watch.shadows.get(buffer);
  if (usage instanceof GlobalShadow) return usage;
  if (!usage) watch.shadows.set(buffer, (usage = new Usage(buffer.bits)));
  if (!stamped.has(buffer) && usage.admits(at, bits, mask, writes)) return usage.visits && usage;
  stamped.add(buffer);
  grid.mustRestart ||= !usage.visits;
  const shadow = new GlobalShadow(buffer.bits, watch.events);
  for (const visit of usage.visits ?? []) shadow.visit(visit, () => undefined);
  watch.shadows.set(buffer, shadow);
  return shadow;
}

export function checkGlobalOrder(m: Machine, block: ThreadBlock, touch: Touch): void {
  const { at, bits, writes, atomic, mask = m.mask } = touch;
  const { cluster } = block;
  const { watch } = stateOf(cluster.grid);
  // An atomic's write stands for its read too.
  const shadow = writes || !atomic ? shadowFor(cluster.grid, touch, mask) : undefined;
  if (!shadow || cluster.grid.mustRestart) return;
  if (watch.events.length >= MOST_EVENTS)
    return void m.unknown('there are too many accesses of global memory to look for races');
  const source = sourceOf(m, block, touch);
  const visit = { event: eventOf(watch, block, source, touch), at, bits, mask };
  const { home } = signalsOf(cluster);
  let seen: Set<Release | undefined> | undefined;
  const judge = (thread: number, bit: number, event: Event, other: number): void => {
    const [wrote, isNear] = [event.writes, event.home === home];
    const isOwn = other === thread && event.block.index === block.index;
    if (areSignals(source, writes, event, wrote)) {
      if (!wrote || (writes && !atomic)) return;
      event.isPolled ||= !writes;
      watch.hasWaits ||= m.isPolling && !isNear;
      return void (seen ??= new Set()).add(event.vouchesFor);
    }
    watch.trustsAtomics ||= wrote && !atomic && event.op === 'atomic';
    if (isOwn) return;
    const [warp, agent] = [block.firstWarp + (thread >> 5), event.agent ?? event.block.firstWarp + (other >> 5)];
    if (isNear && cluster.order.hasEnded(event.epoch, agent, other, warp, thread)) return;
    const knowledge = isNear ? undefined : hasAcquired(cluster, warp, event.home, agent, releasedIn(event));
    watch.trustsAtomics ||= knowledge !== undefined;
    if (knowledge === 'fenced' || (knowledge && (writes || source.role || touch.pointer.isVolatile))) return;
    const earlier = { source: event, thread: other, wrote, inFlight: event.epoch >= IN_FLIGHT };
    if (knowledge) reportUnfenced(m, block, touch, { thread, bit, earlier });
    else judgeConflict(m, block, source, touch, { thread, bit, earlier });
  };
  if (shadow instanceof Usage) shadow.keep(visit);
  else shadow.visit(visit, judge);
  if (seen) acquire(block, block.warps(mask), gathered([...seen]), !m.isPolling);
  if (writes && source.role) {
    const event = watch.events[visit.event];
    event.vouchesFor = gathered([release(block, block.warps(mask)), event.vouchesFor]);
  }
}
