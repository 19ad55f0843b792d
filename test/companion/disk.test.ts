import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, expect, test } from 'vitest';
import { Disk } from '../../src/companion/disk/disk.ts';
import { startServer } from '../../src/companion/server.ts';
import { folderMaker } from '../support/folder.ts';

const folder = folderMaker();

const FILES = {
  'app/index.html': '',
  'private.h': 'private',
  'named/shared.h': 'shared',
  'work/cutescope.json': '{\n  // Ours.\n  "include": ["../named"],\n  "defines": ["A=1"]\n}\n',
  'work/main.cu':
    '#include "own.h"\n#include "../private.h"\n#include "link.h"\n#include "shared.h"\n__global__ void k() {}',
  'work/own.h': 'own',
};

async function started(name: string, files = {}) {
  const top = folder(name, { ...FILES, ...files });
  const root = join(top, 'work');
  symlinkSync(join(top, 'private.h'), join(root, 'link.h'));
  const { url, close } = await startServer(join(top, 'app'), 0, new Disk(root));
  onTestFinished(close);
  const { origin, hash } = new URL(url);
  async function ask(route: string, body: object, token = hash.replace('#token=', '')) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(`${origin}/api/v1/files/${route}`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ root, main: 'main.cu', also: [], ...body }),
    });
    return { status: response.status, ...(await response.json()) };
  }
  const include = async (path: string, from = 'main.cu', program: object | null = { root, main: 'main.cu' }) =>
    JSON.stringify(
      (await ask('include', { program: program ?? undefined, path, from, stamps: {}, followed: [from] })).files.map(
        ({ text }) => text,
      ),
    );
  return { top, root, ask, include, read: (path: string) => readFileSync(join(top, path), 'utf8') };
}

test('only the project and its named folders are served, and only to the token', async () => {
  const { top, ask, include } = await started('served');
  expect(await ask('open', {}, 'wrong')).toMatchObject({ status: 401 });
  const { texts, faults } = await ask('open', { also: ['../private.h'] });
  expect(Object.keys(texts)).toEqual(['main.cu', 'own.h']);
  expect(Object.values(faults)).toEqual([
    expect.stringContaining('outside the project'),
    expect.stringContaining('link.h is a link that leaves'),
  ]);
  expect(await include('shared.h')).toBe('["shared"]');
  for (const path of ['../private.h', 'link.h', join(top, 'private.h')]) expect(await include(path)).toBe('[]');
  expect(await include('../private.h', join(top, 'named/shared.h'))).toBe('[]');
  expect(await include('own.h', '', null)).toBe('[]');
  expect(await ask('open', { main: '../private.h' })).toMatchObject({ status: 409 });
  expect(await ask('open', { root: top })).toMatchObject({
    status: 409,
    error: expect.stringContaining('not started on'),
  });
});

test('one answer settles the whole search for a module', async () => {
  const { root, ask } = await started('modules', {
    'work/pkg/a/k.py': '',
    'work/pkg/b.py': 'import pkg.c',
    'work/pkg/c.py': '',
  });
  const program = { root, main: 'pkg/a/k.py' };
  const { files } = await ask('include', {
    program,
    path: 'pkg/b/__init__.py',
    from: program.main,
    stamps: {},
    followed: [program.main],
  });
  expect(files.map(({ file }) => file)).toEqual(['pkg/b.py', 'pkg/c.py']);
});

test('the revision changes with a file that was read or is awaited, and with no other', async () => {
  const { root, ask } = await started('watched', { 'work/own.h': '#include "new/later.h"' });
  let { revision } = await ask('open', {});
  async function hasChanged(files) {
    folder('watched', files);
    return revision !== (revision = (await ask('revision', { root })).revision);
  }
  expect(await hasChanged({ 'work/.own.h.swp': '', 'work/notes.txt': '' })).toBe(false);
  expect(await hasChanged({ 'work/new/later.h': '' })).toBe(true);
  expect(await hasChanged({ 'work/own.h': '#include "new/other.h"' })).toBe(true);
  expect(await hasChanged({})).toBe(false);
});

test('a save goes over no newer, deleted or foreign file, and then changes none', async () => {
  const { root, ask, read } = await started('saved');
  const save = (more: object) => ask('save', { changes: { 'own.h': { before: 'own', after: 'edited' }, ...more } });
  for (const [file, before, cause] of [
    ['main.cu', 'older', 'has changed since'],
    ['gone.h', '', 'deleted or moved'],
    ['link.h', 'private', 'not part of this project'],
    ['../named/shared.h', 'shared', 'not part of this project'],
  ])
    expect(await save({ [file]: { before, after: 'lost' } })).toMatchObject({
      status: 409,
      error: expect.stringContaining(cause),
    });
  expect(['work/own.h', 'private.h', 'named/shared.h'].map(read)).toEqual(['own', 'private', 'shared']);
  writeFileSync(join(root, 'own.h'), '\ufeffown');
  expect(await save({})).toMatchObject({ status: 200 });
  expect(read('work/own.h')).toBe('\ufeffedited');
});

test('settings are written for one file, and the rest of cutescope.json stays', async () => {
  const { root, ask, read } = await started('settings');
  const options = { arch: 'sm_90', defines: ['A=1', 'B'], lets: { N: '4' } };
  await ask('settings', { options });
  expect((await ask('open', {})).options).toMatchObject(options);
  expect(read('work/cutescope.json')).toContain('// Ours.');
  expect((await ask('settings', { options: { defines: ['B'] } })).error).toContain(
    'the macro A is not set for main.cu alone',
  );
  await ask('settings', { options: { defines: ['A=1'] } });
  expect((await ask('open', {})).options).toMatchObject({ defines: ['A=1'], lets: {} });

  writeFileSync(join(root, 'cutescope.json'), '{ "arch": ');
  expect((await ask('settings', { options })).error).toContain('cutescope.json:1:');
  expect(read('work/cutescope.json')).toBe('{ "arch": ');
  rmSync(join(root, 'cutescope.json'));
  await ask('settings', { options: { lets: { N: '4' } } });
  expect(JSON.parse(read('work/cutescope.json'))).toEqual({ files: { 'main.cu': { inputs: { N: '4' } } } });
});
