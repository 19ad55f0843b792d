import { parentPort } from 'node:worker_threads';
import { fixSearch } from '../analysis/demand.ts';
import type { FixGroup } from '../analysis/fix/fix.ts';
import { loadFrontEnd } from '../entries/run.ts';
import { whyForeign } from '../project/foreign.ts';
import { readText } from '../project/text.ts';
import { inspectNow } from '../service/inspection.ts';
import { type Snapshot, sourceOf } from './snapshot.ts';

/** A run is repeatable, so the accesses have the same ids here as in the server's own run. */
async function fixesOf(snapshot: Snapshot): Promise<FixGroup[]> {
  const source = sourceOf(snapshot, { read: readText, isOpen: () => false });
  await Promise.all([loadFrontEnd(source), fixSearch.load()]);
  const { outcome } = inspectNow(source.text, source.options, source.include);
  const whyLocked = (files: readonly string[]): string | undefined =>
    files.map((file) => file !== snapshot.file && whyForeign(snapshot.file, file)).find(Boolean) || undefined;
  return fixSearch
    .get()
    .searchFixes(outcome, source, { whyLocked })
    .groups.map(({ trials: _trials, ...group }) => group);
}

parentPort?.on('message', async (snapshot: Snapshot) => parentPort?.postMessage(await fixesOf(snapshot)));
