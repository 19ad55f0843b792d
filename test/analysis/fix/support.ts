import { isConflict } from '../../../src/analysis/access/summary.ts';
import { fixProgram } from '../../../src/analysis/fix/apply.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { run } from '../../../src/entries/run.ts';
import type { Include } from '../../../src/entries/cpp/run.ts';
import type { RunOptions } from '../../../src/machine/report.ts';
import { drain } from '../../../src/machine/signals.ts';

/** What `cutescope banks --fix` makes of a text, and how many accesses then have a conflict. */
export function fixSource(text: string, options: RunOptions = {}, include?: Include) {
  const { program, after, applied, notes } = fixProgram({ text, options, include }, (each) =>
    inspectNow(each.text, each.options, each.include),
  );
  return { text: program.text, applied, notes, remaining: after.report().accesses.filter(isConflict).length };
}

/** What `cutescope run` prints. */
export function printedBy(text: string, options: RunOptions = {}, include?: Include): string {
  return drain(run(text, options, 'execute', include)).trace.output;
}

export interface Setting {
  /** What stands above the kernel. */
  readonly above?: string;
  readonly launch?: string;
}

/** A whole program around the body of a kernel, which has `in`, `out` and `t`. It prints a checksum of `out`. */
export function program(body: string, { above = '', launch = '1, 32' }: Setting = {}): string {
  return `#include <cstdio>
${above}
__global__ void kernel(const float* in, float* out) {
  int t = threadIdx.x;
  ${body}
}

int main() {
  static float in[1024], out[1024];
  for (int i = 0; i < 1024; ++i) in[i] = i * 37 % 1021;
  float *d_in, *d_out;
  cudaMalloc(&d_in, sizeof(in));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
  cudaMemset(d_out, 0, sizeof(out));
  kernel<<<${launch}>>>(d_in, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  unsigned checksum = 0;
  for (int i = 0; i < 1024; ++i) checksum = checksum * 31 + unsigned(out[i]);
  printf("%u\\n", checksum);
}
`;
}
