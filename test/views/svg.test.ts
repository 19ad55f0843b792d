import { describe, expect, test } from 'vitest';
import { pictureToSvg } from '../../src/views/svg.ts';
import { pictureToTikz } from '../../src/views/tikz.ts';
import { sampleGrid, samplePicture } from './samples.ts';

function texts(svg: string): { text: string; x: number; y: number }[] {
  const found = svg.matchAll(/<text x="([\d.]+)" y="([\d.]+)"[^>]*>([^<]*)</g);
  return Array.from(found, ([, x, y, text]) => ({ text, x: Number(x), y: Number(y) }));
}

const swizzled = { offsets: Float64Array.of(0, 1, 3, 2), unswizzled: Float64Array.of(0, 1, 2, 3) };

describe('an SVG shows', () => {
  test.each([
    ['offsets', sampleGrid(2, 2, undefined, { offsets: Float64Array.of(10, -20, 30, NaN) }), ['10', '-20', '30', '?']],
    ['coordinates', sampleGrid(1, 2, undefined, { texts: ['(0,0)', '(0,1)'] }), ['(0,0)', '(0,1)', 'coordinate']],
    [
      'where a swizzle moved cells from',
      sampleGrid(2, 2, undefined, swizzled),
      ['(2)', '(3)', 'offset before the swizzle'],
    ],
    ['thread and value', sampleGrid(1, 1, () => [[5, 2]]), ['T5', 'V2']],
    [
      'a shared cell',
      sampleGrid(1, 1, () => [
        [5, 2],
        [6, 2],
        [7, 2],
      ]),
      ['T5+2', 'more threads hold it too'],
    ],
    [
      'a cell held twice by one thread',
      sampleGrid(1, 1, () => [
        [5, 2],
        [5, 3],
      ]),
      ['T5', 'V2+'],
    ],
    ['an empty cell', sampleGrid(1, 1, () => []), ['held by no thread']],
    [
      'the thread that gives a row address',
      sampleGrid(1, 1, () => [
        [1, 0],
        [9, 0, true],
      ]),
      ['T9+1', expect.stringContaining('address')],
    ],
  ])('%s', (_, grid, expected) => {
    const shown = texts(pictureToSvg(samplePicture([grid]))).map(({ text }) => text);
    expect(shown).toEqual(expect.arrayContaining(expected));
  });

  test('B above C, and A beside it', () => {
    const grids = [
      sampleGrid(4, 2, undefined, { label: 'a' }),
      sampleGrid(2, 3, undefined, { label: 'b' }),
      sampleGrid(4, 3, undefined, { label: 'c' }),
    ];
    const shown = texts(pictureToSvg(samplePicture(grids, { arrangement: 'mma' })));
    const [a, b, c] = ['a', 'b', 'c'].map((label) => shown.filter(({ text }) => text === label)[0]);
    expect([a.y === c.y, a.x < c.x, b.x === c.x, b.y < c.y]).toEqual([true, true, true, true]);
  });

  test('why there is nothing to draw', () => {
    expect(pictureToSvg(samplePicture([], { notes: ['The shape is unknown.'] }))).toContain('>The shape is unknown.<');
  });

  test('that a large grid is not labelled', () => {
    expect(pictureToSvg(samplePicture([sampleGrid(256, 256)]))).toContain('too large to label');
  });
});

describe('text stays text', () => {
  const picture = samplePicture([sampleGrid(1, 1)], { title: 'Sw<3> & "a"\u0000', subtitle: '\\input{x} _4 100% é' });

  test('in SVG', () => {
    expect(pictureToSvg(picture)).toContain('<title>Sw&lt;3&gt; &amp; &quot;a&quot; </title>');
  });

  test('in TikZ', () => {
    const tikz = pictureToTikz(picture);
    expect(tikz).toContain('{\\symbol{92}input\\symbol{123}x\\symbol{125} \\symbol{95}4 100\\symbol{37} ?};');
    expect(tikz).toMatch(/^[ -~\n]*\\end\{document\}\n$/);
  });
});
