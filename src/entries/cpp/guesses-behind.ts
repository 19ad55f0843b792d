import type { Guess } from '../../machine/guess.ts';
import type { Dim3, Input } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import type { Launch } from '../../machine/trace.ts';
import type { Attempt } from './attempt.ts';
import type { Surveyor } from './survey.ts';

/** What a pointer points to is data whichever buffer it is, and a float is no part of an address. */
const isHarmless = ({ value }: Input): boolean => /^(global_buffer<[^(]*>\(\)|\d*\.\d+f?)$/.test(value);

const isNumber = ({ isConstant, text }: Guess): boolean => !isConstant && /^(-?\d+|true|false)$/.test(text);

/** The guessed numbers that an extent of the block equals, or equals a result of. */
function suspects({ comparisons }: Attempt, blockDim: Dim3): Guess[] {
  return blockDim.flatMap((extent) => (extent > 1 ? comparisons.guessesBehind(extent) : [])).filter(isNumber);
}

/** The routes that keep their block when those numbers are doubled or halved, so that the likeness was chance. */
export function* fixedBlocks(tried: Attempt, surveyor: Surveyor): Run<Set<string>> {
  const { plan, launches, guessed, cx } = tried;
  const calls = [...launches.values()].flatMap((call) =>
    call && suspects(tried, call.blockDim).length > 0 ? [call] : [],
  );
  const texts = new Set(calls.flatMap(({ blockDim }) => suspects(tried, blockDim).map(({ text }) => text)));
  const [fixed, changing] = [new Set<string>(), new Set<string>()];
  for (const factor of cx.m.mode === 'inspect' && calls.length > 0 ? [2, 1 / 2] : []) {
    const changed = guessed.filter((guess) => isNumber(guess) && texts.has(guess.text));
    const guesses = Object.fromEntries(
      changed.map(({ name, text }) => [name, String(Math.ceil(factor * Number(text)))]),
    );
    const { found } = yield* surveyor.run({ ...plan, guesses: { ...plan.guesses, ...guesses }, admits: undefined });
    for (const { route, blockDim, nthBlock } of calls) {
      const again = found.find((launch) => launch.route === route && launch.nthBlock === nthBlock);
      if (again) (again.blockDim.join() === blockDim.join() ? fixed : changing).add(route);
    }
  }
  return new Set([...fixed].filter((route) => !changing.has(route)));
}

/** The guessed inputs that a launch rests on: those that shape its code or its block, and those that it gets as numbers. */
export function guessesBehind(tried: Attempt, launch: Launch): { guesses: Input[]; argumentGuesses: Input[] } {
  // A kernel that is no template has its own element types, whatever a tensor's are taken to be.
  const isIdle = ({ value }: Input): boolean => launch.instance === undefined && value.startsWith('torch::k');
  const assumed = tried.inputs.filter(
    (input) => input.assumed && input.value !== '' && !isHarmless(input) && !isIdle(input),
  );
  const isFixed = tried.fixedBlocks?.has(tried.launches.get(launch)?.route ?? '');
  const ofBlock = isFixed ? [] : suspects(tried, launch.blockDim);
  // Where the search has run an instance for each type that the launcher takes, the type is no guess of this one's.
  const isArgument = (guess: Guess): boolean =>
    isNumber(guess) ? !ofBlock.includes(guess) : !!tried.plan.mustLaunch && guess.text.startsWith('torch::k');
  const numbers = new Set(tried.guessed.filter(isArgument).map(({ name }) => name));
  return {
    guesses: assumed.filter(({ name }) => !numbers.has(name)),
    argumentGuesses: assumed.filter(({ name }) => numbers.has(name)),
  };
}
