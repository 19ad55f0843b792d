import { CuteError } from './error.ts';
import type { Term } from './term.ts';

// The operations say what they do here while a derivation is being recorded. At all other times it costs one test.

/** One call of a CuTe function or one line of arithmetic, with the steps that it took. */
export interface Step {
  /** As plain notation spells it: `composition`, `upcast<4>`, `.get_flat_coord` or `*`. `()` applies a layout. Empty for a remark. */
  readonly op: string;
  readonly operands: readonly Term[];
  /** What the step is for. */
  readonly purpose: string | undefined;
  readonly steps: Step[];
  result?: Term;
  refusal?: string;
}

interface Recording {
  steps: Step[];
  room: number;
  purpose?: string;
  /** Set between `record` and the operation's second entry. */
  entered: boolean;
}

const MOST_STEPS = 5000;

let recording: Recording | undefined;

export function isRecording(): boolean {
  return recording !== undefined && recording.room > 0;
}

/** An operation starts with `if (isNewStep()) return record(…, () => itself(…))`. This is false on that second entry. */
export function isNewStep(): boolean {
  if (recording === undefined) return false;
  const { entered } = recording;
  recording.entered = false;
  return !entered && recording.room > 0;
}

/** Gives the next step its purpose. */
export function because(purpose: string): void {
  if (recording) recording.purpose = purpose;
}

function add(into: Recording, op: string, operands: readonly (Term | undefined)[], purpose?: string): Step {
  const given = operands.filter((operand) => operand !== undefined);
  const step = { op, operands: given, purpose: purpose ?? into.purpose, steps: [] };
  into.steps.push(step);
  into.purpose = undefined;
  into.room--;
  return step;
}

/** Runs `body` as one step. `shown` turns what it gives into the value of the CuTe function. */
export function recordAs<T>(
  op: string,
  operands: readonly (Term | undefined)[],
  body: () => T,
  shown?: (result: T) => Term,
): T {
  const own = recording;
  if (!own) return body();
  const [outer, made] = [own.steps, add(own, op, operands)];
  own.steps = made.steps;
  try {
    const result = body();
    made.result = shown ? shown(result) : (result as Term);
    return result;
  } catch (error) {
    if (error instanceof CuteError) made.refusal = error.message;
    throw error;
  } finally {
    own.steps = outer;
    own.purpose = undefined;
  }
}

/** Like `recordAs`, for an operation that calls itself again as the body. */
export function record<T>(
  op: string,
  operands: readonly (Term | undefined)[],
  again: () => T,
  shown?: (result: T) => Term,
): T {
  if (recording) recording.entered = true;
  return recordAs(op, operands, again, shown);
}

/** Arithmetic that the operation has just done. With no `op`, a remark. */
export function note(purpose: string, op = '', operands: readonly Term[] = [], result?: Term): void {
  if (recording) add(recording, op, operands, purpose).result = result;
}

/** The steps that `body` takes. A refusal ends them, and is given back. */
export function recordSteps(body: () => void): { steps: Step[]; refusal?: string; complete: boolean } {
  const [outer, own] = [recording, { steps: [], room: MOST_STEPS, entered: false }];
  recording = own;
  try {
    body();
    return { steps: own.steps, complete: own.room > 0 };
  } catch (error) {
    if (!(error instanceof CuteError)) throw error;
    return { steps: own.steps, refusal: error.message, complete: own.room > 0 };
  } finally {
    recording = outer;
  }
}

/** For bookkeeping that would only clutter a derivation. */
export function unrecorded<T>(body: () => T): T {
  const outer = recording;
  recording = undefined;
  try {
    return body();
  } finally {
    recording = outer;
  }
}
