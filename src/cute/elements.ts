import { CuteError } from '../algebra/error.ts';
import { Dynamic, dataOf } from '../algebra/int.ts';
import { type IntTuple, asCoordinate, addOffsets, asInt, hasUnderscore } from '../algebra/int-tuple.ts';
import { isLayout } from '../algebra/layout.ts';
import { apply } from '../algebra/measure.ts';
import { at } from '../algebra/slice.ts';
import { Swizzle } from '../algebra/swizzle.ts';
import { INT } from '../numerics/scalar-type.ts';
import { Counter, type Iterator, Pointer } from '../tensor/iterator.ts';
import { Tensor, sliceTensor } from '../tensor/tensor.ts';
import { convert } from '../machine/conversion.ts';
import type { Machine } from '../machine/machine.ts';
import { noteRecipe } from '../machine/recipe.ts';
import { drain } from '../machine/signals.ts';
import { describeKind } from '../machine/summary.ts';
import { fromTerm } from '../machine/terms.ts';
import { type Result, Stored, Unknown, type Value, intValue, isRef } from '../machine/value.ts';
import { asIntTuple } from './builtin.ts';
import { opaqueElement } from './operand-fragments.ts';
import { remembered } from './memo.ts';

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
  const coord = asIntTuple(m, known);
  if (target instanceof Tensor)
    return hasUnderscore(coord)
      ? remembered(m, '()', [target, ...args], () => sliceTensor(target, coord))
      : elementAt(m, target, coord);
  return fromTerm(m, target instanceof Swizzle ? apply(target, coord) : at(target, coord));
}
