import type { RunOptions } from './report.ts';

/** What the user set for an input, in a run that concerns these functions. */
export function givenValue(
  { lets = {}, kernelLets = {} }: RunOptions,
  functions: readonly string[],
  name: string,
): string | undefined {
  const tables = [lets, ...functions.flatMap((each) => (Object.hasOwn(kernelLets, each) ? [kernelLets[each]] : []))];
  return tables.map((table) => (Object.hasOwn(table, name) ? table[name].trim() : '')).find(Boolean);
}
