import { inflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Layout } from '../../src/algebra/layout.ts';
import { atomSheet } from '../../src/analysis/atoms/comparison.ts';
import { overlay } from '../../src/app/companion/overlay.ts';
import { findOperation } from '../../src/atoms/catalogue/catalogue.ts';
import { METADATA_MARK } from '../../src/companion/probe/recovery.ts';
import { everyFamily, namedOperation } from '../../src/companion/probe/probe.ts';
import { recover } from '../../src/companion/probe/recovery.ts';
import { whyNotProbed } from '../../src/protocol/probing.ts';
import probed from './probed.json' with { type: 'json' };

const recorded = (name: string) =>
  new Uint16Array(Uint8Array.from(inflateSync(Buffer.from(probed.atoms[name], 'base64'))).buffer);

describe.each(Object.keys(probed.atoms))(`%s, as recorded on an ${probed.hardware}`, (name) => {
  const op = namedOperation(name);
  const result = recover(op, recorded(name));

  test('equals the catalogue', () => expect(result.agreement, result.note).toBe('equal'));

  test('has a note only if another spelling ran', () => expect(result.note !== undefined).toBe(result.ptx !== op.ptx));

  test('is drawn as our own picture', () => {
    const sheet = atomSheet(op);
    const { picture, differing } = overlay(sheet, op, result);
    expect(differing).toEqual([]);
    expect(picture.grids.map(({ holders }) => holders)).toEqual(sheet.picture.grids.map(({ holders }) => holders));
    expect(picture.grids.some(({ label }) => label.endsWith('on the GPU'))).toBe(true);
  });
});

const TF32 = 'SM80_16x8x4_F32TF32TF32F32_TN';
const [SPARSE_FP8, SPARSE_F16] = [/^SM120::SPARSE/, /SPARSE.*F16_RS/].map((pattern) =>
  Object.keys(probed.atoms).find((name) => pattern.test(name)),
);
const withMetadata = (name: string, layout: Layout) => ({ sparsity: { ...namedOperation(name).sparsity, layout } });

// prettier-ignore
test.each([
  ['A with its lanes the other way round', TF32, { a: new Layout([[8, 4], 2], [[1, 16], 8]) }],
  ['B with its lanes the other way round', TF32, { b: new Layout([[8, 4], 1], [[1, 8], 0]) }],
  [
    'C with its values swapped',
    TF32,
    { c: new Layout([[4, 8], [2, 2]], [[32, 1], [8, 16]]) },
  ],
  ['other lanes', 'SM70_8x8x4_F32F16F16F32_NT', { thrId: new Layout(8, 1) }],
  ['no transposition', 'SM75_U16x4_LDSM_T', { dst: findOperation('SM75_U32x2_LDSM_N').dst }],
  ['a sparse A with its lanes the other way round', SPARSE_FP8, { a: new Layout([[8, 4], [8, 2, 2]], [[1, 128], [16, 8, 512]]) }],
  ['metadata with its lanes swapped', SPARSE_FP8, withMetadata(SPARSE_FP8, new Layout([[2, 2, 8], 32], [[512, 8, 1], 16]))],
  [
    'metadata repeated by the wrong lanes',
    SPARSE_F16,
    withMetadata(SPARSE_F16, new Layout([[2, 2, 8, 4], [16, 2]], [[0, 1024, 1, 16], [64, 8]])),
  ],
])('a catalogue that had %s would be found out', (_name, name, change) => {
  expect(recover({ ...namedOperation(name), ...change }, recorded(name)).agreement).toBe('different');
});

test('a selector that chose the other lanes would be found out', () => {
  const swapped = recorded(SPARSE_F16).map((number) => (number >= METADATA_MARK ? number ^ 1 : number));
  expect(recover(namedOperation(SPARSE_F16), swapped).note).toContain('selector');
});

test('an instruction that does nothing is not equal', () => {
  for (const name of Object.keys(probed.atoms)) expect(recover(namedOperation(name), []).agreement).toBe('different');
});

test('each GPU is asked only for the instructions that it has', () => {
  const kinds = (cc: number) => [...new Set(everyFamily(cc).map(({ ptx }) => ptx.split('.')[0]))].sort();
  expect([80, 90, 100].map(kinds)).toEqual([
    ['ldmatrix', 'mma'],
    ['ldmatrix', 'mma', 'stmatrix', 'wgmma'],
    ['ldmatrix', 'mma', 'stmatrix'],
  ]);
  expect(whyNotProbed(findOperation('SM90_U32x4_STSM_N'), 80)).toContain('needs sm_90');
  expect(whyNotProbed(namedOperation(SPARSE_FP8), 80)).toContain('needs sm_89');
  expect(whyNotProbed(namedOperation(SPARSE_FP8.replace('e4m3', 'e2m1')), 90)).toContain('.kind');
  expect([80, 89, 90].map((cc) => everyFamily(cc).filter((op) => op.sparsity).length)).toEqual([0, 4, 122]);
});
