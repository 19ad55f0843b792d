import { CuteError } from '../algebra/error.ts';
import { type IntTuple, addOffsets, asCoordinate, asInt, hasUnderscore } from '../algebra/int-tuple.ts';
import { Dynamic, dataOf, valueOf } from '../algebra/int.ts';
import { addLanes, laneOf } from '../algebra/lanes.ts';
import { isLayout } from '../algebra/layout.ts';
import { apply, rank, size } from '../algebra/measure.ts';
import { at } from '../algebra/slice.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { convert } from '../machine/conversion.ts';
import type { Machine } from '../machine/machine.ts';
import { either } from '../machine/merge.ts';
import { noteRecipe } from '../machine/recipe.ts';
import { drain } from '../machine/signals.ts';
import { describeKind } from '../machine/summary.ts';
import { fromTerm } from '../machine/terms.ts';
import { type Result, Stored, Unknown, type Value, intValue, isRef } from '../machine/value.ts';
import { INT } from '../numerics/scalar-type.ts';
import { Counter, type Iterator, Pointer } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor, sliceTensor } from '../tensor/tensor.ts';
import { asIntTuple } from './builtin.ts';
import { remembered } from './memo.ts';
import { opaqueElement } from './operand-fragments.ts';

export function dereference(m: Machine, iterator: Iterator, offset: IntTuple = 0, of?: Tensor): Result {
  if (iterator instanceof Pointer && (iterator.descriptor || iterator.tag === 'tmem'))
    return opaqueElement(m, iterator.plus(dataOf(asInt(offset))));
  if (iterator instanceof Pointer) return new Stored(iterator.element(dataOf(asInt(offset))), m.span, of);
  if (!(iterator instanceof Counter))
    return drain(m.invoke(iterator.fn as Value, [dereference(m, iterator.inner, offset)]));
  const position = fromTerm(m, asCoordinate(addOffsets(iterator.origin, offset)));
  return iterator.type ? convert(m, position, iterator.type) : position;
}

export function elementAt(m: Machine, tensor: Tensor, coord: IntTuple): Result {
  return dereference(m, tensor.iterator, apply(tensor.layout, coord), tensor);
}

/** The element at a run-time index, as the loops inside CuTe reach it. */
export function nthElement(m: Machine, tensor: Tensor, index: number): Result {
  return elementAt(m, tensor, new Dynamic(index));
}

/** `target(args…)`, for the values of CuTe that can be called. */
export function callValue(m: Machine, target: Value, args: readonly Value[]): Result {
  const result = applied(m, target, args);
  if (!isRef(result) && m.mode === 'inspect') {
    const again = (other: Machine): Result => applied(other, target, args);
    noteRecipe(m, result, { name: '', templateArgs: [], operands: [target, ...args], again });
  }
  return result;
}

/** A mode with more places than this is not tried place by place. */
const MOST_PLACES = 64;

/** `tensor(…, stage)` for an unknown `stage`. It stays affine if each of its values only moves all threads alike. */
function atAffineCoordinate(m: Machine, tensor: Tensor, args: readonly Value[]): Result | undefined {
  const mode = args.findIndex((arg) => arg instanceof Unknown);
  const index = args[mode];
  if (!(index instanceof Unknown) || !index.affine || !(tensor.iterator instanceof Pointer)) return undefined;
  if (tensor.iterator.buffer.space !== 'shared' || (args.length > 1 && args.length !== rank(tensor.layout)))
    return undefined;
  const { base, step } = index.affine;
  const lowest = m.mask.uniform(base) ?? laneOf(base, m.mask.first);
  const first = addLanes(base, -step * Math.floor(lowest / step));
  const places = Math.ceil(valueOf(args.length > 1 ? size(tensor.layout, mode) : size(tensor.layout)) / step);
  if (!(places >= 1 && places <= MOST_PLACES)) return undefined;
  const results = Array.from({ length: places }, (_, i) =>
    applied(m, tensor, args.with(mode, new Scalar(index.type ?? INT, addLanes(first, i * step)))),
  );
  const any = results
    .map((result) => (result instanceof Stored ? result.pointer : (result as Value)))
    .reduce((a, b) => either(a, b, index.cause, m.mask));
  return results[0] instanceof Stored && any instanceof Pointer ? new Stored(any, m.span, tensor) : any;
}

function applied(m: Machine, target: Value, args: readonly Value[]): Result {
  if (target instanceof Unknown) return new Unknown(target.cause);
  if (typeof target === 'number' && args.length === 0) return intValue(target, true);
  if (!(target instanceof Tensor || target instanceof Swizzle || isLayout(target))) {
    throw new CuteError(`${describeKind(target)} cannot be called`);
  }
  if (args.length === 0) throw new CuteError('a coordinate is missing between the parentheses');
  // Of an unknown coordinate we cannot tell whether it is an index or has a _, unless others stand beside it.
  const known =
    args.length === 1
      ? args[0]
      : args.map((arg) => (arg instanceof Unknown ? new Unknown(arg.cause, arg.type ?? INT) : arg));
  const sampled = target instanceof Tensor ? atAffineCoordinate(m, target, args) : undefined;
  if (sampled !== undefined) return sampled;
  const coord = asIntTuple(m, known);
  if (!(target instanceof Tensor))
    return fromTerm(m, target instanceof Swizzle ? apply(target, coord) : at(target, coord));
  if (hasUnderscore(coord)) return remembered(m, '()', [target, ...args], () => sliceTensor(target, coord));
  const element = elementAt(m, target, coord);
  const read = args.find((arg): arg is Unknown => arg instanceof Unknown && arg.cause.kind === 'data');
  return read && element instanceof Stored
    ? new Stored(element.pointer.with({ unknownPart: { cause: read.cause } }), m.span, target)
    : element;
}
