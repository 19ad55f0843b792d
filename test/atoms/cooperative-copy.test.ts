import { describe, expect, it } from 'vitest';
import { execute } from '../support/program.ts';

const ROWS = 'Layout<Shape<_32,_8>, Stride<_8,_1>>{}';
const COLUMNS = 'Layout<Shape<_32,_8>>{}';

// What thread 5 writes, as destination<source, is that of CuTe 4.3.5.
describe('cooperative_copy', () => {
  it.each([
    ['32, 128', ROWS, ROWS, '20<20 21<21 22<22 23<23 148<148 149<149 150<150 151<151'],
    ['32, 128', ROWS, COLUMNS, '5<40 37<41 69<42 101<43 133<44 165<45 197<46 229<47'],
    ['128, 128', COLUMNS, COLUMNS, '10<10 11<11'],
    ['48, 128', ROWS, ROWS, '20<20 21<21 22<22 23<23 84<84 85<85 86<86 87<87'],
    ['48, 128', COLUMNS, ROWS, '5<160 21<162 69<168 117<174 165<180 213<186'],
    [
      '32, 128',
      ROWS,
      `composition(Swizzle<2,1,4>{}, ${ROWS})`,
      '10<10 11<11 78<74 79<75 138<138 139<139 206<202 207<203',
    ],
    [
      '32, 64',
      ROWS,
      'Layout<Shape<_32,_8>, Stride<_12,_1>>{}',
      '14<10 15<11 110<74 111<75 206<138 207<139 302<202 303<203',
    ],
  ])('<%s> from %s to %s', (parameters, from, to, expected) => {
    const { output } = execute(`using namespace cute; int main() { int a[400], b[400];
for (int i = 0; i < 400; i++) { a[i] = i; b[i] = -1; }
cooperative_copy<${parameters}>(5, make_tensor(make_gmem_ptr(&a[0]), ${from}), make_tensor(make_smem_ptr(&b[0]), ${to}));
for (int i = 0; i < 400; i++) if (b[i] >= 0) printf("%d<%d ", i, b[i]); }`);
    expect(output.trim()).toBe(expected);
  });
});
