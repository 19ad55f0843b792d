import type { Buffer } from '../../tensor/buffer.ts';
import type { Grid } from '../block.ts';
import { Diagnostics } from '../diagnostics.ts';
import { noteUnchecked, reportFault } from '../fault.ts';
import type { Machine } from '../machine.ts';
import { Recorder } from '../recorder.ts';
import { Halt, type Run } from '../signals.ts';
import type { Trace } from '../trace.ts';
import { globalSnapshot } from './snapshot.ts';
import { undefinedLanesOf } from './undefined-lane.ts';

// What one run of a launch cannot tell is found by running it again, with something else that a GPU is free to do.

const MOST_VARIED_SHUFFLES = 8;

export interface FinishedLaunch {
  readonly grid: Grid;
  /** Puts global memory back as it was at the start. */
  readonly rewind: () => void;
  readonly printed: string;
  readonly trustsAtomics: boolean;
  /** With `sharedFill`, each word of shared memory starts as that. */
  run(isReversed: boolean, sharedFill?: number): Run<unknown>;
}

/** It has a trace of its own, and leaves the program as it was. */
function* runAside(
  m: Machine,
  launch: FinishedLaunch,
  isReversed: boolean,
  sharedFill?: number,
): Run<{ trace: Trace; differs: boolean }> {
  const { recorder, diagnostics, probe, steps, extraWork } = m;
  const [back, restore, own] = [m.position(), globalSnapshot(m), new Recorder(m)];
  const wordsOf = (buffer: Buffer): Uint32Array => buffer.contents()?.words ?? new Uint32Array();
  const results = [...launch.grid.written].map((buffer) => [buffer, wordsOf(buffer)] as const);
  launch.rewind();
  Object.assign(m, { recorder: own, diagnostics: new Diagnostics(own.trace), probe: undefined, steps: 0 });
  try {
    yield* launch.run(isReversed, sharedFill);
    const isSame = results.every(([buffer, words]) => wordsOf(buffer).every((word, i) => word === words[i]));
    return { trace: own.trace, differs: !isSame || own.trace.output !== launch.printed };
  } catch (error) {
    if (error instanceof Halt) return { trace: own.trace, differs: true };
    throw error;
  } finally {
    restore();
    Object.assign(m, { recorder, diagnostics, probe, steps, extraWork });
    back();
  }
}

/** A NaN in every float format, and a very large number, which a NaN would not show in a maximum. */
const GARBAGE = [0xffffffff, 0x7b7b7b7b];

/**
 * An edge tile may multiply rows of shared memory that nothing has written, and drop what comes of them. So the launch runs again
 * on zeros, and on garbage. If its result is the same each time, it stays, and this gives true.
 */
export function* ignoresUnwritten(m: Machine, launch: FinishedLaunch): Run<boolean> {
  const { trace } = m;
  const [restore, { output }, unchecked] = [globalSnapshot(m), trace, new Map(trace.unchecked)];
  const before = output.slice(0, output.length - launch.printed.length);
  launch.rewind();
  trace.output = before;
  if (m.launch) trace.unchecked.delete(m.launch);
  yield* launch.run(false, 0);
  const onZeros = { ...launch, printed: trace.output.slice(before.length) };
  let isSame = !(m.launch && trace.unchecked.has(m.launch));
  for (const fill of GARBAGE) isSame &&= !(yield* runAside(m, onZeros, false, fill)).differs;
  if (isSame) return true;
  restore();
  trace.output = output;
  for (const [other, why] of unchecked) trace.unchecked.set(other, why);
  return false;
}

export function* runSecondTimes(m: Machine, launch: FinishedLaunch): Run<void> {
  // The block that an atomic happened to show as the last is then the first.
  if (launch.trustsAtomics) {
    const { trace } = yield* runAside(m, launch, true);
    for (const fault of trace.faults) if (fault.kind === 'race') reportFault(m, { ...fault, moment: undefined });
  }
  const lanes = undefinedLanesOf(launch.grid);
  for (const [span, fault] of [...lanes.faults].slice(0, MOST_VARIED_SHUFFLES)) {
    lanes.varied = span;
    const { differs } = yield* runAside(m, launch, false);
    lanes.varied = undefined;
    if (differs) reportFault(m, fault);
  }
  if (lanes.faults.size > MOST_VARIED_SHUFFLES)
    noteUnchecked(
      m,
      `more than ${MOST_VARIED_SHUFFLES} shuffles read lanes that take no part, and only that many were tried`,
    );
}
