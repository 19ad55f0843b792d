import { BOOL } from '../numerics/scalar-type.ts';
import { UNIFORM } from '../tensor/affine.ts';
import { Cause } from '../tensor/cause.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import { isNull } from './heap.ts';
import type { Machine } from './machine.ts';
import { pointee } from './type.ts';
import { Cell, Struct, Unknown, type Value, isTupleValue } from './value.ts';

const ANY_ARGUMENT = new Cause('other', 'it is an argument of the kernel');
export const ANY_CONTENTS = new Cause('other', 'it is in memory that the kernel is given');

/**
 * An argument as its kernel gets it. An unknown number is then the same in all threads. A rerun with `anyArguments` makes
 * every run-time number unknown, which is how the compiler sees it.
 */
export function anyArgument(m: Machine, value: Value): Value {
  if (m.mode !== 'inspect') return value;
  if (value instanceof Scalar)
    return m.rerun?.anyArguments || m.rerun?.anyOf?.has(value.origin)
      ? new Unknown(ANY_ARGUMENT, value.type, undefined, UNIFORM)
      : value;
  if (value instanceof Pointer && m.rerun?.anyArguments && isNull(value) && value.at === 0)
    return m.heap.allocate({ space: 'global', type: pointee(value), count: NaN });
  if (value instanceof Unknown)
    return value.type && value.constructor === Unknown
      ? new Unknown(value.cause, value.type, value.input, UNIFORM)
      : value;
  if (isTupleValue(value)) {
    const items = value.map((item) => anyArgument(m, item));
    return items.every((item, i) => item === value[i]) ? value : items;
  }
  if (!(value instanceof Struct)) return value;
  const fields = [...value.fields].map(
    ([name, cell]) => [name, new Cell(name, anyArgument(m, cell.value), cell.threads, cell.constant)] as const,
  );
  if (fields.every(([name, cell]) => cell.value === value.fields.get(name)?.value)) return value;
  return new Struct(value.type, new Map(fields));
}

/** In such a rerun, whether a pointer to global memory is null is not known either. */
export function anyPresence(m: Machine, value: Value): Unknown | undefined {
  const isGiven = m.rerun?.anyArguments && value instanceof Pointer && value.buffer.space === 'global';
  return isGiven ? new Unknown(ANY_ARGUMENT, BOOL, undefined, UNIFORM) : undefined;
}
