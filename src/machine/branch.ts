import type { Lanes } from '../algebra/lanes.ts';
import { type Cause, type Reason, causeOf } from '../tensor/cause.ts';
import { type Mask, union } from '../tensor/mask.ts';
import { isUniform } from './affine-arithmetic.ts';
import type { Machine } from './machine.ts';
import { load } from './memory.ts';
import { either, select } from './merge.ts';
import type { Run } from './signals.ts';
import { type Step, ensuring, finish } from './step.ts';
import { fork } from './strand.ts';
import type { Changes } from './undo-log.ts';
import { type Cell, type Result, Unknown, type Value } from './value.ts';

// Branches under masks and under unknown conditions, for every language.

/** Why a condition is not known. One that is given as an `Unknown` may be the same for all threads. */
export type Condition = Unknown | Reason;

export const causeOfCondition = (condition: Condition): Cause =>
  condition instanceof Unknown ? condition.cause : causeOf(condition);

export const isShared = (m: Machine, condition: Condition): boolean =>
  condition instanceof Unknown && isUniform(m, condition);

/** The threads that have left the loop or switch that is running, or its round. */
export interface Exits {
  broke?: Mask;
  continued?: Mask;
  /** Set when a `break` or `continue` stood under a condition that was not known. */
  doubt?: Condition;
}

/** Where the threads of one call have gone, and with what. */
export interface Frame {
  exits: Exits;
  result?: Result;
  /** What it may have returned earlier, under a condition that was not known. `together` are threads that all did or all did not. */
  doubt?: { readonly value: Value; readonly reason: Reason; readonly together?: Mask };
  /** Is told of each arm whose condition is not known. */
  readonly early?: { watch(condition: Condition): void };
}

/**
 * A statement gives true if some threads go on to the next one, and leaves them in the machine's mask.
 * The others have left through `return`, `break` or `continue`.
 */
export type Arm = () => Step<boolean>;

/** What is known of a value that is one of the two. */
export type Merge = typeof either;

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

/** Gives a variable a value that was worked out for the running threads alone. */
export function setForRunning(m: Machine, cell: Cell, value: Value): void {
  const isPartial = m.mask.count < cell.threads && value instanceof Unknown && value.affine;
  m.undoLog.noteCell(cell);
  cell.value = isPartial ? select(m.mask, value, cell.value) : value;
}

/**
 * Runs each arm from the same state, as if its condition held. Afterwards a variable on which the arms disagree is
 * unknown. With one arm, the other does nothing. `counts` says whether the run goes on from the end of an arm.
 */
export function* bothWays<T>(
  m: Machine,
  condition: Condition,
  first: Run<T>,
  second?: Run<T>,
  counts = (_result: T): boolean => true,
  merge: Merge = either,
): Run<T[]> {
  m.lockstep?.refuse();
  const { uncertainty, isDivergent, mask } = m;
  const cause = causeOfCondition(condition);
  const together = isShared(m, condition) ? mask : undefined;
  const outerArm = m.recorder.arm;
  const results: T[] = [];
  const outcomes: Map<Cell, Value>[] = second ? [] : [new Map()];
  m.uncertainty ??= cause;
  m.isDivergent ||= !together;
  try {
    for (const arm of second ? [first, second] : [first]) {
      m.recorder.arm = arm;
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
    m.isDivergent = isDivergent;
    m.recorder.arm = outerArm;
  }
  const why = cause.reworded(`it depends on a condition that is not known: ${cause.text}`);
  for (const cell of new Set(outcomes.flatMap((outcome) => [...outcome.keys()]))) {
    const values = outcomes.map((outcome) => outcome.get(cell) ?? cell.value);
    setForRunning(
      m,
      cell,
      values.reduce((a, b) => merge(a, b, why, together)),
    );
  }
  return results;
}

/** Threads that leave under an unknown condition are taken to stay, and what their leaving would change is put in doubt. */
export function* doubtfully(
  m: Machine,
  frame: Frame,
  condition: Condition,
  arm: Arm,
  merge: Merge = either,
): Run<boolean> {
  const { exits, result } = frame;
  frame.early?.watch(condition);
  frame.exits = {};
  const { mask } = m;
  const goesOn = yield* finish(arm());
  if (!goesOn) m.mask = mask;
  const hasLeftRound = !!(frame.exits.broke ?? frame.exits.continued ?? frame.exits.doubt);
  if (hasLeftRound)
    exits.doubt =
      [exits.doubt, frame.exits.doubt].find((other) => other !== undefined && !isShared(m, other)) ?? condition;
  frame.exits = exits;
  if (frame.result !== result && frame.result !== undefined) {
    const [value, reason] = [load(m, frame.result), causeOfCondition(condition)];
    const isTogether = !goesOn && !hasLeftRound && !m.isDivergent && (!frame.doubt || frame.doubt.together === mask);
    const together = isTogether ? mask : undefined;
    frame.doubt = { value: frame.doubt ? merge(frame.doubt.value, value, reason, together) : value, reason, together };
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
  condition: Condition,
  arms: readonly [UnknownArm, UnknownArm | undefined],
  merge: Merge = either,
): Run<boolean> {
  for (const arm of m.launch ? arms : [])
    if (arm?.givesUp)
      yield* bothWays(m, condition, doubtfully(m, frame, condition, arm.run, merge), undefined, () => false);
  const live = arms.filter((arm) => !arm?.givesUp);
  if (live.length < 2) return live[0] ? yield* finish(live[0].run()) : live.length > 0;
  const [first, second] = live.flatMap((arm) => (arm ? [doubtfully(m, frame, condition, arm.run, merge)] : []));
  const results = yield* bothWays(m, condition, first, second, (goesOn) => goesOn, merge);
  if (!second || results.includes(true) || !frame.doubt) return true;
  frame.result ??= frame.doubt.value;
  return false;
}
