import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  changeCollection,
  collectionKey,
  loadCollection,
  readCollection,
  withAdded,
} from '../../src/app/workspaces/collection.ts';
import { newWorkspace } from '../../src/app/state/workspace.ts';
import { storedWorkspace } from './stored/workspace.ts';

const saved = '2026-12-25T15:00:00.000Z';
const named = (name: string, text: string) => ({ saved, workspace: newWorkspace(name, text) });

function storage(record?: string) {
  const items = new Map(record === undefined ? [] : [[collectionKey, record]]);
  return () => ({
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, value: string) => void items.set(key, value),
  });
}

test('an exported file of version 1 opens whole', () => {
  const text = readFileSync(new URL('stored/workspaces-v1.json', import.meta.url), 'utf8');
  expect(readCollection(text)).toEqual([{ saved, workspace: storedWorkspace }]);
});

test('adding replaces nothing, and passes over an exact copy', () => {
  const place = storage();
  changeCollection(place, (now) => withAdded(now, [named('a', '1'), named('a', '2'), named('a', '1')]));
  expect(loadCollection(place)).toEqual([named('a (2)', '2'), named('a', '1')]);
});

test.each([
  ['{"format":"cutescope-workspaces","version":2}', 'it has format 2, from a newer cutescope'],
  ['{"format":"cutescope-workspaces","version":1,"workspaces":[{"saved":""}]}', '“workspaces.0.workspace” is missing'],
  ['{"format":"cutesc', 'it is cut off'],
  ['{"name":"x"}', 'not a file of cutescope workspaces'],
])('%s is refused, and never overwritten', (record, cause) => {
  const place = storage(record);
  expect(() => changeCollection(place, () => [])).toThrow(cause);
  expect(place().getItem(collectionKey)).toBe(record);
});
