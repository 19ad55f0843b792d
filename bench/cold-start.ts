import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { besideCompiler } from './baseline.ts';
import { showAgainstCompiler } from './figures.ts';
import { median, milliseconds } from './timing.ts';

/** A whole process, from its start to its exit. */
function inspectCold(file: string): void {
  const { status } = spawnSync(process.execPath, ['dist/node/cli.js', 'inspect', file], { stdio: 'ignore' });
  if (status !== 0) throw new Error(`cutescope inspect ${file} failed`);
}

export async function benchColdStart(): Promise<void> {
  const source = process.env.CUTLASS_SRC;
  const file = source ? join(source, 'examples/cute/tutorial/sgemm_2.cu') : 'examples/pipelined-gemm.cu';
  const measure = (): number => median(Array.from({ length: 5 }, () => milliseconds(() => inspectCold(file))));
  showAgainstCompiler(`a cold process that inspects ${file.replace(/.*\//, '')}`, await besideCompiler(measure), 10);
}
