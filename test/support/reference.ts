import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Results recorded from real CUTLASS and a real GPU. They sit beside the checkout, and are optional. */
export const referenceDir = resolve(import.meta.dirname, '../../../shared/reference');
export const hasReference = existsSync(referenceDir);
export const needsReference = hasReference ? '' : ' (skipped: ../shared/reference is not there)';

/** A checkout of NVIDIA/cutlass, for its example kernels. */
export const cutlassSource = process.env.CUTLASS_SRC;
export const needsCutlassSource = cutlassSource ? '' : ' (skipped: $CUTLASS_SRC is not set)';

export function referenceRows(file: string) {
  if (!hasReference) return [];
  return readFileSync(join(referenceDir, file), 'utf8')
    .split('\n')
    .filter((line) => line !== '')
    .map((line) => JSON.parse(line));
}
