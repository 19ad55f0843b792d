import type { Diagnostic } from '../../machine/report.ts';
import { fixedBlocks } from './guesses-behind.ts';
import { Surveyor } from './survey.ts';
import type { Guess } from '../../machine/guess.ts';
import type { Mode } from '../../machine/machine.ts';
import type { Run } from '../../machine/signals.ts';
import type { Context } from '../../languages/cpp/compile/context.ts';
import { type Attempt, type Plan, attempt } from './attempt.ts';
import type { Program } from './program.ts';
import { type Settled, settle } from './settle.ts';

/** An error that other guesses change may well be ours, so it is no error of the program's. */
function excuse({ errors, rejection, cx, guessed, inputs, comparisons }: Attempt, lasting: ReadonlySet<string>): void {
  const { diagnostics } = cx.m.trace;
  const wordsAt = (error: Diagnostic): Set<string> => new Set(cx.textOf(error).match(/\w+/g));
  // A type goes by other names where it is checked, and only a few are tried. A whole class cannot be guessed at all.
  const guessesType = guessed.some(
    ({ isConstant, text }) => isConstant && /^\w+$/.test(text) && !/^\d|^(true|false)$/.test(text),
  );
  const isInType = ({ isConstant, text }: Guess): boolean =>
    isConstant && /^\d\d+$/.test(text) && errors.some(({ message }) => message.includes(`[${text}]`));
  const isBaseless =
    guessed.some(isInType) ||
    comparisons.dividesByGuess ||
    inputs.some(({ name, assumed }) => assumed && name.includes('::')) ||
    (guessesType && errors.some((error) => wordsAt(error).has('static_assert')));
  for (const error of rejection ? errors : []) {
    const words = wordsAt(error);
    const isCheck = words.has('static_assert') && guessed.some(({ name }) => words.has(name));
    const isThrown = error.message === cx.m.trace.haltedBy && words.has('throw');
    if (lasting.has(error.message) && !isCheck && !isThrown && !isBaseless) continue;
    const message = `with the assumed inputs, ${error.message}`;
    diagnostics[diagnostics.indexOf(error)] = { ...error, severity: 'warning', message };
  }
}

/** Runs plans one after another into one trace, each with guesses that the program accepts. */
export class Session {
  /** Those of the runs that count. */
  steps = 0;
  private cx: Context;
  private readonly settled: Settled[] = [];
  /** Set once the trace lacks a plan that was accepted, or holds one that was not. */
  private isSpoiled = false;

  constructor(
    private readonly program: Program,
    private readonly mode: Mode,
    private readonly surveyor = new Surveyor(program),
  ) {
    this.cx = program.context(mode);
  }

  get attempts(): Attempt[] {
    return this.settled.map(({ best }) => best);
  }

  /** Gives the run that counts. One that `isWorthless` is left out, and gives undefined. */
  *run(plan: Plan, isWorthless?: (best: Attempt) => boolean): Run<Attempt | undefined> {
    const { program, mode } = this;
    const first = yield* attempt(this.cx, plan);
    const settled = yield* settle(first, (other) => attempt(program.context(mode), other));
    const { best } = settled;
    const isDropped = isWorthless?.(best) ?? false;
    if (best.cx !== first.cx || isDropped) {
      this.isSpoiled ||= this.settled.length > 0;
      this.cx = isDropped ? program.context(mode) : best.cx;
    }
    if (isDropped) return undefined;
    this.settled.push(settled);
    this.steps += best.steps;
    return best;
  }

  /** Gives the runs, all in one context. */
  *finish(): Run<Attempt[]> {
    const cx = this.isSpoiled ? this.program.context(this.mode) : undefined;
    const attempts: Attempt[] = [];
    for (const { best, lasting } of this.settled) {
      const tried = cx ? yield* attempt(cx, best.plan) : best;
      excuse(tried, lasting);
      attempts.push({ ...tried, fixedBlocks: yield* fixedBlocks(tried, this.surveyor) });
    }
    return attempts;
  }
}
