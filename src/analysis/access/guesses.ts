import type { Outcome } from '../../machine/outcome.ts';
import type { Input } from '../../machine/report.ts';
import type { Access, Assumption, Launch } from '../../machine/trace.ts';

/** The guessed inputs that counts of a launch may rest on. `ofArguments` says whether the kernel's arguments matter to them. */
export function guessesOf(
  { inputs }: Outcome,
  { guesses, argumentGuesses = [] }: Launch,
  ofArguments: boolean,
): readonly Input[] {
  if (!guesses) return inputs.filter(({ assumed, value }) => assumed && value !== '');
  return ofArguments ? [...argumentGuesses, ...guesses] : guesses.filter(({ role }) => role !== 'grid size');
}

/** Likewise for all else that was taken for granted. */
export function assumptionsOf({ assumptions = [] }: Launch, ofArguments: boolean): Assumption[] {
  return assumptions.filter(({ affects }) => ofArguments || affects !== 'arguments');
}

/** Whether the count comes from a number that was made up for one of the kernel's arguments, such as a pitch. */
export function restsOnMadeUpArgument({ path: { launch }, restsOnArguments }: Access): boolean {
  const { guesses = [], argumentGuesses = [], names = [] } = launch ?? {};
  return !!restsOnArguments && [...guesses, ...argumentGuesses].some(({ name }) => names.includes(name));
}

/** Such as `if BK = 32 and blockDim = 256`. */
export function provisoOf(inputs: readonly Input[], launch: Launch, ofArguments: boolean): string | undefined {
  const guesses = [
    ...(launch.settings ?? []),
    ...inputs.map(({ name, value }) => `${name} = ${value}`),
    ...new Set(assumptionsOf(launch, ofArguments).flatMap(({ proviso }) => proviso ?? [])),
  ];
  const named = guesses.slice(0, 3);
  if (guesses.length > 3)
    named.push(`${guesses.length - 3} more ${guesses.length > 4 ? 'guesses hold' : 'guess holds'}`);
  const last = named.pop();
  return last && `if ${named.join(', ')}${named.length > 0 ? ' and ' : ''}${last}`;
}
