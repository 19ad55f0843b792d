import * as v from 'valibot';
import { newId, type Workspace, workspaceSchema } from '../state/workspace.ts';
import { describe, type Stored } from './version.ts';

// A file of workspaces: see docs/formats.md.

const format = 'cutescope-workspaces';
const version = 1;

const headSchema = v.object({ format: v.literal(format), version: v.number() });
const entrySchema = v.object({ saved: v.string(), workspace: workspaceSchema });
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

/** Each becomes a document of its own. */
export function asVersions(entries: readonly Named[]): Stored[] {
  return entries.map(({ saved, workspace }) =>
    describe(workspace, { id: newId(), document: newId(), time: Date.parse(saved) || Date.now(), isSaved: true }),
  );
}
