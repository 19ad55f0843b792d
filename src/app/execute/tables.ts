import { type IDBPDatabase, openDB } from 'idb';
import type { Table } from '../../analysis/execution/result.ts';
import { checkTableSize, parseTables } from '../../analysis/execution/table.ts';
import { database } from '../documents/autosave.ts';
import { messageOf, notify } from '../state/store.ts';
import { newId } from '../state/workspace.ts';
import { changeExecution, currentView } from './settings.ts';

// The data files of all workspaces. They are too large to be copied into each version, which holds only their keys.

/** A key starts with the time of its drop. A newer file may belong to a version that another tab has yet to write. */
const leastAge = 3_600_000;

/** Those of the open workspace, by key. */
const loaded = new Map<string, Table>();
let opened: Promise<IDBPDatabase<{ tables: { key: string; value: Table } }>> | undefined;

const storage = (): NonNullable<typeof opened> =>
  (opened ??= openDB('cutescope-data', 1, { upgrade: (fresh) => void fresh.createObjectStore('tables') }));

/** The open workspace's files, by name. Those that this browser lacks are left out. */
export async function loadTables(): Promise<Map<string, Table>> {
  const wanted = Object.entries(currentView().tables ?? {});
  for (const key of loaded.keys()) if (!wanted.some(([, own]) => own === key)) loaded.delete(key);
  const tables = new Map<string, Table>();
  for (const [name, key] of wanted) {
    const table =
      loaded.get(key) ??
      (await storage().then(
        (stored) => stored.get('tables', key),
        () => undefined,
      ));
    if (!table) continue;
    loaded.set(key, table);
    tables.set(name, table);
  }
  return tables;
}

/** Deletes the files that no version of any workspace has. */
async function sweep(): Promise<void> {
  const stored = await storage();
  const old = new Set((await stored.getAllKeys('tables')).filter((key) => Date.now() - parseInt(key) > leastAge));
  for (const { id } of old.size > 0 ? await database().versions() : []) {
    const { tables = {} } = (await database().read(id))?.workspace.execution ?? {};
    for (const key of Object.values(tables)) old.delete(key);
  }
  await Promise.all([...old].flatMap((key) => (loaded.has(key) ? [] : stored.delete('tables', key))));
}

/** Adds a file's arrays to the open workspace, in place of any of the same name. Throws a message for the user. */
export async function addTables(file: File): Promise<Table[]> {
  checkTableSize(file.name, file.size);
  const tables = parseTables(file.name, new Uint8Array(await file.arrayBuffer()));
  const keys = tables.map(() => `${Date.now()} ${newId()}`);
  const keep = async (): Promise<unknown> => {
    await sweep();
    const stored = await storage();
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
