import type { Picture } from '../analysis/pictures/picture.ts';
import { type Figure, figure, type FigureOptions } from './figure.ts';
import { baselineDrop, cellRects, fontFamily, hex, linkPaths, type Mark, round } from './marks.ts';

export interface SvgNode {
  readonly tag: 'rect' | 'path' | 'text';
  readonly attributes: Readonly<Record<string, string | number>>;
  readonly text?: string;
}

const labelLimit = 128 * 128;

/** A mark as elements, for a file or for a live page. Text inherits its font, and `text-anchor: middle`. */
export function svgNodes(mark: Mark): SvgNode[] {
  switch (mark.type) {
    case 'cells':
      return cellRects(mark).flatMap(svgNodes);
    case 'rect': {
      const box = { x: round(mark.x), y: round(mark.y), width: round(mark.width), height: round(mark.height) };
      return [{ tag: 'rect', attributes: { ...box, fill: hex(mark.fill) } }];
    }
    case 'arrow': {
      const d = `M${round(mark.x)} ${round(mark.y)}v${round(mark.height)}l${round(mark.width)} ${round(-mark.height / 2)}z`;
      return [{ tag: 'path', attributes: { d, fill: hex(mark.fill), 'shape-rendering': 'auto' } }];
    }
    case 'lines': {
      const d = mark.segments.map((length, i) => 'M L '[i % 4] + round(length)).join('');
      const stroke = { stroke: hex(mark.stroke), 'stroke-width': round(mark.width), 'stroke-linecap': 'square' };
      return d ? [{ tag: 'path', attributes: { d, fill: 'none', ...stroke } }] : [];
    }
    case 'link': {
      const [[curve, head], smooth] = [linkPaths(mark), { 'shape-rendering': 'auto' }];
      const stroke = {
        stroke: hex(mark.stroke),
        'stroke-width': mark.width,
        ...(mark.dashed && { 'stroke-dasharray': '4 3' }),
      };
      return [
        { tag: 'path', attributes: { d: curve, fill: 'none', ...stroke, ...smooth } },
        { tag: 'path', attributes: { d: head, fill: hex(mark.stroke), ...smooth } },
      ];
    }
    case 'text': {
      const attributes = {
        x: round(mark.x),
        y: round(mark.y + mark.size * baselineDrop),
        'font-size': round(mark.size),
        fill: hex(mark.fill),
        ...(mark.anchor !== 'middle' && { 'text-anchor': mark.anchor }),
        ...(mark.bold && { 'font-weight': 600 }),
        ...(mark.isTurned && { transform: `rotate(-90 ${round(mark.x)} ${round(mark.y)})` }),
      };
      return [{ tag: 'text', attributes, text: mark.text }];
    }
  }
}

export const svgRootAttributes = {
  'font-family': fontFamily,
  'text-anchor': 'middle',
  'shape-rendering': 'crispEdges',
};

const entities: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

// XML has no way to write control characters or lone surrogates.
function escape(text: string): string {
  return text.replace(/[&<>"]/g, (character) => entities[character]).replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ');
}

function attributeText(attributes: SvgNode['attributes']): string {
  return Object.entries(attributes)
    .map(([name, value]) => ` ${name}="${escape(String(value))}"`)
    .join('');
}

export function pictureToSvg(picture: Picture, options: FigureOptions = {}): string {
  return figureToSvg(figure(picture, labelLimit, options), picture.title);
}

export function figureToSvg({ width, height, marks }: Figure, title: string): string {
  const root = { xmlns: 'http://www.w3.org/2000/svg', width, height, viewBox: `0 0 ${width} ${height}`, role: 'img' };
  const body = marks.flatMap(svgNodes).map(({ tag, attributes, text }) => {
    const open = `<${tag}${attributeText(attributes)}`;
    return text === undefined ? `${open}/>` : `${open}>${escape(text)}</${tag}>`;
  });
  const head = [`<svg${attributeText({ ...root, ...svgRootAttributes })}>`, `<title>${escape(title)}</title>`];
  return [...head, ...body, '</svg>', ''].join('\n');
}
