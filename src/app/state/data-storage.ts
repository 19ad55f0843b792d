import { type IDBPDatabase, openDB } from 'idb';
import type { Table } from '../../analysis/execution/result.ts';
import { newId } from './workspace.ts';

// The data files of all workspaces. They are too large to be copied into each version, which holds only their keys.

type Storage = IDBPDatabase<{ tables: { key: string; value: Table } }>;

let opened: Promise<Storage> | undefined;

export function dataStorage(): Promise<Storage> {
  return (opened ??= openDB('cutescope-data', 1, { upgrade: (fresh) => void fresh.createObjectStore('tables') }));
}

export const newDataKey = (): string => `${Date.now()} ${newId()}`;

/** In milliseconds. */
export const ageOfDataKey = (key: string): number => Date.now() - parseInt(key);
