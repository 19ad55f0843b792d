import { laneOf } from '../../algebra/lanes.ts';
import { CopyAtom } from '../../atoms/tiled-copy.ts';
import { tmaOf } from '../../atoms/tma-operation.ts';
import { Pointer, Transformed } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { printed } from '../printed.ts';
import { summarize } from '../summary.ts';
import { Address, Entity, Struct, Unknown, type Value, isTupleValue } from '../value.ts';

/** An array inside an argument is compared by its contents, up to this many bits. */
const MOST_BITS = 8 * 4096;

class NotComparable extends Error {}

function contentsOf({ buffer, at }: Pointer, bits: number): unknown {
  if (typeof at !== 'number' || !(bits <= MOST_BITS)) throw new NotComparable();
  const words = Array.from({ length: Math.ceil(bits / 32) }, (_, i) =>
    buffer.readBits(0, at + 32 * i, Math.min(32, bits - 32 * i)),
  );
  return [words, [...(buffer.objects ?? [])].map(([place, object]) => [place, described(object as Value)])];
}

function described(value: Value): unknown {
  if (value instanceof Scalar)
    return [value.type.name, value.wide?.join() ?? `${1 / laneOf(value.data, 0)} ${laneOf(value.data, 0)}`];
  if (isTupleValue(value)) return value.map(described);
  if (value instanceof Pointer)
    return value.extent === undefined
      ? [value.buffer.address, laneOf(value.at, 0)]
      : contentsOf(value, value.extent * value.type.bits);
  if (value instanceof Tensor) return [described(value.iterator), printed(value.layout, 0)];
  if (value instanceof Struct)
    return [...value.fields.values()].map(({ memory, value: field }) =>
      memory ? contentsOf(memory, memory.type.bits) : described(field),
    );
  if (value instanceof CopyAtom) return [summarize(value, 0).text, described(tmaOf(value)?.descriptor?.map.base ?? 0)];
  // A kernel that uses an unknown argument gives unknown results, whichever value it has.
  if (value instanceof Unknown) return null;
  const hasHiddenState =
    value instanceof Entity ? value.constructor !== Entity : value instanceof Address || value instanceof Transformed;
  if (hasHiddenState) throw new NotComparable();
  return summarize(value, 0);
}

/** A text that two lists of arguments share only if a kernel cannot tell them apart. Undefined if there is none. */
export function identityOf(args: readonly Value[]): string | undefined {
  try {
    return JSON.stringify(described(args));
  } catch (error) {
    if (error instanceof NotComparable) return undefined;
    throw error;
  }
}
