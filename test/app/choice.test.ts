import { expect, test } from 'vitest';
import { inspectNow } from '../../src/service/inspection.ts';
import { inlays } from '../../src/service/inlays.ts';
import { drawableAt, firstChoice } from '../../src/service/choice.ts';
import { keyOf, resolve } from '../../src/app/state/keys.ts';

const report = (text: string) => inspectNow(text).report();

const kernel = (last: string): string => `__global__ void k(float* p) {
  Tensor gA = make_tensor(make_gmem_ptr(p), Layout<Shape<_8, _8>>{});
  auto threads = Layout<Shape<_4, _2>>{};
  Tensor tAgA = local_partition(gA, threads, threadIdx.x);
  auto other = Layout<Shape<_2, _2>>{};
  ${last}
}
int main() { float* p; cudaMalloc(&p, 256); k<<<1, 8>>>(p); }`;

test.each([
  ['what is printed', kernel('print_latex(threads);'), 6],
  ['else the first partition', kernel(''), 4],
  ['else the last drawable value', 'a = 4:1\nb = 8:1\nn = size(b)', 2],
])('the first choice is %s', (_, text, line) => {
  expect(firstChoice(report(text).bindings)?.line).toBe(line);
});

test.each([
  [4, 'gA', 'gA'],
  [4, 'local_partition', 'tAgA'],
  [2, 'p', 'gA'],
  [7, undefined, undefined],
])('on line %i at %s, the cursor shows %s', (line, word, name) => {
  expect(drawableAt(report(kernel('')), { line, word })?.name).toBe(name);
});

test.each([
  ['lines added above', 'a = 4:1\nb = 8:1', 'c = 2:1\n\na = 4:1\nb = 16:1', 4],
  ['an edit of an unnamed line', 'a = 4:1\n8:1', 'a = 4:1\n16:1', 2],
  ['its removal, as nothing', 'a = 4:1\nb = 8:1', 'a = 4:1\nc = 8:1', undefined],
])('a choice outlasts %s', (_, before, after, line) => {
  const old = report(before);
  expect(resolve(report(after), keyOf(old, old.bindings[1]))?.line).toBe(line);
});

test('inlays say only what the line does not', () => {
  const lines = ['a = (_4,_8):(_1,_4)', 'n = size(a)', 'b = coalesce(a)'];
  const shown = inlays(report(lines.join('\n')), lines).map(({ line, text }) => [line, text]);
  expect(shown).toEqual([
    [2, '_32'],
    [3, '_32:_1'],
  ]);
});
