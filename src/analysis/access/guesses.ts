import type { Outcome } from '../../machine/outcome.ts';
import type { Input } from '../../machine/report.ts';
import type { Launch } from '../../machine/trace.ts';

/** The guessed inputs that the counts of a launch may rest on. */
export function guessesOf({ inputs }: Outcome, { guesses, argumentGuesses = [] }: Launch): readonly Input[] {
  return guesses ? [...guesses, ...argumentGuesses] : inputs.filter(({ assumed, value }) => assumed && value !== '');
}

/** Such as `if BK = 32 and blockDim = 256`. */
export function provisoOf(guesses: readonly Input[]): string | undefined {
  const named = guesses.slice(0, 3).map(({ name, value }) => `${name} = ${value}`);
  if (guesses.length > 3)
    named.push(`${guesses.length - 3} more ${guesses.length > 4 ? 'guesses hold' : 'guess holds'}`);
  const last = named.pop();
  return last && `if ${named.join(', ')}${named.length > 0 ? ' and ' : ''}${last}`;
}
