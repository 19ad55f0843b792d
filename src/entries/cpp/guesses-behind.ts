import { type Guess, isHarmless } from '../../machine/guess.ts';
import type { Dim3, Input } from '../../machine/report.ts';
import type { Run } from '../../machine/signals.ts';
import type { Launch } from '../../machine/trace.ts';
import type { Attempt, FoundLaunch } from './attempt.ts';
import { type Sources, sourcesOf } from './launch-inputs.ts';
import type { Surveyor } from './survey.ts';

/** A word that the host compares counts as one: like a flag, it reaches a kernel only through what the host makes of it. */
const isNumber = ({ isConstant, text }: Guess): boolean => !isConstant && /^(-?\d+|true|false|".*")$/.test(text);

/** The guessed numbers that an extent of the block equals, or equals a result of. */
function suspects({ comparisons }: Attempt, blockDim: Dim3): Guess[] {
  return blockDim.flatMap((extent) => (extent > 1 ? comparisons.guessesBehind(extent) : [])).filter(isNumber);
}

/**
 * For routes whose block the text does not trace, or that is like a guess: whether it stays when the guesses are doubled
 * or halved. A route is left out if neither run got to it.
 */
export function* fixedBlocks(tried: Attempt, surveyor: Surveyor): Run<Map<string, boolean>> {
  const { plan, launches, guessed, cx } = tried;
  const sizes = guessed.filter((guess) => isNumber(guess) && Number(guess.text) > 0 && !guess.isFloat);
  const candidatesFor = ({ blockDim, sites }: FoundLaunch): Guess[] => {
    const [alike, { names }] = [suspects(tried, blockDim), sourcesOf(cx.unit, sites, 'block')];
    return names?.size === 0 ? [] : alike.length > 0 || names ? alike : sizes;
  };
  const calls = [...launches.values()].flatMap((call) =>
    call && guessed.length > 0 && candidatesFor(call).length > 0 ? [call] : [],
  );
  const texts = new Set(calls.flatMap((call) => candidatesFor(call).map(({ text }) => text)));
  const stays = new Map<string, boolean>();
  for (const factor of cx.m.mode === 'inspect' && calls.length > 0 ? [2, 1 / 2] : []) {
    const changed = guessed.filter((guess) => isNumber(guess) && texts.has(guess.text));
    const guesses = Object.fromEntries(
      changed.map(({ name, text }) => [name, String(Math.ceil(factor * Number(text)))]),
    );
    const { found } = yield* surveyor.run({ ...plan, guesses: { ...plan.guesses, ...guesses }, admits: undefined });
    for (const { route, blockDim, nthBlock } of calls) {
      const again = found.find((launch) => launch.route === route && launch.nthBlock === nthBlock);
      if (again) stays.set(route, again.blockDim.join() === blockDim.join() && stays.get(route) !== false);
    }
  }
  return stays;
}

/** The parameter that an input is, or is a part of. */
const rootOf = (name: string): string => /^\w*/.exec(name)?.[0] ?? '';

/** Tells the inputs that may be behind a part of a launch. One that is no parameter of the first function may be behind any. */
function mayBeBehind(
  { plan }: Attempt,
  { names }: Pick<Sources, 'names'>,
): (input: { readonly name: string }) => boolean {
  const decl = plan.entry?.decl;
  const params = decl?.kind === 'function' ? decl.params.map(({ name }) => name) : [];
  return ({ name }) => !names || names.has(rootOf(name)) || !params.includes(rootOf(name));
}

/** The guessed numbers that the block may come from: by arithmetic, or through a branch that picks it. */
function behindBlock(tried: Attempt, call: FoundLaunch | undefined, blockDim: Dim3): Guess[] {
  if (!call) return suspects(tried, blockDim);
  const sources = sourcesOf(tried.cx.unit, call.sites, 'block');
  if (sources.names?.size === 0) return [];
  const numbers = tried.guessed.filter(isNumber).filter(mayBeBehind(tried, sources));
  if (sources.isChosen) return numbers;
  const stays = tried.fixedBlocks?.get(call.route);
  const alike = stays ? [] : suspects(tried, blockDim).filter(mayBeBehind(tried, sources));
  if (alike.length > 0) return alike;
  // An extent of 1, or one that a bound has cut off, is like no guess and may still come from one.
  return numbers.filter(({ name }) => (sources.names ? sources.names.has(rootOf(name)) : stays === false));
}

/** The guessed inputs that a launch rests on: those that shape its code or its block, and those that it gets as numbers. */
export function guessesBehind(
  tried: Attempt,
  launch: Launch,
): Pick<Launch, 'guesses' | 'argumentGuesses' | 'freeArguments'> {
  const { cx, plan, guessed, launches } = tried;
  const isType = (text: string): boolean => text.startsWith('torch::k');
  // A kernel that is no template has its own element types, whatever a tensor's are taken to be.
  const isIdle = ({ value }: Input): boolean => launch.instance === undefined && isType(value);
  const assumed = tried.inputs.filter((input) => input.assumed && !isHarmless(input) && !isIdle(input));
  if (assumed.length === 0) return { guesses: [], argumentGuesses: [] };
  const call = launches.get(launch);
  const ofBlock = behindBlock(tried, call, launch.blockDim);
  // Where the search has run an instance for each type that the launcher takes, the type is no guess of this one's.
  const numbers = guessed.filter((guess) =>
    isNumber(guess) ? !ofBlock.includes(guess) : !!plan.mustLaunch && isType(guess.text),
  );
  const sources = call ? sourcesOf(cx.unit, call.sites, 'arguments') : {};
  const passed = numbers.filter((guess) => mayBeBehind(tried, sources)(guess) || launch.names?.includes(guess.name));
  // A scale, an element type or a rank seldom decides an address, so it is named only if nothing else is left to name.
  const sizes = passed.filter(({ name, text, isFloat }) => !isFloat && !isType(text) && !name.endsWith('.dim()'));
  // A launcher's checks may rule out other sizes, but it is written for each value of a flag.
  const free = passed.filter(({ others, isFloat }) => plan.entry?.kind === 'kernel' || isFloat || others.length > 0);
  const among =
    (list: readonly Guess[]) =>
    ({ name }: Input): boolean =>
      list.some((guess) => guess.name === name);
  return {
    guesses: assumed.filter((input) => !among(numbers)(input)),
    argumentGuesses: assumed.filter(among(sizes.length > 0 ? sizes : passed)),
    freeArguments: new Set(free.flatMap(({ origin }) => origin ?? [])),
  };
}
