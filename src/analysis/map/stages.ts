import { group } from 'd3';
import type { KernelMap, MapEdge, MapNode, SharedBuffer } from './map.ts';

// A pipeline that is written by hand has an array for each stage, such as `a0` to `a3`. Where all are filled and read
// in the same way, the map shows them once.

type Drawing = Pick<KernelMap, 'nodes' | 'edges' | 'buffers'>;

/** Two arrays side by side are still easy to read. */
const FEWEST_STAGES = 3;

const labelOf = ({ instructions, verdicts, isInferred }: MapEdge): string =>
  [...instructions, ...verdicts.map(({ text }) => text), isInferred].join();

/** Nodes that can stand as one. They have the same sources, so none leads to another, and no cycle comes of it. */
function alike({ nodes, edges }: Drawing): number[] | undefined {
  const keyOf = (i: number): string => {
    const { kind, name, shape, swizzle } = nodes[i];
    const sources = edges.filter(({ to }) => to === i).map((edge) => `${edge.from} ${labelOf(edge)}`);
    const uses = new Set(edges.filter(({ from }) => from === i).map(labelOf));
    const stem = kind === 'shared' ? name.replace(/\d+$/, '') : name;
    return JSON.stringify([kind, stem, shape, swizzle, sources.sort(), [...uses].sort()]);
  };
  const filled = [...nodes.keys()].filter((i) => edges.some(({ to }) => to === i));
  return [...group(filled, keyOf).values()].find((each) => {
    const { kind } = nodes[each[0]];
    const names = new Set(each.map((i) => nodes[i].name));
    return kind === 'shared' ? names.size >= FEWEST_STAGES : kind === 'register' && each.length > 1;
  });
}

function joined(members: readonly MapNode[]): MapNode {
  const [first] = members;
  if (first.kind !== 'shared') return first;
  const names = members.map(({ name }) => name).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const bytes = members.reduce((sum, each) => sum + (each.bytes ?? NaN), 0);
  return { ...first, name: `${names[0]} … ${names.at(-1)}`, bytes: bytes || undefined };
}

function folded({ nodes, edges, buffers }: Drawing, members: readonly number[]): Drawing {
  const kept = [...nodes.keys()].filter((i) => i === members[0] || !members.includes(i));
  const indexOf = (i: number): number => kept.indexOf(members.includes(i) ? members[0] : i);
  const moved = edges.map((edge) => ({ ...edge, from: indexOf(edge.from), to: indexOf(edge.to) }));
  const parallel = group(moved, (edge) => `${edge.from} ${edge.to} ${labelOf(edge)}`);
  const stretches: SharedBuffer[] = [];
  for (const buffer of buffers) {
    const { bytes, stages, row } = buffer;
    const [last, here] = [stretches.at(-1), buffer.nodes.map(indexOf)];
    const follows = last?.row === row && [last.nodes, here].every((each) => each.includes(indexOf(members[0])));
    if (follows && last.bytes / last.stages === bytes / stages)
      stretches[stretches.length - 1] = {
        ...last,
        nodes: [...new Set([...last.nodes, ...here])],
        bytes: last.bytes + bytes,
        stages: last.stages + stages,
      };
    else stretches.push({ ...buffer, nodes: here });
  }
  return {
    nodes: kept.map((i) => (i === members[0] ? joined(members.map((each) => nodes[each])) : nodes[i])),
    edges: [...parallel.values()].map((each) => ({ ...each[0], sites: each.flatMap(({ sites }) => sites) })),
    buffers: stretches,
  };
}

export function withStagesFolded(drawing: Drawing): Drawing {
  const members = alike(drawing);
  return members ? withStagesFolded(folded(drawing, members)) : drawing;
}
