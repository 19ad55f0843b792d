import { bankDrawing, fixSearch, journeys, maps, sweeps } from '../analysis/demand.ts';
import { loadLanguage } from '../entries/run.ts';

/** Loads every part at once, for tests and benchmarks. */
export async function loadAll(): Promise<void> {
  await loadLanguage('cpp');
  await loadLanguage('python');
  for (const part of [bankDrawing, fixSearch, sweeps, journeys, maps]) await part.load();
}
