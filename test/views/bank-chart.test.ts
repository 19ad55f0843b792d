import { expect, test } from 'vitest';
import type { BankPicture } from '../../src/analysis/access/bank-picture.ts';
import { inspectNow } from '../../src/service/inspection.ts';
import { bankChart, bankSpotAt } from '../../src/views/bank-chart.ts';
import { bankMarks } from '../../src/views/bank-marks.ts';
import { explanation, offsetIn, spotsOf } from '../../src/views/bank-reading.ts';
import { textWidth } from '../../src/views/marks.ts';
import { palettes } from '../../src/views/palette.ts';

/** One warp stores to `s[index]`, or loads from it. */
function pictureOf(type: string, index: string, op = 'st'): BankPicture {
  const statement = op === 'st' ? `s[${index}] = v;` : `v = s[${index}];`;
  const kernel = `__global__ void k() { __shared__ ${type} s[2048]; int t = threadIdx.x; ${type} v{}; ${statement} }`;
  return inspectNow(`${kernel}\nint main() { k<<<1, 32>>>(); }`).banks({ access: 0 });
}

const viewport = { width: 480, height: 400 };

test.each([360, 480, 720])('at a width of %i, no two numbers touch', (width) => {
  for (const picture of [pictureOf('float', 't'), pictureOf('double', 't * 16')]) {
    const numbers = bankMarks(bankChart(picture, { width, height: 400 }), palettes.light).flatMap((mark) =>
      mark.type === 'text' && mark.anchor === 'middle' ? { ...mark, half: textWidth(mark.text, mark.size) / 2 } : [],
    );
    const touching = numbers.filter((a) =>
      numbers.some((b) => a.y === b.y && a.x < b.x && b.x - a.x < a.half + b.half + 3),
    );
    expect([numbers.length > 16, touching]).toEqual([true, []]);
  }
});

test.each([
  ['float', 't', ['0']],
  ['float', 't / 8 * 32', ['0 1 2 3']],
  ['float', 't / 16 * 96 + t % 2 * 32', ['0 1 … 3 4']],
  ['float4', 't', ['0', '1', '2', '3']],
  ['double', 't * 2', ['0 1', '2 3']],
])('%s s[%s] is drawn on the rows %j', (type, index, rows) => {
  const { blocks } = bankChart(pictureOf(type, index), viewport);
  expect(blocks.map((block) => block.rows.map(({ row, afterGap }) => (afterGap ? `… ${row}` : row)).join(' '))).toEqual(
    rows,
  );
});

test.each([
  ['char', 't * 3'],
  ['short', 't * 5 + 1'],
  ['float', 't * 33'],
  ['double', '(t ^ 5) * 3'],
  ['float4', 't * 7'],
])('in %s s[%s], pointing at a lane’s bank finds its element, and back', (type, index) => {
  const picture = pictureOf(type, index);
  const chart = bankChart(picture, viewport);
  expect(picture.lanes).toHaveLength(32);
  for (const lane of picture.lanes) {
    const word = lane.byte >> 2;
    const y = chart.blocks[lane.phase].rows.find(({ row }) => row === word >> 5)?.y ?? NaN;
    const spot = bankSpotAt(chart, [chart.left + ((word % 32) + 0.5) * chart.cell, y + 1]);
    expect([spot?.word, spot?.lanes.includes(lane), offsetIn(picture, lane, word)]).toEqual([word, true, lane.offset]);
    expect(spotsOf(picture, { elements: picture.elements, offset: lane.offset, row: 0, column: 0 })).toEqual([
      { word, lanes: [lane] },
    ]);
  }
});

test.each([
  ['float', 't * 16', 'st', 'cost: 16. Lanes 0, 2, 4,'],
  ['float', 't * 32 + 5', 'st', 'Lanes 0–31 collide in bank 5.'],
  ['float4', 't < 8 ? t : t * 2', 'st', '1 + 2 + 2 + 2 = 7. Lanes 8, 12 collide in bank 0.'],
  ['float4', 't / 2', 'ld', '16 to a phase, doubled because the lanes read in pairs'],
])('%s s[%s] is explained', (type, index, op, words) => {
  expect(explanation(pictureOf(type, index, op), op)).toContain(words);
});
