import { readFileSync } from 'node:fs';
import { inspectNow } from '../src/analysis/inspection.ts';
import { withParts } from '../src/lang/runtime/on-demand.ts';
import { warmTimes } from './timing.ts';

const LINES = 1000;
const lengthOf = (text: string): number => text.trimEnd().split('\n').length;

/** Both Python examples, which run, after as many copies of the GEMM's class as make up the length. */
function longProgram(): string {
  const [gemm, small] = ['pipelined-gemm', 'ldmatrix-conflict'].map((name) =>
    readFileSync(`examples/${name}.py`, 'utf8'),
  );
  const [start, end] = [gemm.indexOf('class Gemm'), gemm.indexOf('# Small whole numbers')];
  let text = small;
  for (let i = 0; lengthOf(text + gemm) < LINES; i++) text += gemm.slice(start, end).replace('Gemm', `Gemm${i}`);
  return text + gemm;
}

/** Each run parses its text afresh. With a CUTLASS checkout, its own GEMM is measured too. */
export async function benchPython(show: (what: string, time: number, fraction: number) => void): Promise<void> {
  const checkout = process.env.CUTLASS_SRC;
  const theirs = `${checkout}/examples/python/CuTeDSL/cute/ampere/kernel/dense_gemm/tensorop_gemm.py`;
  const programs = [
    ['a DSL file', longProgram()],
    ...(checkout ? [['tensorop_gemm.py', readFileSync(theirs, 'utf8')]] : []),
  ];
  for (const [name, text] of programs) {
    const inspect = (): void => {
      const { launches, diagnostics } = inspectNow(text, { language: 'python' }).report();
      if (launches.length === 0 || diagnostics.some(({ severity }) => severity === 'error'))
        throw new Error(`${name} did not run`);
    };
    await withParts(inspect);
    show(`inspect, ${name} of ${lengthOf(text)} lines`, warmTimes([inspect], 31)[0], 50);
  }
}
