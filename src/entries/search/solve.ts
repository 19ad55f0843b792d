import type { Guess } from '../../machine/guess.ts';
import type { Run } from '../../machine/signals.ts';
import { type Comparisons, type Guesses, numbersIn } from './comparisons.ts';

/** The first thing that went wrong in a run that rests on guesses. */
export interface Rejection {
  /** Equal for the same check of the program. */
  readonly place: string;
  /** The source text there. The guesses that it names are changed first. */
  readonly text: string;
  /** How many things went wrong in all. */
  readonly count: number;
}

/** One run with some guesses. */
export interface Trial {
  readonly guesses: Guesses;
  /** The inputs that it guessed. */
  readonly guessed: readonly Guess[];
  /** Those made before the rejection, if there is one. */
  readonly comparisons: Comparisons;
  readonly rejection?: Rejection;
}

export type TryGuesses<T extends Trial> = (guesses: Guesses) => Run<T>;

interface Change {
  readonly guesses: Guesses;
  /** Set if it is meant to reverse a comparison. */
  readonly goal?: string;
  /** Set if the checks that failed asked for it. */
  readonly isDemanded?: boolean;
}

/** A check may be several comparisons, as in `a == 16 || a == 32`. */
const LAST_COMPARISONS = 6;
const MOST_MENDINGS = 2;
const FACTORS = [1 / 2, 2, 1 / 4, 4, 1 / 8, 8, 1 / 32];

function scaled(guess: Guess, factor: number): string[] {
  return numbersIn(guess).flatMap(({ value, textFor }) => (value > 0 && textFor(value * factor)) || []);
}

/** The changes that may get past a rejection, the likeliest first. */
function changesFor({ guessed, comparisons, rejection }: Trial, keeps: ReadonlySet<string>): Change[] {
  const free = guessed.filter(({ name }) => !keeps.has(name));
  const words = new Set(rejection?.text.match(/\w+/g));
  const isNamed = ({ name }: { name: string }): boolean => words.has(/\w+$/.exec(name)?.[0] ?? '');
  const proposed = comparisons.lastProposals(LAST_COMPARISONS).filter(({ name }) => !keeps.has(name));
  const varied = (list: readonly Guess[]): Change[] =>
    [(guess: Guess) => guess.others, ...FACTORS.map((factor) => (guess: Guess) => scaled(guess, factor))].flatMap(
      (textsOf) => list.flatMap((guess) => textsOf(guess).map((text) => ({ guesses: { [guess.name]: text } }))),
    );
  // A problem that is smaller than one tile leaves a grid or a loop empty.
  const sizes = free.filter(({ isConstant, text }) => !isConstant && Number(text) >= 32);
  const larger = { guesses: Object.fromEntries(sizes.map(({ name, text }) => [name, String(8 * Number(text))])) };
  // A padding is taken to be 0, but a padded size is named alike.
  const zeros = free.filter(
    ({ name, isConstant, text, others, isFloat }) =>
      text === '0' && /pad/i.test(name) && !isConstant && !isFloat && others.length === 0,
  );
  const filled = { guesses: Object.fromEntries(zeros.map(({ name }) => [name, '512'])) };
  const rest = free.filter((guess) => !isNamed(guess));
  const unnamed = proposed.filter((each) => !isNamed(each));
  const demanded = Object.entries(comparisons.demanded).filter(([name]) => !keeps.has(name));
  return [
    ...(demanded.length > 0 ? [{ guesses: Object.fromEntries(demanded), isDemanded: true }] : []),
    ...proposed.filter(isNamed),
    ...(zeros.length > 0 ? [filled] : []),
    ...unnamed.slice(0, 4),
    ...(sizes.length > 0 ? [larger] : []),
    ...varied(free.filter(isNamed)),
    ...unnamed.slice(4),
    ...varied(rest.filter(({ isConstant }) => isConstant)),
    ...varied(rest.filter(({ isConstant }) => !isConstant)),
  ];
}

function isBetter(trial: Trial, than: Trial, change: Change, passed: ReadonlySet<string>): boolean {
  const { goal, guesses, isDemanded } = change;
  const [now, before] = [trial.rejection, than.rejection];
  if (!now || !before) return !now;
  // An empty problem passes every check, and launches nothing.
  if (
    Object.values(guesses).some((text) => Number(text) <= 0) &&
    trial.guessed.every((guess) => !(guess.name in guesses && guess.isConstant))
  )
    return false;
  const isFurther = trial.comparisons.operations > than.comparisons.operations;
  // A check of a shape asks first for the rank, and then for the sizes that come with it.
  const isAskedAgain = Object.keys(guesses).some((name) => name in trial.comparisons.demanded);
  if (isDemanded && !isAskedAgain && now.place === before.place && now.count <= before.count) return true;
  if (now.place !== before.place) return !passed.has(now.place) && (isFurther || now.count < before.count);
  return (
    now.count < before.count ||
    (isFurther && now.count === before.count && goal !== undefined && trial.comparisons.outcomes().includes(goal))
  );
}

export const keyOf = (guesses: Guesses): string => JSON.stringify(Object.entries(guesses).sort());

export interface Bounds {
  /** The inputs that stay as they are. */
  readonly keeps?: ReadonlySet<string>;
  readonly isSpent?: () => boolean;
}

/**
 * Changes one guess after another until the program accepts them, and gives the trial that got furthest. It gives up
 * after `patience` runs that bring it no further.
 */
export function* solve<T extends Trial>(
  first: T,
  attempt: TryGuesses<T>,
  patience: number,
  { keeps = new Set(), isSpent }: Bounds = {},
): Run<T> {
  const tried = new Set([keyOf(first.guesses)]);
  const passed = new Set<string>();
  let best = first;
  let mendings = 0;
  let changes = changesFor(best, keeps);
  for (let vain = 0; best.rejection && vain < patience && tried.size < 4 * patience;) {
    const change = changes.shift();
    if (!change || isSpent?.()) break;
    const guesses = { ...best.guesses, ...change.guesses };
    if (tried.has(keyOf(guesses))) continue;
    tried.add(keyOf(guesses));
    let trial = yield* attempt(guesses);
    vain++;
    // What mends one check may break an earlier one, which another input then has to mend.
    if (
      keeps.size === 0 &&
      change.goal !== undefined &&
      passed.has(trial.rejection?.place ?? '') &&
      mendings++ < MOST_MENDINGS
    )
      trial = yield* solve(trial, attempt, Math.ceil(patience / 4), {
        keeps: new Set(Object.keys(change.guesses)),
        isSpent,
      });
    if (!isBetter(trial, best, change, passed)) continue;
    passed.add(best.rejection.place);
    [best, vain, changes] = [trial, 0, changesFor(trial, keeps)];
  }
  return best;
}
