import { LIMITS } from '../../machine/limits.ts';
import type { Run } from '../../machine/signals.ts';
import { VARIANTS } from '../../languages/cpp/compile/assumption.ts';
import { solve } from '../search/solve.ts';
import type { Attempt, Plan } from './attempt.ts';

/** Runs a plan in a context of its own. */
export type TryPlan = (plan: Plan) => Run<Attempt>;

/** Guesses that are a kernel's own constants have many more ways to be wrong than sizes have. */
const PATIENCE = { constants: 24, sizes: 6 };
/** The steps that all further runs of one plan may take. */
const MOST_STEPS = 150_000;

/** An assumed block is made to fit the first thing that the code partitions among its threads. */
function* fitted(tried: Attempt, tryPlan: TryPlan): Run<Attempt> {
  const { plan, guessed, launches, cx } = tried;
  const [x, y] = [...launches.keys()][0]?.blockDim ?? [];
  const wanted = cx.m.threadsWanted ?? 0;
  const isFree = guessed.some(({ name }) => name === 'blockDim') && plan.guesses.blockDim === undefined;
  return isFree && y === 1 && wanted !== x && wanted > 1 && wanted <= LIMITS.threadsPerBlock
    ? yield* tryPlan({ ...plan, guesses: { ...plan.guesses, blockDim: String(wanted) } })
    : tried;
}

export interface Settled {
  readonly best: Attempt;
  /** The messages of the errors that came under every guess that was tried, and so are the program's own. */
  readonly lasting: ReadonlySet<string>;
}

/** Replaces the guesses of a plan that has been run, until the program accepts them. */
export function* settle(first: Attempt, tryPlan: TryPlan): Run<Settled> {
  let best = yield* fitted(first, tryPlan);
  let lasting = best.errors.map(({ message }) => message);
  let steps = 0;
  function* again(plan: Plan): Run<Attempt> {
    const tried = yield* fitted(yield* tryPlan(plan), tryPlan);
    steps += tried.steps;
    // A run that ends sooner says nothing about an error that it did not get to.
    const hasPassed = !tried.rejection || tried.rejection.place === best.rejection?.place;
    if (hasPassed) lasting = lasting.filter((message) => tried.errors.some((error) => error.message === message));
    return tried;
  }
  for (const variant of VARIANTS.slice(1)) {
    const changed = Object.values(VARIANTS[0]).filter((choice) => !Object.values(variant).includes(choice));
    const matters = best.guessed.some(({ text }) => changed.some((choice) => text.includes(choice)));
    const other = matters && best.errors.length > 0 ? yield* again({ ...first.plan, variant }) : best;
    if (other.errors.length < best.errors.length) best = other;
  }
  if (best.cx.m.mode === 'execute' || best.plan.forced) return { best, lasting: new Set(lasting) };
  const { plan } = best;
  const start = { ...best, guesses: first.plan.guesses };
  const patience = best.guessed.some(({ isConstant }) => isConstant) ? PATIENCE.constants : PATIENCE.sizes;
  const solved = yield* solve(
    start,
    function* (guesses) {
      return { ...(yield* again({ ...plan, guesses })), guesses };
    },
    patience,
    { isSpent: () => steps >= MOST_STEPS },
  );
  // Guesses that fail in another way are no better than the first ones, unless constants were solved for on the way.
  const isBetter =
    !solved.rejection || solved.guessed.some(({ name, isConstant }) => isConstant && name in solved.guesses);
  return { best: solved !== start && isBetter ? solved : best, lasting: new Set(lasting) };
}
