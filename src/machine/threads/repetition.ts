import { Buffer } from '../../tensor/buffer.ts';
import { type Grid, perOwner } from '../block.ts';
import { SKIPPED, requireEveryLaunch } from '../guard.ts';
import type { Machine } from '../machine.ts';
import { reachable } from '../merge.ts';
import type { Run } from '../signals.ts';
import type { Work } from '../streams.ts';
import { identityOf } from './argument-identity.ts';
import type { LaunchRequest } from './launch.ts';

// A launch is left out if it equals an earlier one and would only write what is there. In a program that reads a clock,
// so is one that feeds on its own output, which then is unknown. Should the program look at that, it is run again with
// every such launch.

interface Past {
  /** The memory that it used, with the revision that it left. */
  readonly revisions: ReadonlyMap<Buffer, number>;
  readonly changed: readonly Buffer[];
  /** Whether it read nothing that it changed. */
  readonly isIdempotent: boolean;
  readonly work: Work | undefined;
  readonly used: readonly Buffer[];
}

const pasts = perOwner<Machine, Map<string, Past>>(() => new Map());

/** Equal for launches of the same code and geometry, whose arguments are the same numbers and the same memory. */
function exactKey({ key, args = [] }: LaunchRequest): string | undefined {
  const identity = key === undefined ? undefined : identityOf(args);
  return identity === undefined ? undefined : key + identity;
}

/** Whether the launch can be left out. With `exactly`, only if that loses nothing. */
export function skipsRepeat(m: Machine, request: LaunchRequest, exactly: boolean): boolean {
  const key = exactKey(request);
  const past = key === undefined ? undefined : pasts(m).get(key);
  if (!past || [...past.revisions.keys()].some(({ freed }) => freed)) return false;
  const stale = [...past.revisions].filter(([buffer, revision]) => buffer.revision !== revision);
  const isSame = past.isIdempotent && stale.length === 0;
  const isTiming = m.isTimed && !exactly && stale.every(([buffer]) => past.changed.includes(buffer));
  if ((!isSame && !isTiming) || !m.streams.repeat(past.work, past.used)) return false;
  for (const buffer of isSame ? [] : past.changed) buffer.forget(SKIPPED);
  m.trace.repeats++;
  return true;
}

/** Runs a launch, and remembers what it did. One that prints is never left out. */
export function* remembering(m: Machine, request: LaunchRequest, grid: Grid, run: Run<void>): Run<void> {
  const [key, { args = [] }] = [exactKey(request), request];
  const given = [...reachable(args)].filter((target) => target instanceof Buffer);
  for (const buffer of given) requireEveryLaunch(m, buffer);
  const before = new Map([...given, ...m.heap.buffersIn('global')].map((buffer) => [buffer, buffer.revision]));
  const printed = m.trace.output.length;
  yield* run;
  if (key === undefined || m.trace.output.length > printed) return;
  const changed = [...before].flatMap(([buffer, revision]) => (buffer.revision === revision ? [] : [buffer]));
  pasts(m).set(key, {
    revisions: new Map([...given, ...grid.read, ...changed].map((buffer) => [buffer, buffer.revision])),
    changed,
    work: m.streams.current,
    used: [...grid.read, ...grid.written],
    isIdempotent: changed.every((buffer) => grid.written.has(buffer) && !grid.read.has(buffer)),
  });
}
