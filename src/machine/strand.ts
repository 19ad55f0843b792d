import type { Machine } from './machine.ts';
import type { Run, Wait } from './signals.ts';

/** A strand that has run this long without waiting lets the others run, in case it spins on their stores. */
const TICKS_PER_TURN = 50;

interface Strand<T> {
  readonly run: Run<T>;
  readonly index: number;
  restore: () => void;
  wait?: Wait;
}

const isReady = ({ wait }: Strand<unknown>): boolean => !wait || wait.ready();

function waitOfAll(strands: readonly Strand<unknown>[]): Wait {
  return {
    ready: () => strands.some(isReady),
    polls: strands.some(({ wait }) => wait?.polls),
    waiters: () => strands.flatMap(({ wait }) => wait?.waiters() ?? []),
  };
}

/**
 * Runs the arms of a branch side by side, and gives their results once all have ended. Each arm sets `m.mask` itself,
 * and runs until it has to wait. In `inspect` mode nothing waits, so they run one after the other.
 */
export function* fork<T>(m: Machine, runs: readonly Run<T>[]): Run<T[]> {
  const results: T[] = [];
  if (m.mode === 'inspect') {
    for (const run of runs) results.push(yield* run);
    return results;
  }
  const start = m.position();
  let strands = runs.map((run, index): Strand<T> => ({ run, index, restore: start }));
  while (strands.length > 0) {
    if (!strands.some(isReady)) yield waitOfAll(strands);
    const turn = [isReady, ({ wait }: Strand<T>): boolean => wait?.polls ?? false, (): boolean => true]
      .map((test) => strands.filter(test))
      .find((chosen) => chosen.length > 0);
    for (const strand of turn ?? []) {
      strand.restore();
      let step = strand.run.next();
      for (let ticks = 0; step.value === 'tick' && !step.done && ticks < TICKS_PER_TURN && !m.isSpinning; ticks++) {
        yield 'tick';
        step = strand.run.next();
      }
      if (step.done) {
        results[strand.index] = step.value;
        strands = strands.filter((other) => other !== strand);
      } else {
        strand.restore = m.position();
        strand.wait = step.value === 'tick' ? undefined : step.value;
      }
    }
    if (m.isSpinning) yield 'tick';
  }
  start();
  return results;
}

/** Whether waits block and accesses are checked here. Code under an unknown condition may not run at all. */
export function isScheduled(m: Machine): boolean {
  return m.mode === 'execute' && m.block !== undefined && m.unevaluated === 0 && m.uncertainty === undefined;
}

/**
 * Holds the running threads until `ready`. `reason` completes "waits here…", for the report of a deadlock. A wait that
 * `polls` also ends when nothing else can run.
 */
export function* waitUntil(m: Machine, ready: () => boolean, reason: () => string, polls = false): Run<void> {
  const { block, mask, span, path } = m;
  if (!block || !isScheduled(m) || ready()) return;
  yield { ready, polls, waiters: () => [{ block, mask, span, path, reason: reason() }] };
}
