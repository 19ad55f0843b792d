import { describe, expect, it } from 'vitest';
import { applyEdits } from '../../../src/analysis/fix/edits.ts';
import { searchFixes } from '../../../src/analysis/fix/find.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { fixSource, printedBy, program } from './support.ts';

const settable = (name: string, value: number): string => `#ifndef ${name}\n#define ${name} ${value}\n#endif`;
const ARGUMENT = 'int main(int argc, char** argv) {\n  int n = argc > 1 ? atoi(argv[1]) : 32;';
const withArgument = (text: string): string => text.replace('int main() {', ARGUMENT);

/** Each thread writes a row, which the compiler merges into vectors, so that only padding can help. */
const rows = (element: string): string =>
  `for (int i = 0; i < 32; ++i) ${element.replace('R', 't').replace('C', 'i')} = t * 37 + i;
  __syncthreads();
  out[t] = ${element.replace('R', '3').replace('C', 't % 32')};`;

describe('a block whose size is an input', () => {
  const FLAT = `__shared__ float s[32 * 32];
  for (int i = t; i < 1024; i += blockDim.x) s[i / 32 * 32 + i % 32] = i;
  __syncthreads();
  out[t] = s[t % 32 * 32 + 1] + s[2 * 32 + t];`;
  const ROWS = FLAT.replace('s[32 * 32]', 's[32][32]').replace(/ \* 32 \+ /g, '][');

  it.each([
    [FLAT, '1, n'],
    [FLAT, '1, dim3(n == 64 ? 64 : 32)'],
    [ROWS, '1, n'],
  ])('gets an edit that holds for a larger one: %#', (body, launch) => {
    const text = withArgument(program(body, { launch }));
    const fixed = fixSource(text);
    expect(fixed.remaining).toBe(0);
    expect(printedBy(fixed.text, { args: ['64'] })).toBe(printedBy(text, { args: ['64'] }));
  });

  it('may be assigned field by field', () => {
    const text = (more: string): string =>
      withArgument(program(ROWS, { launch: '1, block' })).replace('kernel<<<', `dim3 block; block.x = 32; ${more} $&`);
    expect(fixSource(text('')).text).toContain('s[32][33]');
    expect(fixSource(text('if (n == 64) block.x = 64;')).text).not.toContain('s[32][33]');
  });

  it('gets wider rows where the launch settles it', () => {
    expect(fixSource(program(FLAT)).text).toContain('s[2 * 33 + t]');
  });
});

describe('padding', () => {
  const DYNAMIC = `extern __shared__ float s[];\n${rows('s[R * 32 + C]')}`;

  it('stays out of dynamic memory that an input may take to its limit', () => {
    const { applied, notes } = fixSource(withArgument(program(DYNAMIC, { launch: '1, n, n * 128' })));
    expect(applied).toEqual([]);
    expect(notes.join()).toMatch(/could then pass the 49152 bytes/);
  });

  it('goes into dynamic memory that no input can', () => {
    const launch = '1, n > 64 ? 64 : 32, (n > 64 ? 64 : 32) * 128';
    expect(fixSource(withArgument(program(DYNAMIC, { launch }))).applied).toMatchObject([{ kind: 'padding' }]);
  });

  it('stays out of a struct whose size the host uses for more than a launch', () => {
    const text = withArgument(
      program(`__shared__ Tile m;\n${rows('m.s[R][C]')}`, { above: 'struct Tile { float s[32][32]; };' }),
    );
    expect(fixSource(text).applied).toMatchObject([{ kind: 'padding' }]);
    expect(fixSource(text.replace('kernel<<<', 'if (n == 3) printf("%zu", sizeof(Tile)); $&')).applied).toEqual([]);
  });

  it('leaves a program that builds at the largest value of a macro', () => {
    const text = program(`__shared__ float s[ROWS][32];\n${rows('s[R][C]')}`, { above: settable('ROWS', 32) });
    expect(fixSource(text).notes.join()).toMatch(/with -DROWS=384 the block would need 55296 bytes/);
  });
});

it('rounds up a size that is an input only where that cannot pass the limit', () => {
  const text = (more: string): string =>
    withArgument(
      program(`extern __shared__ float s[]; ${more} s[t * 32] = t; __syncthreads(); out[t] = s[(31 - t) * 32];`, {
        launch: '1, 32, 4000 + n * 4',
      }),
    );
  expect(fixSource(text('')).remaining).toBe(0);
  expect(fixSource(text('__shared__ int flag[4]; flag[t % 4] = 1;')).applied).toEqual([]);
});

describe('a CuTe layout whose sizes are macros', () => {
  const tensor = (layout: string, more = '', length = 'cosize_v<L>'): string =>
    program(
      `__shared__ float raw[${length}];
  auto s = make_tensor(make_smem_ptr(raw), L{});
  for (int i = 0; i < W; ++i) s(t, i) = t * 37 + i;
  __syncthreads();
  out[t] = s(3, t % W);
  ${more}`,
      { above: `#include <cute/tensor.hpp>\nusing namespace cute;\n#define W 32\nusing L = ${layout};` },
    );
  const ROW_MAJOR = 'Layout<Shape<_32, Int<W>>, Stride<Int<W>, _1>>';
  const paddingOf = (text: string) =>
    searchFixes(inspectNow(text, {}).outcome, { text, options: {} }).groups[0].candidates.find(
      ({ kind }) => kind === 'padding',
    );

  it.each([
    [tensor(ROW_MAJOR), /Stride<Int<W \+ \d>, _1>/],
    [tensor(ROW_MAJOR, '', '32 * W'), /raw\[32 \* W \+ 32 \* W \/ W/],
  ])('is padded in their terms: %#', (text, expected) => {
    const fixed = applyEdits(text, paddingOf(text)?.edits ?? []);
    expect(fixed).toMatch(expected);
    for (const width of ['W 32', 'W 8', 'W 48'])
      expect(printedBy(fixed.replace('W 32', width))).toBe(printedBy(text.replace('W 32', width)));
  });

  it.each([
    [tensor('Layout<Shape<_32, _32>, Stride<Int<W>, _1>>'), /only for this value of `W`/],
    [tensor(ROW_MAJOR, 'if (blockIdx.x) out[t] = s(3, t + 5);'), /may run past the end of a row/],
    [tensor(ROW_MAJOR, 'constexpr int n = cosize_v<L>; if (blockIdx.x) out[t] = n;'), /uses the cosize/],
  ])('is not padded where that could change a result: %#', (text, reason) => {
    expect(paddingOf(text)?.whyNoEdit).toMatch(reason);
  });
});
