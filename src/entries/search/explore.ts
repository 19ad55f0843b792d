import type { Run } from '../../machine/signals.ts';
import type { Span } from '../../machine/span.ts';
import type { Proposal } from './comparisons.ts';
import { type Trial, type TryGuesses, keyOf, solve } from './solve.ts';

// Host code picks a kernel's instance by its inputs. Each comparison that they met is reversed in turn, with as few
// changes as will do, so every launch that is found has inputs that really lead to it.

interface Pending<T> extends Proposal {
  readonly from: T;
  /** Whether `from` found a launch that no earlier run had. */
  readonly isFruitful: boolean;
}

/** How often a goal is tried for before it has been met, and how often in vain after that. */
const [MOST_TRIES, MOST_VAIN] = [8, 2];
const PATIENCE = 4;
/** So many changes in a row with no new launch mean that the rest have nothing to do with launches. */
const MOST_BARREN = 48;

export interface Explorer<T extends Trial> {
  readonly attempt: TryGuesses<T>;
  /** Takes note of a run. True if it made a launch that no earlier one did. */
  readonly note: (trial: T) => boolean;
  readonly isSpent: () => boolean;
  /** The comparisons that only check the inputs. Reversing one can only make the program fail. */
  readonly checks?: ReadonlySet<Span | undefined>;
}

/** Gives false if it had to stop with inputs left to try. */
export function* explore<T extends Trial>(first: T, { attempt, note, isSpent, checks }: Explorer<T>): Run<boolean> {
  const tried = new Set([keyOf(first.guesses)]);
  const met = new Set<string>();
  const [tries, vain] = [new Map<string, number>(), new Map<string, number>()];
  /** Outcomes that no run has had come first. Then come the known ones in new combinations, as in nested switches. */
  const [unmet, combinations]: Pending<T>[][] = [[], []];
  /** How often in a row no other inputs got past a check. */
  const unsolved = new Map<string, number>();
  const reversed = new Map<T, Set<string>>();

  function expand(from: T, isFruitful: boolean): void {
    const outcomes = from.comparisons.outcomes();
    const isNew = outcomes.some((outcome) => !met.has(outcome));
    for (const outcome of outcomes) met.add(outcome);
    if (!isNew && !isFruitful) return;
    const choices = from.guessed.flatMap(({ name, others, isConstant }) =>
      isConstant ? [] : others.map((text) => ({ name, guesses: { [name]: text }, goal: `${name} = ${text}` })),
    );
    const isConstant = new Set(from.guessed.filter((guess) => guess.isConstant).map(({ name }) => name));
    const reversals = from.comparisons.proposals().filter(({ place }) => !checks?.has(place));
    for (const proposal of [...choices, ...reversals])
      if (!isConstant.has(proposal.name)) unmet.push({ ...proposal, from, isFruitful });
  }

  function next(): Pending<T> | undefined {
    for (let each = unmet.shift(); each; each = unmet.shift()) {
      if (!met.has(each.goal) && (tries.get(each.goal) ?? 0) < MOST_TRIES) return each;
      if (met.has(each.goal) && each.isFruitful) combinations.push(each);
    }
    for (let each = combinations.shift(); each; each = combinations.shift())
      if ((vain.get(each.goal) ?? 0) < MOST_VAIN && !reversed.get(each.from)?.has(each.goal)) return each;
    return undefined;
  }

  expand(first, true);
  for (let barren = 0, each = next(); each && barren < MOST_BARREN; each = next()) {
    const { name, goal, from } = each;
    const guesses = { ...from.guesses, ...each.guesses };
    if (tried.has(keyOf(guesses))) continue;
    if (isSpent()) return false;
    tried.add(keyOf(guesses));
    tries.set(goal, (tries.get(goal) ?? 0) + 1);
    let trial = yield* attempt(guesses);
    const outcomes = trial.comparisons.outcomes();
    if (goal === `${name} = ${guesses[name]}`) met.add(goal);
    if (outcomes.includes(goal)) reversed.set(from, (reversed.get(from) ?? new Set<string>()).add(goal));
    // Other inputs may have to follow this one, unless what was reversed is itself the check that fails.
    const place = trial.rejection?.place;
    if (place !== undefined && outcomes.at(-1) !== goal && (unsolved.get(place) ?? 0) < MOST_VAIN) {
      trial = yield* solve(trial, attempt, PATIENCE, { keeps: new Set(Object.keys(each.guesses)), isSpent });
      unsolved.set(place, trial.rejection?.place === place ? (unsolved.get(place) ?? 0) + 1 : 0);
    }
    const isFruitful = note(trial);
    barren = isFruitful ? 0 : barren + 1;
    vain.set(goal, isFruitful ? 0 : (vain.get(goal) ?? 0) + 1);
    expand(trial, isFruitful);
  }
  return true;
}
