import { type Inspection, inspectNow } from '../../../src/service/inspection.ts';

export interface Kernel {
  readonly body: string;
  /** What stands before the kernel, on line 1. */
  readonly before?: string;
  /** What stands between <<< and >>>. */
  readonly launch?: string;
}

/** A whole program whose kernel's body starts on line 3. Nothing is known of what its buffers hold. */
export function inspectKernel({ body, before = '', launch = '1, 32' }: Kernel): Inspection {
  return inspectNow(`using namespace cute; ${before}
__global__ void kernel(const float* in, float* out, const int* keys) { int t = threadIdx.x;
${body}
}
int main() {
  float* in; float* out; int* keys;
  cudaMalloc(&in, 1 << 20); cudaMalloc(&out, 1 << 20); cudaMalloc(&keys, 1 << 20);
  kernel<<<${launch}>>>(in, out, keys);
}`);
}

/** The accesses to one space, each as `op bytes: cost/ideal`. */
export function costs(kernel: Kernel, space = 'shared'): string[] {
  return inspectKernel(kernel)
    .report()
    .accesses.filter((access) => access.space === space)
    .map(({ op, bytes, wavefronts, ideal, sectors, idealSectors, merged, unknown }) => {
      const cost = unknown === undefined ? `${wavefronts ?? sectors}/${ideal ?? idealSectors}` : '?';
      return `${op} ${bytes}: ${cost}${merged ? `, as ${merged.bytes}: ${merged.wavefronts}/${merged.ideal}` : ''}`;
    });
}
