import type { RunOptions } from './report.ts';
import type { Assumption } from './trace.ts';

// A run has no arguments, an empty environment, one GPU and one row of random numbers. Another run may have others, so a
// count that may come from one of them says so, unless the user has chosen it.

/** `parameters` are those that a test or an autotuner lists, and `defaults` those of a function that a run starts from. */
export type Surrounding = 'arguments' | 'environment' | 'gpu' | 'chance' | 'parameters' | 'defaults';

/** Arguments or an entry pick one run of the program. */
export function isOpen(surrounding: Surrounding, { args, entry, firstEntryOnly, arch }: RunOptions): boolean {
  if (surrounding === 'gpu') return arch === undefined;
  return !firstEntryOnly && (surrounding === 'parameters' || (entry === undefined && !args?.length));
}

/** `subject` is what may come from it, such as "the block of `k`". `names` are the options or the variables. */
export function assumptionOf(
  surrounding: Surrounding,
  subject: string,
  { arch, main, names = [] }: { arch: number; main: string; names?: readonly string[] },
): Pick<Assumption, 'reason' | 'proviso'> {
  const list = names.slice(0, 4).join(', ') + (names.length > 4 ? ` and ${names.length - 4} more` : '');
  const alone = `--entry ${main} to check this run alone`;
  if (surrounding === 'gpu') {
    const reason = `${subject} may depend on the GPU, which is taken to be sm_${arch}. Give it with --arch`;
    return { reason, proviso: `arch = sm_${arch}` };
  }
  if (surrounding === 'chance') return { reason: `${subject} may depend on a random number. Give ${alone}` };
  if (surrounding === 'defaults')
    return { reason: `${subject} may depend on ${list}, for which only the default was run. Give a value with --let` };
  if (surrounding === 'parameters')
    return { reason: `${subject} may depend on ${list}, of which not every value was run` };
  return {
    reason:
      surrounding === 'arguments'
        ? `${subject} may depend on ${list || "the program's arguments"}, and the program was given no arguments. Give them after --, or ${alone}`
        : `${subject} may depend on ${list || 'the environment'}, and no environment variable is set here. Give ${alone}`,
  };
}
