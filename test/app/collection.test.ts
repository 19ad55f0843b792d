import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readCollection } from '../../src/app/documents/collection.ts';
import { storedWorkspace } from './stored/workspace.ts';

const saved = '2026-12-25T15:00:00.000Z';

test('an exported file of version 1 opens whole', () => {
  const text = readFileSync(new URL('stored/workspaces-v1.json', import.meta.url), 'utf8');
  expect(readCollection(text)).toEqual([{ saved, workspace: storedWorkspace }]);
});

test.each([
  ['{"format":"cutescope-workspaces","version":2}', 'it has format 2, from a newer cutescope'],
  ['{"format":"cutescope-workspaces","version":1,"workspaces":[{"saved":""}]}', '“workspaces.0.workspace” is missing'],
  ['{"format":"cutesc', 'it is cut off'],
  ['{"name":"x"}', 'not a file of cutescope workspaces'],
])('%s is refused', (record, cause) => {
  expect(() => readCollection(record)).toThrow(cause);
});
