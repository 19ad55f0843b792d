import { shapeOf } from '../../languages/cpp/syntax/walk.ts';
import type { Detours } from '../../languages/python/compile/detour.ts';
import type { Span } from '../../machine/span.ts';
import type { Assumption } from '../../machine/trace.ts';
import type { CallGraph } from './call-graph.ts';

const MOST_DETOURS = 16;

/** Code is worth a detour if it may launch, and differs from what runs in its place. */
export function detoursFor(graph: CallGraph): Detours {
  const tried = new Map<Span, boolean>();
  return {
    tried,
    mayLaunch(code, instead = []) {
      if (!graph.mayLaunch(code) || shapeOf(code) === shapeOf(instead)) return false;
      if (tried.size >= MOST_DETOURS) tried.set(code[0].span, false);
      return !tried.has(code[0].span);
    },
  };
}

const REASON =
  'this code may launch a kernel in another way, and did not run with these inputs. Give inputs that lead here';

/** An `except` arm may run on a GPU for errors that no run here has. */
export function unusedHandlers(
  graph: CallGraph,
  hasLaunchedFrom: (first: number, last: number) => boolean,
): Assumption[] {
  return graph.handlers.flatMap((arm) => {
    const { file, line } = arm[0].span;
    return hasLaunchedFrom(line, arm[arm.length - 1].span.endLine) ? [] : { file, line, reason: REASON };
  });
}

/** A detour that failed, or that was left out, leaves the verdict open. */
export function failedDetours({ tried }: Detours): Assumption[] {
  return [...tried].flatMap(([{ file, line }, hasRun]) => (hasRun ? [] : { file, line, reason: REASON }));
}
