import { readFileSync } from 'node:fs';
import { composition } from '../src/algebra/composition.ts';
import { Layout } from '../src/algebra/layout.ts';
import { searchLayouts } from '../src/analysis/fix/search.ts';
import { inspectNow } from '../src/service/inspection.ts';
import { besideCompiler } from './baseline.ts';
import { NOISE, show, showAgainstCompiler } from './figures.ts';
import { HALF_TILE } from './search-case.ts';
import { keptBytes, warmTimes } from './timing.ts';

export async function benchInspection(): Promise<void> {
  const CALLS = 20_000;
  const [a, b] = [new Layout([4, 8, 16], [128, 1, 8]), new Layout([8, 4, 4], [16, 1, 4])];
  let composed: unknown;
  const [batch] = warmTimes(
    [
      () => {
        for (let i = 0; i < CALLS; i++) composed = composition(a, b);
      },
    ],
    21,
  );
  const each = (1000 * batch) / CALLS;
  show(
    'composition of two rank-3 layouts',
    `${each.toFixed(2)} µs`,
    'at most 2.5 µs',
    composed !== undefined && each <= 2.5,
  );

  const gemm = readFileSync('examples/pipelined-gemm.cu', 'utf8');
  const [small, large] = ['512', '5120'].map((size) => () => {
    const inspection = inspectNow(gemm, { args: [size, size, size] });
    const { launches, diagnostics } = inspection.report();
    if (launches.length === 0 || diagnostics.some(({ severity }) => severity === 'error'))
      throw new Error('the GEMM did not run');
    return inspection;
  });
  const [smallTime, largeTime] = warmTimes([small, large], 151);
  showAgainstCompiler(
    `inspect, a GEMM of ${gemm.trimEnd().split('\n').length} lines, 512³`,
    await besideCompiler(() => warmTimes([small], 11)[0]),
    100,
  );
  show(
    'inspect, the same GEMM, 5120³',
    `${(largeTime / smallTime).toFixed(2)}×`,
    'no more than 512³',
    largeTime <= NOISE * smallTime,
  );
  const [smallBytes, largeBytes] = keptBytes([small, large], 5);
  show('memory that the run keeps, 512³', `${(smallBytes / 1024).toFixed(0)} kB`);
  show(
    'memory that the run keeps, 5120³',
    `${(largeBytes / 1024).toFixed(0)} kB`,
    'no more than 512³',
    largeBytes <= NOISE * smallBytes,
  );

  const searchTime = await besideCompiler(() => warmTimes([() => searchLayouts([HALF_TILE])], 21)[0], 1);
  if (searchLayouts([HALF_TILE])[0].excess !== 0) throw new Error('the search found no perfect layout');
  showAgainstCompiler('fix search, a 128×64 half tile with two accesses', searchTime, 50);
}
