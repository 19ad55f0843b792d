import { count } from '../algebra/format.ts';
import { BLANK, type KernelMap, type MapNode, bytesText } from '../analysis/map/map.ts';
import type { Exportable } from './exportable.ts';
import { type Figure, Sheet } from './figure.ts';
import {
  type Line,
  type MapLayout,
  type PlacedEdge,
  type PlacedNode,
  detailFont,
  layOut,
  lineHeight,
  linesOf,
  nameFont,
  padding,
} from './map-layout.ts';
import { type Box, type Colour, type Mark, boxSegments, textWidth } from './marks.ts';
import type { Palette } from './palette.ts';

const barTitle = 16;
const barRow = 26;

export function barHeight({ buffers }: KernelMap): number {
  return barTitle + barRow * (1 + Math.max(0, ...buffers.map(({ row }) => row)));
}

/** Indices into the palette's categories. */
const hues: Readonly<Record<MapNode['kind'], number>> = {
  global: 0,
  constant: 4,
  host: 0,
  shared: 1,
  register: 2,
  tmem: 5,
  mma: 3,
};

function toneColour(tone: Line['tone'], palette: Palette): Colour {
  if (!tone) return palette.softInk;
  return tone === 'clean' ? palette.good : tone === 'conflict' ? palette.alarm : palette.caution;
}

function nodeMarks(placed: PlacedNode, palette: Palette, isLit: boolean): Mark[] {
  const { node, name, caption, details, thumbnailSide, x, y, width, height } = placed;
  const { kind, thumbnail } = node;
  const left = x + 3 + padding + (thumbnail ? thumbnailSide + padding : 0);
  const text = { type: 'text', anchor: 'start', size: detailFont } as const;
  const top = y + 4 + (details.length > 0 || !thumbnail ? lineHeight : thumbnailSide) / 2;
  const marks: Mark[] = [
    { type: 'rect', x, y, width, height, fill: kind === 'mma' ? palette.categories[hues.mma + 8] : palette.empty },
    { type: 'rect', x, y, width: 4, height, fill: palette.accents[hues[kind]] },
    {
      type: 'lines',
      segments: boxSegments(placed),
      stroke: isLit ? palette.selected : palette.faint,
      width: isLit ? 2 : 1,
    },
    { ...text, x: left, y: top, text: name, size: nameFont, fill: palette.ink, bold: true },
    { ...text, x: x + width - padding, y: top, text: caption, anchor: 'end', fill: palette.muted },
    ...details.map((line, i): Mark => ({
      ...text,
      x: left,
      y: top + (i + 1) * lineHeight,
      text: line,
      fill: palette.softInk,
    })),
  ];
  if (!thumbnail) return marks;
  const { columns, cells } = thumbnail;
  const rows = cells.length / columns;
  const cell = Math.floor(thumbnailSide / Math.max(rows, columns));
  const fills = Uint32Array.from(cells, (index) =>
    index === BLANK ? palette.neutral : palette.accents[index % palette.accents.length],
  );
  const corner = {
    x: x + 3 + padding,
    y: y + 4 + Math.max(0, Math.round((Math.max((1 + details.length) * lineHeight, thumbnailSide) - rows * cell) / 2)),
  };
  return [
    ...marks,
    { type: 'cells', ...corner, cell, columns, fills, range: { top: 0, left: 0, bottom: rows, right: columns } },
  ];
}

function edgeMark({ edge, points }: PlacedEdge, palette: Palette, isLit: boolean): Mark {
  const conflicts = edge.verdicts.some(({ tone }) => tone === 'conflict');
  const stroke = isLit ? palette.selected : conflicts ? palette.alarm : palette.muted;
  return { type: 'link', points, stroke, width: isLit ? 2.5 : conflicts ? 2 : 1.2, dashed: edge.isInferred };
}

function labelMarks({ lines, label, points }: PlacedEdge, palette: Palette): Mark[] {
  const { x, y, width } = label;
  const rule: Mark = {
    type: 'lines',
    segments: [x + padding, y - 3, x + width - padding, y - 3],
    stroke: palette.faint,
    width: 1,
  };
  return [
    points.length > 0 ? { type: 'rect', ...label, fill: palette.paper } : rule,
    ...lines.map(({ text, tone }, i): Mark => {
      const place = { x: x + width / 2, y: y + (i + 0.5) * lineHeight };
      return {
        type: 'text',
        ...place,
        text,
        size: detailFont,
        anchor: 'middle',
        fill: toneColour(tone, palette),
        bold: tone === 'conflict',
      };
    }),
  ];
}

/** `lit` has the indices of the edges that a followed element takes. */
export function mapMarks({ nodes, edges }: MapLayout, palette: Palette, lit: ReadonlySet<number> = new Set()): Mark[] {
  const litNodes = new Set(edges.flatMap(({ edge }, i) => (lit.has(i) ? [edge.from, edge.to] : [])));
  return [
    ...edges.flatMap((edge, i) => (edge.points.length > 0 ? edgeMark(edge, palette, lit.has(i)) : [])),
    ...nodes.flatMap((node, i) => nodeMarks(node, palette, litNodes.has(i))),
    ...edges.flatMap((edge) => (edge.lines.length > 0 ? labelMarks(edge, palette) : [])),
  ];
}

/** The block's shared memory as a bar: a block for each stage of each buffer, and the buffer's name below. */
export function barMarks(
  { buffers, nodes, sharedBytes }: KernelMap,
  { x, y, width }: Omit<Box, 'height'>,
  palette: Palette,
): Mark[] {
  const text = { type: 'text', size: detailFont, anchor: 'start' } as const;
  const xOf = (byte: number): number => x + (width * byte) / sharedBytes;
  const marks: Mark[] = [
    { ...text, x, y: y + 7, text: `Shared memory: ${bytesText(sharedBytes)} a block`, fill: palette.muted },
  ];
  const topOf = (row: number): number => y + barTitle + row * barRow;
  const bar = { type: 'rect', height: 10 } as const;
  buffers.forEach(({ nodes: own, start, bytes, stages, row }, index) => {
    const [left, length, next] = [xOf(start), xOf(start + bytes) - xOf(start), buffers.at(index + 1)];
    const room = xOf(next?.row === row ? next.start : sharedBytes) - left;
    const names = (row > 0 ? 'then ' : '') + [...new Set(own.map((node) => nodes[node].name))].join(', then ');
    const size = stages > 1 ? `${count(stages, 'stage')} of ${bytesText(bytes / stages)}` : bytesText(bytes);
    const label = [`${names}: ${size}`, `${names}: ${bytesText(bytes)}`, names].find(
      (each) => textWidth(each, detailFont) + 10 < room,
    );
    const blocks = length / stages > 6 ? stages : 1;
    const pitch = Math.max(2, length - 4) / blocks;
    const block = { ...bar, y: topOf(row), width: Math.max(1, pitch - 2), fill: palette.accents[hues.shared] };
    for (let i = 0; i < blocks; i++) marks.push({ ...block, x: left + i * pitch });
    if (label) marks.push({ ...text, x: left, y: block.y + 18, text: label, fill: palette.softInk });
  });
  const used = xOf(Math.max(...buffers.map(({ start, bytes }) => start + bytes)));
  const rest = x + width - used;
  return rest > 1 ? [...marks, { ...bar, x: used, y: topOf(0), width: rest, fill: palette.neutral }] : marks;
}

export const INFERRED = 'Dashed lines are arithmetic in registers, which is inferred.';

function mapFigure(map: KernelMap, palette: Palette): Figure {
  const { width, height } = layOut(map);
  const inner = Math.max(width, 452);
  const sheet = new Sheet(inner + 28, palette);
  sheet.title(map.title);
  if (map.buffers.length > 0)
    sheet.add(barMarks(map, { x: 14, y: sheet.y + 4, width: inner }, palette), barHeight(map) + 6);
  sheet.add(
    mapMarks(layOut(map, { marginx: 14 + Math.round((inner - width) / 2), marginy: sheet.y + 8 }), palette),
    height + 16,
  );
  for (const note of [...(map.edges.some(({ isInferred }) => isInferred) ? [INFERRED] : []), ...map.notes])
    sheet.note(note);
  return sheet.finish();
}

export function exportedMap(map: KernelMap): Exportable {
  return {
    title: `map of ${map.title}`,
    figure: (palette) => mapFigure(map, palette),
    table: () => [
      ['from', 'space', 'to', 'space', 'instructions', 'verdicts'],
      ...map.edges.map((edge) => [
        ...[edge.from, edge.to].flatMap((i) => [map.nodes[i].name, map.nodes[i].kind]),
        linesOf(edge)
          .flatMap(({ text, tone }) => (tone ? [] : text))
          .join(),
        edge.verdicts.map(({ text }) => text).join('; '),
      ]),
    ],
  };
}
