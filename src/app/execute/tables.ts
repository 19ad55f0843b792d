import type { Table } from '../../analysis/execution/result.ts';
import { checkTableSize, parseTables } from '../../analysis/execution/table.ts';
import { dataStorage, newDataKey } from '../state/data-storage.ts';
import { messageOf, notify } from '../state/store.ts';
import { changeExecution, currentView } from './settings.ts';

/** The open workspace's files, by their keys in the storage. */
const loaded = new Map<string, Table>();

/** The open workspace's files, by name. Those that this browser lacks are left out. */
export async function loadTables(): Promise<Map<string, Table>> {
  const wanted = Object.entries(currentView().tables ?? {});
  for (const key of loaded.keys()) if (!wanted.some(([, own]) => own === key)) loaded.delete(key);
  const tables = new Map<string, Table>();
  for (const [name, key] of wanted) {
    const table =
      loaded.get(key) ??
      (await dataStorage().then(
        (stored) => stored.get('tables', key),
        () => undefined,
      ));
    if (!table) continue;
    loaded.set(key, table);
    tables.set(name, table);
  }
  return tables;
}

/** Adds a file's arrays to the open workspace, in place of any of the same name. Throws a message for the user. */
export async function addTables(file: File): Promise<Table[]> {
  checkTableSize(file.name, file.size);
  const tables = parseTables(file.name, new Uint8Array(await file.arrayBuffer()));
  const keys = tables.map(newDataKey);
  const keep = async (): Promise<unknown> => {
    const stored = await dataStorage();
    return Promise.all(tables.map((table, i) => stored.put('tables', table, keys[i])));
  };
  const failure = await keep().then(() => undefined, messageOf);
  tables.forEach((table, i) => loaded.set(keys[i], table));
  const added = Object.fromEntries(tables.map((table, i) => [table.file, keys[i]]));
  changeExecution({ tables: { ...currentView().tables, ...added } });
  if (failure !== undefined)
    notify({
      tone: 'error',
      text: `The browser’s storage is blocked or full, so ${file.name} will not outlast a reload.`,
    });
  return tables;
}
