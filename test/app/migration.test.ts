import 'fake-indexeddb/auto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Database } from '../../src/app/documents/database.ts';
import { migrate } from '../../src/app/documents/migration.ts';
import { byDocument } from '../../src/app/documents/version.ts';
import { defaultSetup } from '../../src/app/sandbox/setup.ts';
import { newId, newWorkspace } from '../../src/app/state/workspace.ts';
import { presetPlan } from '../../src/gemm/presets.ts';
import { storedWorkspace } from './stored/workspace.ts';

const stored = (file: string) => readFileSync(new URL(`stored/${file}`, import.meta.url), 'utf8');

async function migrated(records: Record<string, string>, database?: Database) {
  database ??= await Database.open(newId());
  const failures = await migrate(database, { getItem: (key) => records[key] ?? null });
  const newest = byDocument(await database.versions()).map(([version]) => database.read(version.id));
  const all = (await Promise.all(newest)).map((each) => each!);
  return {
    database,
    failures,
    all,
    workspaces: all.map((each) => each.workspace),
    settings: await database.settings(),
  };
}

test('a stored record of version 1 opens whole, and its earlier texts get names', async () => {
  const { all, workspaces, settings } = await migrated({ cutescope: stored('storage-v1.json') });
  expect(workspaces).toEqual([storedWorkspace, newWorkspace('8:2', '8:2')]);
  expect(settings.preferences).toEqual({ theme: 'dark', columns: 0.4, rows: 0.7 });
  expect(settings.app.version).toBe(all[0].version.id);
});

test('so do its page, its Banks setup and its GEMM plan', async () => {
  const gemm = { plan: JSON.parse(JSON.stringify(presetPlan('mma'))), tab: 'run' };
  const record = { ...JSON.parse(stored('storage-v1.json')), page: 'gemm', banks: defaultSetup, pageStates: { gemm } };
  const { settings } = await migrated({ cutescope: JSON.stringify(record) });
  expect(settings).toMatchObject({ app: { page: 'gemm' }, banks: defaultSetup, gemm });
});

test('named workspaces of version 1 open whole, as saved versions', async () => {
  const { all } = await migrated({ 'cutescope.workspaces': stored('workspaces-v1.json') });
  expect(all).toMatchObject([
    { workspace: storedWorkspace, version: { isSaved: true, time: Date.parse('2026-12-25T15:00:00Z') } },
  ]);
});

test('a record is copied once, and what an old tab adds to it later is copied too', async () => {
  const cutescope = stored('storage-v1.json');
  const { database, all } = await migrated({ cutescope });
  await database.write({ removed: [all[0].version] });
  expect((await migrated({ cutescope }, database)).workspaces).toHaveLength(1);
  const { workspaces } = await migrated({ cutescope: cutescope.replace('(4,8):(1,4)', '7:1') }, database);
  expect(workspaces.map(({ text }) => text.includes('7:1'))).toEqual([true, false]);
});

test.each([
  ['cutescope', '{"version":2,"workspace":{"text":"4:1"}}', ['4:1']],
  [
    'cutescope',
    '{"version":1,"workspace":{"text":"4:1","pins":7},"earlier":[7,{"text":"8:1"}],"page":7}',
    ['4:1', '8:1'],
  ],
  ['cutescope.unread', '{"workspace":{"text":"4:1"}}', ['4:1']],
  ['cutescope', '{"version":1,"works', []],
  ['cutescope', 'null', []],
])('of the damaged %s %s, the texts are rescued', async (key, record, texts) => {
  expect((await migrated({ [key]: record })).workspaces.map(({ text }) => text)).toEqual(texts);
});

test('named workspaces that cannot be read are reported, and cost nothing else', async () => {
  const { failures, workspaces } = await migrated({
    cutescope: stored('storage-v1.json'),
    'cutescope.workspaces': '{',
  });
  expect([failures, workspaces.length]).toEqual([[expect.stringContaining('it is cut off')], 2]);
});
