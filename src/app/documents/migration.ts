import * as v from 'valibot';
import { preferencesSchema } from '../state/preferences.ts';
import { newId, newWorkspace, type Workspace, workspaceSchema } from '../state/workspace.ts';
import { asVersions, readCollection } from './collection.ts';
import type { Database, Settings } from './database.ts';
import { nameOf } from './naming.ts';
import { describe, type Version } from './version.ts';

// Release 0.1 kept its records in localStorage. They are copied into the database, and left as they are.

const fields = v.record(v.string(), v.unknown());
const orNothing = <T extends v.GenericSchema>(schema: T): v.GenericSchema<unknown, v.InferOutput<T> | undefined> =>
  v.fallback(v.optional(schema), undefined);
/** Of a workspace that cannot be read, the text is rescued. */
const rescued = v.pipe(
  v.object({ text: v.string() }),
  v.transform(({ text }) => newWorkspace('Recovered', text)),
);
const anyWorkspace = orNothing(v.union([workspaceSchema, rescued]));

const recordSchema = v.object({
  workspace: anyWorkspace,
  earlier: v.fallback(v.array(anyWorkspace), []),
  preferences: orNothing(preferencesSchema),
  page: orNothing(v.string()),
  banks: orNothing(fields),
  pageStates: v.fallback(v.record(v.string(), v.fallback(fields, {})), {}),
});

export interface Migrated {
  /** The version that was open. */
  readonly version?: Version;
  readonly page?: string;
  readonly settings: Settings;
}

/** Copies the workspaces of a stored record of version 1. Undefined if the text is no such record. */
export async function migrateRecord(database: Database, text: string): Promise<Migrated | undefined> {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), recordSchema), text);
  if (!parsed.success) return undefined;
  const { workspace, earlier, preferences, page, banks, pageStates } = parsed.output;
  const named = (old: Workspace): Workspace => (old.name === 'Pasted text' ? { ...old, name: nameOf(old.text) } : old);
  const now = Date.now();
  const versions = await database.addNew(
    [workspace, ...earlier].flatMap((old, i) =>
      old ? describe(named(old), { id: newId(), document: newId(), time: now - i }) : [],
    ),
  );
  const settings = { ...pageStates, ...(banks && { banks }), ...(preferences && { preferences }) };
  return { version: workspace && versions[0], page, settings };
}

const migrations: Readonly<Record<string, (database: Database, text: string) => Promise<unknown>>> = {
  'cutescope.unread': migrateRecord,
  async cutescope(database, text) {
    const { version, page, settings } = (await migrateRecord(database, text)) ?? {};
    await database.write({ settings: { ...settings, ...(version && { app: { version: version.id, page } }) } });
  },
  'cutescope.workspaces': (database, text) => database.addNew(asVersions(readCollection(text))),
};

/** A record is copied once, and again if a tab of the old release changes it. Gives the causes of any failures. */
export async function migrate(database: Database, storage: Pick<Storage, 'getItem'>): Promise<string[]> {
  const { migrated = {} } = await database.settings();
  const failures: string[] = [];
  for (const [key, copy] of Object.entries(migrations)) {
    const text = storage.getItem(key);
    if (text === null || text === migrated[key]) continue;
    try {
      await copy(database, text);
      await database.write({ settings: { migrated: { [key]: text } } });
    } catch (error) {
      failures.push(`The record “${key}” of an earlier release was left as it is: ${(error as Error).message}`);
    }
  }
  return failures;
}
