import type { Timeline, TimelineFault, TimelineStep } from '../analysis/timeline/timeline.ts';
import type { Exportable } from './exportable.ts';
import { type Figure, Sheet } from './figure.ts';
import { type Colour, type Mark, boxSegments, characterWidth, textWidth } from './marks.ts';
import type { Palette } from './palette.ts';
import { capitalised } from './sentence.ts';
import {
  type Band,
  type Piece,
  bottomOf,
  flightLabel,
  gutter,
  layOutTimeline,
  stepFont,
  stepHeight,
} from './timeline-layout.ts';

const figureWidth = 1100;

export const TIMELINE_KEY =
  'Steps are in order, not in time. An outlined box is a wait, and a thin bar a copy or an MMA in flight. Colours and #n are stages.';

const text = (x: number, y: number, words: string, fill: Colour, bold = false): Mark => ({
  ...{ type: 'text', x, y, text: words, fill, bold },
  ...{ size: stepFont, anchor: 'start' },
});
const lines = (segments: readonly number[], stroke: Colour, width = 1): Mark => ({
  type: 'lines',
  segments,
  stroke,
  width,
});

function fitted(label: string, width: number): string {
  const room = Math.floor((width - 8) / (stepFont * characterWidth));
  return label.length <= room ? label : room < 3 ? '' : `${label.slice(0, room - 1)}…`;
}

const accentOf = ({ stage }: TimelineStep, palette: Palette): Colour =>
  stage === undefined ? palette.muted : palette.accents[stage % 8];

/** From where a flight is started, down to its lane. */
function stemMarks({ steps }: Timeline, band: Band, palette: Palette): Mark[] {
  return band.pieces.flatMap(({ step, x, y, starts }) => {
    const { kind, row } = steps[step];
    const top = band.rows[row].y + stepHeight / 2;
    return kind === 'flight' && starts ? lines([x + 1, top, x + 1, y], accentOf(steps[step], palette), 2) : [];
  });
}

function pieceMarks(piece: Piece, step: TimelineStep, palette: Palette): Mark[] {
  const [{ x, y, width, height }, { kind, verb, name, stage }] = [piece, step];
  const box = { x, y, width, height };
  const tint = stage === undefined ? palette.neutral : palette.categories[stage % 8];
  const accent = accentOf(step, palette);
  if (kind === 'flight') {
    const labels = [flightLabel(step), ...(stage === undefined ? [verb] : [`${verb} #${stage}`, `#${stage}`])];
    const label = labels.find((own) => fitted(own, width) === own) ?? '';
    const edge: Mark[] = piece.starts ? [{ type: 'rect', ...box, width: 2, fill: accent }] : [];
    return [{ type: 'rect', ...box, fill: tint }, ...edge, text(x + 6, y + height / 2, label, palette.ink)];
  }
  const isWait = kind === 'wait' || kind === 'sync' || kind === 'stuck';
  const ink = kind === 'stuck' ? palette.alarm : palette.ink;
  const label = name
    ? [
        text(x + 5, y + 8, fitted(verb, width), kind === 'stuck' ? ink : palette.softInk, kind === 'stuck'),
        text(x + 5, y + 20, fitted(name, width), ink, true),
      ]
    : [text(x + 5, y + height / 2, fitted(verb, width), ink, true)];
  if (!isWait) return [{ type: 'rect', ...box, fill: tint }, ...label];
  const end: Mark[] =
    piece.ends && kind !== 'stuck' ? [{ type: 'rect', ...box, x: x + width - 3, width: 3, fill: accent }] : [];
  return [{ type: 'rect', ...box, fill: palette.paper }, lines(boxSegments(box), accent), ...end, ...label];
}

/** From what a wait was held up by to its end, and between the rows that meet at a barrier. Both are always upright. */
function linkMarks({ steps }: Timeline, band: Band, palette: Palette): Mark[] {
  const pieces = new Map(band.pieces.map((piece) => [piece.step, piece]));
  return band.pieces.flatMap((to) => {
    const { causes, last, kind, row } = steps[to.step];
    const column = to.ends ? band.columns.get(last) : undefined;
    return causes.flatMap((cause): Mark[] => {
      const [from, other] = [pieces.get(cause), steps[cause]];
      if (!from || !column || other.last !== last || other.row === row) return [];
      const right = column.x + column.width;
      if (other.kind === 'sync' && kind === 'sync')
        return from.y < to.y ? [lines([right - 1.5, from.y + from.height, right - 1.5, to.y], palette.muted, 3)] : [];
      if (other.row === row)
        return [lines([right - 1, from.y + from.height - 1, right - 1, to.y + to.height], palette.muted, 2)];
      const x = right - 8;
      const [start, end, back] =
        from.y < to.y ? [from.y + from.height, to.y - 1, -4] : [from.y, to.y + to.height + 1, 4];
      return [lines([x, start, x, end, x - 3, end + back, x, end, x + 3, end + back, x, end], palette.rule)];
    });
  });
}

export const faultLabel = ({ kind, cell }: TimelineFault): string =>
  (kind === 'fence' ? 'no proxy fence' : kind === 'bounds' ? 'out of bounds' : kind) +
  (cell && cell.length < 24 ? ` on ${cell}` : '');

function faultMarks(
  fault: TimelineFault,
  { steps }: Timeline,
  band: Band,
  palette: Palette,
  isLinked: boolean,
): Mark[] {
  const colour = fault.severity === 'error' ? palette.alarm : palette.caution;
  const own = band.pieces.filter(({ step }) => fault.steps.includes(step));
  const outlines = own.map((piece) => lines(boxSegments(piece), colour, isLinked ? 2 : 1));
  const sides = own
    .filter((piece) => (fault.kind === 'deadlock' ? piece.ends : piece.starts))
    .sort((a, b) => a.y - b.y);
  if (!isLinked || sides.length === 0) return outlines;
  const middle = band.rows[steps[sides[0].step].row].bottom + 7;
  const across = sides.map(({ x, width }) => (fault.kind === 'deadlock' ? x + width - 12 : x + 12));
  const stems = sides.flatMap(({ y, height }, i) => [across[i], y < middle ? y + height : y, across[i], middle]);
  const [left, right] = [Math.min(...across), Math.max(...across)];
  const label = faultLabel(fault);
  const width = textWidth(label, stepFont) + 8;
  const x = right + 4 + width <= band.x + band.width ? right + 4 : left - 4 - width;
  return [
    ...outlines,
    lines([...stems, left, middle, right, middle], colour, 2),
    { type: 'rect', x, y: middle - 6.5, width, height: 13, fill: colour },
    text(x + 4, middle, label, palette.paper, true),
  ];
}

function frameMarks({ rows, steps }: Timeline, band: Band, palette: Palette): Mark[] {
  const hasBlocks = rows.some(({ block }) => block.join() !== rows[0].block.join());
  const marks: Mark[] = [
    { type: 'rect', x: band.x, y: band.y, width: band.width, height: band.height, fill: palette.empty },
  ];
  rows.forEach(({ name, role, block }, row) => {
    const { y } = band.rows[row];
    const detail = hasBlocks ? `(${block.join()})${role ? ` ${role.slice(0, 4)}.` : ''}` : role;
    marks.push(text(band.x + 6, y + (detail ? 8 : stepHeight / 2), fitted(name, gutter), palette.ink, true));
    if (detail) marks.push(text(band.x + 6, y + 20, fitted(detail, gutter), palette.muted));
    if (row > 0) marks.push(lines([band.x, y - 7, band.x + band.width, y - 7], palette.paper));
    const last = steps.findLast((step) => step.row === row);
    const end = last && band.columns.get(Math.min(band.last, last.kind === 'flight' ? last.first : last.last));
    if (end)
      marks.push(
        lines([band.x + gutter, y + stepHeight / 2, end.x + end.width - 1, y + stepHeight / 2], palette.faint),
      );
  });
  return marks;
}

function cutMarks(band: Band, cut: number, palette: Palette): Mark[] {
  const column = band.columns.get(cut);
  if (!column) return [];
  const strip: Mark = { type: 'rect', ...column, y: band.y, height: band.height, fill: palette.paper };
  return [
    strip,
    ...band.rows.map(({ y }) => text(column.x + column.width / 2 - 3, y + stepHeight / 2, '⋯', palette.ink, true)),
  ];
}

/** The steps of every fault are outlined. Those of the one that is `chosen` are also joined and labelled. */
export function timelineMarks(
  timeline: Timeline,
  bands: readonly Band[],
  palette: Palette,
  chosen = timeline.faults.at(0),
): Mark[] {
  return bands.flatMap((band) => [
    ...frameMarks(timeline, band, palette),
    ...stemMarks(timeline, band, palette),
    ...band.pieces.flatMap((piece) => pieceMarks(piece, timeline.steps[piece.step], palette)),
    ...linkMarks(timeline, band, palette),
    ...timeline.cuts.flatMap((cut) => cutMarks(band, cut, palette)),
    ...timeline.faults.flatMap((fault) => faultMarks(fault, timeline, band, palette, fault === chosen)),
  ]);
}

function timelineFigure(timeline: Timeline, palette: Palette): Figure {
  const sheet = new Sheet(figureWidth, palette);
  sheet.title(`Timeline of ${timeline.title}`);
  const bands = layOutTimeline(timeline, { x: 14, y: sheet.y + 6, width: figureWidth - 28 });
  sheet.add(timelineMarks(timeline, bands, palette), Math.max(0, bottomOf(bands) - sheet.y) + 8);
  for (const note of [
    ...timeline.faults.map(({ message }) => `${capitalised(message)}.`),
    TIMELINE_KEY,
    ...timeline.notes,
  ])
    sheet.note(note);
  return sheet.finish();
}

export function exportedTimeline(timeline: Timeline): Exportable {
  return {
    title: `timeline of ${timeline.title}`,
    figure: (palette) => timelineFigure(timeline, palette),
    table: () => [
      ['block', 'warps', 'first', 'last', 'step', 'of', 'stage', 'line', 'fault', 'file'],
      ...timeline.steps.map(({ row, first, last, verb, name, stage = '', place }, i) => [
        ...[timeline.rows[row].block.join(), timeline.rows[row].name, first, last, verb, name, stage, place.line],
        timeline.faults.flatMap((fault) => (fault.steps.includes(i) ? faultLabel(fault) : [])).join('; '),
        place.file,
      ]),
    ],
  };
}
