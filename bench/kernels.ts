import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { inspectNow } from '../src/service/inspection.ts';
import { besideCompiler } from './baseline.ts';
import { NOISE, show, showAgainstCompiler } from './figures.ts';
import { milliseconds, warmTimes } from './timing.ts';

/** A tiled transpose and its launcher. No two have the same padding or block. */
const transpose = (i: number): string => `
template <int ROWS> __global__ void transpose${i}(float const* in, float* out, int width, int height) {
  __shared__ float tile[32][32 + ${i}];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += ROWS) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x, y = blockIdx.x * 32 + threadIdx.y;
  for (int j = 0; j < 32; j += ROWS) out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}
void run${i}(float const* in, float* out, int width, int height) {
  constexpr int rows = ${4 << (i % 2)};
  transpose${i}<rows><<<dim3(width / 32, height / 32), dim3(32, rows)>>>(in, out, width, height);
}`;

const fileOf = (kernels: number): string => Array.from({ length: kernels }, (_, i) => transpose(i)).join('\n');

const FEW = 14;

export async function benchKernels(): Promise<void> {
  const tasks = [FEW, 10 * FEW].map((count) => {
    const text = fileOf(count);
    return () => {
      const { launches } = inspectNow(text).report();
      if (launches.length !== count) throw new Error(`${launches.length} of ${count} kernels ran`);
    };
  });
  const [few, many] = warmTimes(tasks, 5);
  show('ten times the kernels', `${(many / few).toFixed(1)}×`, 'at most 10×', many <= 10 * NOISE * few);

  mkdirSync('.cache/kernels', { recursive: true });
  const path = '.cache/kernels/transposes.cu';
  writeFileSync(path, fileOf(FEW));
  function cold(): void {
    const { stdout } = spawnSync(process.execPath, ['dist/node/cli.js', 'banks', path], { encoding: 'utf8' });
    if (!stdout.includes(`${FEW} of ${FEW} kernels`)) throw new Error('the built CLI did not analyse every kernel');
  }
  showAgainstCompiler(`banks, a file of ${FEW} kernels, cold`, await besideCompiler(() => milliseconds(cold)), 5);
}
