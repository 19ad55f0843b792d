import { describe, expect, it } from 'vitest';
import { countWarpRow } from '../../../src/analysis/access/warp-row.ts';

const lanes = (address: (lane: number) => unknown): unknown[] => Array.from({ length: 32 }, (_, lane) => address(lane));

describe('a row of addresses', () => {
  it('is counted', () => {
    const addresses = lanes((lane) => (lane < 8 ? 64 * lane : null));
    expect(countWarpRow(JSON.stringify({ op: 'ldmatrix', matrices: 1, addresses }))).toBe(4);
  });

  it.each([
    [7, /JSON object/],
    [{ op: 'atom', bytes: 4 }, /"op" must be ld, st, .* or cp\.async, and is "atom"/],
    [{ op: 'cp.async', bytes: 2 }, /"bytes" must be 4, 8 or 16/],
    [{ op: 'stmatrix', bytes: 16 }, /"matrices" .* is missing/],
    [{ op: 'ld', bytes: 4, addresses: [0] }, /must list 32/],
    [{ op: 'ld', bytes: 4, addresses: lanes((lane) => -4 * lane) }, /lane 1 must be/],
    [{ op: 'ld', bytes: 8, addresses: lanes((lane) => 4 * lane) }, /lane 1 is 4, which is not aligned/],
  ])('%j is refused', (row, message) => expect(() => countWarpRow(JSON.stringify(row))).toThrow(message));
});
