import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits } from '../../src/analysis/fix/edits.ts';
import { findFixes } from '../../src/analysis/fix/find.ts';
import { mendSource } from '../../src/analysis/fix/mend.ts';
import { inspectNow } from '../../src/analysis/inspection.ts';

export const OPTIONS = { file: 'kernel.cu', arch: 'sm_90' };

export const kernelNames = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.cu') && file !== 'baseline.cu')
  .map((file) => file.slice(0, -'.cu'.length));

/** A kernel as written, as `mendSource` leaves it, and with its padding candidate applied. */
export function variantsOf(name: string): Record<'original' | 'mended' | 'padded', string> {
  const original = readFileSync(join(import.meta.dirname, `${name}.cu`), 'utf8');
  const [group] = findFixes(inspectNow(original, OPTIONS), original, OPTIONS);
  const edits = group.candidates.find(({ kind }) => kind === 'padding')?.edits;
  if (!edits) throw new Error(`${name} has no padding to apply`);
  return { original, mended: mendSource(original, OPTIONS).text, padded: applyEdits(original, edits) };
}
