import { max, range } from 'd3';
import { type Fault, type Party, blockName } from '../../machine/fault.ts';
import type { Dim3 } from '../../machine/report.ts';
import type { Span } from '../../machine/span.ts';
import { type Placed, placeSteps } from './columns.ts';
import { describe, stageOf } from './description.ts';
import { type Event, MOST_EVENTS } from './event-log.ts';
import { type Role, rolesOf } from './roles.ts';
import { slotFinder } from './stages.ts';
import type { Timeline, TimelineStep } from './timeline.ts';

/** Of a longer timeline, only the ends and the columns around its faults are kept. */
const MOST_COLUMNS = 160;
const KEPT_COLUMNS = { start: 64, end: 24, fault: 16 };

/** With its place among the faults of the execution. */
export type ListedFault = Fault & { readonly index: number };

const isAt = (event: Event, { span, callers }: Party): boolean =>
  event.span === span && event.callers.every((caller, i) => caller === callers[i]);

/** The step of each party. That of a race is the last of its line, up to the moment of the fault, that reaches the cell. */
function stepsOfFault({ kind, parties, moment }: Fault, steps: readonly Placed[], roles: readonly Role[]): Placed[] {
  if (kind === 'deadlock') return steps.filter((step) => step.kind === 'stuck');
  const { epoch = Infinity, space, bit = NaN } = moment ?? {};
  const cluster = roles.find(({ block }) => block.join() === parties[0].block.join())?.owner.cluster;
  const [own, other] = parties.map((party) => {
    const row = roles.findIndex(
      ({ block, warps }) => block.join() === party.block.join() && warps.includes(party.thread >> 5),
    );
    const reaches = (event: Event): boolean =>
      isAt(event, party) &&
      event.extents.some(({ buffer, low, high }) => buffer.space === space && low <= bit && bit < high);
    const onLine = steps.filter((step) => step.row === row && step.events.some((event) => isAt(event, party)));
    const reaching = onLine.filter(({ events }) => events.some(reaches));
    const all = reaching.length > 0 ? reaching : onLine;
    const isEarlier = (event: Event): boolean =>
      isAt(event, party) && (event.block.cluster !== cluster || event.epoch <= epoch);
    return {
      all,
      at: Math.max(
        0,
        all.findLastIndex(({ events }) => events.some(isEarlier)),
      ),
    };
  });
  // A line may race with its own earlier round.
  const isOneStep =
    other?.all[other.at] === own.all[own.at] && own.all.length > 1 && parties[0].span === parties[1].span;
  const found = isOneStep
    ? own.all
        .slice(Math.max(0, own.at - 1))
        .slice(0, 2)
        .reverse()
    : [own, other].flatMap((side) => side?.all[side.at] ?? []);
  return found.length === parties.length ? found : [];
}

/** For each column, the one that it becomes. A run of those that are left out becomes one, a cut. */
function shortened(columns: number, marked: readonly Placed[]): { places: number[]; cuts: number[] } {
  const { start, end, fault } = KEPT_COLUMNS;
  const isKept = (column: number): boolean =>
    columns <= MOST_COLUMNS ||
    column < start ||
    column >= columns - end ||
    marked.some(({ first }) => Math.abs(column - first) <= fault);
  const cuts: number[] = [];
  let next = 0;
  const places = range(columns).map((column) => {
    if (isKept(column)) return next++;
    if (cuts.at(-1) !== next - 1) cuts.push(next++);
    return next - 1;
  });
  return { places, cuts };
}

/** The calls under which there are both signals and uses of data, such as that of a whole main loop. */
function mixedCalls(events: readonly Event[]): Set<Span> {
  const [signalling, using] = [new Set<Span>(), new Set<Span>()];
  for (const { kind, callers } of events)
    for (const call of callers) (['read', 'write', 'mma', 'flight'].includes(kind) ? using : signalling).add(call);
  return new Set([...signalling].filter((call) => using.has(call)));
}

export function buildTimeline(
  kernel: string,
  block: Dim3,
  events: readonly Event[],
  faults: readonly ListedFault[],
): Timeline {
  const races = faults.filter(({ kind, parties }) => kind !== 'deadlock' && parties.length === 2);
  const roles = rolesOf(
    events,
    races.map(({ parties }) => parties),
  );
  const slotOf = slotFinder(events);
  const suspects = new Set(faults.flatMap(({ parties }) => parties.map(({ span }) => span)));
  const keyOf = (event: Event): string =>
    [
      event.kind,
      event.name,
      event.extents.at(0)?.buffer.space,
      event.kind === 'flight' && stageOf([event], slotOf),
    ].join();
  const isWhole = events.length < MOST_EVENTS;
  const hangs = isWhole && faults.some(({ kind }) => kind === 'deadlock');
  const all = placeSteps(events, roles, keyOf, hangs);
  const located = faults.map((fault) =>
    isWhole || (fault.moment?.epoch ?? 0) < (events.at(-1)?.epoch ?? 0) ? stepsOfFault(fault, all, roles) : [],
  );
  const { places, cuts } = shortened((max(all, ({ last }) => last) ?? -1) + 1, located.flat());
  const kept = all.filter(({ first, last }) => places[first] !== places[last] || !cuts.includes(places[first]));
  const indices = new Map(kept.map((step, i) => [step, i]));
  const indicesOf = (own: readonly Placed[]): number[] => own.flatMap((step) => indices.get(step) ?? []);
  const mixed = mixedCalls(events);
  const steps = kept.map((step): TimelineStep => {
    const { row, kind, first, last, events: own } = step;
    const { span, callers } = own.find((event) => suspects.has(event.span)) ?? own[0];
    const stage = stageOf(step.events, slotOf);
    const causes = indicesOf(step.causes);
    return {
      row,
      kind,
      first: places[first],
      last: places[last],
      stage,
      span,
      callers,
      place: callers.find((call) => !mixed.has(call)) ?? span,
      causes,
      ...describe(step, roles, slotOf),
    };
  });
  return {
    title: `${kernel}, ${blockName(block)}`,
    block,
    rows: roles.map(({ name, block: own, role }) => ({ name, block: own, role })),
    steps,
    columns: (places.at(-1) ?? -1) + 1,
    cuts,
    faults: faults.flatMap(({ index, kind, severity, message, cell }, i) =>
      located[i].length > 0 ? { index, kind, severity, message, cell, steps: indicesOf(located[i]) } : [],
    ),
    notes: [
      ...(cuts.length > 0 ? [`${(all.length - kept.length).toLocaleString('en')} steps are left out at ⋯.`] : []),
      ...(isWhole ? [] : [`It ends after ${MOST_EVENTS.toLocaleString('en')} events, before the block does.`]),
    ],
  };
}
