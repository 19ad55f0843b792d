import { randomInt, randomLcg } from 'd3';
import { expect, test } from 'vitest';
import { StampTable } from '../../../src/machine/threads/stamp-table.ts';

test('a table gives back regular and irregular stamps, also when refined', () => {
  const length = 1 << 17;
  const [table, plain, random] = [new StampTable(length), new Uint32Array(length), randomInt.source(randomLcg(1))];
  const set = (granule: number, stamp: number): void => table.set(granule, (plain[granule] = stamp));
  for (let i = 0; i < length; i++) if (i % 7 > 0) set(i, 1024 * (1 + (i >> 8)) + (i & 255));
  for (let i = 0; i < 5000; i++) set(random(length)(), random(1024, 2 ** 32)());
  const finer = table.refined(1);
  expect(plain.findIndex((stamp, i) => table.get(i) !== stamp || finer.get(2 * i + 1) !== stamp)).toBe(-1);
});
