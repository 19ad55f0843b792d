import { readFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { composition } from '../src/algebra/composition.ts';
import { Layout } from '../src/algebra/layout.ts';
import { searchLayouts } from '../src/analysis/fix/search.ts';
import { inspectNow } from '../src/analysis/inspection.ts';
import { compileTime } from './baseline.ts';
import { benchExecution } from './execution.ts';
import { measureBrowser } from './browser.ts';
import { benchPython } from './python.ts';
import { benchScaling } from './scaling.ts';
import { HALF_TILE } from './search-case.ts';
import { keptBytes, warmTimes } from './timing.ts';

/** Two measurements of equal work differ by this much. */
const NOISE = 1.05;

function show(what: string, figure: string, target = '', met?: boolean): void {
  const verdict = target === '' ? '' : `${target}: ${met === undefined ? 'not compared' : met ? 'met' : 'MISSED'}`;
  console.log(`${what.padEnd(52)}${figure.padStart(18)}   ${verdict}`);
  if (met === false) process.exitCode = 1;
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}\n`);

const baseline = compileTime();
if (typeof baseline === 'string') console.log(`No g++ baseline: ${baseline}`);
else show('g++, a ten-line CuTe program', `${baseline.toFixed(0)} ms`);

function showAgainstCompiler(what: string, time: number, fraction: number): void {
  const known = typeof baseline === 'number';
  show(
    what,
    `${time.toFixed(1)} ms${known ? ` = 1/${Math.floor(baseline / time)}` : ''}`,
    `at most 1/${fraction} of g++`,
    known ? time <= baseline / fraction : undefined,
  );
}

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
const [smallTime, largeTime] = warmTimes([small, large], 61);
showAgainstCompiler(`inspect, a GEMM of ${gemm.trimEnd().split('\n').length} lines, 512³`, smallTime, 100);
show(
  'inspect, the same GEMM, 5120³',
  `${largeTime.toFixed(1)} ms`,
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

const [searchTime] = warmTimes([() => searchLayouts([HALF_TILE])], 21);
if (searchLayouts([HALF_TILE])[0].excess !== 0) throw new Error('the search found no perfect layout');
showAgainstCompiler('fix search, a 128×64 half tile with two accesses', searchTime, 50);

await benchPython(showAgainstCompiler);
benchExecution(show);
await benchScaling(show);

const EDITS = 1000;
const { firstPictureBytes, keyToPicture, lines, frames, heaps } = await measureBrowser(EDITS);
show(
  'JavaScript before the first picture, gzip',
  `${(firstPictureBytes[0] / 1000).toFixed(0)} kB`,
  'at most 300 kB',
  firstPictureBytes[0] <= 300_000,
);
show('the same with a C++ kernel in the editor', `${(firstPictureBytes[1] / 1000).toFixed(0)} kB`);
showAgainstCompiler(`key press to new picture, a GEMM file of ${lines} lines`, keyToPicture, 50);
['hover', 'pan', 'zoom'].forEach((gesture, i) =>
  show(
    `script in a frame of ${gesture}, 256×256 cells`,
    `${frames[i].toFixed(1)} ms`,
    'at most 16 ms',
    frames[i] <= 16,
  ),
);
const megabytes = heaps.map((bytes) => (bytes / 1e6).toFixed(1));
show(`heap before and after ${EDITS} edits`, `${megabytes.join(', ')} MB`, 'no growth', heaps[1] <= NOISE * heaps[0]);
