import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { defaultSetup } from '../../src/app/sandbox/setup.ts';
import { defaultPreferences, load, save, type StorageArea } from '../../src/app/state/storage.ts';
import { newWorkspace } from '../../src/app/state/workspace.ts';
import { storedWorkspace } from './stored/workspace.ts';

function storage(record?: string, room = Infinity): StorageArea {
  const items = new Map(record === undefined ? [] : [['cutescope', record]]);
  const setItem = (key: string, value: string): void => {
    if (value.length > room) throw new DOMException('Full', 'QuotaExceededError');
    items.set(key, value);
  };
  return () => ({ getItem: (key) => items.get(key) ?? null, setItem });
}

const saved = { workspace: storedWorkspace, earlier: [], preferences: defaultPreferences };

test('a stored version 1 record loads', () => {
  expect(load(storage(readFileSync(new URL('stored/storage-v1.json', import.meta.url), 'utf8')))).toEqual({
    workspace: storedWorkspace,
    earlier: [newWorkspace('Pasted text', '8:2')],
    preferences: { theme: 'dark', columns: 0.4, rows: 0.7 },
  });
});

test.each([
  ['{"version":2,"workspace":{"text":"4:1"}}', '4:1'],
  ['{"version":1,"workspace":{"text":"4:1","pins":7}}', '4:1'],
  ['{"version":1,"works', undefined],
  ['null', undefined],
])('the unreadable record %s is set aside', (record, text) => {
  const place = storage(record);
  expect([load(place)?.workspace.text, place().getItem('cutescope.unread')]).toEqual([text, record]);
});

test('where room is short, the current text is kept before the oldest', () => {
  const place = storage(undefined, 2000);
  const earlier = [newWorkspace('recent', '4:1'), newWorkspace('old', 'x'.repeat(2000))];
  expect(save(place, { ...saved, earlier })).toBe(true);
  expect(load(place)).toEqual({ ...saved, earlier: [earlier[0]] });
});

test('blocked or full storage is reported, not thrown', () => {
  const blocked: StorageArea = () => {
    throw new DOMException('Blocked', 'SecurityError');
  };
  expect([load(blocked), save(blocked, saved), save(storage(undefined, 10), saved)]).toEqual([undefined, false, false]);
});

test('the Banks page is kept, and a setup that cannot be read costs nothing else', () => {
  const place = storage();
  save(place, { ...saved, page: 'banks', banks: defaultSetup });
  expect(load(place)).toEqual({ ...saved, page: 'banks', banks: defaultSetup });
  expect(load(storage(JSON.stringify({ version: 1, ...saved, page: 7, banks: { type: 'fp4' } })))).toEqual(saved);
});
