import type { Run } from '../../machine/signals.ts';
import type { Span } from '../../machine/span.ts';
import type { Branch } from '../../languages/cpp/compile/start.ts';
import type { Statement } from '../../languages/cpp/syntax/ast.ts';
import { mentionedNames, perNode, walk } from '../../languages/cpp/syntax/walk.ts';
import { placeId } from '../search/comparisons.ts';
import type { Attempt, Plan } from './attempt.ts';

// Some launches lie behind a condition that no input can be solved for: a string, an environment variable, a constant
// that turns the kernel off. The host code is then run again, and made to take the other arm.

const MOST = { runs: 48, steps: 150_000 };

/** The other arm may not fit the values that were made for the first. */
export function isMisfit({ plan: { forced, excused }, rejection, failures }: Attempt): boolean {
  return !!forced && !!rejection && [...failures].some((place) => !excused?.has(place));
}

/** The code of each arm. A `switch` that has no `default` has one more, for no case. */
const armsOf = perNode((node: Branch): readonly (readonly Statement[])[] => {
  if (node.kind === 'if') return [[node.then], node.otherwise ? [node.otherwise] : []];
  return [...node.sections.map(({ body }) => body), []];
});

const leaves = perNode((arm: readonly Statement[]): boolean => {
  let found = ['exit', 'abort'].some((name) => mentionedNames(arm).has(name));
  walk(arm, ({ kind }) => void (found ||= kind === 'return' || kind === 'throw' || kind === 'continue'));
  return found;
});

export interface Detours {
  /** Runs host code alone. */
  readonly survey: (plan: Plan) => Run<Attempt>;
  /** Whether this code, after these calls, may make a launch that no run has. */
  readonly isUnseen: (code: object, calls: readonly Span[]) => boolean;
  /** Runs the launches that are new. */
  readonly take: (surveyed: Attempt) => Run<void>;
  /** Whether any code on the way to a kernel may make such a launch. */
  readonly isAnyUnseen: () => boolean;
}

/** Gives false if there were too many arms to try. */
export function* takeDetours(from: Attempt, { survey, isUnseen, isAnyUnseen, take }: Detours): Run<boolean> {
  const pending = [from];
  const tried = new Set<string>();
  let [runs, steps] = [0, 0];
  for (const { plan, branches } of pending) {
    for (const [node, paths] of branches) {
      const arms = armsOf(node);
      for (const [path, taken] of plan.forced?.has(node) ? [] : paths) {
        const calls = path.chain().map(({ span }) => span);
        const ends = node.kind === 'if' && leaves(arms[taken]);
        for (const [arm, statements] of arms.entries()) {
          const key = [arm, ...[node.span, ...(ends ? [] : calls)].map(placeId)].join();
          if (arm === taken || tried.has(key)) continue;
          if (!isUnseen(statements, calls) && !(ends && !leaves(statements) && isAnyUnseen())) continue;
          if (++runs > MOST.runs || steps > MOST.steps) return false;
          const forced = new Map(plan.forced).set(node, arm);
          const surveyed = yield* survey({ ...plan, forced, excused: from.failures, admits: undefined });
          steps += surveyed.steps;
          // An arm that led nowhere may be needed again after another detour.
          if (ends || surveyed.found.length > 0) tried.add(key);
          yield* take(surveyed);
          pending.push(surveyed);
        }
      }
    }
  }
  return true;
}
