import { readFileSync } from 'node:fs';

// Ten correct programs, and each with one of its barriers, waits or fences removed.

const KERNELS = 'test/machine/threads/kernels';

/** With the arguments of `main`. */
export const PROGRAMS: readonly (readonly [path: string, ...args: string[]])[] = [
  ...['tiled', 'reduction', 'semaphore', 'cooperative', 'cluster', 'named-barriers', 'tma-round-trip'].map(
    (name) => [`${KERNELS}/${name}.cu`] as const,
  ),
  ['examples/pipelined-gemm.cu', '64', '64', '128'],
  ['examples/producer-consumer.cu', '64', '64', '128'],
  ['examples/hopper-gemm.cu', '128', '128', '256'],
];

/** A statement that is one call, of a function whose name has one of these words. */
const ORDERING = /(?<=^ +(?:if \([^()]*\) )?)[\w:.[\]]*(?:(?<!a)sync|wait|fence|arrive|commit)\w*(?:<.*>)?\(.*\);$/gm;

export interface Mutant {
  readonly line: number;
  readonly removed: string;
  readonly text: string;
}

export const programText = (path: string): string => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

export function mutantsOf(text: string): Mutant[] {
  return [...text.matchAll(ORDERING)].map(({ 0: removed, index }) => ({
    line: text.slice(0, index).split('\n').length,
    removed,
    text: `${text.slice(0, index)};${text.slice(index + removed.length)}`,
  }));
}
