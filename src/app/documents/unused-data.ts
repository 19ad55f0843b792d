import { ageOfDataKey, dataStorage } from '../state/data-storage.ts';
import { database } from './autosave.ts';

/** A newer file may belong to a version that a tab has yet to write. */
const leastAge = 3_600_000;

/** Deletes the data files that no version of any workspace has. */
export async function deleteUnusedData(): Promise<void> {
  const storage = await dataStorage();
  const unused = new Set((await storage.getAllKeys('tables')).filter((key) => ageOfDataKey(key) > leastAge));
  for (const { id } of unused.size > 0 ? await database().versions() : []) {
    const { tables = {} } = (await database().read(id))?.workspace.execution ?? {};
    for (const key of Object.values(tables)) unused.delete(key);
  }
  await Promise.all([...unused].map((key) => storage.delete('tables', key)));
}
