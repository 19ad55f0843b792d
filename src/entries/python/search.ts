import type { Guess } from '../../machine/guess.ts';
import type { Run } from '../../machine/signals.ts';
import type { Span } from '../../machine/span.ts';
import { Comparisons, type Guesses } from '../search/comparisons.ts';
import { type Trial, keyOf, solve } from '../search/solve.ts';
import { VARIANTS } from './assumption.ts';
import type { EntryPoint } from './entry.ts';
import { valuesInProject } from './literals.ts';
import { remediesFor } from './remedy.ts';
import type { Choice, Plan, Session, Source, Start } from './session.ts';

// Looks for a function to start from, and for guesses that the program accepts. All tries share one run of the top
// level, and each takes back the one before it.

export interface Tried extends Trial {
  readonly plan: Plan;
  readonly message?: string;
  /** Set if a `raise` or an `assert` of the program's refused it. */
  readonly isChecked?: boolean;
  /** The changes that its refusal suggests, the likeliest first. */
  readonly remedies: readonly Guesses[];
}

const PATIENCE = 12;
/** What all the tries for one kernel may take. */
const MOST_STEPS = 400_000;
/** A check is a condition, and then the line that raises. */
const LINES_OF_CHECK = 6;

function linesAt({ text, file, include }: Source, at: Span, isCheck: boolean): string {
  const own = at.file === file ? text : (include?.(at.file, '')?.text ?? '');
  const lines = own.split('\n').slice(Math.max(0, at.line - LINES_OF_CHECK), at.endLine);
  const check = !isCheck ? -1 : lines.findLastIndex((line) => /^\s*(if|elif|assert)\b/.test(line));
  return lines.slice(check < 0 ? at.line - at.endLine - 1 : check).join('\n');
}

/** Those that may choose which kernel a function launches. */
const conditionsIn = (text: string): string => text.match(/^\s*(if|elif) .*/gm)?.join('\n') ?? '';

export class Search {
  /** Those that it has started from. */
  readonly entries: EntryPoint[] = [];
  steps = 0;
  /** How many tries each message has ended. */
  private readonly messages = new Map<string, number>();
  private tries = 0;
  /** The tries that were refused, by their plans. */
  private readonly refused = new Map<string, Tried>();
  private undo: (() => void) | undefined = undefined;

  constructor(
    private readonly session: Session,
    /** For the top level. */
    private readonly top: Choice,
    /** The kernel that a run has to launch, or the launcher that has to launch one. */
    private readonly goal?: EntryPoint,
    private readonly mostSteps = MOST_STEPS,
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
    const key = [this.entries.length, VARIANTS.indexOf(plan.variant), plan.threads, keyOf(plan.guesses)].join();
    const tried = this.refused.get(key) ?? (yield* this.tryOut(plan));
    if (tried.rejection) this.refused.set(key, tried);
    return tried;
  }

  private *tryOut(plan: Plan): Run<Tried> {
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
    const isMissed = this.goal !== undefined && !session.hasReached(this.goal);
    const message =
      error?.message ??
      (isMissed ? (session.halted?.message ?? `\`${plan.entry.name}\` does not launch it`) : undefined);
    this.tries++;
    if (message === undefined) return { plan, guesses: plan.guesses, guessed, comparisons, remedies: [] };
    this.messages.set(message, (this.messages.get(message) ?? 0) + 1);
    const lines = error ? linesAt(source, error, session.hasRaised) : conditionsIn(plan.entry.text);
    const check = session.hasRaised || !error ? lines : '';
    const rejection = {
      place: error ? `${error.file}:${error.line}:${error.column}` : '',
      text: `${message} ${lines}`,
      count: 1,
    };
    const remedies = remediesFor({ guessed, defaults: cx.inputs.defaults }, { message, lines, check }, cx.suspects);
    const real = valuesInProject(source, guessed, plan.guesses);
    if (Object.keys(real).length > 0) remedies.splice(1, 0, real);
    return {
      plan,
      message,
      guesses: plan.guesses,
      guessed,
      comparisons,
      rejection,
      remedies,
      isChecked: session.hasRaised,
    };
  }

  /** Takes the first remedy that gets the run further, for as long as there is one. */
  private *follow(first: Tried): Run<Tried> {
    for (const [i, remedy] of first.remedies.entries()) {
      if (this.steps >= this.mostSteps) break;
      const other = yield* this.attempt({ ...first.plan, guesses: { ...first.guesses, ...remedy } });
      // A loop over tensors meets the same refusal for each. Otherwise more steps to the same place are only a detour.
      const isPast = other.rejection?.place !== first.rejection?.place || i === 0;
      if (!other.rejection || (isPast && isFurther(other, first))) return yield* this.follow(other);
    }
    return first;
  }

  private *from(start: Start): Run<Tried> {
    const first = yield* this.attempt({ ...this.top, ...start, threads: undefined, guesses: {} });
    if (!first.rejection) return first;
    const likeliest = first.remedies.at(0);
    const quick = likeliest && (yield* this.attempt({ ...first.plan, guesses: likeliest }));
    if (quick && !quick.rejection) return quick;
    const variants = first.guessed.some(({ text }) => /f(loat)?16/i.test(text)) ? VARIANTS : [];
    let furthest = first;
    for (const variant of variants.filter((each) => each !== this.top.variant)) {
      const other = yield* this.attempt({ ...first.plan, variant, threads: undefined });
      if (!other.rejection) return other;
      if (isFurther(other, furthest) && other.rejection.place !== furthest.rejection?.place) furthest = other;
    }
    let best = yield* this.follow(furthest);
    if (best.rejection && furthest !== first) {
      const other = yield* this.follow(first);
      if (!other.rejection || isFurther(other, best)) best = other;
    }
    const { plan } = best;
    const again = (guesses: Guesses): Run<Tried> => this.remedied({ ...plan, guesses }, best);
    return yield* solve(best, again, PATIENCE, { isSpent: () => this.steps >= this.mostSteps });
  }

  /** A change that gets past one refusal often meets the next. */
  private *remedied(plan: Plan, before: Tried): Run<Tried> {
    const tried = yield* this.attempt(plan);
    return isFurther(tried, before) && tried.rejection?.place !== before.rejection?.place
      ? yield* this.follow(tried)
      : tried;
  }

  /**
   * The first start that is accepted, which stays in the session. If none is, the one that got furthest, and the
   * session is as it was.
   */
  *best(starts: Iterable<Start>): Run<Tried | undefined> {
    let best: Tried | undefined;
    for (const start of starts) {
      this.entries.push(start.entry);
      const tried = yield* this.from(start);
      if (!tried.rejection) return tried;
      if (!best || isFurther(tried, best) || (!best.rejection?.place && tried.rejection.place)) best = tried;
    }
    this.takeBack();
    return best;
  }
}

const isFurther = (a: Tried, b: Tried): boolean => a.comparisons.operations > b.comparisons.operations;
