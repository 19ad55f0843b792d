import { fixProgram } from '../src/analysis/fix/apply.ts';
import { inspectNow } from '../src/service/inspection.ts';
import { show } from './figures.ts';
import { warmTimes } from './timing.ts';

const KERNELS = [
  (i: number): string => `__global__ void k${i}(float* out) {
  __shared__ float tile[32][32];
  int t = threadIdx.x;
  tile[t][0] = t + ${i};
  __syncthreads();
  out[t] = tile[31 - t][0];
}`,
  (i: number): string => `__global__ void k${i}(float* out) {
  __shared__ float row[1024];
  int t = threadIdx.x;
  row[t * 32] = t + ${i};
  __syncthreads();
  out[t] = row[(31 - t) * 32];
}`,
];

function programOf(count: number): string {
  const ids = Array.from({ length: count }, (_, i) => i);
  const launches = ids.map((i) => `  k${i}<<<1, 32>>>(out);\n`).join('');
  return `${ids.map((i) => KERNELS[i % KERNELS.length](i)).join('\n')}\nint main() {\n  float* out;\n  cudaMalloc(&out, 128);\n${launches}}\n`;
}

export function benchFixes(): void {
  const tasks = [10, 100].map((count) => {
    const text = programOf(count);
    return () => {
      const { applied } = fixProgram({ text, options: {} }, (each) => inspectNow(each.text, each.options));
      if (applied.length !== count) throw new Error(`${applied.length} of ${count} kernels were fixed`);
    };
  });
  const [few, many] = warmTimes(tasks, 7);
  show('--fix, 10 kernels with a conflict each', `${few.toFixed(0)} ms`);
  show(
    '--fix, 100 kernels',
    `${many.toFixed(0)} ms = ${(many / few).toFixed(1)}×`,
    'at most 10× that of 10',
    many <= 10 * few,
  );
}
