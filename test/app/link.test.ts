import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { defaultSetup } from '../../src/app/sandbox/setup.ts';
import { readLink, shareLink, withoutLink } from '../../src/app/documents/link.ts';
import { storedWorkspace } from './stored/workspace.ts';

const stored = readFileSync(new URL('stored/link-v1.txt', import.meta.url), 'utf8').trim();
const packed = (text: string): string => `#v=1&state=${deflateSync(text).toString('base64url')}`;

test.each([stored, `${stored}&token=secret`, `#token=secret&${stored.slice(1)}`])(
  'a stored version 1 link opens (%#)',
  async (link) => {
    expect(await readLink(link)).toEqual(storedWorkspace);
  },
);

test('a new link holds the whole workspace and no token', async () => {
  const link = await shareLink('http://127.0.0.1:8000/app/?token=secret#token=secret', storedWorkspace);
  expect(link).toMatch(/^http:\/\/127\.0\.0\.1:8000\/app\/#v=1&state=[\w-]+$/);
  expect(await readLink(new URL(link).hash)).toEqual(storedWorkspace);
});

test.each(['', '#', '#token=secret', '#heading'])('%j is no link', async (fragment) => {
  expect(await readLink(fragment)).toBeUndefined();
  expect(withoutLink(`#token=secret&${stored.slice(1)}`)).toBe('#token=secret');
});

test.each([
  ['cut in half', stored.slice(0, stored.length / 2), 'cut off'],
  ['cut within its checksum', stored.slice(0, -2), 'cut off'],
  ['cut before its state', '#v=1', 'cut off'],
  ['not base64', '#v=1&state=%%%', 'damaged'],
  ['not JSON', packed('hello'), 'damaged'],
  ['newer', stored.replace('v=1', 'v=2'), 'newer cutescope'],
  ['of the wrong shape', packed(JSON.stringify({ ...storedWorkspace, selection: { thread: -1 } })), 'selection.thread'],
  ['too large unpacked', packed(JSON.stringify({ ...storedWorkspace, text: ' '.repeat(3e6) })), 'more than 2 MiB'],
])('a link that is %s is refused', async (_, fragment, message) => {
  await expect(readLink(fragment)).rejects.toThrow(message);
});

test('a text too long to open from a link gets none', async () => {
  await expect(shareLink('http://localhost/', { ...storedWorkspace, text: ' '.repeat(3e6) })).rejects.toThrow(
    'too long',
  );
});

test('a link holds an access, or the Banks page’s setup', async () => {
  const key = { op: 'ld', buffer: 'tile', launch: 0, calls: 'k', nth: 1 };
  for (const linked of [
    { ...storedWorkspace, access: { key, warp: 2, instruction: 3, tab: 'fix' as const } },
    { ...storedWorkspace, banks: defaultSetup },
  ]) {
    expect(await readLink(new URL(await shareLink('http://localhost/', linked)).hash)).toEqual(linked);
  }
  await expect(
    readLink(packed(JSON.stringify({ ...storedWorkspace, banks: { ...defaultSetup, rows: 1e9 } }))),
  ).rejects.toThrow('banks.rows');
});
