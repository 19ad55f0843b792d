import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { csvOf, npyOf, parseTable } from '../../../src/analysis/execution/table.ts';

function npy(descr: string, shape: string, data: readonly number[], order = 'False'): Uint8Array {
  const header = `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${shape}), }\n`;
  return Uint8Array.from([0x93, ...Buffer.from('NUMPY'), 1, 0, header.length, 0, ...Buffer.from(header), ...data]);
}

test.each([
  ['a.npy', npy('<f2', '2,', [0, 0x3c, 0, 0xc0]), [2], [1, -2]],
  ['a.npy', npy('>i2', '1, 2', [1, 0, 255, 255]), [1, 2], [256, -1]],
  ['a.npy', npy('|u1', '2, 3', [1, 4, 2, 5, 3, 6], 'True'), [2, 3], [1, 2, 3, 4, 5, 6]],
  ['a.npy', npy('<i8', '1,', [254, 255, 255, 255, 255, 255, 255, 255]), [1], [-2]],
  ['a.csv', Buffer.from('\ufeffx,y\r\n1, 2.5\r\n\r\n"-3e1",inf\r\n'), [2, 2], [1, 2.5, -30, Infinity]],
  ['a.txt', Buffer.from('# saved by numpy\n1 2\n3\t4\n'), [2, 2], [1, 2, 3, 4]],
])('%s, case %#', (file, bytes, shape, values) => {
  expect(parseTable(file, bytes)).toEqual({ file, shape, values: Float64Array.from(values) });
});

test.each([
  ['a.npy', npy('<f4', '1000000000, 1000', [0]), 'cut short'],
  ['a.npy', npy('<c8', '1,', []), 'plain integers or floats'],
  ['a.npy', npy('<f4', '1,', []).subarray(0, 9), 'no readable .npy header'],
  ['a.npy', Buffer.from('1,2'), 'not a .npy file'],
  ['a.csv', Buffer.from('1,2\n3,x'), 'line 2, column 2: "x" is not a number'],
  ['a.csv', Buffer.from('1,2\n3'), 'line 2: it has 1 values, and the lines before have 2'],
  ['a.csv', Buffer.from(''), 'holds no numbers'],
])('%s is refused, case %#', (file, bytes, message) => {
  expect(() => parseTable(file, bytes)).toThrow(message);
});

test('what is saved reads back', () => {
  const table = { file: 'a', shape: [2, 2], values: Float64Array.of(0.1, -2, 3e30, NaN) };
  expect([npyOf(table), Buffer.from(csvOf(table))].map((bytes) => parseTable('a', bytes))).toEqual([table, table]);
});

const read = (text: string, encoding: BufferEncoding = 'utf8'): number[] => [
  ...parseTable('x.csv', Buffer.from(text, encoding)).values,
];

test.each([
  ['a title, a header and empty rows', 'My data,\n,\n"a, first",b\n1,-2.5\n,\n3,4\n'],
  ['an empty first column', ',1,-2.5\n,3,4'],
  ['the labels that pandas prints', '   0     1\n0  1  -2.5\n1  3     4'],
  ['a fence, and a minus sign', '```csv\n1;−2.5\n3;4\n```'],
])('a table may have %s', (_what, text) => expect(read(text)).toEqual([1, -2.5, 3, 4]));

test('a table may be UTF-16', () => expect(read('\ufeff1\t2', 'utf16le')).toEqual([1, 2]));

test.each([
  ['1,5;2,5\n3,5;4,5', /line 1, column 1: "1,5" .* decimal point/],
  ['1,"1,234.5"', /column 2: "1,234.5" .* thousands/],
  ['1,2\n#N/A,3', /line 2, column 1: "#N\/A"/],
])('%j is not guessed at', (text, message) => expect(() => read(text)).toThrow(message));

test('an .npz file gives the array that is named, or its only one', () => {
  const [a, b] = [1, 2].map((value) => npyOf({ file: '', shape: [1, 1], values: Float64Array.of(value) }));
  const both = zipSync({ 'a.npy': a, 'b.npy': b });
  expect([
    ...parseTable('x.npz', both, 'b').values,
    ...parseTable('x.npz', zipSync({ 'arr_0.npy': a }), 'b').values,
  ]).toEqual([2, 1]);
  expect(() => parseTable('x.npz', both, 'c')).toThrow('x.npz has no array called c. It has: a, b');
  expect(() => parseTable('x.npz', a)).toThrow('x.npz cannot be read');
});
