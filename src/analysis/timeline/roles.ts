import { group } from 'd3';
import type { ThreadBlock } from '../../machine/block.ts';
import { type Party, threadsName } from '../../machine/fault.ts';
import { warpsOf } from '../../machine/order.ts';
import { Mask } from '../../tensor/mask.ts';
import type { Event } from './event-log.ts';
import type { TimelineRow } from './timeline.ts';

const RECENT_EVENTS = 64;

/** Warps that do the same, with the events of one of them. */
export interface Role extends TimelineRow {
  readonly owner: ThreadBlock;
  readonly warps: readonly number[];
  readonly events: readonly Event[];
}

/** What one thread does for all at the start gives its warp no role of its own. */
const isOwnWork = ({ kind }: Event): boolean => kind !== 'init' && kind !== 'fence' && kind !== 'wait';

/** Whether other lanes of the warp have just done the same at the same barrier. */
function isForOtherLanes({ kind, site, phase }: Event, before: readonly Event[]): boolean {
  const isSame = (other: Event): boolean =>
    other.kind === kind &&
    other.site === site &&
    other.phase?.barrier === phase?.barrier &&
    other.phase?.number === phase?.number;
  return phase !== undefined && before.slice(-RECENT_EVENTS).some(isSame);
}

function rolesIn(owner: ThreadBlock, events: readonly Event[], pairs: readonly (readonly Party[])[]): Role[] {
  const { threads } = owner.cluster.grid;
  const byWarp = warpsOf(threads).map((): Event[] => []);
  for (const event of events)
    for (const warp of warpsOf(event.threads)) if (!isForOtherLanes(event, byWarp[warp])) byWarp[warp].push(event);
  const keys = byWarp.map((own) =>
    own.flatMap((event) => (isOwnWork(event) ? `${event.site}${event.kind}${event.name}` : [])).join(),
  );
  // The two warps of a race get a row each.
  const inBlock = pairs.filter((pair) => pair.every(({ block }) => block.join() === owner.index.join()));
  for (const [a, b] of inBlock.slice(0, 1).map((pair) => pair.map(({ thread }) => thread >> 5).sort((x, y) => x - y)))
    if (a !== b && keys[a] === keys[b]) keys[a] += ' apart';
  return [...group(keys.keys(), (warp) => keys[warp]).values()].map((warps) => ({
    owner,
    warps,
    name: threadsName(new Mask(threads.on.map((_, thread) => Number(warps.includes(thread >> 5))))),
    block: owner.index,
    events: warps.map((warp) => byWarp[warp]).reduce((a, b) => (b.length > a.length ? b : a)),
  }));
}

function does({ events }: Role, writes: boolean, kinds: readonly Event['kind'][]): boolean {
  return events.some(
    ({ kind, extents }) =>
      kinds.includes(kind) && extents.some((own) => own.buffer.space === 'shared' && own.writes === writes),
  );
}

/** By block. In a block that has both, producers come before consumers. `pairs` has the two sides of each race. */
export function rolesOf(events: readonly Event[], pairs: readonly (readonly Party[])[]): Role[] {
  const byBlock = [...group(events, ({ block }) => block)].sort(
    ([a], [b]) => a.index[2] - b.index[2] || a.index[1] - b.index[1] || a.index[0] - b.index[0],
  );
  return byBlock.flatMap(([owner, own]) => {
    const roles = rolesIn(owner, own, pairs);
    const consumers = roles.filter((role) => does(role, false, ['read', 'flight']) && !does(role, true, ['flight']));
    const producers = roles.filter(
      (role) => does(role, true, ['write', 'flight']) && !does(role, false, ['read', 'flight']),
    );
    if (producers.length === 0 || consumers.length === 0) return roles;
    return [
      ...producers.map((role): Role => ({ ...role, role: 'producer' })),
      ...consumers.map((role): Role => ({ ...role, role: 'consumer' })),
      ...roles.filter((role) => !producers.includes(role) && !consumers.includes(role)),
    ];
  });
}
