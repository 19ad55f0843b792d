import { Dynamic, dataOf } from '../../algebra/int.ts';
import { Basis, type IntTuple, type Leaf, addOffsets, asCoordinate, asInt } from '../../algebra/int-tuple.ts';
import { formatCoordinate } from '../../algebra/coordinate.ts';
import { type Lanes, addLanes, mapLanes } from '../../algebra/lanes.ts';
import { Layout } from '../../algebra/layout.ts';
import { apply, hasBasis } from '../../algebra/measure.ts';
import { atLane } from '../../algebra/term.ts';
import { isTuple, mapLeaves } from '../../algebra/tree.ts';
import { type Indexer, indexer, locator } from '../../tensor/indexer.ts';
import { Pointer, baseIterator } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';

// Two elements are the same one if their positions are equal. In memory a position is a bit address. A coordinate is
// packed into one number, with a field for each of its axes.

/** Hands out the fields, in the order in which axes come up. Tensors that are compared share one of these. */
export class Axes {
  private readonly weights = new Map<string, number>();

  constructor(private readonly fieldBits: number) {}

  weight(path: readonly number[]): number {
    const key = path.join();
    if (!this.weights.has(key)) this.weights.set(key, 2 ** (this.fieldBits * this.weights.size));
    return this.weights.get(key) ?? 1;
  }

  pack(t: IntTuple, path: readonly number[] = []): Lanes {
    if (isTuple(t)) return t.map((mode, i) => this.pack(mode, [...path, i])).reduce(addLanes, 0);
    const [scale, axis] = t instanceof Basis ? [t.scale, t.path] : [asInt(t), path];
    return scale === 0 ? 0 : mapLanes(dataOf(scale), (n) => n * this.weight(axis));
  }
}

export function givesCoordinates({ layout }: Tensor): boolean {
  return layout instanceof Layout && hasBasis(layout);
}

export function axesFor(tensor: Tensor): Axes {
  const paths = new Set<string>();
  if (tensor.layout instanceof Layout)
    mapLeaves<Leaf, unknown>(tensor.layout.stride, (d) => d instanceof Basis && paths.add(d.path.join()));
  return new Axes(Math.floor(52 / Math.max(1, paths.size)));
}

/** The position of each element. */
export function positionsOf(tensor: Tensor, axes: Axes): Indexer {
  const iterator = baseIterator(tensor.iterator);
  if (iterator instanceof Pointer) return locator(new Tensor(iterator, tensor.layout));
  const { layout } = tensor;
  const packed =
    layout instanceof Layout && hasBasis(layout)
      ? new Layout(
          layout.shape,
          mapLeaves<Leaf, Leaf>(layout.stride, (d) => new Dynamic(axes.pack(d))),
        )
      : layout;
  const [origin, offset] = [axes.pack(iterator.origin), indexer(packed)];
  return (index) => addLanes(origin, offset(index));
}

/** How far apart the positions of neighbouring elements are. */
export function widthOf(tensor: Tensor): number {
  const iterator = baseIterator(tensor.iterator);
  return iterator instanceof Pointer ? iterator.type.bits : 1;
}

export function coordinateText(tensor: Tensor, index: number, lane: number): string {
  const iterator = baseIterator(tensor.iterator);
  const origin = iterator instanceof Pointer ? 0 : iterator.origin;
  return formatCoordinate(atLane(asCoordinate(addOffsets(origin, apply(tensor.layout, index))), lane));
}
