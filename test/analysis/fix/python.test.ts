import { expect, test } from 'vitest';
import { fixSource } from './support.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { applyEdits } from '../../../src/analysis/fix/edits.ts';
import { example } from '../../support/execution.ts';
import { inKernel } from '../../support/python.ts';

const ALLOCATE = 'cutlass.utils.SmemAllocator().allocate_tensor';
const transpose = (making, more = '') =>
  inKernel(`${making}\ns[tidx, 0] = 1.0\ncute.arch.sync_threads()\nx = s[0, tidx]\n${more}`);
const swizzled = (layout) => `cute.make_composed_layout(cute.make_swizzle(5, 0, 5), 0, ${layout})`;
const ROWS = 'cute.make_layout((32, 32), stride=(32, 1))';

test.each([
  [`s = ${ALLOCATE}(cutlass.Float32, ${ROWS})`, 'swizzle', swizzled(ROWS)],
  [`s = ${ALLOCATE}(cutlass.Float32, ${ROWS})`, 'padding', 'stride=(33, 1)'],
  [`n = 32\ns = ${ALLOCATE}(cutlass.Float32, cute.make_layout((n, n), stride=(n, 1)))`, 'padding', 'stride=(n + 1, 1)'],
  [
    `n = 16\ns = ${ALLOCATE}(cutlass.Float32, cute.make_layout((32, 32), stride=(n + 16, 1)))`,
    'padding',
    '(n + 16 + 1, 1)',
  ],
  [
    `s = ${ALLOCATE}(cutlass.Float32, layout=cute.make_layout((32, 32)))\ny = s[0, tidx]`,
    'padding',
    '(32, 32), stride=(1, 33))',
  ],
  [
    `n = 32\ns = ${ALLOCATE}(cutlass.Float32, cute.make_ordered_layout((32, n), order=(1, 0)))`,
    'padding',
    'cute.make_layout((32, n), stride=(n + 1, 1))',
  ],
  [`s = ${ALLOCATE}(cutlass.Float32, (32, 32))`, 'swizzle', swizzled('cute.make_layout((32, 32))')],
  [`s = ${ALLOCATE}(cutlass.Float32, ${swizzled(ROWS).replace('5, 0, 5', '1, 0, 5')})`, 'swizzle', swizzled(ROWS)],
])('%s takes a %s', (making, kind, written) => {
  const text = transpose(making);
  const [group] = inspectNow(text).fixes();
  const candidate = group.candidates.find((each) => each.kind === kind);
  expect(candidate).toMatchObject({ perfect: true, edits: expect.anything() });
  expect(applyEdits(text, candidate.edits)).toContain(written);
});

test.each([
  [
    transpose(
      `s = ${ALLOCATE}(cutlass.Float32, ${ROWS})`,
      'if cute.arch.block_idx()[0] == 1:\n    s.iterator[5] = 1.0',
    ),
    'without the layout',
  ],
  [
    inKernel(
      'p = cutlass.utils.SmemAllocator().allocate_array(cutlass.Float32, 1024)\np[32 * tidx] = 1.0\np[tidx] = 1.0',
    ),
    'through a pointer',
  ],
])('no edit is offered for %s', (text, why) => {
  const [{ candidates }] = inspectNow(text).fixes();
  expect(candidates[0].edits).toBeUndefined();
  expect(candidates[0].whyNoEdit).toContain(why);
});

test('a swizzle that a pointer is given stays one of bytes', () => {
  const text = inKernel(`p = cutlass.utils.SmemAllocator().allocate(4096, 128)
s = cute.make_tensor(cute.recast_ptr(p, cute.make_swizzle(0, 4, 3), cutlass.Float32), ${ROWS})
s[tidx % 8, 0] = 1.0`);
  expect(fixSource(text).text).toBe(text.replace('(0, 4, 3)', '(3, 4, 3)'));
});

test('a layout that is also used as a function stays as it is', () => {
  const text = transpose(`rows = ${ROWS}\ns = ${ALLOCATE}(cutlass.Float32, rows)`, 'y = rows((tidx, 1))');
  expect(fixSource(text).text).toContain(`rows = ${ROWS}\n    s = ${ALLOCATE}(cutlass.Float32, ${swizzled('rows')})`);
});

test.each([
  [example('ldmatrix-conflict.py'), 'cute.make_swizzle(3, 3, 3), 0, cute.make_layout((32, 64)'],
  [example('pipelined-gemm.py', ['make_swizzle(2, 3, 3)', 'make_swizzle(0, 3, 3)']), 'make_swizzle(2, 3, 3)'],
])('a gallery kernel is fixed with %#', (text, written) => {
  const fixed = fixSource(text, { args: ['64', '64', '64'] });
  expect(fixed.remaining).toBe(0);
  expect(fixed.text).toContain(written);
});

test.each([
  ['if cute.arch.block_idx()[0] == 1:\n    y = s[3, tidx + 5]', 'past the end of a row'],
  ['y = s[3, tidx + cute.arch.block_idx()[0]]', 'past the end of a row'],
  ['n = cute.cosize(s.layout)\nif cute.arch.block_idx()[0] == 1:\n    cute.printf("%d", n)', 'uses the cosize'],
])('rows are not padded beside %s', (more, why) => {
  const [{ candidates }] = inspectNow(transpose(`s = ${ALLOCATE}(cutlass.Float32, ${ROWS})`, more)).fixes();
  expect(candidates.find(({ kind }) => kind === 'padding').whyNoEdit).toContain(why);
});

test('a swizzle is guarded where the sizes come from the command line', () => {
  const kernel = transpose(`s = ${ALLOCATE}(cutlass.Float32, cute.make_layout((N, N), stride=(N, 1)))`);
  const text = `import sys\nN = int(sys.argv[1]) if len(sys.argv) > 1 else 32\n${kernel}`;
  const [{ candidates }] = inspectNow(text).fixes();
  expect(applyEdits(text, candidates.find(({ kind }) => kind === 'swizzle').edits)).toMatch(/5 if .* % 32 == 0 else 0/);
});
