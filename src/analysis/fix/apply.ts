import { run } from '../../entries/run.ts';
import type { Include } from '../../machine/include.ts';
import type { RunOptions } from '../../machine/report.ts';
import { drain } from '../../machine/signals.ts';
import { tally } from './costs.ts';
import { afterEdits } from './edits.ts';
import { pendingFixes } from './find.ts';
import type { Candidate } from './fix.ts';

export interface Fixed {
  readonly text: string;
  /** In order. The edits of each refer to the text that those before it left. */
  readonly applied: readonly Candidate[];
  /** How many accesses still have a conflict. */
  readonly remaining: number;
  /** For each group: what was done, or the layout and why it could not be written. */
  readonly notes: readonly string[];
}

/** Applies the best candidate that has an edit, for one group after the other, and runs the text again after each. */
export function fixSource(original: string, given: RunOptions = {}, include?: Include): Fixed {
  const applied: Candidate[] = [];
  const notes: string[] = [];
  // A checked edit keeps the accesses and their order, so their ids hold from one text to the next.
  const handled = new Set<number>();
  let [text, options] = [original, given];
  let inspection = { outcome: drain(run(text, options, 'inspect', include)) };
  let pending = pendingFixes(inspection, text, options, include);
  for (;;) {
    const next = pending.find(({ accesses }) => accesses.some((id) => !handled.has(id)));
    if (!next) break;
    for (const id of next.accesses) handled.add(id);
    const group = next.group(false);
    const about = (sentence: string): string => `${group.buffers.join(', ')}: ${sentence}`;
    const [best] = group.candidates;
    const chosen = group.candidates.find(({ edits }) => edits);
    if (best && best !== chosen)
      notes.push(
        about(`${best.title}: ${best.layout}. ${best.description} It is not applied, because ${best.whyNoEdit}.`),
      );
    if (chosen) notes.push(about(`Applied: ${chosen.title}. ${chosen.description}`));
    notes.push(...group.notes.map(about));
    if (!chosen?.edits) continue;
    applied.push(chosen);
    ({ text, options } = afterEdits(text, options, chosen.edits));
    inspection = { outcome: drain(run(text, options, 'inspect', include)) };
    pending = pendingFixes(inspection, text, options, include);
  }
  const shared = inspection.outcome.trace.accesses.filter(({ pointer }) => pointer.buffer.space === 'shared');
  const remaining = tally(shared).worst.filter(({ wavefronts, ideal }) => wavefronts > ideal).length;
  return { text, applied, remaining, notes };
}
