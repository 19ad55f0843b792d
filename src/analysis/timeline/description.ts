import { count } from '../../algebra/format.ts';
import { threadsName } from '../../machine/fault.ts';
import { Mask } from '../../tensor/mask.ts';
import type { Placed } from './columns.ts';
import type { Event, Extent } from './event-log.ts';
import type { Role } from './roles.ts';
import type { Slot } from './stages.ts';
import type { TimelineStep } from './timeline.ts';

type SlotFinder = (extent: Extent) => Slot | undefined;
type Description = Pick<TimelineStep, 'verb' | 'name' | 'text'>;

const MEETINGS: Readonly<Record<string, string>> = {
  block: "the block's barrier",
  cluster: "the cluster's barrier",
  grid: "the grid's barrier",
};

/** A copy is known by its side in shared memory. */
function nearExtents(events: readonly Event[]): Extent[] {
  const all = events.flatMap(({ extents }) => extents);
  const near = all.filter(({ buffer }) => buffer.space === 'shared');
  return near.length > 0 ? near : all;
}

/** Undefined if they have none, or several. */
export function stageOf(events: readonly Event[], slotOf: SlotFinder): number | undefined {
  const stages = new Set(nearExtents(events).flatMap((extent) => slotOf(extent)?.stage ?? []));
  return stages.size === 1 ? [...stages][0] : undefined;
}

/** `shared.full[1]` is `full[1]`, where there is little room. */
const short = (name: string): string => name.replace(/^.*\.(?=\w)/, '');

function ofSignal({ kind, events, row }: Placed, roles: readonly Role[]): Description {
  const event = events[events.length - 1];
  const { name, amount = 0, phase, extents, reason } = event;
  const [place] = extents;
  const isRemote =
    place &&
    !roles[row].owner.shared.buffers.includes(place.buffer) &&
    roles.some(({ owner }) => owner !== event.block && owner.shared.buffers.includes(place.buffer));
  const where = place
    ? `\`${name}\`${isRemote ? ' of another block' : ''}`
    : (MEETINGS[name] ?? name.replace('bar', 'barrier'));
  const own = { name: short(name) };
  if (kind === 'stuck') return { ...own, verb: 'stuck', text: `waits for ever ${reason?.()}` };
  if (kind === 'sync') return { ...own, verb: 'sync', text: `arrives and waits at ${where}` };
  if (kind === 'init') return { verb: 'init', name: 'mbarriers', text: 'initialises mbarriers' };
  if (kind === 'fence') return { ...own, verb: 'fence', text: `runs a ${name} fence` };
  const number =
    place && phase ? (phase.number < 0 ? 'the phase before the first of ' : `phase ${phase.number} of `) : '';
  if (kind === 'arrive') {
    const expects = amount > 0 ? `, and expects ${count(amount, 'byte')}` : '';
    return {
      ...own,
      verb: amount > 0 ? 'expect_tx' : isRemote ? 'arrive →' : 'arrive',
      text: `arrives ${place ? 'in' : 'at'} ${number}${where}${expects}`,
    };
  }
  if (phase) return { ...own, verb: 'wait', text: `waits ${place ? 'for' : 'at'} ${number}${where}` };
  const left = amount === 0 ? 'no group' : `at most ${count(amount, 'group')}`;
  return {
    verb: `wait<${amount}>`,
    name,
    text: `waits until ${left} of ${name} ${amount > 1 ? 'are' : 'is'} in flight`,
  };
}

function ofAccess({ kind, events, isAwaited }: Placed, slotOf: SlotFinder): Description {
  const [event] = events;
  if (event.kind === 'mma') return { verb: 'mma', name: '', text: 'multiplies on the tensor cores' };
  // A descriptor knows only the buffer, and the copy that filled it the tensor.
  const nameOf = (extent: Extent): string =>
    (kind === 'flight' && !extent.writes && slotOf(extent)?.name) || extent.name;
  const names = [...new Set(nearExtents(events).map(nameOf))];
  const stage = stageOf(events, slotOf);
  const what = `${stage === undefined ? '' : `stage ${stage} of `}${names.map((name) => `\`${name}\``).join(', ')}`;
  const name =
    names.slice(0, 3).map(short).join(' ') + (names.length > 3 ? ' …' : '') + (stage === undefined ? '' : ` #${stage}`);
  if (kind === 'access')
    return { verb: event.name || event.kind, name, text: `${event.kind}s ${what}${event.name && ` by ${event.name}`}` };
  const way = nearExtents(events).some(({ writes }) => writes) ? 'into' : 'from';
  return {
    verb: event.name,
    name,
    text: `starts a ${event.name} ${way} ${what}${isAwaited ? '' : ', which nothing waits for'}`,
  };
}

export function describe(step: Placed, roles: readonly Role[], slotOf: SlotFinder): Description {
  const { verb, name, text } =
    step.kind === 'access' || step.kind === 'flight' ? ofAccess(step, slotOf) : ofSignal(step, roles);
  const [[{ threads, round }], { warps }] = [step.events, roles[step.row]];
  const who = threadsName(new Mask(threads.on.map((on, thread) => on & Number(warps.includes(thread >> 5)))));
  return { verb, name, text: `${who}: ${text}${round && ` (${round})`}` };
}
