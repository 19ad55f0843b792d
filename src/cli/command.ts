import { type ParseArgsConfig, parseArgs } from 'node:util';

export const EXIT = { fine: 0, finding: 1, wrongCall: 2, incomplete: 3 } as const;

/** The command line is wrong, or names a file that cannot be used. */
export class UsageError extends Error {}

export interface Command {
  readonly name: string;
  readonly usage: string;
  readonly summary: string;
  run(args: readonly string[]): number | Promise<number>;
}

type Options = NonNullable<ParseArgsConfig['options']>;
type Values<T extends Options> = ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>>['values'];

/** `rest` is what follows `--`. */
export function parseCommandLine<const T extends Options>(
  args: readonly string[],
  options: T,
): { values: Values<T>; words: string[]; rest: string[] } {
  const split = args.includes('--') ? args.indexOf('--') : args.length;
  try {
    const { values, positionals } = parseArgs({ args: args.slice(0, split), options, allowPositionals: true });
    return { values, words: positionals, rest: args.slice(split + 1) };
  } catch (error) {
    throw new UsageError((error instanceof Error ? error.message : String(error)).split(/\. To specify|\n/)[0]);
  }
}

export function wholeNumber(text: string, flag: string, most: number): number {
  if (!/^\d+$/.test(text) || Number(text) > most)
    throw new UsageError(`${flag} takes a whole number from 0 to ${most}, and got "${text}"`);
  return Number(text);
}

export function positiveNumbers(text: string | undefined, flag: string, most: number): number[] | undefined {
  const parts = text?.split(/[,x×]/).map((part) => part.trim());
  if (parts?.some((part) => !/^\d+$/.test(part) || Number(part) < 1 || Number(part) > most))
    throw new UsageError(`${flag} takes numbers from 1 to ${most}, with commas between, and got "${text}"`);
  return parts?.map(Number);
}

export function triple(text: string | undefined, flag: string, most: number): [number, number, number] | undefined {
  const parts = positiveNumbers(text, flag, most);
  if (parts && parts.length !== 3) throw new UsageError(`${flag} takes three positive numbers, and got "${text}"`);
  return parts && [parts[0], parts[1], parts[2]];
}

export function oneOf<const T extends string>(
  text: string | undefined,
  flag: string,
  choices: readonly T[],
): T | undefined {
  const found = choices.find((choice) => choice === text);
  if (text !== undefined && !found) throw new UsageError(`${flag} takes ${choices.join(' or ')}, and got "${text}"`);
  return found;
}
