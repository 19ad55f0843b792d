import { Diagnostics } from './diagnostics.ts';
import type { Machine } from './machine.ts';

/** Gives the function that drops whatever the list, map or set gains from now on. */
export function growthOf(collection: unknown[] | Map<unknown, unknown> | Set<unknown>): () => void {
  if (Array.isArray(collection)) {
    const { length } = collection;
    return () => void (collection.length = length);
  }
  const { size } = collection;
  return () => {
    if (collection.size > size) for (const key of [...collection.keys()].slice(size)) collection.delete(key);
  };
}

/** Between two starts: gives the function that takes out of the trace all that later starts have put there. */
export function checkpoint(m: Machine): () => void {
  const { trace, steps, extraWork, unspent } = m;
  const fields = { ...trace };
  const undos = [...Object.values(fields), ...Object.values(trace.recipes)]
    .filter((field) => Array.isArray(field) || field instanceof Map || field instanceof Set)
    .map(growthOf);
  return () => {
    for (const undo of undos) undo();
    Object.assign(trace, fields);
    Object.assign(m, { steps, extraWork, unspent, diagnostics: new Diagnostics(trace) });
  };
}
