import { max } from 'd3';
import type { Phase } from '../../machine/observer.ts';
import type { Event } from './event-log.ts';
import type { Role } from './roles.ts';
import type { TimelineStep } from './timeline.ts';

// Puts the events of each role into steps, and each step as far left as it can go.

export interface Placed extends Pick<TimelineStep, 'row' | 'kind'> {
  first: number;
  last: number;
  readonly events: Event[];
  causes: Placed[];
  /** For a flight: set once a wait has shown it to be over. */
  isAwaited?: boolean;
}

/** `keyOf` is equal for the accesses that share a step, if no signal stands between them. */
function stepsOf({ events }: Role, row: number, keyOf: (event: Event) => string, hangs: boolean): Placed[] {
  const steps: Placed[] = [];
  const open = new Map<string, Placed>();
  const add = (kind: Placed['kind'], own: Event[]): Placed => {
    steps.push({ row, kind, first: 0, last: 0, events: own, causes: [] });
    return steps[steps.length - 1];
  };
  for (const event of events) {
    const { kind, phase, span } = event;
    const before = steps.at(-1);
    const other = before?.events.at(-1);
    const isStuck = kind === 'wait' && hangs && event === events.at(-1);
    if (kind === 'read' || kind === 'write' || kind === 'mma' || kind === 'flight') {
      const step = open.get(keyOf(event)) ?? add(kind === 'flight' ? kind : 'access', []);
      open.set(keyOf(event), step);
      step.events.push(event);
    } else if (kind !== 'wait' || isStuck) {
      open.clear();
      const isSync = other?.kind === 'arrive' && other.span === span && other.phase?.barrier === phase?.barrier;
      const isAgain =
        other?.kind === 'pass' && other.phase?.barrier === phase?.barrier && other.phase?.number === phase?.number;
      if (isSync && (kind === 'pass' || isStuck)) {
        steps.pop();
        add(isStuck ? 'stuck' : 'sync', [other, event]);
      } else if (isStuck) add('stuck', [event]);
      else if ((kind === 'pass' && isAgain) || ((kind === 'init' || kind === 'fence') && other?.kind === kind))
        before?.events.push(event);
      else if (kind === 'pass' || kind === 'wait_group') add('wait', [event]);
      else if (kind === 'init' || kind === 'arrive' || kind === 'fence') add(kind, [event]);
    }
  }
  return steps;
}

/** The arrivals and flights of each phase, and the flights of each wait for a group. */
class Causes {
  private readonly byBarrier = new Map<object, Placed[][]>();

  of(end: Phase | Event): Placed[] {
    const [barrier, number] = 'barrier' in end ? [end.barrier, end.number] : [end, 0];
    const phases = this.byBarrier.get(barrier) ?? [];
    this.byBarrier.set(barrier, phases);
    return number < 0 ? [] : (phases[number] ??= []);
  }
}

/** The steps of all roles. `order` has the events as they ran, in which no wait ends before its causes. */
export function placeSteps(
  order: readonly Event[],
  roles: readonly Role[],
  keyOf: (event: Event) => string,
  hangs: boolean,
): Placed[] {
  const steps = roles.flatMap((role, row) => stepsOf(role, row, keyOf, hangs));
  const byEvent = new Map<Event, Placed[]>();
  for (const step of steps) for (const event of step.events) byEvent.set(event, [...(byEvent.get(event) ?? []), step]);
  const [cursors, causes] = [roles.map(() => 0), new Causes()];
  for (const event of order) {
    const own = byEvent.get(event) ?? [];
    for (const step of own) {
      if (event === step.events[0]) step.first = step.last = cursors[step.row]++;
      const ends = event.kind === 'arrive' && event.phase ? [event.phase] : event.ends;
      for (const end of ends) if (!causes.of(end).includes(step)) causes.of(end).push(step);
    }
    for (const step of event.kind === 'pass' || event.kind === 'wait_group' ? own : []) {
      step.causes = causes
        .of(event.phase ?? event)
        .filter((cause) => cause !== step && (event.phase ?? cause.row === step.row));
      step.last = Math.max(step.last, ...step.causes.map(({ first, kind }) => first + Number(kind === 'flight')));
      cursors[step.row] = Math.max(cursors[step.row], step.last + 1);
      for (const flight of step.causes.filter(({ kind }) => kind === 'flight'))
        Object.assign(flight, {
          isAwaited: true,
          last: flight.isAwaited ? Math.min(flight.last, step.last) : step.last,
        });
    }
  }
  const end = max(steps, ({ last }) => last) ?? 0;
  for (const step of steps) if (step.kind === 'stuck' || (step.kind === 'flight' && !step.isAwaited)) step.last = end;
  return steps;
}
