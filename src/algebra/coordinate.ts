import { CuteError } from './error.ts';
import { type Printable, format } from './format.ts';
import * as int from './int.ts';
import type { Int } from './int.ts';
import {
  type IntTuple,
  _,
  addOffsets,
  asCoordinate,
  asInt,
  basisLike,
  isInt,
  product,
  productLike,
  scale,
} from './int-tuple.ts';
import { compactStride } from './stride.ts';
import { isRecording, note, unrecorded } from './tracer.ts';
import { type Tree, isTuple, leaves, modesLike } from './tree.ts';

const NAMES = ['the coordinate', 'the shape'] as const;

function strideModes(stride: IntTuple, shape: readonly IntTuple[]): readonly IntTuple[] {
  return modesLike(stride, shape, ['the shape', 'the stride']);
}

/** The offset of a coordinate. An integer is split over the modes, first mode fastest; the last mode is unbounded. */
export function offsetOf(coord: IntTuple, shape: IntTuple, stride: IntTuple): IntTuple {
  if (isTuple(coord)) {
    const shapes = modesLike(shape, coord, NAMES);
    const strides = strideModes(stride, shapes);
    let total: IntTuple = 0;
    for (let i = 0; i < coord.length; i++) {
      const term = offsetOf(coord[i], shapes[i], strides[i]);
      total = i === 0 ? term : added(total, term);
    }
    return total;
  }
  if (!isTuple(shape)) {
    const term = scale(asInt(coord), stride);
    if (isRecording() && coord !== _ && coord !== 0) note('Coordinate times stride', '*', [coord, stride], term);
    return term;
  }
  if (shape.length === 0)
    throw new CuteError('the empty shape () has no mode for an index to run along. Use the coordinate ()');
  return splitOver(asInt(coord), shape, strideModes(stride, shape), 0);
}

function splitOver(index: Int, shape: readonly IntTuple[], stride: readonly IntTuple[], i: number): IntTuple {
  if (i === shape.length - 1) return offsetOf(index, shape[i], stride[i]);
  const extent = product(shape[i]);
  const [own, rest] = [int.modulo(index, extent), int.divide(index, extent)];
  if (isRecording() && index !== 0) {
    note(`The index in the mode ${format(shape[i])}`, '%', [index, extent], own);
    note('What is left for the later modes', '/', [index, extent], rest);
  }
  return added(offsetOf(own, shape[i], stride[i]), splitOver(rest, shape, stride, i + 1));
}

function added(a: IntTuple, b: IntTuple): IntTuple {
  const sum = addOffsets(a, b);
  if (isRecording() && isInt(a) && isInt(b) && a !== 0 && b !== 0) note('The sum so far', '+', [a, b], sum);
  return sum;
}

/** The index of a coordinate, or its offset if a stride is given. */
export function crd2idx(coord: IntTuple, shape: IntTuple, stride?: IntTuple): IntTuple {
  if (stride !== undefined) return offsetOf(coord, shape, stride);
  if (!isTuple(coord)) return coord;
  modesLike(shape, coord, NAMES);
  const extents = leaves(productLike(shape, coord)).map(asInt);
  return leaves(coord)
    .map(asInt)
    .reduceRight<Int>((rest, c, i) => int.add(c, int.multiply(extents[i], rest)), 0);
}

/** The coordinate of an index. With a stride: of an offset, which is right only if the layout is compact. */
export function idx2crd(index: IntTuple, shape: IntTuple, stride?: IntTuple): IntTuple {
  if (isTuple(index)) {
    const shapes = modesLike(shape, index, NAMES);
    const strides = stride === undefined ? undefined : strideModes(stride, shapes);
    return index.map((mode, i) => idx2crd(mode, shapes[i], strides?.[i]));
  }
  if (stride === undefined)
    return isTuple(shape) ? asCoordinate(unrecorded(() => offsetOf(index, shape, basisLike(shape)))) : index;
  if (isTuple(shape)) {
    const strides = strideModes(isTuple(stride) ? stride : compactStride(shape, 'left', stride), shape);
    return shape.map((mode, i) => idx2crd(index, mode, strides[i]));
  }
  if (shape === 1) return 0;
  const steps = int.divide(asInt(index), asInt(stride));
  const own = int.modulo(steps, asInt(shape));
  if (isRecording()) {
    note(`Whole steps of the mode ${format(shape)}:${format(stride)}`, '/', [index, stride], steps);
    note('Its coordinate', '%', [steps, shape], own);
  }
  return own;
}

export function crd2crd(coord: IntTuple, from: IntTuple, to: IntTuple): IntTuple {
  if (!isTuple(coord) || !isTuple(from) || !isTuple(to)) return idx2crd(crd2idx(coord, from), to);
  const [sources, targets] = [modesLike(from, coord, NAMES), modesLike(to, coord, NAMES)];
  return coord.map((mode, i) => crd2crd(mode, sources[i], targets[i]));
}

function pick<T extends Printable>(coord: IntTuple, t: Tree<T>, marked: boolean, into: Tree<T>[]): Tree<T>[] {
  if (isTuple(coord)) modesLike(t, coord, NAMES).forEach((mode, i) => pick(coord[i], mode, marked, into));
  else if ((coord === _) === marked) into.push(t);
  return into;
}

/** The modes of `t` at which `coord` has a `_`. */
export function sliceTree<T extends Printable>(coord: IntTuple, t: Tree<T>): Tree<T> {
  return coord === _ ? t : pick(coord, t, true, []);
}

/** The modes of `t` at which `coord` has no `_`. */
export function diceTree<T extends Printable>(coord: IntTuple, t: Tree<T>): Tree<T> {
  return !isTuple(coord) && coord !== _ ? t : pick(coord, t, false, []);
}

/** A coordinate as people write it: no underscores before the numbers. */
export function formatCoordinate(coord: IntTuple): string {
  return format(coord).replace(/_(?=[-\d])/g, '');
}
