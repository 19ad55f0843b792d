import type { Timed } from './baseline.ts';

/** Two measurements of equal work differ by this much. */
export const NOISE = 1.05;

/** Prints one line. A missed target becomes the exit code. */
export function show(what: string, figure: string, target = '', met?: boolean): void {
  const verdict = target === '' ? '' : `${target}: ${met === undefined ? 'not compared' : met ? 'met' : 'MISSED'}`;
  console.log(`${what.padEnd(56)}${figure.padStart(26)}   ${verdict}`);
  if (met === false) process.exitCode = 1;
}

export function showAgainstCompiler(what: string, { time, compiler }: Timed, fraction?: number): void {
  const share =
    compiler === undefined ? '' : ` = 1/${Math.floor(compiler / time)} of ${(compiler / 1000).toFixed(1)} s`;
  const met = compiler === undefined || fraction === undefined ? undefined : time <= compiler / fraction;
  show(what, `${time.toFixed(1)} ms${share}`, fraction === undefined ? '' : `at most 1/${fraction} of g++`, met);
}
