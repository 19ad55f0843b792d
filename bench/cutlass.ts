import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { drain } from '../src/machine/signals.ts';
import { openSource } from '../src/project/source.ts';
import { startInspection } from '../src/service/inspection.ts';
import { show } from './figures.ts';
import { median, milliseconds } from './timing.ts';

const EXAMPLE = 'examples/48_hopper_warp_specialized_gemm/48_hopper_warp_specialized_gemm.cu';
const FOLDERS = ['include', 'tools/util/include', 'examples/common'];
const TILE = 'Shape<_128,_128,_32>';
const MOST_MEGABYTES = 512;
const TELLS_MEMORY = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';

/** Undefined if nvcc is missing or fails, as it does without cuRAND's headers. */
function compileTime(file: string, flags: readonly string[]): number | undefined {
  mkdirSync('.cache/baseline', { recursive: true });
  const args = ['-std=c++17', '-O3', '-DNDEBUG', '-w', '-arch=sm_90a', '--expt-relaxed-constexpr', ...flags];
  let status: number | null = null;
  const time = milliseconds(
    () => ({ status } = spawnSync('nvcc', [...args, '-c', file, '-o', '.cache/baseline/48.o'], { stdio: 'inherit' })),
  );
  return status === 0 ? time : undefined;
}

function inspectCold(file: string, flags: readonly string[]): { readonly time: number; readonly megabytes: number } {
  const args = ['--import', TELLS_MEMORY, 'dist/node/cli.js', 'inspect', file, ...flags];
  const start = performance.now();
  const { status, stdout } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  if (status !== 0) throw new Error(`cutescope inspect ${file} failed`);
  return { time: performance.now() - start, megabytes: Number(stdout.trimEnd().split('\n').at(-1)) / 1024 };
}

/** As the app answers: the card, and the launch that is in view. */
function afterEdit(file: string, includes: readonly string[], tile: string): void {
  const { text, options, include } = openSource(file, readFileSync(file, 'utf8').replace(TILE, tile), { includes });
  const inView = [{ kernel: 'device_kernel', nth: 0 }];
  const { collectives = [], launches } = drain(startInspection(text, { ...options, inView }, include)).report();
  if (collectives.length === 0 || launches.length === 0) throw new Error(`example 48 did not run with ${tile}`);
}

export function benchCutlass(): void {
  const source = process.env.CUTLASS_SRC;
  if (!source) return console.log("CUTLASS's example 48 is left out: it needs $CUTLASS_SRC");
  const [file, includes] = [join(source, EXAMPLE), FOLDERS.map((folder) => join(source, folder))];
  const flags = includes.map((folder) => `-I${folder}`);
  const compile = compileTime(file, flags);
  const against = (what: string, time: number, fraction: number): void => {
    const share = compile === undefined ? '' : ` = 1/${Math.floor(compile / time)} of ${(compile / 1000).toFixed(0)} s`;
    show(
      what,
      `${time.toFixed(0)} ms${share}`,
      `at most 1/${fraction} of nvcc`,
      compile === undefined ? undefined : time <= compile / fraction,
    );
  };
  const cold = Array.from({ length: 3 }, () => inspectCold(file, flags));
  const megabytes = Math.max(...cold.map((each) => each.megabytes));
  against("a cold process that inspects CUTLASS's example 48", median(cold.map(({ time }) => time)), 15);
  show('its peak memory', `${megabytes.toFixed(0)} MB`, `at most ${MOST_MEGABYTES} MB`, megabytes <= MOST_MEGABYTES);
  const tiles = ['_128,_32', '_64,_32', '_128,_64', '_64,_64', '_128,_32', '_64,_32', '_128,_64', '_64,_64'];
  const times = tiles.map((tile) => milliseconds(() => afterEdit(file, includes, `Shape<_128,${tile}>`)));
  against('the answer after an edit of its tile', median(times.slice(3)), 60);
}
