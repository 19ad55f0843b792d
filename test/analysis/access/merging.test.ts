import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';

it('merges the shared accesses that nvcc merges', () => {
  const text = readFileSync(new URL('merging.cu', import.meta.url), 'utf8');
  const { accesses, launches } = inspectNow(text, { file: 'merging.cu' }).report();
  const widest = launches.map(({ kernel }, launch) => {
    const own = accesses.filter((access) => access.launch === launch && access.space === 'shared');
    return `${kernel} ${Math.max(...own.map((access) => (access.merged ?? access).bytes))}`;
  });
  expect(widest).toEqual(
    [...text.matchAll(/^KERNEL\((\w+),.*\/\/ (\d+)$/gm)].map(([, name, bytes]) => `${name} ${bytes}`),
  );
  expect(widest).toHaveLength(30);
});
