import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits } from '../../src/analysis/fix/edits.ts';
import { findFixes } from '../../src/analysis/fix/find.ts';
import { fixSource } from '../analysis/fix/support.ts';
import { inspectNow } from '../../src/service/inspection.ts';

export const OPTIONS = { file: 'kernel.cu', arch: 'sm_90' };

export const kernelNames = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.cu') && file !== 'baseline.cu')
  .map((file) => file.slice(0, -'.cu'.length));

/** A kernel as written, as `fixSource` leaves it, and with its padding candidate applied. */
export function variantsOf(name: string): Record<'original' | 'fixed' | 'padded', string> {
  const original = readFileSync(join(import.meta.dirname, `${name}.cu`), 'utf8');
  const [group] = findFixes(inspectNow(original, OPTIONS), original, OPTIONS);
  const edits = group.candidates.find(({ kind }) => kind === 'padding')?.edits;
  if (!edits) throw new Error(`${name} has no padding to apply`);
  return { original, fixed: fixSource(original, OPTIONS).text, padded: applyEdits(original, edits) };
}
