import type { Input } from '../../machine/report.ts';
import type { Launch } from '../../machine/trace.ts';
import type { Attempt } from './attempt.ts';

/** What a pointer points to is data whichever buffer it is, and a float is no part of an address. */
const isHarmless = ({ value }: Input): boolean => /^(global_buffer<[^(]*>\(\)|\d*\.\d+f?)$/.test(value);

/** The guessed inputs that a launch rests on: those that shape its code or its block, and those that it gets as numbers. */
export function guessesBehind(
  { inputs, guessed, comparisons }: Attempt,
  launch: Launch,
): { guesses: Input[]; argumentGuesses: Input[] } {
  const assumed = inputs.filter((input) => input.assumed && input.value !== '' && !isHarmless(input));
  const ofBlock = launch.blockDim.flatMap((extent) => (extent > 1 ? comparisons.guessesBehind(extent) : []));
  const numbers = guessed.filter(
    (guess) => !guess.isConstant && !ofBlock.includes(guess) && /^(-?\d+|true|false)$/.test(guess.text),
  );
  const isNumber = ({ name }: Input): boolean => numbers.some((guess) => guess.name === name);
  return { guesses: assumed.filter((input) => !isNumber(input)), argumentGuesses: assumed.filter(isNumber) };
}
