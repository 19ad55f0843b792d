import type { Outcome } from '../../machine/outcome.ts';
import type { Input } from '../../machine/report.ts';
import type { Access, Launch } from '../../machine/trace.ts';

/** The guessed inputs that counts of a launch may rest on. `ofArguments` says whether the kernel's arguments matter to them. */
export function guessesOf(
  { inputs }: Outcome,
  { guesses, argumentGuesses = [] }: Launch,
  ofArguments: boolean,
): readonly Input[] {
  if (!guesses) return inputs.filter(({ assumed, value }) => assumed && value !== '');
  return ofArguments ? [...argumentGuesses, ...guesses] : guesses.filter(({ role }) => role !== 'grid size');
}

/** Whether the count comes from a number that was made up for one of the kernel's arguments, such as a pitch. */
export function restsOnMadeUpArgument({ path: { launch }, restsOnArguments }: Access): boolean {
  const { guesses = [], argumentGuesses = [], names = [] } = launch ?? {};
  return !!restsOnArguments && [...guesses, ...argumentGuesses].some(({ name }) => names.includes(name));
}

/** Such as `if BK = 32 and blockDim = 256`. */
export function provisoOf(guesses: readonly Input[]): string | undefined {
  const named = guesses.slice(0, 3).map(({ name, value }) => `${name} = ${value}`);
  if (guesses.length > 3)
    named.push(`${guesses.length - 3} more ${guesses.length > 4 ? 'guesses hold' : 'guess holds'}`);
  const last = named.pop();
  return last && `if ${named.join(', ')}${named.length > 0 ? ' and ' : ''}${last}`;
}
