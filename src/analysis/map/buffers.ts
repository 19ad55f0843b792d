import { max } from 'd3';
import type { Access } from '../../machine/trace.ts';
import type { Patterns } from '../access/pattern.ts';
import type { Vertex } from './graph.ts';
import type { SharedBuffer } from './map.ts';

// Where the shared arrays of a map lie in the block's shared memory.

/** The bits from the start of a shared array to the end of the last element that is touched. */
export function bitsTouched({ place, ends }: Vertex, patterns: Patterns): number {
  const endOf = ({ pointer, bytes, instructions }: Access): number | undefined =>
    max(instructions, (instruction) => {
      const { base, pattern } = patterns.of(instruction);
      return 8 * (pointer.buffer.address + bytes) + base + pattern.highest;
    });
  const accesses = ends.flatMap((end) => end.accesses);
  return (max(accesses, endOf) ?? NaN) - 8 * (place?.address ?? NaN);
}

/** The addresses of a run are made up, so the gaps between the arrays are closed. */
export function buffersOf(vertices: readonly Vertex[]): SharedBuffer[] {
  const found: (SharedBuffer & { readonly nodes: number[] })[] = [];
  vertices.forEach(({ place }, node) => {
    if (place?.address === undefined || !(place.bits > 0)) return;
    const [start, bytes, stages] = [place.address, place.bits / 8, place.stages ?? 1];
    const same = found.find((other) => other.start === start && other.bytes === bytes && other.stages === stages);
    if (same) return void same.nodes.push(node);
    const overlapping = found.filter((other) => other.start < start + bytes && start < other.start + other.bytes);
    found.push({ nodes: [node], start, bytes, stages, row: 1 + Math.max(-1, ...overlapping.map(({ row }) => row)) });
  });
  let [end, gaps] = [0, 0];
  const packed = found
    .sort((a, b) => a.start - b.start)
    .map((buffer) => {
      gaps += Math.max(0, buffer.start - end);
      end = Math.max(end, buffer.start + buffer.bytes);
      return { ...buffer, start: buffer.start - gaps };
    });
  return packed.sort((a, b) => a.row - b.row);
}
