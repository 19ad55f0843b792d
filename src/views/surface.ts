import { select } from 'd3';
import { baselineDrop, type CellsMark, fontFamily, hex, type Mark, type TextMark } from './marks.ts';
import type { Size } from './scene.ts';
import { type SvgNode, svgNodes, svgRootAttributes } from './svg.ts';

/** Shows marks in a page. A layer that is the same array as last time is taken to be unchanged. */
export interface Surface {
  readonly node: Element;
  draw(layers: readonly (readonly Mark[])[], size: Size): void;
}

const svgNamespace = 'http://www.w3.org/2000/svg';

export function svgSurface(): Surface {
  const node = document.createElementNS(svgNamespace, 'svg');
  for (const [name, value] of Object.entries(svgRootAttributes)) node.setAttribute(name, value);
  const drawn = new WeakMap<Element, readonly Mark[]>();
  const create = ({ tag, attributes, text }: SvgNode): SVGElement => {
    const element = document.createElementNS(svgNamespace, tag);
    for (const name in attributes) element.setAttribute(name, String(attributes[name]));
    if (text !== undefined) element.textContent = text;
    return element;
  };
  return {
    node,
    draw(layers, { width, height }) {
      select(node)
        .attr('width', width)
        .attr('height', height)
        .selectChildren<SVGGElement, unknown>('g')
        .data(layers)
        .join('g')
        .each(function (marks) {
          if (drawn.get(this) !== marks) this.replaceChildren(...marks.flatMap(svgNodes).map(create));
          drawn.set(this, marks);
        });
    },
  };
}

const bitmaps = new WeakMap<Uint32Array, HTMLCanvasElement>();

/** One pixel for each cell, made once and scaled for every frame. */
function bitmap({ fills, columns }: CellsMark): HTMLCanvasElement {
  const known = bitmaps.get(fills);
  if (known) return known;
  const image = new ImageData(columns, fills.length / columns);
  const pixels = new DataView(image.data.buffer);
  fills.forEach((fill, cell) => pixels.setUint32(cell * 4, fill * 256 + 255));
  const canvas = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  bitmaps.set(fills, canvas);
  return canvas;
}

const textAligns = { start: 'left', middle: 'center', end: 'right' } as const;

/** Neighbouring texts do not overlap, so they can go by size: a cell's two lines would change the font at every mark. */
function byFont(marks: readonly Mark[]): Mark[] {
  const ordered: Mark[] = [];
  for (let start = 0, end = 0; start < marks.length; start = end) {
    while (marks[end]?.type === 'text') end++;
    const texts = (marks.slice(start, end) as TextMark[]).sort((a, b) => a.size - b.size);
    for (const mark of end > start ? texts : [marks[end++]]) ordered.push(mark);
  }
  return ordered;
}

function paint(context: CanvasRenderingContext2D, marks: readonly Mark[], ratio: number): void {
  // Setting the font or the colour is slow even when it does not change.
  let font = '';
  let colour = NaN;
  let anchor: TextMark['anchor'] | undefined;
  for (const mark of byFont(marks)) {
    const own = mark.type === 'cells' ? colour : 'stroke' in mark ? mark.stroke : mark.fill;
    if (mark.type !== 'cells' && own !== colour) context.fillStyle = hex((colour = own));
    if (mark.type === 'cells') {
      const { left, top, right, bottom } = mark.range;
      const [columns, rows, { x, y, cell }] = [right - left, bottom - top, mark];
      context.drawImage(
        bitmap(mark),
        left,
        top,
        columns,
        rows,
        x + left * cell,
        y + top * cell,
        columns * cell,
        rows * cell,
      );
    } else if (mark.type === 'rect') {
      context.fillRect(mark.x, mark.y, mark.width, mark.height);
    } else if (mark.type === 'arrow') {
      context.beginPath();
      context.moveTo(mark.x, mark.y);
      context.lineTo(mark.x + mark.width, mark.y + mark.height / 2);
      context.lineTo(mark.x, mark.y + mark.height);
      context.fill();
    } else if (mark.type === 'lines') {
      strokeLines(context, mark.segments, mark.width, ratio);
    } else if (mark.type === 'text') {
      const wanted = `${mark.bold ? 600 : 400} ${mark.size}px ${fontFamily}`;
      if (wanted !== font) context.font = font = wanted;
      if (mark.anchor !== anchor) context.textAlign = textAligns[(anchor = mark.anchor)];
      const drop = mark.size * baselineDrop;
      if (mark.isTurned) {
        context.setTransform(0, -ratio, ratio, 0, 0, 0);
        context.fillText(mark.text, -mark.y, mark.x + drop);
        context.setTransform(ratio, 0, 0, ratio, 0, 0);
      } else context.fillText(mark.text, mark.x, mark.y + drop);
    }
  }
}

/** Level and upright lines become rectangles on whole device pixels: sharp, and faster than strokes. */
function strokeLines(
  context: CanvasRenderingContext2D,
  segments: readonly number[],
  width: number,
  ratio: number,
): void {
  const thickness = Math.max(1, Math.round(width * ratio)) / ratio;
  const snap = (at: number): number => Math.round((at - thickness / 2) * ratio) / ratio;
  context.globalAlpha = Math.min(1, width * ratio);
  context.strokeStyle = context.fillStyle;
  context.lineWidth = width;
  context.beginPath();
  for (let i = 0; i < segments.length; i += 4) {
    const [x1, y1, x2, y2] = [segments[i], segments[i + 1], segments[i + 2], segments[i + 3]];
    if (x1 === x2 || y1 === y2) {
      const [left, top] = [snap(Math.min(x1, x2)), snap(Math.min(y1, y2))];
      context.fillRect(left, top, snap(Math.max(x1, x2)) - left + thickness, snap(Math.max(y1, y2)) - top + thickness);
    } else {
      context.moveTo(x1, y1);
      context.lineTo(x2, y2);
    }
  }
  context.stroke();
  context.globalAlpha = 1;
}

/** For large grids. It draws no links, which only the map has. */
export function canvasSurface(): Surface {
  const node = document.createElement('canvas');
  const context = node.getContext('2d');
  return {
    node,
    draw(layers, { width, height }) {
      if (!context) return;
      const ratio = window.devicePixelRatio;
      const pixels = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
      if (node.width !== pixels.width || node.height !== pixels.height) Object.assign(node, pixels);
      Object.assign(node.style, { width: `${width}px`, height: `${height}px` });
      context.setTransform(ratio, 0, 0, ratio, 0, 0);
      context.imageSmoothingEnabled = false;
      context.clearRect(0, 0, width, height);
      for (const marks of layers) paint(context, marks, ratio);
    },
  };
}
