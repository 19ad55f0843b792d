import { format } from '../algebra/format.ts';
import { laneOf } from '../algebra/lanes.ts';
import { atLane, isTermLeaf } from '../algebra/term.ts';
import { formatAtom, isAtom } from '../atoms/printed.ts';
import { CHAR } from '../numerics/scalar-type.ts';
import { formatIterator, isIterator } from '../tensor/iterator.ts';
import { Scalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { formatFloat } from './c-format.ts';
import { type Value, isTupleValue } from './value.ts';

/** What `cute::print` gives in one thread, with `?` for what is unknown or has no printed form. */
export function printed(value: Value, lane: number): string {
  if (typeof value === 'string') return value;
  if (isTupleValue(value)) return `(${value.map((item) => printed(item, lane)).join(',')})`;
  if (value instanceof Scalar) {
    if (value.type.category === 'float') return formatFloat(value, lane, 'f', 6);
    return value.type === CHAR ? String.fromCharCode(laneOf(value.data, lane) & 0xff) : value.exact(lane).toString();
  }
  if (isTermLeaf(value)) return format(atLane(value, lane));
  if (value instanceof Tensor) return `${formatIterator(value.iterator, lane)} o ${printed(value.layout, lane)}`;
  if (isIterator(value)) return formatIterator(value, lane);
  return isAtom(value) ? formatAtom(value, lane) : '?';
}

/** One element as `print_tensor` gives it. */
export function prettyPrinted(value: Value, lane: number): string {
  if (!(value instanceof Scalar)) return `  ${printed(value, lane)}`;
  const { category, bits, name } = value.type;
  if (category === 'float') {
    if (bits >= 32) return bits > 32 ? formatFloat(value, lane, 'e', 3, 11) : formatFloat(value, lane, 'e', 2, 10);
    return formatFloat(value, lane, 'f', 2, 8);
  }
  if (category === 'bool' || bits === 1) return printed(value, lane).padStart(3);
  // CuTe has no column format for char, short and long long.
  return bits === 8 || bits === 16 || name.includes('long long')
    ? `  ${printed(value, lane)}`
    : printed(value, lane).padStart(5);
}
