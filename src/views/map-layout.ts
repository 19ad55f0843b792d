import { Graph, layout } from '@dagrejs/dagre';
import { greatest } from 'd3';
import {
  AS_GUESSED,
  type EdgeVerdict,
  type KernelMap,
  type MapEdge,
  type MapNode,
  bytesText,
} from '../analysis/map/map.ts';
import { type Box, textWidth } from './marks.ts';

// Where the nodes and edges of a kernel's map stand. Data flows down the page.

export const nameFont = 12;
export const detailFont = 10.5;
export const lineHeight = 13.5;
export const padding = 7;
const longestName = 24;

export interface Line {
  readonly text: string;
  readonly tone?: EdgeVerdict['tone'];
}

export interface PlacedNode extends Box {
  readonly node: MapNode;
  readonly name: string;
  readonly caption: string;
  readonly details: readonly string[];
  readonly thumbnailSide: number;
}

export interface PlacedEdge {
  readonly edge: MapEdge;
  /** Empty for an update in place, whose label stands inside its node. */
  readonly points: readonly (readonly [number, number])[];
  readonly label: Box;
  readonly lines: readonly Line[];
}

export interface MapLayout {
  readonly nodes: readonly PlacedNode[];
  readonly edges: readonly PlacedEdge[];
  readonly width: number;
  readonly height: number;
}

export const kindNames: Readonly<Record<MapNode['kind'], string>> = {
  global: 'global',
  constant: 'constant',
  host: 'host',
  shared: 'shared',
  register: 'registers',
  tmem: 'tensor memory',
  mma: '',
};

const signs: Readonly<Record<EdgeVerdict['tone'], string>> = {
  clean: '✓',
  conflict: '✕',
  wasteful: '△',
  unknown: '?',
  guessed: '?',
};

const joined = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(', ');

/** How much a map says: everything; two lines to a node and one to an edge; or only names and instructions. */
export const DETAILS = ['full', 'dense', 'outline'] as const;
type Detail = (typeof DETAILS)[number];

/** The caption stands beside the name, and the details below it. */
function textsOf(
  { kind, name, shape, bytes, swizzle }: MapNode,
  detail: Detail,
): Pick<PlacedNode, 'caption' | 'details'> {
  const size = bytes !== undefined && bytesText(bytes);
  const details = {
    full: [shape, joined(size && kind === 'register' ? `${size} a thread` : size, swizzle)],
    dense: [joined(shape, swizzle)],
    outline: [],
  }[detail];
  return {
    caption: joined(kindNames[kind] !== name && kindNames[kind], detail === 'dense' && size),
    details: details.filter(Boolean),
  };
}

export function linesOf({ from, to, instructions, verdicts, isInferred }: MapEdge): Line[] {
  const what = instructions.length > 3 ? [...instructions.slice(0, 2), '…'] : instructions;
  const heading = what.join(', ') || (isInferred && from !== to ? 'computed' : '');
  return [
    ...(heading ? [{ text: heading }] : []),
    ...verdicts.map(({ tone, text }) => ({ tone, text: `${signs[tone]} ${text}` })),
  ];
}

/** The instructions and the worst verdict on one line. Its sign leads, since `st 4 B ✕ 8` would read as a product. */
function oneLineOf(edge: MapEdge, detail: Detail): Line[] {
  const lines = linesOf(edge);
  const tones = ['conflict', 'wasteful', 'unknown', 'guessed', 'clean'] as const;
  const [worst] = tones.flatMap((tone) => edge.verdicts.filter((verdict) => verdict.tone === tone));
  if (!worst || lines[0].tone) return detail === 'outline' && edge.instructions.length === 0 ? [] : lines;
  const { tone, text } = worst;
  const words = tone === 'clean' || detail === 'outline' ? '' : tone === 'guessed' ? `, ${AS_GUESSED}` : `: ${text}`;
  return [{ tone, text: `${signs[tone]} ${lines[0].text}${words}` }];
}

function sizeOf(lines: readonly Line[]): Pick<Box, 'width' | 'height'> {
  const width = Math.max(0, ...lines.map(({ text }) => textWidth(text, detailFont) + 6));
  return { width, height: lines.length * lineHeight };
}

interface LayoutOptions {
  readonly detail?: Detail;
  readonly marginx?: number;
  readonly marginy?: number;
}

export function layOut({ nodes, edges }: KernelMap, { detail = 'full', ...margins }: LayoutOptions = {}): MapLayout {
  const [ranksep, thumbnailSide] = { full: [26, 32], dense: [17, 24], outline: [17, 16] }[detail];
  const graph = new Graph().setGraph({ nodesep: 18, edgesep: 14, ranksep, ...margins });
  const labelled = edges.map((edge) => ({ edge, lines: detail === 'full' ? linesOf(edge) : oneLineOf(edge, detail) }));
  const drawn = nodes.map((node, i) => {
    // The end of a member's path tells it from the others.
    const name = node.name.length > longestName ? `…${node.name.slice(1 - longestName)}` : node.name;
    const { caption, details } = textsOf(node, detail);
    const own = sizeOf(labelled.find(({ edge }) => edge.from === i && edge.to === i)?.lines ?? []);
    const heading = textWidth(name, nameFont) + (caption ? textWidth(`  ${caption}`, detailFont) : 0);
    const text = Math.max(heading, ...details.map((line) => textWidth(line, detailFont)));
    const width = Math.ceil(
      Math.max(own.width, text + (node.thumbnail ? thumbnailSide + padding : 0)) + 2 * padding + 3,
    );
    const body = Math.max((1 + details.length) * lineHeight, node.thumbnail ? thumbnailSide : 0);
    const size = { width, height: Math.ceil(body + 8 + (own.height && own.height + 6)) };
    return { node, name, caption, details, thumbnailSide, ...size };
  });
  // dagre puts what comes last on the left.
  for (const [i, { width, height }] of [...drawn.entries()].reverse()) graph.setNode(String(i), { width, height });
  for (const { edge, lines } of labelled.toReversed())
    if (edge.from !== edge.to) graph.setEdge(String(edge.from), String(edge.to), { ...sizeOf(lines), labelpos: 'c' });
  layout(graph);

  const placed = drawn.map((each, i): PlacedNode => {
    const { x, y } = graph.node(String(i));
    return { ...each, x: Math.round(x - each.width / 2), y: Math.round(y - each.height / 2) };
  });
  const routed = labelled.map(({ edge, lines }): PlacedEdge => {
    const [from, to, size] = [placed[edge.from], placed[edge.to], sizeOf(lines)];
    if (from === to) {
      const label = { ...size, x: from.x + 3, width: from.width - 3, y: from.y + from.height - size.height - 3 };
      return { edge, lines, points: [], label };
    }
    const route = graph.edge(String(edge.from), String(edge.to));
    const via: [number, number][] = route.points.slice(1, -1).map(({ x, y }: Box) => [x, y]);
    const { x = via[0][0], y = via[0][1] } = route;
    // An edge meets a node straight on where it can, and passes straight through its label.
    const within = (node: Box, at: number): number => Math.max(node.x + 16, Math.min(node.x + node.width - 16, at));
    const middle = via.flatMap((point): [number, number][] =>
      point[1] === y
        ? [
            [x, y - size.height / 2],
            [x, y + size.height / 2],
          ]
        : [point],
    );
    const points = [
      [within(from, via[0][0]), from.y + from.height],
      ...middle,
      [within(to, via[via.length - 1][0]), to.y],
    ] as const;
    return { edge, lines, points, label: { ...size, x: x - size.width / 2, y: y - size.height / 2 } };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { nodes: placed, edges: routed, width: Math.ceil(Math.max(0, width)), height: Math.ceil(Math.max(0, height)) };
}

/** Below this nothing can be read, and the map scrolls instead. */
const leastZoom = 0.6;
/** For each of `DETAILS`: the zoom below which a layout that says less reads better, and the largest. */
const comfortableZooms = [0.9, 0.8, 0.8];
const mostZooms = [1.25, 1.1, 1.1];

/** Of a map's layouts for `DETAILS`, the fullest that shows the whole kernel readably in this room. */
export function fitted(
  layouts: readonly MapLayout[],
  room: Pick<Box, 'width' | 'height'>,
): { readonly layout: MapLayout; readonly zoom: number } {
  const options = layouts.map((layout, i) => ({
    layout,
    zoom: Math.min(mostZooms[i], room.width / layout.width, room.height / layout.height),
  }));
  const best = options.find(({ zoom }, i) => zoom >= comfortableZooms[i]) ?? greatest(options, ({ zoom }) => zoom);
  const { layout, zoom } = best ?? options[0];
  return { layout, zoom: Math.max(leastZoom, zoom) };
}
