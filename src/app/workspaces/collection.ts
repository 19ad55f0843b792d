import * as v from 'valibot';
import type { StorageArea } from '../state/storage.ts';
import { type Workspace, workspaceSchema } from '../state/workspace.ts';

// Named workspaces. The browser's storage and an exported file hold the same record: see docs/workbench.md.

export const collectionKey = 'cutescope.workspaces';
const format = 'cutescope-workspaces';
const version = 1;

const headSchema = v.object({ format: v.literal(format), version: v.number() });
// Loose, so that saving from here keeps the fields that a later release has added.
const entrySchema = v.looseObject({ saved: v.string(), workspace: v.looseObject(workspaceSchema.entries) });
const recordSchema = v.object({ version: v.literal(version), workspaces: v.array(entrySchema) });

export interface Named {
  /** An ISO time. */
  readonly saved: string;
  readonly workspace: Workspace;
}

export function writeCollection(workspaces: readonly Named[]): string {
  return JSON.stringify({ format, version, workspaces });
}

/** Throws the cause, as the end of a sentence. */
export function readCollection(text: string): Named[] {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    throw new Error('it is cut off, or is not JSON.');
  }
  if (!v.is(headSchema, data)) throw new Error('it is not a file of cutescope workspaces.');
  if (data.version > version)
    throw new Error(`it has format ${data.version}, from a newer cutescope; this one reads format ${version}.`);
  const parsed = v.safeParse(recordSchema, data);
  if (!parsed.success) throw new Error(`its “${v.getDotPath(parsed.issues[0]) ?? 'content'}” is missing or not valid.`);
  return parsed.output.workspaces;
}

export function loadCollection(storage: StorageArea): Named[] {
  const text = storage().getItem(collectionKey);
  return text === null ? [] : readCollection(text);
}

/** It starts from what is stored now, which another tab may have changed, and never overwrites what it cannot read. */
export function changeCollection(storage: StorageArea, change: (now: Named[]) => readonly Named[]): void {
  const text = writeCollection(change(loadCollection(storage)));
  try {
    storage().setItem(collectionKey, text);
  } catch (error) {
    throw new Error('the browser’s storage is full or blocked. Export the workspace to a file instead.', {
      cause: error,
    });
  }
}

/** Nothing is replaced: a name that is taken gets a number, and an exact copy is passed over. */
export function withAdded(now: readonly Named[], added: readonly Named[]): Named[] {
  return added.reduce<Named[]>(
    (all, entry) => {
      const { name } = entry.workspace;
      if (all.some(({ workspace }) => JSON.stringify(workspace) === JSON.stringify(entry.workspace))) return all;
      let free = name;
      for (let n = 2; all.some(({ workspace }) => workspace.name === free); n++) free = `${name} (${n})`;
      return [{ ...entry, workspace: { ...entry.workspace, name: free } }, ...all];
    },
    [...now],
  );
}
