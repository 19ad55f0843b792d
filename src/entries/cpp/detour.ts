import type { Run } from '../../machine/signals.ts';
import type { Branch } from '../../languages/cpp/compile/start.ts';
import type { Statement } from '../../languages/cpp/syntax/ast.ts';
import { mentionedNames, walk } from '../../languages/cpp/syntax/walk.ts';
import type { Attempt, Plan } from './attempt.ts';

// Some launches lie behind a condition that no input can be solved for: a string, an environment variable, a constant
// that turns the kernel off. The host code is then run again, and made to take the other arm.

const MOST_RUNS = 48;

/** The code of each arm. A `switch` that has no `default` has one more, for no case. */
function armsOf(node: Branch): readonly (readonly Statement[])[] {
  if (node.kind === 'if') return [[node.then], node.otherwise ? [node.otherwise] : []];
  return [...node.sections.map(({ body }) => body), []];
}

function leaves(arm: readonly Statement[]): boolean {
  let found = ['exit', 'abort'].some((name) => mentionedNames(arm).has(name));
  walk(arm, ({ kind }) => void (found ||= kind === 'return' || kind === 'throw' || kind === 'continue'));
  return found;
}

export interface Detours {
  /** Runs host code alone. */
  readonly survey: (plan: Plan) => Run<Attempt>;
  /** Whether this code may make a launch that no run has. */
  readonly isUnseen: (code: object) => boolean;
  /** Runs the launches that are new. */
  readonly take: (surveyed: Attempt) => Run<void>;
}

/** `code` is all that the run may pass on its way to a kernel. Gives false if there were too many arms to try. */
export function* takeDetours(from: Attempt, code: object, { survey, isUnseen, take }: Detours): Run<boolean> {
  const pending = [from];
  const tried = new Map<Branch, Set<number>>();
  let runs = 0;
  for (const { plan, branches } of pending) {
    for (const [node, taken] of branches) {
      const arms = armsOf(node);
      const ends = node.kind === 'if' && leaves(arms[taken]);
      for (const [arm, statements] of arms.entries()) {
        if (!isUnseen(code)) return true;
        if (arm === taken || plan.forced?.has(node) || tried.get(node)?.has(arm)) continue;
        if (!isUnseen(statements) && !(ends && !leaves(statements))) continue;
        // The same arm may be needed again after another detour, as in nested switches.
        if (ends) tried.set(node, (tried.get(node) ?? new Set<number>()).add(arm));
        if (++runs > MOST_RUNS) return false;
        const forced = new Map(plan.forced).set(node, arm);
        const surveyed = yield* survey({ ...plan, forced, admits: undefined });
        yield* take(surveyed);
        pending.push(surveyed);
      }
    }
  }
  return true;
}
