import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fixSource, printedBy } from './support.ts';

const OPTIONS = { file: 'kernel.cu', arch: 'sm_90' };
const kernel = (name: string): string => readFileSync(new URL(`programs/${name}.cu`, import.meta.url), 'utf8');

it.each([
  ['wmma', ['a[16][K + 8]', 'K + 8);']],
  ['wmma-flat', ['* (K + 8)', 'K + 8);']],
  ['ldmatrix-address', ['base + tile_index(']],
  ['tensor-map', ['CU_TENSOR_MAP_SWIZZLE_128B', 'alignas(1024)', 'static_assert(SIDE == 32']],
  ['layout-atom', ['Layout_K_SW128_Atom']],
])('fixes %s', (name, pieces) => {
  const text = kernel(name);
  const fixed = fixSource(text, OPTIONS);
  expect(fixed.remaining, fixed.notes.join('\n')).toBe(0);
  for (const piece of pieces) expect(fixed.text).toContain(piece);
  expect(fixed.notes[0]).toMatch(/wrote the same bits/);
  expect(printedBy(text, OPTIONS)).toMatch(/^\d+\n$/);
  expect(printedBy(fixed.text, OPTIONS)).toBe(printedBy(text, OPTIONS));
});

it.each([
  ['wmma', '// more', 'if (blockIdx.x == 1) wmma::load_matrix_sync(fa, &a[0][0], 16);', /other rows than these/],
  [
    'tensor-map',
    '// more',
    '__shared__ alignas(128) float other[SIDE][SIDE];\n  if (blockIdx.x == 1) copy_in(other, &map, bar);',
    /other memory too|also uses its tensor map|may be given others/,
  ],
])('leaves %s alone where a use would not follow', (name, mark, more, why) => {
  const text = kernel(name).replace(mark, more);
  const fixed = fixSource(text, OPTIONS);
  expect(fixed.text).toBe(text);
  expect(fixed.notes.join()).toMatch(why);
});
