import type { Run } from '../runtime/signals.ts';
import type { Context } from './context.ts';

/** Where a strand stands: what must be put back when it runs again. */
function positionOf(cx: Context): () => void {
  const { mask, path, round, span } = cx.m;
  const { frame, exits, owner } = cx;
  return () => {
    Object.assign(cx.m, { mask, path, round, span });
    Object.assign(cx, { frame, exits, owner });
  };
}

/** Runs groups of whole warps side by side. Each runs up to its next barrier, and none passes one before all have come. */
export function* interleave<T>(cx: Context, runs: readonly Run<T>[]): Run<T[]> {
  const start = positionOf(cx);
  const results: T[] = [];
  let strands = runs.map((run, index) => ({ run, index, restore: start }));
  while (strands.length > 0) {
    const waiting: typeof strands = [];
    for (const { run, index, restore } of strands) {
      restore();
      let step = run.next();
      for (; !step.done && step.value === 'tick'; step = run.next()) yield 'tick';
      if (step.done) results[index] = step.value;
      else waiting.push({ run, index, restore: positionOf(cx) });
    }
    strands = waiting;
    if (strands.length > 0) yield 'barrier';
  }
  start();
  return results;
}
