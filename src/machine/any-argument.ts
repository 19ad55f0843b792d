import { UNIFORM } from '../tensor/affine.ts';
import { Cause } from '../tensor/cause.ts';
import { Scalar } from '../tensor/scalar.ts';
import type { Machine } from './machine.ts';
import { Cell, Struct, Unknown, type Value, isTupleValue } from './value.ts';

const ANY_ARGUMENT = new Cause('other', 'it is an argument of the kernel');

/** A kernel's argument, as a rerun with `anyArguments` has it: with its run-time numbers unknown, as the compiler sees it. */
export function anyArgument(m: Machine, value: Value): Value {
  if (!m.rerun?.anyArguments) return value;
  if (value instanceof Scalar) return new Unknown(ANY_ARGUMENT, value.type, undefined, UNIFORM);
  if (isTupleValue(value)) return value.map((item) => anyArgument(m, item));
  if (!(value instanceof Struct)) return value;
  const fields = [...value.fields].map(
    ([name, cell]) => [name, new Cell(name, anyArgument(m, cell.value), cell.threads, cell.constant)] as const,
  );
  return new Struct(value.type, new Map(fields));
}
