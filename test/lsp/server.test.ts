import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import type { Diagnostic } from 'vscode-languageserver';
import type { Panel, Status } from '../../src/lsp/messages.ts';
import { startEditor, uriOf } from '../support/editor.ts';
import { folderMaker } from '../support/folder.ts';

const makeFolder = folderMaker();
const editor = await startEditor();
afterAll(() => editor.stop());

const example = (name: string) => readFileSync(`examples/${name}`, 'utf8');
const codes = (diagnostics: Diagnostic[]) => diagnostics.map(({ code }) => code);
const status = (path: string) => editor.ask<Status | null>('cutescope/status', path);
const titles = async (path: string) => (await editor.lenses(path)).map(({ command }) => command?.title);

const KERNEL = `__global__ void column(float* out) {
  __shared__ float tile[32][32];
  tile[threadIdx.x][0] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[0][0];
}
void start(float* out) { column<<<1, 32>>>(out); }
`;

let made = 0;

/** Opens the first file of a new project. */
async function opened(files: Record<string, string>, languageId?: string) {
  const folder = makeFolder(`p ${made++}`, { '.git/HEAD': '', ...files });
  const [[name, text]] = Object.entries(files);
  const path = join(folder, name);
  return { folder, path, diagnostics: await editor.open(path, text, languageId) };
}

describe('a conflict', () => {
  test.each([
    ['plain CUDA', 'k.cu', example('transpose-conflict.cu')],
    ['CuTe', 'k.cu', example('ldmatrix-conflict.cu')],
    ['the DSL', 'k.py', example('ldmatrix-conflict.py')],
    ['CuTe with CRLF', 'k.cu', example('ldmatrix-conflict.cu').replaceAll('\n', '\r\n')],
  ])('in %s has a cost beside it, and a quick fix that cures it', async (_, name, text) => {
    const { path, diagnostics } = await opened({ [name]: text });
    const { range } = diagnostics.find(({ code }) => code === 'bank-conflict')!;
    const hints = (await editor.hints(path)).filter(({ position }) => position.line === range.end.line);
    expect(hints.map(({ label }) => label)).toContainEqual(expect.stringMatching(/^✕ .*wavefronts, ideal/));
    const [best] = await editor.actions(path, range);
    expect(best).toMatchObject({ title: expect.stringMatching(/^Fix the conflicts on /), isPreferred: true });
    editor.apply(best.edit!);
    expect(codes(await editor.next(path))).not.toContain('bank-conflict');
    expect((await status(path))?.verdict).toBe('clean');
    expect(new Set(editor.textOf(path).match(/\r?\n/g)).size).toBe(1);
    expect(readFileSync(path, 'utf8')).toBe(text);
  });

  test('is placed in UTF-16 units, and so is its fix', async () => {
    const text = KERNEL.replace('  __shared__', '  /* 😀é */ __shared__').replace('  tile[t', '  /* 😀😀 */ tile[t');
    const { path, diagnostics } = await opened({ 'k.cu': text.replaceAll('\n', '\r\n') });
    expect(editor.textAt(path, diagnostics[0].range)).toBe('tile[threadIdx.x][0]');
    editor.apply((await editor.actions(path, diagnostics[0].range))[0].edit!);
    expect(await editor.next(path)).toEqual([]);
    expect(editor.textOf(path)).toContain('/* 😀é */ __shared__ float tile[32]');
  });

  test('can be accepted with a comment', async () => {
    const { path, diagnostics } = await opened({ 'k.cu': KERNEL });
    editor.apply((await editor.actions(path, diagnostics[0].range)).at(-1)!.edit!);
    expect(await editor.next(path)).toEqual([]);
    expect(editor.textOf(path)).toContain('  // cutescope: accept 32\n  tile[');
    expect(await editor.actions(path, editor.rangeOf(path, '__syncthreads'))).toEqual([]);
  });

  test('is found in a buffer that has no file', async () => {
    expect(codes(await editor.open('untitled:Untitled-1', KERNEL))).toEqual(['bank-conflict']);
  });
});

describe('beside another language server', () => {
  test.each([
    ['a.cpp', '// no __global__ here\nint main() { int n = nothing; puts("<<<"); return n }'],
    ['a.py', 'import taichi as ti\n@ti.kernel\ndef f(:\n  pass\n'],
    ['include/cute/layout.hpp', 'namespace cute { auto a = make_layout(nothing); }'],
  ])('%s gets no word', async (name, text) => {
    const { path, diagnostics } = await opened({ [name]: text }, name.endsWith('.py') ? 'python' : 'cpp');
    expect([diagnostics, await editor.hints(path), await editor.lenses(path), await status(path)]).toEqual([
      [],
      [],
      [],
      null,
    ]);
  });

  test.each([
    ['k.cu', KERNEL.replace('[32][32]', '[32][33]').replace('__syncthreads();', '__syncthreads() oops; int = ;')],
    ['k.py', example('pipelined-gemm.py') + '\ndef oops(:\n'],
  ])('a syntax error in %s is not repeated, and leaves the verdict open', async (name, text) => {
    const { path, diagnostics } = await opened({ [name]: text });
    expect(diagnostics).toMatchObject([{ severity: 3, code: 'not-covered' }]);
    expect((await status(path))?.verdict).toBe('incomplete');
    expect(await titles(path)).not.toContainEqual(expect.stringContaining('✓'));
    expect(await editor.hover(path, 'oops')).toContain('cutescope: ');
  });

  test('a helper whose arguments are guessed gets neither an error nor a verdict', async () => {
    const text = `#include <cute/tensor.hpp>
template <class Engine, class Layout, int N>
__device__ void scale(cute::Tensor<Engine, Layout>& t) {
  static_assert(Layout::rank == 7 && N == N + 1);
  t(0) = 0;
}`;
    const { path, diagnostics } = await opened({ 'scale.h': text });
    expect(new Set(diagnostics.map(({ severity }) => severity))).toEqual(new Set([4]));
    expect([await status(path), await titles(path)]).toEqual([{ text: 'No kernel', gaps: [] }, []]);
  });

  test('only CuTe values and accesses have hovers and inlays', async () => {
    const text =
      '#include <cute/tensor.hpp>\nusing namespace cute;\nint n = 3 + 4;\nauto a = make_layout(Shape<_2, _4>{}); // two rows\n';
    const { path, diagnostics } = await opened({ 'a.hpp': text });
    expect(diagnostics).toEqual([]);
    expect(await editor.hints(path)).toMatchObject([
      { label: '(_2,_4):(_1,_2)', position: editor.rangeOf(path, ' // two').start },
    ]);
    expect(await editor.hover(path, 'n =')).toBeUndefined();
    expect(await titles(path)).toEqual(['Open a in cutescope']);
  });
});

test('an incomplete verdict is told on its line, in the lens and in the status', async () => {
  const text = KERNEL.replace('tile[threadIdx.x][0]', 'tile[0][(int)out[threadIdx.x]]');
  const { path, diagnostics } = await opened({ 'k.cu': text });
  expect(diagnostics).toMatchObject([{ code: 'not-covered', range: { start: { line: 2 } } }]);
  expect(await titles(path)).toEqual([expect.stringMatching(/^\? .*incomplete/)]);
  expect(await status(path)).toMatchObject({ verdict: 'incomplete', gaps: [expect.stringMatching(/^k\.cu:3: /)] });
});

describe('a project', () => {
  const MAIN = `#include "pitch.h"\n${KERNEL.replace('[32][32]', '[32][PITCH]')}`;

  const verdictOf = (path: string) => expect.poll(async () => (await status(path))?.verdict, { timeout: 60_000 });
  const becomes = (path: string, verdict: string) => verdictOf(path).toBe(verdict);

  test('takes a header from its buffer, and from the disk once that is closed or changes', async () => {
    const { folder, path, diagnostics } = await opened({ 'k.cu': MAIN, 'include/pitch.h': '#define PITCH 32\n' });
    const header = join(folder, 'include/pitch.h');
    expect(codes(diagnostics)).toEqual(['bank-conflict']);
    await editor.open(header, '#define PITCH 32\n', 'cpp');
    editor.replace(header, '32', '33');
    expect(await editor.next(path)).toEqual([]);
    editor.close(header);
    expect(codes(await editor.next(path))).toEqual(['bank-conflict']);
    writeFileSync(header, '#define PITCH 35\n');
    await becomes(path, 'clean');
    rmSync(header);
    await verdictOf(path).not.toBe('clean');
    writeFileSync(header, '#define PITCH 37\n');
    await becomes(path, 'clean');
  });

  test('sees a folder that is made later, and one that takes its place', async () => {
    const { folder, path } = await opened({ 'k.cu': MAIN.replace('pitch.h', 'gen/deep/pitch.h') });
    for (const [pitch, verdict] of [
      [33, 'clean'],
      [32, 'conflicts'],
      [35, 'clean'],
    ] as const) {
      mkdirSync(join(folder, 'next/deep'), { recursive: true });
      writeFileSync(join(folder, 'next/deep/pitch.h'), `#define PITCH ${pitch}\n`);
      if (pitch !== 33) renameSync(join(folder, 'gen'), join(folder, `old${pitch}`));
      renameSync(join(folder, 'next'), join(folder, 'gen'));
      await becomes(path, verdict);
    }
    writeFileSync(join(folder, 'cutescope.json'), '{ "include": ["gen/deep/er"] }');
    await becomes(path, 'incomplete');
    mkdirSync(join(folder, 'gen/deep/er'));
    await becomes(path, 'clean');
  });

  test('takes a header that was never saved', async () => {
    const { folder, path } = await opened({ 'k.cu': MAIN });
    await editor.open(join(folder, 'pitch.h'), '#define PITCH 33\n', 'cpp');
    await becomes(path, 'clean');
    editor.close(join(folder, 'pitch.h'));
    expect((await status(path))?.verdict).not.toBe('clean');
  });

  test('finds a launch in a new file, beside one that is no text', async () => {
    const kernel = 'template <int P> __global__ void k() { __shared__ float s[32][P]; s[threadIdx.x][0] = 1; }';
    const { folder, path } = await opened({ 'k.cuh': kernel, 'junk.h': '\0' });
    writeFileSync(join(folder, 'run.cu'), '#include "k.cuh"\nint main() { k<33><<<1, 32>>>(); }');
    await becomes(path, 'clean');
  });

  test('follows cutescope.json, and says where it is wrong', async () => {
    const { folder, path, diagnostics } = await opened({
      'k.cu': MAIN,
      'pitch.h': '',
      'cutescope.json': '{ "defines": ["PITCH=33"] }',
    });
    const settings = join(folder, 'cutescope.json');
    expect(diagnostics).toEqual([]);
    await editor.open(settings, readFileSync(settings, 'utf8'), 'json');
    editor.replace(settings, 'defines', 'macros');
    const [own, there] = await Promise.all([editor.next(path), editor.next(settings)]);
    expect(own).toMatchObject([{ message: expect.stringMatching(/^Not checked: .*cutescope\.json:1:3/) }]);
    expect(there).toMatchObject([{ severity: 1, message: expect.stringContaining('no such setting') }]);
    expect((await status(path))?.verdict).toBe('incomplete');
    editor.close(settings);
    expect(await Promise.all([editor.next(path), editor.next(settings)])).toEqual([[], []]);
  });

  test('underlines a name in cutescope.json that the project lacks', async () => {
    const { folder } = await opened({ 'k.cu': MAIN, 'pitch.h': '', 'cutescope.json': '{ "defines": ["PITCH=33"] }' });
    const settings = join(folder, 'cutescope.json');
    await editor.open(settings, readFileSync(settings, 'utf8'), 'json');
    editor.replace(settings, '"defines"', '"kernels": { "misspelt": {} }, "defines"');
    expect(await editor.next(settings)).toMatchObject([
      { severity: 2, range: { start: { character: 15 }, end: { character: 25 } } },
    ]);
  });

  test('shows a finding in the helper that it is in, until the kernel is closed', async () => {
    const helper = '__device__ void put(float* s) {\n  s[threadIdx.x * 32] = 1;\n}\n';
    const main =
      '#include "put.h"\n__global__ void k() {\n  __shared__ float s[1024];\n  put(s);\n}\nint main() { k<<<1, 32>>>(); }\n';
    const { folder, path, diagnostics } = await opened({ 'k.cu': main, 'put.h': helper });
    const header = join(folder, 'put.h');
    expect(diagnostics).toMatchObject([{ range: { start: { line: 3 } } }]);
    expect(await editor.open(header, helper, 'cpp')).toMatchObject([
      { code: 'bank-conflict', range: { start: { line: 1 } } },
    ]);
    expect(await editor.hints(header)).toMatchObject([{ label: '✕ 32 wavefronts, ideal 1' }]);
    expect((await status(header))?.text).toMatch(/^k\.cu: /);
    editor.close(path);
    expect(await editor.next(header)).toEqual([]);
  });
});

describe('while the user types', () => {
  const TWO = `${KERNEL}__global__ void other(float* out) {
  __shared__ float s[64];
  s[2 * threadIdx.x] = 0;
}
void later(float* out) { other<<<1, 32>>>(out); }\n`;

  test('a newer edit drops the run, and only its answer comes', async () => {
    const { path } = await opened({ 'k.cu': TWO });
    editor.published.length = 0;
    for (let pitch = 32; pitch < 43; pitch++) editor.replace(path, `tile[32][${pitch}]`, `tile[32][${pitch + 1}]`);
    expect((await editor.next(path)).filter(({ range }) => range.start.line === 2)).toEqual([]);
    const whole = editor.published.filter(
      ({ uri, diagnostics }) => uri === uriOf(path) && !codes(diagnostics).includes('pending'),
    );
    expect(whole.map(({ version }) => version)).toEqual([12]);
  });

  test('the edited kernel is answered first, and the findings of the others stay, marked as old', async () => {
    const { path, diagnostics } = await opened({ 'k.cu': TWO });
    const lines = (found: Diagnostic[]) =>
      found.filter(({ code }) => code === 'bank-conflict').map(({ range }) => range.start.line);
    expect(lines(diagnostics)).toEqual([2, 9]);
    editor.replace(path, '[32][32];', '[32][33];\n');
    const [first, whole] = await Promise.all([editor.next(path, true), editor.next(path)]);
    expect(first).toMatchObject([{ message: expect.stringContaining('before the last edit') }, { code: 'pending' }]);
    expect([lines(first), lines(whole)]).toEqual([[10], [10]]);
    expect(whole[0].message).not.toContain('before the last edit');
  });

  test('a conflict that only another block has stays until that block has run again', async () => {
    const { path } = await opened({
      'k.cu': `__global__ void k(float* out) {
  __shared__ float s[64];
  s[threadIdx.x * (1 + blockIdx.x)] = 0;
}
void run(float* out) { k<<<2, 32>>>(out); }\n`,
    });
    editor.replace(path, 's[64]', 's[65]');
    const [first, whole] = await Promise.all([editor.next(path, true), editor.next(path)]);
    expect([codes(first), codes(whole)]).toEqual([['bank-conflict', 'pending'], ['bank-conflict']]);
  });
});

describe('pictures', () => {
  const svgIn = (hover = '') =>
    Buffer.from(/\(data:image\/svg\+xml;base64,(.*?)\)/.exec(hover)?.[1] ?? '', 'base64').toString();

  test('every value of a GEMM has a hover with an image that VS Code does not cut off', async () => {
    const { path } = await opened({ 'k.cu': example('pipelined-gemm.cu') });
    const names = [...example('pipelined-gemm.cu').matchAll(/^ +Tensor (\w+ =)/gm)].map(([, name]) => name);
    expect(names.length).toBeGreaterThan(8);
    for (const name of names) {
      const hover = await editor.hover(path, name);
      expect(svgIn(hover), name).toMatch(/^<svg/);
      expect(hover?.length).toBeLessThan(100_000);
    }
  });

  test('an editor in a terminal gets them as text', async () => {
    const terminal = await startEditor(undefined, { clientInfo: { name: 'Neovim' } });
    await terminal.open('untitled:a', 'a = (2,3):(3,1)', 'cute');
    expect(await terminal.hover('untitled:a', 'a =')).toContain('0 │ 0 1 2\n1 │ 3 4 5');
    await terminal.open('untitled:k', KERNEL);
    expect(await terminal.hover('untitled:k', 'tile[threadIdx.x]')).toMatch(/bank( +0){32} +×32/);
    await terminal.stop();
  });

  test('the panel has what is at the cursor, or above it, and keeps a tab only for the same thing', async () => {
    const { path } = await opened({ 'k.cu': KERNEL });
    const at = (part: string, view = {}) =>
      editor.ask<Panel>('cutescope/picture', path, { position: editor.rangeOf(path, part).start, ...view });
    const banks = await at('tile[threadIdx.x]');
    expect(banks).toMatchObject({ tab: 'banks', svg: expect.stringContaining('32 wavefronts'), place: { line: 3 } });
    expect(await at('__syncthreads')).toEqual(banks);
    expect((await at('__syncthreads', { key: banks.key, tab: 'threads' })).tab).toBe('threads');
    expect((await at('tile[0]', { key: banks.key, tab: 'threads' })).tab).toBe('banks');
    expect((await at('__global__')).title).toBe('column');
  });
});
