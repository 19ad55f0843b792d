import type { Mask } from '../tensor/mask.ts';
import type { Changes } from './undo-log.ts';
import type { Machine } from './machine.ts';
import { either } from './merge.ts';
import type { Run } from './signals.ts';
import type { Cell, Value } from './value.ts';

/**
 * Runs each arm from the same state, as if its condition held. Afterwards a variable on which the arms disagree is
 * unknown. With one arm, the other does nothing. `counts` says whether the run goes on from the end of an arm.
 */
export function* bothWays<T>(
  m: Machine,
  reason: string,
  first: Run<T>,
  second?: Run<T>,
  counts = (_result: T): boolean => true,
  merge = either,
): Run<T[]> {
  const { uncertainty, mask } = m;
  const results: T[] = [];
  const outcomes: Map<Cell, Value>[] = second ? [] : [new Map()];
  m.uncertainty ??= reason;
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
  for (const cell of new Set(outcomes.flatMap((outcome) => [...outcome.keys()]))) {
    const merged = outcomes
      .map((outcome) => outcome.get(cell) ?? cell.value)
      .reduce((a, b) => merge(a, b, `it depends on a condition that is not known: ${reason}`));
    m.undoLog.noteCell(cell);
    cell.value = merged;
  }
  return results;
}

/** Continues with these threads, if there are any. */
export function resume(m: Machine, threads: Mask | undefined, before: Mask): boolean {
  m.mask = !threads || threads.count === before.count ? before : threads;
  return threads !== undefined;
}
