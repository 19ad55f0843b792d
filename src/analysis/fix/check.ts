import { laneOf } from '../../algebra/lanes.ts';
import type { Access, Instruction, Trace } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Program } from './subject.ts';
import {
  type Event,
  type Timeline,
  forEachThread,
  forEachUnit,
  hasOnlyBlockBarriers,
  reads,
  timelines,
  writes,
} from './timeline.ts';

function isMisplaced({ bytes, pointer }: Access, { at, region }: Instruction, thread: number): boolean {
  const { start, bits } = region ?? { start: 0, bits: pointer.buffer.bits };
  const bit = laneOf(at, thread);
  return bit < start || bit + 8 * bytes > Math.min(start + bits, pointer.buffer.bits);
}

function otherKind(old: Access, now: Access): string | undefined {
  if (old.op !== now.op || old.bytes !== now.bytes || old.pointer.buffer.space !== now.pointer.buffer.space)
    return `would move ${now.bytes} bytes at a time, where it now moves ${old.bytes}`;
  if (old.instructions.length !== now.instructions.length) return 'would run another number of times';
  return now.unknown && !old.unknown ? 'could no longer be followed' : undefined;
}

/** Why the new access is not the old one at other addresses of shared memory. */
function otherPlaces(old: Access, now: Access): string | undefined {
  let found: string | undefined;
  for (const [i, before] of old.instructions.entries()) {
    const after = now.instructions[i];
    if (before.mask.on.some((on, thread) => on !== after.mask.on[thread])) return 'would be made by other threads';
    forEachThread(old, before, (thread) => {
      const moved = laneOf(after.at, thread) - laneOf(before.at, thread);
      if (old.pointer.buffer.space !== 'shared') {
        if (moved !== 0) found = 'would reach other places of global memory, which the same code lays out';
      } else if (isMisplaced(now, after, thread) && !isMisplaced(old, before, thread)) {
        found = `would leave ${now.pointer.name}`;
      } else if (moved % ((8 * old.bytes) & (-8 * old.bytes)) !== 0) {
        found = 'would be misaligned';
      }
    });
    if (found) return found;
  }
  return undefined;
}

function forEachPair(event: Event, unit: number, now: Trace, visit: (before: number, after: number) => void): void {
  const { id, index, access, instruction } = event;
  const { at } = now.accesses[id].instructions[index];
  forEachThread(access, instruction, (thread) => {
    const [before, after] = [Math.floor(laneOf(instruction.at, thread) / unit), Math.floor(laneOf(at, thread) / unit)];
    for (let i = 0; i * unit < 8 * access.bytes; i++) visit(before + i, after + i);
  });
}

/** The first instruction at which the old and the new addresses stop corresponding one to one. */
function firstMismatch({ events, unit }: Timeline, now: Trace, betweenBarriers: boolean): Event | undefined {
  const [forward, backward] = [new Map<number, number>(), new Map<number, number>()];
  return events.find((event, i) => {
    if (betweenBarriers && event.instruction.interval !== events[i - 1]?.instruction.interval) {
      forward.clear();
      backward.clear();
    }
    let fails = false;
    forEachPair(event, unit, now, (before, after) => {
      const known = forward.get(before);
      if (known === after) return;
      fails ||= known !== undefined || backward.has(after);
      forward.set(before, after);
      backward.set(after, before);
    });
    return fails;
  });
}

/** Whether every load reads what a recorded store wrote, and the same store in both runs. */
function keepsWriters({ events, unit }: Timeline, now: Trace): boolean {
  const [oldWriters, newWriters] = [new Map<number, number>(), new Map<number, number>()];
  let stores = 0;
  return events.every((event) => {
    let holds = true;
    forEachPair(event, unit, now, (before, after) => {
      if (reads(event.access)) holds &&= oldWriters.has(before) && oldWriters.get(before) === newWriters.get(after);
      if (!writes(event.access)) return;
      oldWriters.set(before, ++stores);
      newWriters.set(after, stores);
    });
    return holds;
  });
}

/** Why the threads together no longer reach the same addresses between the same barriers. */
function otherElements(old: Access, now: Access): string | undefined {
  const placesOf = (access: Access): Set<string> => {
    const places = new Set<string>();
    for (const instruction of access.instructions)
      forEachUnit({ access, instruction }, 8 * access.bytes, (index) => places.add(`${instruction.interval} ${index}`));
    return places;
  };
  const [before, after] = [placesOf(old), placesOf(now)];
  return before.size === after.size && [...before].every((place) => after.has(place))
    ? undefined
    : 'would reach other elements';
}

/** How often, between two barriers, shared memory that one group of threads writes is also used by another group. */
function hazardsOf({ accesses }: Trace, group: number): number {
  let hazards = 0;
  for (const { events, unit } of timelines(accesses).values()) {
    const users = new Map<number, { readonly owner: number; readonly isWritten: boolean }>();
    for (const [i, { access, instruction }] of events.entries()) {
      if (instruction.interval !== events[i - 1]?.instruction.interval) users.clear();
      forEachThread(access, instruction, (thread) => {
        for (let bit = 0; bit < 8 * access.bytes; bit += unit) {
          const [index, owner] = [
            Math.floor((laneOf(instruction.at, thread) + bit) / unit),
            Math.floor(thread / group),
          ];
          const earlier = users.get(index);
          if (earlier && earlier.owner !== owner && (earlier.isWritten || writes(access))) hazards++;
          if (!earlier?.isWritten) users.set(index, { owner, isWritten: writes(access) });
        }
      });
    }
  }
  return hazards;
}

/** The line numbers of the edited text are not the user's, and its messages are about code that they did not write. */
function newProblem(old: Trace, now: Trace): string | undefined {
  const count = ({ diagnostics }: Trace, wanted: string): number =>
    diagnostics.filter(({ severity }) => severity === wanted).length;
  if (count(now, 'error') > count(old, 'error')) return 'the program would no longer compile or run with it';
  return count(now, 'warning') > count(old, 'warning') ? 'the program would have a new warning with it' : undefined;
}

/**
 * Why the run of an edited text does not show that it computes what the old one did; undefined if it does. An edit
 * either moves elements within shared memory, or hands the same work to other threads. `apart` has the accesses that
 * are known to share no data with the others.
 */
export function whyNotEquivalent(
  { source }: Program,
  old: Trace,
  now: Trace,
  moves: 'elements' | 'threads',
  apart: ReadonlySet<number | undefined>,
): string | undefined {
  const problem = newProblem(old, now);
  if (problem) return problem;
  const about = ({ span }: Access, what: string): string => `the access on ${source.placeOf(span)} ${what}`;
  const partners = new Map<Buffer, Buffer>();
  for (const [id, access] of old.accesses.entries()) {
    const other = now.accesses.at(id);
    if (!other) return about(access, 'would no longer be made');
    const found = otherKind(access, other) ?? (moves === 'elements' ? otherPlaces : otherElements)(access, other);
    if (found) return about(access, found);
    const partner = partners.get(access.pointer.buffer) ?? other.pointer.buffer;
    if (partner !== other.pointer.buffer) return about(access, 'would go to another buffer');
    partners.set(access.pointer.buffer, partner);
  }
  if (
    now.accesses.length > old.accesses.length ||
    now.gaps.length > old.gaps.length ||
    now.unfollowed.length > old.unfollowed.length
  )
    return 'with it the code makes more accesses than before';
  if (moves === 'threads')
    return [1, WARP].some((group) => hazardsOf(now, group) > hazardsOf(old, group))
      ? 'a thread would then read what another wrote, with no barrier between them'
      : undefined;
  // Memory may be used again for something else, under another layout. That is safe only across a barrier of the
  // whole block.
  const sidesOf = (timeline: Timeline): Timeline[] =>
    [true, false].map((side) => ({ ...timeline, events: timeline.events.filter(({ id }) => apart.has(id) === side) }));
  for (const timeline of [...timelines(old.accesses).values()].flatMap(sidesOf)) {
    const mismatch = firstMismatch(timeline, now, false);
    if (
      mismatch &&
      !(hasOnlyBlockBarriers(source) && keepsWriters(timeline, now) && !firstMismatch(timeline, now, true))
    )
      return about(mismatch.access, 'would no longer meet the same elements as the others');
  }
  return undefined;
}
