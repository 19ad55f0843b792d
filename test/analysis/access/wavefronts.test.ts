import { describe, expect, it } from 'vitest';
import { warpCost } from '../../../src/analysis/access/wavefronts.ts';
import type { AccessKind } from '../../../src/machine/trace.ts';
import { referenceRows } from '../../support/reference.ts';

type Row = readonly [string, AccessKind, (lane: number) => number, wavefronts: number, ideal: number];

const ROWS: readonly Row[] = [
  ['a row of floats', { op: 'ld', bytes: 4 }, (i) => 4 * i, 1, 1],
  ['a column of floats', { op: 'ld', bytes: 4 }, (i) => 128 * i, 32, 1],
  ['a padded column', { op: 'st', bytes: 4 }, (i) => 132 * i, 1, 1],
  ['bytes of one word', { op: 'st', bytes: 1 }, (i) => i, 1, 1],
  ['a broadcast', { op: 'ld', bytes: 4 }, () => 64, 1, 1],
  ['a wide broadcast load', { op: 'ld', bytes: 16 }, () => 0, 2, 2],
  ['a wide broadcast store', { op: 'st', bytes: 16 }, () => 0, 4, 4],
  ['cp.async to one place', { op: 'cp.async', bytes: 16 }, () => 0, 32, 4],
  ['a row of float4', { op: 'ld', bytes: 16 }, (i) => 16 * i, 4, 4],
  ['neighbours that share a double', { op: 'ld', bytes: 8 }, (i) => 8 * (i >> 1), 1, 1],
  ['lanes four apart that share a double', { op: 'ld', bytes: 8 }, (i) => 8 * (i & 3), 2, 2],
  ['halves that pair up differently', { op: 'ld', bytes: 8 }, (i) => 8 * (i < 16 ? i & ~1 : i & ~2), 2, 2],
  ['a quarter of a warp', { op: 'st', bytes: 16 }, (i) => (i < 8 ? 16 * i : NaN), 1, 1],
  ['no lane', { op: 'ld', bytes: 4 }, () => NaN, 0, 0],
  ['ldmatrix.x4 of 128-byte rows', { op: 'ldmatrix', bytes: 16, matrices: 4 }, (i) => 128 * i, 32, 4],
  [
    'the lanes that ldmatrix.x1 ignores',
    { op: 'ldmatrix', bytes: 16, matrices: 1 },
    (i) => 16 * i * (1 + (i >> 3)),
    1,
    1,
  ],
];

describe('warpCost', () => {
  it.each(ROWS)('%s', (_name, kind, address, wavefronts, ideal) => {
    const bytes = Array.from({ length: 32 }, (_, lane) => address(lane));
    expect(warpCost(kind, bytes)).toEqual({ wavefronts, ideal });
  });

  it('equals the counter of an H100 on every measured row', () => {
    const rows = referenceRows('banks-h100.jsonl');
    const addresses = (row: { addresses: (number | null)[] }): number[] => row.addresses.map((byte) => byte ?? NaN);
    expect(rows.length).toBeGreaterThan(0);
    expect(rows.filter((row) => warpCost(row, addresses(row)).wavefronts !== row.wavefronts)).toEqual([]);
  });
});
