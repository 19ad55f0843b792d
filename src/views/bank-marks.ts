import { range } from 'd3';
import { count } from '../algebra/format.ts';
import { BANKS } from '../tensor/hardware.ts';
import { type BankChart, type Block, gapHeight, loadHeight, phaseHeading, type Stretch } from './bank-chart.ts';
import { spotsOf } from './bank-reading.ts';
import type { TensorElement } from './element.ts';
import { type Highlights, ringMarks } from './highlights.ts';
import { type Box, boxSegments, characterWidth, type Colour, type Mark, type TextMark, textWidth } from './marks.ts';
import type { Palette } from './palette.ts';
import { axisFont } from './scene.ts';

export const bankAxisHeight = 17;

function text(content: string, x: number, y: number, fill: Colour, rest: Partial<TextMark> = {}): TextMark {
  return { type: 'text', text: content, x, y, fill, size: axisFont, anchor: 'middle', ...rest };
}

/** The least room between neighbouring numbers, and the least size at which they keep it. */
const labelGap = 3.5;
const smallestFont = 7;

/** Where numbers would touch, only those in even banks are drawn, and those with no neighbour. */
function fitting(
  content: string,
  { width, height }: Pick<Box, 'width' | 'height'>,
): { size: number; isTight: boolean } {
  const sizeWith = (gap: number): number =>
    Math.min(11, height - 2, (width - gap) / (Math.max(1.3, content.length) * characterWidth));
  const isTight = sizeWith(labelGap) < Math.min(smallestFont, height - 2);
  return { size: sizeWith(isTight ? 1 : labelGap), isTight };
}

/** The banks' numbers. They are apart from the rest so that they can stay in view. */
export function bankAxisMarks({ left, cell }: BankChart, palette: Palette, top = 0): Mark[] {
  const y = top + bankAxisHeight / 2;
  const numbers = range(0, BANKS, cell >= 18 ? 1 : 4).map((bank) =>
    text(String(bank), left + (bank + 0.5) * cell, y, palette.muted),
  );
  return [text('bank', left - 3, y, palette.muted, { anchor: 'end' }), ...numbers];
}

/** Each run of neighbouring banks that collide equally: its first bank, and one past its last. */
function collisions({ phase: { loads } }: Block): [number, number][] {
  const runs: [number, number][] = [];
  for (let first = 0, end = 0; first < BANKS; first = end) {
    while (end < BANKS && loads[end] === loads[first]) end++;
    if (loads[first] > 1) runs.push([first, end]);
  }
  return runs;
}

function headingMarks({ left, cell }: BankChart, { index, phase, y }: Block, palette: Palette): Mark[] {
  const middle = y + phaseHeading / 2 + 1;
  const collides = phase.wavefronts > 1;
  const title = `Phase ${index + 1}`;
  const lanes = `lanes ${phase.firstLane}–${phase.lastLane}`;
  return [
    text(title, left, middle, palette.ink, { anchor: 'start', bold: true }),
    text(lanes, left + textWidth(`${title} `, axisFont) + 2, middle, palette.muted, { anchor: 'start' }),
    text(count(phase.wavefronts, 'wavefront'), left + BANKS * cell, middle, collides ? palette.alarm : palette.muted, {
      anchor: 'end',
      bold: collides,
    }),
  ];
}

function memoryMarks({ left, cell, rowHeight }: BankChart, block: Block, palette: Palette): Mark[] {
  const width = BANKS * cell;
  const rows = block.rows.flatMap(({ row, y }): Mark[] => [
    { type: 'rect', x: left, y, width, height: rowHeight, fill: palette.empty },
    text(String(row), left - 5, y + rowHeight / 2, palette.muted, {
      anchor: 'end',
      size: Math.min(axisFont, rowHeight - 2),
    }),
  ]);
  const rules = [
    ...range(1, BANKS).flatMap((bank) => [left + bank * cell, block.top, left + bank * cell, block.bottom]),
    ...block.rows.flatMap(({ y }) => [left, y, left + width, y]),
  ];
  const dashes = block.rows
    .filter(({ afterGap }) => afterGap)
    .flatMap(({ y }) =>
      range(left - 16, left + width - 2, 6).flatMap((x) => [x, y - gapHeight / 2, x + 1.5, y - gapHeight / 2]),
    );
  const frame = boxSegments({ x: left, y: block.top, width, height: block.bottom - block.top });
  return [
    ...rows,
    { type: 'lines', segments: rules, stroke: palette.paper, width: 1 },
    { type: 'lines', segments: frame, stroke: palette.faint, width: 1 },
    { type: 'lines', segments: dashes, stroke: palette.muted, width: 0.6 },
  ];
}

function stretchMarks(stretch: Stretch, { stretches }: Block, palette: Palette, thread?: number): Mark[] {
  const { x, y, width, height, lanes, word } = stretch;
  const shown = lanes.find((lane) => lane.thread === thread) ?? lanes[0];
  const selected = shown.thread === thread;
  const fill = selected ? palette.selected : palette.categories[shown.thread % palette.categories.length];
  const ink = selected ? palette.selectedInk : palette.ink;
  const label = String(shown.lane);
  const { size, isTight } = fitting(label.padStart(2), stretch);
  const box: Mark = { type: 'rect', x: x + 0.5, y: y + 0.5, width: width - 1, height: height - 1, fill };
  const isBeside = (other: Stretch): boolean => other.y === y && Math.abs(other.word - word) === 1;
  if (isTight && word % 2 === 1 && stretches.some(isBeside)) return [box];
  const [middle, half, under] = [
    x + width / 2,
    textWidth(label, size) / 2,
    y + Math.min(height - 1.5, height / 2 + size * 0.6),
  ];
  return [
    box,
    text(label, middle, y + height / 2, ink, { size }),
    {
      type: 'lines',
      segments: lanes.length > 1 ? [middle - half, under, middle + half, under] : [],
      stroke: ink,
      width: 1,
    },
  ];
}

/** Under each bank, the wavefronts that it needs. A collision is boxed, and its count inverted. */
function loadMarks({ left, cell }: BankChart, block: Block, palette: Palette): Mark[] {
  const { top, bottom, phase } = block;
  const boxes = collisions(block).flatMap(([first, end]): Mark[] => {
    const across = { x: left + first * cell, width: (end - first) * cell };
    const segments = boxSegments({ ...across, y: top, height: bottom + loadHeight - top });
    return [
      { type: 'rect', ...across, y: bottom, height: loadHeight, fill: palette.alarm },
      { type: 'lines', segments, stroke: palette.alarm, width: 1.5 },
    ];
  });
  const y = bottom + loadHeight / 2 + 0.5;
  const counts = phase.loads.flatMap((load, bank) => {
    const { size, isTight } = fitting(String(load), { width: cell, height: loadHeight });
    const style = { size: Math.min(axisFont, size), bold: load > 1 };
    return load > 0 && !(isTight && bank % 2 === 1 && phase.loads[bank - 1] === load)
      ? [text(String(load), left + (bank + 0.5) * cell, y, load > 1 ? palette.paper : palette.muted, style)]
      : [];
  });
  return [...boxes, ...counts, text('cost', left - 3, y, palette.muted, { anchor: 'end' })];
}

export function bankMarks(chart: BankChart, palette: Palette, thread?: number): Mark[] {
  return chart.blocks.flatMap((block) => [
    ...headingMarks(chart, block, palette),
    ...memoryMarks(chart, block, palette),
    ...block.stretches.flatMap((stretch) => stretchMarks(stretch, block, palette, thread)),
    ...loadMarks(chart, block, palette),
  ]);
}

export function bankHighlightMarks(chart: BankChart, highlights: Highlights, palette: Palette): Mark[] {
  const stretches = chart.blocks.flatMap((block) => block.stretches);
  const rings = (element: TensorElement | undefined): number[] =>
    spotsOf(chart.picture, element).flatMap(({ word, lanes }) =>
      stretches
        .filter((each) => each.lanes.includes(lanes[0]) && word >= each.word && word < each.word + each.words)
        .flatMap((each) => boxSegments({ ...each, x: each.x + (word - each.word) * chart.cell, width: chart.cell })),
    );
  const outline = stretches.filter(({ lanes }) => lanes.some((lane) => lane.thread === highlights.hoveredThread));
  return [
    { type: 'lines', segments: outline.flatMap(boxSegments), stroke: palette.selected, width: 2 },
    ...ringMarks(rings(highlights.selected), 2, palette),
    ...ringMarks(rings(highlights.hovered), 1.5, palette),
  ];
}
