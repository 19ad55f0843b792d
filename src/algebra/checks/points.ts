import { type Mode, numberOf } from '../evaluator.ts';
import { Layout, type Mapping } from '../layout.ts';
import { Swizzle } from '../swizzle.ts';
import { leaves } from '../tree.ts';

/** The most points that one search visits. */
export const BUDGET = 4096;

/** Corners double with each mode. */
const CORNER_MODES = 8;

/** The index at which each mode takes its first step, and then the size. */
export function positions(modes: readonly Mode[]): number[] {
  const result = [1];
  for (const { extent } of modes) result.push(result[result.length - 1] * extent);
  return result;
}

/** The steps of a mode that lie at its ends, or next to where its offset first reaches or passes one of `walls`. */
function edges({ extent, stride }: Mode, walls: readonly number[]): number[] {
  const crossings = stride === 0 ? [] : walls.map((wall) => Math.ceil(wall / Math.abs(stride)));
  const steps = [1, 2, extent - 1, ...crossings.flatMap((step) => [step - 1, step, step + 1, 2 * step])];
  return [...new Set(steps)].filter((step) => step > 0 && step < extent);
}

/**
 * The indices of a large layout at which a fault is likely: the edges of each mode, the point at which all modes
 * together come nearest to carrying over each wall, the corners, and pairs of edges. Their number depends on the rank alone.
 */
function boundaryPoints(modes: readonly Mode[], walls: readonly number[]): number[] {
  const starts = positions(modes);
  const steps = modes.map((mode) => edges(mode, walls));
  const lines = steps.map((list, i) => list.map((step) => step * starts[i]));
  const nearest = (wall: number, i: number): number => {
    const below = (step: number): number => Math.abs(step * modes[i].stride) % wall;
    return steps[i].reduce((best, step) => (below(step) > below(best) ? step : best), 0);
  };
  const carries = walls.map((wall) => modes.reduce((index, _mode, i) => index + nearest(wall, i) * starts[i], 0));
  const ends = modes.map(({ extent }, i) => (extent - 1) * starts[i]);
  const corners = ends
    .slice(0, CORNER_MODES)
    .reduce((found, end) => found.flatMap((index) => [index, index + end]), [0]);
  const points = [0, ...lines.flat(), ...carries, ...corners, starts[modes.length] - 1];
  for (let i = 0; i < lines.length && points.length < BUDGET; i++) {
    const earlier = lines.slice(0, i).flat();
    for (const x of lines[i]) for (const y of earlier) points.push(x + y);
  }
  return points.slice(0, BUDGET);
}

/**
 * An index of the layout with these modes at which `fails` holds: the first one if the layout is small.
 * `walls` are the offsets at which whatever consumes the layout's results changes mode.
 */
export function findPoint(
  modes: readonly Mode[],
  walls: readonly number[],
  fails: (index: number) => boolean,
): number | undefined {
  const total = positions(modes)[modes.length];
  if (!Number.isSafeInteger(total)) return undefined;
  if (total > BUDGET) {
    const live = modes.filter(({ extent }) => extent !== 1);
    return boundaryPoints(
      live,
      [...new Set(walls)].filter((wall) => wall > 1),
    ).find(fails);
  }
  for (let index = 0; index < total; index++) if (fails(index)) return index;
  return undefined;
}

/** The offsets at which a mapping, given them as indices, moves on to another mode or another swizzled bit. */
export function wallsOf(mapping: Mapping): number[] {
  if (mapping instanceof Layout)
    return positions(leaves(mapping.shape).map((extent) => ({ extent: numberOf(extent), stride: 0 })));
  if (!(mapping instanceof Swizzle)) return [...wallsOf(mapping.inner), ...wallsOf(mapping.outer)];
  const { bits, base, shift } = mapping;
  return Array.from({ length: bits }, (_bit, i) => [2 ** (base + i), 2 ** (base + Math.abs(shift) + i)]).flat();
}
