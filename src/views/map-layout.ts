import { Graph, layout } from '@dagrejs/dagre';
import { type EdgeVerdict, type KernelMap, type MapEdge, type MapNode, bytesText } from '../analysis/map/map.ts';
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

/** The caption stands beside the name, and the details below it. */
function textsOf({ kind, shape, bytes, swizzle }: MapNode, isDense: boolean): Pick<PlacedNode, 'caption' | 'details'> {
  const size = bytes !== undefined && bytesText(bytes);
  const details = isDense
    ? [joined(shape, swizzle)]
    : [shape, joined(size && kind === 'register' ? `${size} a thread` : size, swizzle)];
  return { caption: joined(kindNames[kind], isDense && size), details: details.filter(Boolean) };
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
function oneLineOf(edge: MapEdge): Line[] {
  const lines = linesOf(edge);
  const tones = ['conflict', 'wasteful', 'unknown', 'guessed', 'clean'] as const;
  const [worst] = tones.flatMap((tone) => lines.filter((line) => line.tone === tone));
  if (!worst || lines[0].tone) return lines;
  const [sign, ...words] = worst.text.split(' ');
  return [
    { tone: worst.tone, text: `${sign} ${lines[0].text}${worst.tone === 'clean' ? '' : `: ${words.join(' ')}`}` },
  ];
}

function sizeOf(lines: readonly Line[]): Pick<Box, 'width' | 'height'> {
  const width = Math.max(0, ...lines.map(({ text }) => textWidth(text, detailFont) + 6));
  return { width, height: lines.length * lineHeight };
}

interface LayoutOptions {
  /** Two lines to a node and one to an edge, for a kernel that would not fit the screen. */
  readonly isDense?: boolean;
  readonly marginx?: number;
  readonly marginy?: number;
}

export function layOut({ nodes, edges }: KernelMap, { isDense = false, ...margins }: LayoutOptions = {}): MapLayout {
  const graph = new Graph().setGraph({ nodesep: 18, edgesep: 14, ranksep: isDense ? 17 : 26, ...margins });
  const labelled = edges.map((edge) => ({ edge, lines: isDense ? oneLineOf(edge) : linesOf(edge) }));
  const thumbnailSide = isDense ? 24 : 32;
  const drawn = nodes.map((node, i) => {
    const name = node.name.length > longestName ? `${node.name.slice(0, longestName - 1)}…` : node.name;
    const { caption, details } = textsOf(node, isDense);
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

/** Below this the text is too small, and the map scrolls instead. */
const leastZoom = 0.75;
/** Below this a dense layout reads better than a full one. */
const comfortableZoom = 0.9;
const mostZoom = 1.25;

/** Of a map's full and dense layouts, the one that shows the whole kernel best in this room. */
export function fitted(
  full: MapLayout,
  dense: MapLayout,
  room: Pick<Box, 'width' | 'height'>,
): { readonly layout: MapLayout; readonly zoom: number } {
  const zoomOf = ({ width, height }: MapLayout): number => Math.min(room.width / width, room.height / height);
  const layout = zoomOf(full) >= Math.min(comfortableZoom, zoomOf(dense)) ? full : dense;
  return { layout, zoom: Math.max(leastZoom, Math.min(layout === full ? mostZoom : 1.1, zoomOf(layout))) };
}
