import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CuteError, Swizzle, parseLayout } from '../../src/api/algebra.ts';
import { analyse, analyseFile } from '../../src/api/analysis.ts';
import { atom, atoms } from '../../src/api/atoms.ts';
import { svg } from '../../src/api/svg.ts';
import { captured } from '../support/command.ts';
import { folderMaker } from '../support/folder.ts';

const makeFolder = folderMaker();

test('an analysis is what inspect --json prints', async () => {
  const file = 'examples/ldmatrix-conflict.py';
  const { stdout } = await captured('inspect', file, '--json');
  expect(JSON.parse(JSON.stringify(await analyseFile(file)))).toEqual(JSON.parse(stdout));
});

test('a file is read with its project, and a text with the files that it is given', async () => {
  const text = `#include "pitch.h"
__global__ void k() { __shared__ float s[32][PITCH]; s[threadIdx.x][0] = 1; }
int main() { k<<<1, 32>>>(); }`;
  const folder = makeFolder('project', {
    'cutescope.json': '{ "include": ["headers"], "defines": ["PAD=1"] }',
    'headers/pitch.h': '#define PITCH (32 + PAD)',
    'k.cu': text,
  });
  expect((await analyseFile(join(folder, 'k.cu'))).verdict).toBe('clean');
  expect((await analyse(text, { files: { 'pitch.h': '#define PITCH 32' } })).verdict).toBe('conflicts');
  expect((await analyse(text)).verdict).not.toBe('clean');
  await expect(analyseFile(join(folder, 'none.cu'))).rejects.toThrow(CuteError);
});

test('an analysis draws values, accesses and maps, and says what it lacks', async () => {
  const analysis = await analyse(readFileSync('examples/ldmatrix-conflict.cu', 'utf8'));
  const { name } = analysis.bindings.find(({ kind }) => kind === 'tensor')!;
  const { line } = analysis.accesses.find(({ space }) => space === 'shared')!;
  expect(analysis.svg(name)).toContain(`<title>${name}</title>`);
  expect(analysis.svg({ line })).toContain('wavefront');
  expect(analysis.svg({ kernel: analysis.kernels[0].name })).toContain(analysis.kernels[0].name);
  expect(() => analysis.svg('nothing')).toThrow(/no value named nothing/);
  expect(() => analysis.svg({ line: 1 })).toThrow(/No access ran on line 1/);
  expect(() => analysis.svg(undefined as never)).toThrow(/Give a value’s name/);
  expect(() => analysis.svg(name, { tab: 'nothing' })).toThrow(/no tab "nothing"/);
});

test('wrong options are refused, and a signal drops the run', async () => {
  await expect(analyse('4:1', { arch: 'hopper' })).rejects.toThrow(/^arch: /);
  await expect(analyse('4:1', { thread: -1 })).rejects.toThrow(/^thread: /);
  await expect(analyse('4:1', { lets: { N: 3 as never } })).rejects.toThrow(/^lets\.N: /);
  await expect(analyse(Buffer.from('4:1') as never)).rejects.toThrow(/^text: /);
  await expect(analyseFile('examples/fragment.cu', { cutlass: 'docs' })).rejects.toThrow(/^cutlass: /);
  await expect(analyse('4:1', { signal: AbortSignal.abort(new Error('dropped')) })).rejects.toThrow('dropped');
});

test('a name gives one atom, or says why not', () => {
  expect(atom('GMMA::Layout_K_SW128_Atom<half_t>').kind).toBe('smem');
  expect(atom('SM75_U32x4_LDSM_N')).toMatchObject({ kind: 'copy', ptx: expect.stringContaining('ldmatrix') });
  expect(() => atom('SM90_64x8x16_F16F16F16_SS')).toThrow(/names \d+ atoms/);
  expect(() => atom('SM80_nothing')).toThrow(/there is no atom/);
});

test('atoms of every kind are drawn', () => {
  const some = ['SM70_8x8x4_F32F16F16F32_NT', 'SM75_U32x4_LDSM_N', 'GMMA::Layout_K_SW32_Atom<half_t>'].map(atom);
  const onlyInDsl = atoms('MmaFP8Op').find(({ name }) => name.startsWith('warp.'))!;
  for (const each of [...some, onlyInDsl]) expect(svg(each), each.name).toMatch(/^<svg/);
});

test('a value is drawn as its text is', () => {
  expect(svg(parseLayout('(4,8):(8,1)'))).toBe(svg('(_4,_8):(_8,_1)'));
  expect(svg(new Swizzle(2, 0, 2), { theme: 'dark' })).not.toBe(svg(new Swizzle(2, 0, 2)));
  expect(svg('(2,2,3):(1,2,4)', { page: [2] })).toContain('>11<');
  expect(() => svg('(2,2,3):(1,2,4)', { page: [3] })).toThrow(/no page 3/);
  expect(() => svg('(4,8):(8')).toThrow(/^line 1, column/);
});
