import { readFileSync } from 'node:fs';
import type { RunOptions } from '../src/machine/report.ts';
import { inspectNow } from '../src/service/inspection.ts';
import { type Timed, besideCompiler } from './baseline.ts';
import { showAgainstCompiler } from './figures.ts';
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

/** The engine takes about this many runs to compile the interpreter. */
const WARM_UP = 120;
/** A program that takes longer than this to warm up is timed in fewer runs. */
const WARM_UP_MS = 15_000;

/**
 * No two runs have the same text. Where a comment in its middle changes, the file is parsed only around that, as after a key
 * press. Where both its ends change and its lines move, it is parsed in full, as after a paste. With a CUTLASS checkout, its own GEMM is measured too.
 */
export async function benchPython(): Promise<void> {
  const checkout = process.env.CUTLASS_SRC;
  const theirs = `${checkout}/examples/python/CuTeDSL/cute/ampere/kernel/dense_gemm/tensorop_gemm.py`;
  const own = longProgram();
  const programs = [['a DSL file', own], ...(checkout ? [['tensorop_gemm.py', readFileSync(theirs, 'utf8')]] : [])];
  for (const [name, text] of programs) {
    const middle = text.indexOf('\n', text.length / 2);
    let runs = 0;
    const inspect = (edited: string, inView?: RunOptions['inView']): void => {
      const { launches, diagnostics } = inspectNow(edited, { language: 'python', inView }).report();
      if (launches.length === 0 || diagnostics.some(({ severity }) => severity === 'error'))
        throw new Error(`${name} did not run`);
    };
    const edit = (): string => `${text.slice(0, middle)}  # ${runs++}${text.slice(middle)}`;
    const again = (): void => inspect(edit());
    const afresh = (): void => inspect(`${'\n'.repeat(runs % 2)}#\n${text}# ${runs++}`);
    const deadline = performance.now() + WARM_UP_MS;
    while (runs < WARM_UP && performance.now() < deadline) again();
    const [samples, turns] = runs < WARM_UP ? [1, 1] : [11, 5];
    const timed = (task: () => void): Promise<Timed> => besideCompiler(() => warmTimes([task], samples)[0], turns);
    const target = text === own ? 50 : 100;
    showAgainstCompiler(`inspect, ${name} of ${lengthOf(text)} lines, after an edit`, await timed(again), target);
    if (text === own) {
      const first = (): void => inspect(edit(), [{ kernel: 'gemm_kernel', nth: 0 }]);
      showAgainstCompiler('the same, for the GEMM in view', await timed(first), target);
    }
    showAgainstCompiler('the same, parsed in full', await timed(afresh));
  }
}
