import type { Lanes } from '../algebra/lanes.ts';
import { type Reason, causeOf } from '../tensor/cause.ts';
import { type Mask, union } from '../tensor/mask.ts';
import type { Machine } from './machine.ts';
import { load } from './memory.ts';
import { either } from './merge.ts';
import type { Run } from './signals.ts';
import { type Step, ensuring, finish } from './step.ts';
import { fork } from './strand.ts';
import type { Changes } from './undo-log.ts';
import type { Cell, Result, Value } from './value.ts';

// Branches under masks and under unknown conditions, for every language.

/** The threads that have left the loop or switch that is running, or its round. */
export interface Exits {
  broke?: Mask;
  continued?: Mask;
  /** Set when a `break` or `continue` stood under a condition that was not known. */
  doubt?: Reason;
}

/** Where the threads of one call have gone, and with what. */
export interface Frame {
  exits: Exits;
  result?: Result;
  /** What it may have returned earlier, under a condition that was not known. */
  doubt?: { readonly value: Value; readonly reason: Reason };
}

/**
 * A statement gives true if some threads go on to the next one, and leaves them in the machine's mask.
 * The others have left through `return`, `break` or `continue`.
 */
export type Arm = () => Step<boolean>;

/** What is known of a value that is one of the two. */
export type Merge = (a: Value, b: Value, reason: Reason) => Value;

/** Continues with these threads, if there are any. */
export function resume(m: Machine, threads: Mask | undefined, before: Mask): boolean {
  m.mask = !threads || threads.count === before.count ? before : threads;
  return threads !== undefined;
}

/** Runs an arm for some threads, and gives those that reach its end. */
function* forThreads(m: Machine, threads: Mask, arm: Arm): Run<Mask | undefined> {
  m.mask = threads;
  return (yield* finish(arm())) ? m.mask : undefined;
}

/** Each thread takes the arm that its own condition asks for. An absent arm does nothing. */
export function* diverge(m: Machine, holds: Lanes, then: Arm, otherwise?: Arm): Run<boolean> {
  const before = m.mask;
  const [yes, no] = [before.where(holds), before.where(holds, false)];
  if (!yes || !no) return yield* finish((yes ? then : otherwise)?.() ?? true);
  const first = forThreads(m, yes, then);
  const [a, b] = otherwise ? yield* fork(m, [first, forThreads(m, no, otherwise)]) : [yield* first, no];
  return resume(m, union(a, b), before);
}

/** Runs a part of an expression for some of the running threads. */
export function under<T>(m: Machine, threads: Mask, code: () => Step<T>): Step<T> {
  const before = m.mask;
  m.mask = threads;
  return ensuring(code, () => (m.mask = before));
}

/**
 * Runs each arm from the same state, as if its condition held. Afterwards a variable on which the arms disagree is
 * unknown. With one arm, the other does nothing. `counts` says whether the run goes on from the end of an arm.
 */
export function* bothWays<T>(
  m: Machine,
  reason: Reason,
  first: Run<T>,
  second?: Run<T>,
  counts = (_result: T): boolean => true,
  merge: Merge = either,
): Run<T[]> {
  const { uncertainty, mask } = m;
  const cause = causeOf(reason);
  const results: T[] = [];
  const outcomes: Map<Cell, Value>[] = second ? [] : [new Map()];
  m.uncertainty ??= cause;
  try {
    for (const arm of second ? [first, second] : [first]) {
      const mark = m.undoLog.begin();
      let result: T;
      let cells: Changes['cells'];
      try {
        result = yield* arm;
        ({ cells } = m.undoLog.since(mark));
      } finally {
        m.undoLog.end();
      }
      results.push(result);
      if (counts(result)) outcomes.push(new Map([...cells.keys()].map((cell) => [cell, cell.value])));
      for (const [cell, before] of cells) cell.value = before;
      m.mask = mask;
    }
  } finally {
    m.uncertainty = uncertainty;
  }
  const why = cause.reworded(`it depends on a condition that is not known: ${cause.text}`);
  for (const cell of new Set(outcomes.flatMap((outcome) => [...outcome.keys()]))) {
    const merged = outcomes.map((outcome) => outcome.get(cell) ?? cell.value).reduce((a, b) => merge(a, b, why));
    m.undoLog.noteCell(cell);
    cell.value = merged;
  }
  return results;
}

/** Threads that leave under an unknown condition are taken to stay, and what their leaving would change is put in doubt. */
export function* doubtfully(m: Machine, frame: Frame, reason: Reason, arm: Arm, merge: Merge = either): Run<boolean> {
  const { exits, result } = frame;
  frame.exits = {};
  const goesOn = yield* finish(arm());
  if (frame.exits.broke ?? frame.exits.continued ?? frame.exits.doubt) exits.doubt = reason;
  frame.exits = exits;
  if (frame.result !== result && frame.result !== undefined) {
    const value = load(m, frame.result);
    frame.doubt = { value: frame.doubt ? merge(frame.doubt.value, value, reason) : value, reason };
    frame.result = result;
  }
  return goesOn;
}

export interface UnknownArm {
  readonly run: Arm;
  /** Whether it ends by throwing or exiting, or by returning no value. Error handling does. */
  readonly givesUp: boolean;
}

/**
 * A branch whose condition is not known. The run goes on as if no arm gave up. On the host such an arm is left out; in
 * a kernel it is run for its accesses, and then undone.
 */
export function* branchOnUnknown(
  m: Machine,
  frame: Frame,
  reason: Reason,
  arms: readonly [UnknownArm, UnknownArm | undefined],
  merge: Merge = either,
): Run<boolean> {
  for (const arm of m.launch ? arms : [])
    if (arm?.givesUp) yield* bothWays(m, reason, doubtfully(m, frame, reason, arm.run, merge), undefined, () => false);
  const live = arms.filter((arm) => !arm?.givesUp);
  if (live.length < 2) return live[0] ? yield* finish(live[0].run()) : live.length > 0;
  const [first, second] = live.flatMap((arm) => (arm ? [doubtfully(m, frame, reason, arm.run, merge)] : []));
  const results = yield* bothWays(m, reason, first, second, (goesOn) => goesOn, merge);
  if (!second || results.includes(true) || !frame.doubt) return true;
  frame.result ??= frame.doubt.value;
  return false;
}
