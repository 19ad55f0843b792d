import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { applyEdits } from '../../../src/analysis/fix/edits.ts';
import type { Edit } from '../../../src/analysis/fix/fix.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { cutlassSource, needsCutlassSource } from '../../support/reference.ts';
import { fixSource, printedBy, program } from './support.ts';

const edit = (line: number, column: number, endLine: number, endColumn: number, text: string): Edit => ({
  span: { file: 'main.cu', line, column, endLine, endColumn },
  text,
});

describe('applyEdits', () => {
  it.each<[string, string, Edit[], string]>([
    ['keeps every kind of line end', 'a\r\nb\rc\nd', [edit(4, 1, 4, 2, 'D'), edit(2, 1, 2, 2, 'B')], 'a\r\nB\rc\nD'],
    ['replaces across lines', 'ab\r\ncd', [edit(1, 2, 2, 2, '-')], 'a-d'],
    [
      'keeps the order of insertions',
      'x',
      [edit(1, 1, 1, 2, 'y'), edit(1, 1, 1, 1, 'f('), edit(1, 1, 1, 1, 'g(')],
      'f(g(y',
    ],
    ['counts a tab as one column', '\t\ta', [edit(1, 3, 1, 4, '$&')], '\t\t$&'],
  ])('%s', (_name, text, edits, expected) => expect(applyEdits(text, edits)).toBe(expected));

  it('refuses edits that overlap or lie outside the text', () => {
    expect(() => applyEdits('abc', [edit(1, 1, 1, 3, ''), edit(1, 2, 1, 4, '')])).toThrow(
      /overlap at line 1, column 2/,
    );
    expect(() => applyEdits('abc', [edit(2, 1, 2, 1, '')])).toThrow(/outside the text/);
  });
});

describe('fixSource', () => {
  const TWO = `__shared__ float a[1024], b[32][32];
  a[t * 32] = in[t]; b[t][1] = in[t + 32];
  __syncthreads();
  out[t] = a[(31 - t) * 32] + b[31 - t][1];`;

  it('fixes every group, and the program prints the same', () => {
    const text = program(TWO);
    const fixed = fixSource(text);
    // Padding `b` would leave room for one block fewer.
    expect(fixed).toMatchObject({ remaining: 0, applied: [{ kind: 'swizzle' }, { kind: 'swizzle' }] });
    expect(printedBy(fixed.text)).toBe(printedBy(text));
    expect(fixSource(fixed.text)).toEqual({ text: fixed.text, applied: [], remaining: 0, notes: [] });
  });

  it('keeps CRLF, also in the lines that it adds', () => {
    const text = program(TWO);
    expect(fixSource(text.replaceAll('\n', '\r\n')).text).toBe(fixSource(text).text.replaceAll('\n', '\r\n'));
  });

  it('defines the index function above the comments and attributes of the first function that needs it', () => {
    const above = '/* One.\n\n# Two. */\n__device__ void put(float* p, int i) { p[i << 5] = 1; }';
    const { text } = fixSource(program('__shared__ float a[1024]; put(a, t);', { above }));
    expect(text).toMatch(/^#include <cstdio>\n__device__ constexpr unsigned kernel_a_index.*\n\n\/\* One/);
  });

  it('follows an entry that is named by its line', () => {
    const kernel = (parameter: string): string =>
      `__global__ void k(${parameter}) { __shared__ float a[1024]; a[threadIdx.x % 32 * 32] = 1; }\n`;
    const { remaining, applied } = fixSource(kernel('int') + kernel('float'), { entry: 'k:2' });
    expect([remaining, applied.length]).toEqual([0, 1]);
  });

  it('leaves the text alone, and gives the layout, where no edit is safe', () => {
    const text = program('__shared__ float a[32][32]; a[t][0] = 1; library_call(a);');
    const fixed = fixSource(text);
    expect(fixed).toMatchObject({ text, applied: [], remaining: 1 });
    expect(fixed.notes[0]).toMatch(/Pad each row of 32 by 1 element: element i .*not applied, because .*line 5/);
  });
});

describe.skipIf(!cutlassSource)(`CUTLASS's sgemm_sm80.cu${needsCutlassSource}`, () => {
  const options = { file: 'sgemm_sm80.cu', args: ['5120', '5120', '4096', 'T', 'N'] };
  const SWIZZLED = /composition\(Swizzle<3,3,3>\{\},\s*(Layout<[^;]*\{\})\);/;
  const conflicts = (text: string): string[] => {
    const { accesses } = inspectNow(text, options).report();
    const found = accesses.filter(({ wavefronts = 0, ideal = 0 }) => wavefronts > ideal);
    return [...new Set(found.map(({ op, wavefronts, ideal }) => `${op} ${wavefronts}/${ideal}`))];
  };

  it.each([
    ['with its swizzle taken out', '$1;', 'cp.async 32/4'],
    ['with a plain atom', 'Layout<Shape<_8,_64>,Stride<_64,_1>>{};', 'ldmatrix 32/4'],
  ])(
    'is fixed %s',
    (_name, atom, conflict) => {
      const text = readFileSync(`${cutlassSource}/examples/cute/tutorial/sgemm_sm80.cu`, 'utf8').replace(
        SWIZZLED,
        atom,
      );
      expect(conflicts(text)).toEqual([conflict]);
      const fixed = fixSource(text, options);
      expect(fixed.applied).toMatchObject([{ title: 'Swizzle<3,3,3>', perfect: true }]);
      expect(fixed.text).toContain('auto swizzle_atom = composition(Swizzle<3,3,3>{}, Layout<');
      expect(conflicts(fixed.text)).toEqual([]);
    },
    60_000,
  );
});
