import type { Guess } from '../../machine/guess.ts';
import type { Run } from '../../machine/signals.ts';
import type { Span } from '../../machine/span.ts';
import { Comparisons, type Guesses } from '../search/comparisons.ts';
import { type Trial, solve } from '../search/solve.ts';
import { VARIANTS } from './assumption.ts';
import { retyped } from './element-type.ts';
import type { EntryPoint } from './entry.ts';
import type { Choice, Plan, Session, Source, Start } from './session.ts';

// Looks for a function to start from, and for guesses that the program accepts. All tries share one run of the top
// level, and each takes back the one before it.

export interface Tried extends Trial {
  readonly plan: Plan;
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
  private undo: (() => void) | undefined = undefined;

  constructor(
    private readonly session: Session,
    /** For the top level. */
    private readonly top: Choice,
    /** The one that a run has to launch, if any. */
    private readonly kernel?: EntryPoint,
  ) {}

  /** Whether an error came under different guesses too, and so seems to be the program's own. */
  isLasting({ message = '' }: Tried): boolean {
    return this.tries === 1 || (this.messages.get(message) ?? 0) > 1;
  }

  private takeBack(): void {
    this.undo?.();
    this.undo = undefined;
  }

  private *attempt(plan: Plan): Run<Tried> {
    this.takeBack();
    const { session } = this;
    const { cx, source } = session;
    const { m } = cx;
    const [{ length }, { steps }] = [session.errors, m];
    const [comparisons, guessed] = [new Comparisons(), [] as Guess[]];
    cx.inputs.onGuess = (guess) => (guessed.push(guess), comparisons.addGuess(guess));
    m.onOperation = (op, a, b) => void (m.launch || comparisons.observe(m.span, op, a, b));
    this.undo = yield* session.tryOut(plan);
    m.onOperation = cx.inputs.onGuess = undefined;
    const threads = plan.threads === undefined ? session.threadsWanted : undefined;
    if (threads !== undefined) return yield* this.attempt({ ...plan, threads });
    this.steps += comparisons.operations = m.steps - steps;
    const error = session.errors.at(length);
    const isMissed = this.kernel !== undefined && session.launchesOf(this.kernel).length === 0;
    const message =
      error?.message ??
      (isMissed ? (session.halted?.message ?? `\`${plan.entry.name}\` does not launch it`) : undefined);
    this.tries++;
    if (message === undefined) return { plan, guesses: plan.guesses, guessed, comparisons };
    this.messages.set(message, (this.messages.get(message) ?? 0) + 1);
    const rejection = {
      place: error ? `${error.file}:${error.line}:${error.column}` : '',
      text: `${message} ${error ? linesAt(source, error) : ''}`,
      count: 1,
      remedies: retyped(guessed, message, cx.refusedOperands),
    };
    return { plan, message, guesses: plan.guesses, guessed, comparisons, rejection };
  }

  private *solve(first: Tried, patience: number): Run<Tried> {
    const again = (guesses: Guesses): Run<Tried> => this.attempt({ ...first.plan, guesses });
    return yield* solve(first, again, patience, { isSpent: () => this.steps >= MOST_STEPS });
  }

  private *from(start: Start): Run<Tried> {
    const first = yield* this.attempt({ ...this.top, ...start, threads: undefined, guesses: {} });
    let best = yield* this.solve(first, first.rejection?.remedies?.length ?? 0);
    const variants = best.guessed.some(({ text }) => /f(loat)?16/i.test(text)) ? VARIANTS : [];
    for (const variant of variants.filter((each) => each !== this.top.variant)) {
      const other = best.rejection ? yield* this.attempt({ ...first.plan, variant, threads: undefined }) : best;
      if (!other.rejection || (other.rejection.place !== best.rejection?.place && isFurther(other, best))) best = other;
    }
    return yield* this.solve(best, PATIENCE);
  }

  /**
   * The first start that is accepted, which stays in the session. If none is, the one that got furthest, and the
   * session is as it was.
   */
  *best(starts: Iterable<Start>): Run<Tried | undefined> {
    let best: Tried | undefined;
    for (const start of starts) {
      const tried = yield* this.from(start);
      if (!tried.rejection) return tried;
      if (!best || isFurther(tried, best) || (!best.rejection?.place && tried.rejection.place)) best = tried;
    }
    this.takeBack();
    return best;
  }
}

const isFurther = (a: Tried, b: Tried): boolean => a.comparisons.operations > b.comparisons.operations;
