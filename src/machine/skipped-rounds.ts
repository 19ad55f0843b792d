import { Cause } from '../tensor/cause.ts';
import { LIMITS } from './limits.ts';
import type { Machine } from './machine.ts';
import type { Span } from './span.ts';

/** `inspect` runs at least this many rounds of any loop. */
export const FIRST_ROUNDS = 3;

/** Skipping rounds of a loop this short saves little, and would leave its stage counters unknown. */
const FEW_ROUNDS = 8;

/** A loop that can end early gets this many rounds to do so, before it is judged by its bound. */
export const ROUNDS_TO_BREAK = 256;

/** What `inspect` spends on one loop, in steps and in rounds, before it skips to the end. */
const BUDGETS = {
  host: { steps: 150_000, rounds: 4096 },
  nested: { steps: 1500, rounds: 256 },
  unrolled: { steps: 30_000, rounds: 1024 },
  runTime: { steps: 600, rounds: 64 },
};

/**
 * The budgets of loops inside one another multiply, as in the reference that a program checks its kernel against. Once a
 * start has spent this much and has had to skip rounds, or half of its limit in any case, an inner host loop gets little.
 */
const STEPS_BEFORE_THRIFT = 30_000;

function hostBudget(
  { round, steps, stepLimit, trace, sparesHost }: Machine,
  isShort: boolean,
): (typeof BUDGETS)['host'] {
  const spent = steps - (stepLimit - LIMITS.steps.inspect);
  const isThrifty = spent > (trace.shortcuts.size > 0 ? STEPS_BEFORE_THRIFT : LIMITS.steps.inspect / 2);
  return (sparesHost || (round?.outer && isThrifty)) && !isShort ? BUDGETS.nested : BUDGETS.host;
}

/** Whether a loop whose `rounds` have taken `steps` would pass its budget. `left` is absent if it is not known. */
export function isTooLong(
  m: Machine,
  rounds: number,
  steps: number,
  left: number | undefined,
  isStatic: boolean,
): boolean {
  const total = rounds + (left ?? 0);
  const isShort = left !== undefined && total <= FEW_ROUNDS;
  const budget = !m.launch ? hostBudget(m, isShort) : isStatic || isShort ? BUDGETS.unrolled : BUDGETS.runTime;
  return rounds >= FIRST_ROUNDS && (total > budget.rounds || (steps / rounds) * total > budget.steps);
}

/** Records that rounds are left out, and gives the reason why what they assign is unknown. `printed` and `projected` are the output's length and `m.projected` before the loop. */
export function noteSkip(
  m: Machine,
  span: Span,
  ran: number,
  left: number | undefined,
  printed: number,
  projected = m.projected,
): Cause {
  if (ran > 0) m.unspent += ((m.projected - projected) / ran) * (left ?? 0);
  m.span = span;
  m.trace.shortcuts.set(span, { span, ran, total: ran + (left ?? NaN) });
  if (m.trace.output.length > printed)
    m.notePartialOutput(
      'only some rounds of this loop were run, so the output lacks the others. cutescope run prints it all',
    );
  return new Cause('rounds', `it is assigned in the loop on line ${span.line}, of which only some rounds were run`);
}
