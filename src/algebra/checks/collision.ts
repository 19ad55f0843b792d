import { type Mode, coordinateIn, flatModes, place, valueAt } from '../evaluator.ts';
import { BUDGET, positions } from './points.ts';
import { gcd } from '../int.ts';
import type { Layout } from '../layout.ts';

interface Placed extends Mode {
  readonly position: number;
}

/** Two indices with the same offset. */
export type Collision = readonly [number, number];

/** Whether each stride steps over all that the smaller ones reach. */
function isNested(sorted: readonly Mode[]): boolean {
  let reach = 0;
  return sorted.every(({ extent, stride }) => {
    const clear = Math.abs(stride) > reach;
    reach += (extent - 1) * Math.abs(stride);
    return clear;
  });
}

/** Two modes meet at the least common multiple of their strides, if both get that far. */
function meeting(a: Placed, b: Placed): Collision | undefined {
  const common = Math.abs(Number(gcd(a.stride, b.stride)));
  const [x, y] = [Math.abs(b.stride) / common, Math.abs(a.stride) / common];
  if (x >= a.extent || y >= b.extent) return undefined;
  return a.stride * b.stride > 0 ? [x * a.position, y * b.position] : [0, x * a.position + y * b.position];
}

/** Visits the corner of the layout that has the smallest strides. */
function search(sorted: readonly Placed[]): Collision | undefined {
  const seen = new Map([[0, 0]]);
  for (const { extent, stride, position } of sorted) {
    const before = [...seen];
    for (let step = 1; step < extent; step++) {
      for (const [offset, index] of before) {
        const other = seen.get(offset + step * stride);
        if (other !== undefined) return [other, index + step * position];
        if (seen.size === BUDGET) return undefined;
        seen.set(offset + step * stride, index + step * position);
      }
    }
  }
  return undefined;
}

/** Modes of stride zero are meant to repeat, and do not count. */
export function findCollision(modes: readonly Mode[]): Collision | undefined {
  const starts = positions(modes);
  const sorted = modes
    .map(({ extent, stride }, i) => ({ extent, stride, position: starts[i] }))
    .filter(({ extent, stride }) => extent > 1 && stride !== 0)
    .sort((a, b) => Math.abs(a.stride) - Math.abs(b.stride));
  if (modes.some(({ extent }) => extent < 1) || isNested(sorted)) return undefined;
  for (const [i, a] of sorted.entries()) {
    for (const b of sorted.slice(i + 1)) {
      const found = meeting(a, b);
      if (found) return found;
    }
  }
  return search(sorted);
}

/** Such as "(1,0) and (0,1) both give 40", if two coordinates of the layout share an offset. */
export function describeCollision(layout: Layout): string | undefined {
  const found = findCollision(flatModes(layout));
  if (!found) return undefined;
  const [a, b] = found.map((index) => coordinateIn(layout.shape, index));
  return `${place(a)} and ${place(b)} both give ${valueAt(layout, a)}`;
}
