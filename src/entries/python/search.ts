import type { Guess } from '../../machine/guess.ts';
import type { Run } from '../../machine/signals.ts';
import type { Span } from '../../machine/span.ts';
import { finish } from '../../machine/step.ts';
import { Comparisons, type Guesses } from '../search/comparisons.ts';
import { type Trial, solve } from '../search/solve.ts';
import { VARIANTS } from './assumption.ts';
import type { EntryPoint } from './entry.ts';
import { type Choice, type Plan, Session, type Source, type Start } from './session.ts';

// Looks for a function to start from, and for guesses that the program accepts.

export interface Tried extends Trial {
  readonly plan: Plan;
  readonly session: Session;
  readonly message?: string;
}

const PATIENCE = 12;
/** What all the tries for one kernel may take. */
const MOST_STEPS = 400_000;
/** A check is a condition, and then the line that raises. */
const LINES_OF_CHECK = 6;

function linesAt({ text, file, include }: Source, at: Span): string {
  const own = at.file === file ? text : (include?.(at.file, '')?.text ?? '');
  const lines = own.split('\n').slice(Math.max(0, at.line - LINES_OF_CHECK), at.endLine);
  const check = lines.findLastIndex((line) => /^\s*(if|elif|assert)\b/.test(line));
  return lines.slice(check < 0 ? at.line - at.endLine - 1 : check).join('\n');
}

export class Search {
  private steps = 0;
  /** How many tries each message has ended. */
  private readonly messages = new Map<string, number>();
  private tries = 0;

  constructor(
    private readonly source: Source,
    /** For the top level. */
    private readonly top: Choice,
    /** The one that a run has to launch, if any. */
    private readonly kernel?: EntryPoint,
  ) {}

  /** Whether an error came under different guesses too, and so seems to be the program's own. */
  isLasting({ message = '' }: Tried): boolean {
    return this.tries === 1 || (this.messages.get(message) ?? 0) > 1;
  }

  private *attempt(plan: Plan): Run<Tried> {
    const session = new Session(this.source);
    const { cx } = session;
    const { m } = cx;
    cx.skipsCompiled = true;
    yield* session.runTopLevel(this.top, false);
    const [{ length }, { steps }] = [session.errors, m];
    const [comparisons, guessed] = [new Comparisons(), [] as Guess[]];
    Object.assign(cx, { skipsCompiled: false, isTrial: true });
    cx.inputs.onGuess = (guess) => (guessed.push(guess), comparisons.addGuess(guess));
    m.onOperation = (op, a, b) => void (m.launch || comparisons.observe(m.span, op, a, b));
    yield* session.run(plan);
    [m.onOperation, cx.isTrial] = [undefined, false];
    const threads = plan.threads === undefined ? session.threadsWanted : undefined;
    if (threads !== undefined) return yield* this.attempt({ ...plan, threads });
    this.steps += m.steps;
    comparisons.operations = m.steps - steps;
    const error = session.errors.at(length);
    const isMissed = this.kernel !== undefined && session.launchesOf(this.kernel).length === 0;
    const message =
      error?.message ??
      (isMissed ? (session.halted?.message ?? `\`${plan.entry.name}\` does not launch it`) : undefined);
    const place = error ? `${error.file}:${error.line}:${error.column}` : '';
    const rejection =
      message === undefined
        ? undefined
        : { place, text: `${message} ${error ? linesAt(this.source, error) : ''}`, count: 1 };
    this.tries++;
    if (message !== undefined) this.messages.set(message, (this.messages.get(message) ?? 0) + 1);
    return { plan, session, message, guesses: plan.guesses, guessed, comparisons, rejection };
  }

  private *from(start: Start): Run<Tried> {
    let best = yield* this.attempt({ ...this.top, ...start, threads: undefined, guesses: {} });
    const variants = best.guessed.some(({ text }) => /f(loat)?16/i.test(text)) ? VARIANTS : [];
    for (const variant of variants.filter((each) => each !== this.top.variant)) {
      const other = best.rejection ? yield* this.attempt({ ...best.plan, variant, threads: undefined }) : best;
      if (!other.rejection || (other.rejection.place !== best.rejection?.place && isFurther(other, best))) best = other;
    }
    const first = best;
    const again = (guesses: Guesses): Run<Tried> =>
      this.steps < MOST_STEPS ? this.attempt({ ...first.plan, guesses }) : finish(first);
    return yield* solve(first, again, PATIENCE);
  }

  /** The first start that is accepted. If none is, the one that got furthest. */
  *best(starts: Iterable<Start>): Run<Tried | undefined> {
    let best: Tried | undefined;
    for (const start of starts) {
      const tried = yield* this.from(start);
      if (!tried.rejection) return tried;
      if (!best || isFurther(tried, best) || (!best.rejection?.place && tried.rejection.place)) best = tried;
    }
    return best;
  }
}

const isFurther = (a: Tried, b: Tried): boolean => a.comparisons.operations > b.comparisons.operations;
