import { readFileSync } from 'node:fs';
import { run } from '../src/entries/run.ts';
import { drain } from '../src/machine/signals.ts';
import { show } from './figures.ts';
import { warmTimes } from './timing.ts';

const PROGRAMS = [
  { file: 'tiled-gemm.cu', what: 'a tiled CUDA GEMM of 256³, with every check', n: 256, most: 15 },
  { file: 'host-gemm.cpp', what: 'a GEMM of 96³ on the host', n: 96, most: 100 },
];

/** The sums of both programs, and the element that they print. */
function multiply(n: number): number {
  const [a, b, c] = [0, 1, 2].map(() => new Float32Array(n * n));
  for (let i = 0; i < n * n; i++) {
    a[i] = i % 7;
    b[i] = i % 5;
  }
  for (let i = 0; i < n; i++) {
    for (let j = 0; j < n; j++) {
      let sum = 0;
      for (let k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
  return c[5];
}

export function benchPlainCode(): void {
  for (const { file, what, n, most } of PROGRAMS) {
    const text = readFileSync(`bench/programs/${file}`, 'utf8');
    const output = (): string => drain(run(text, { file }, 'execute')).trace.output;
    if (Number(output()) !== multiply(n)) throw new Error(`${file} printed the wrong sum`);
    const [plain, ours] = warmTimes([() => multiply(n), output], 3);
    const figures = `${ours.toFixed(0)} ms = ${(ours / plain).toFixed(0)}× a JavaScript loop`;
    show(`run, ${what}`, figures, `at most ${most}×`, ours <= most * plain);
  }
}
