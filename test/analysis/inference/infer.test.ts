import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ComposedLayout, Swizzle, makeLayout, parseLayout } from '../../../src/api/algebra.ts';
import { bare } from '../../../src/algebra/plain-numbers.ts';
import { type Reading, inferLayout } from '../../../src/analysis/explain/inference/infer.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { SEEDED, anyLayout, anySwizzle, count, indices, offset, offsets } from '../../algebra/arbitraries.ts';

function inferred(text: string, reading?: Reading) {
  const inference = inferLayout(text, reading);
  return 'layout' in inference ? bare(inference.layout) : inference.reason;
}

function offsetsInferred(text: string, reading?: Reading) {
  const inference = inferLayout(text, reading);
  return 'layout' in inference ? offsets(inference.layout) : inference.reason;
}

const swizzled = fc.tuple(anySwizzle, anyLayout).map(([swizzle, layout]) => new ComposedLayout(swizzle, 0, layout));

test.each([
  ['plain', anyLayout],
  ['swizzled', swizzled],
] as const)('a %s layout is recovered from its offsets', (_name, layouts) => {
  fc.assert(
    fc.property(
      layouts as typeof swizzled,
      (layout) => void expect(offsetsInferred(offsets(layout).join(' '))).toEqual(offsets(layout)),
    ),
    SEEDED,
  );
});

test('a table is recovered with its rows and columns', () => {
  fc.assert(
    fc.property(anySwizzle, anyLayout, anyLayout, (swizzle, rows, columns) => {
      fc.pre(count(rows) * count(columns) <= 1024);
      const layout = new ComposedLayout(
        swizzle,
        0,
        makeLayout([rows.shape, columns.shape], [rows.stride, columns.stride]),
      );
      const text = indices(count(rows)).map((row) =>
        indices(count(columns))
          .map((column) => offset(layout, [row, column]))
          .join(', '),
      );
      expect(offsetsInferred(text.join('\r\n'), 'table')).toEqual(offsets(layout));
    }),
    SEEDED,
  );
});

test.each(['(4,(2,4)):(2,(1,8))', 'Sw<2,0,2> o 0 o (4,4):(4,1)'])(
  'what print_layout draws of %s gives it back',
  (text) => {
    expect(inferred(inspectNow(`print_layout(${text})`).report().output)).toBe(text);
  },
);

test.each([
  ['0', '1:0'],
  ['[0, 2, 4, 1, 3, 5]', '(3,2):(2,1)'],
  ['0 1\n2 3', '4:1'],
  ['_0 −1 −2', '3:-1'],
  ['T0 T0 T1 T1\nT2 T2 T3 T3', '((2,2),2):((4,1),2)'],
  ['T0V1 T0V0', expect.stringContaining('a layout puts T0 V0 at (0,0), and here it is at (0,1)')],
  ['T0 T0 T1', expect.stringContaining('T0 holds 2 values and T1 holds 1')],
  ['5 6 7 8', 'a layout gives 0 at its first index, and these offsets start at 5. Less 5, they are 4:1'],
  ['0 1 2 10 11', expect.stringContaining('until index 3, which is 10 breaks the run. That makes a mode of 3')],
  ['0 1 10 50', expect.stringContaining('allow only (2,2):(1,10), which is off by -39 at index 3')],
])('%j gives %s', (text, result) => {
  expect(inferred(text)).toEqual(result);
});

test('a slice of a swizzled layout is recovered with its offset', () => {
  const layout = new ComposedLayout(new Swizzle(3, 0, 5), 8, parseLayout('(8,8):(32,1)'));
  expect(offsetsInferred(offsets(layout).join(' '))).toEqual(offsets(layout));
});

test.each([
  ['', undefined, 'there are no numbers in the text'],
  ['0 1\n2 x3', undefined, 'line 2, column 3: "x3" is neither a whole number nor an owner'],
  ['0 1.5', undefined, 'line 1, column 3: "1.5"'],
  ['0 1\n\n2', 'table', 'line 3 has 1 number, but line 1 has 2'],
] as const)('%j is refused', (text, reading, message) => {
  expect(() => inferLayout(text, reading)).toThrow(message);
});

test.each([',0,1\n0,0,1\n1,2,3', 'name,a,b,,\nfirst,0,1,,\nsecond,2,3,,', 'x;0;1\ny;2;3'])(
  'the labels of a saved table are left out: %j',
  (text) => {
    expect(inferLayout(text, 'table')).toEqual(inferLayout('0 1\n2 3', 'table'));
  },
);

test.each([
  ['a header of numbers', '0,1,2\n0,2,4\n1,3,5'],
  ['a header from 1', '1,2,3\n0,2,4\n1,3,5'],
  ['a named corner', 'row,0,1,2\n0,0,2,4\n1,1,3,5'],
  ['tabs', '\t0\t1\t2\n0\t0\t2\t4\n1\t1\t3\t5'],
  ['quoted labels', '"","V1","V2","V3"\n"1",0,2,4\n"2",1,3,5'],
  ['an empty first column', ',0,2,4\n,1,3,5'],
  ['no corner', '   0  1  2\n0  0  2  4\n1  1  3  5'],
  ['an index column', '0,0,2,4\n1,1,3,5'],
])('a saved table may have %s', (_what, text) => {
  const inference = inferLayout(text, 'table');
  expect('layout' in inference && inference.layout.toString()).toBe('(_2,_3):(_1,_2)');
});
