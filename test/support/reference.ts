import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** Results recorded from real CUTLASS and real GPUs. */
export const referenceDir = resolve(import.meta.dirname, '../reference');

/** A checkout of NVIDIA/cutlass, for its example kernels. */
export const cutlassSource = process.env.CUTLASS_SRC;
export const needsCutlassSource = cutlassSource ? '' : ' (skipped: $CUTLASS_SRC is not set)';

export function referenceRows(file: string) {
  return readFileSync(resolve(referenceDir, file), 'utf8')
    .split('\n')
    .filter((line) => line !== '')
    .map((line) => JSON.parse(line));
}
