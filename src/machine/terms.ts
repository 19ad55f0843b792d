import { MixedBits } from '../algebra/bits.ts';
import { CuteError } from '../algebra/error.ts';
import { Dynamic, type Width } from '../algebra/int.ts';
import { collapse } from '../algebra/lanes.ts';
import { type Term, isTermLeaf } from '../algebra/term.ts';
import { isTuple } from '../algebra/tree.ts';
import { INT, LONG, type ScalarType, UINT, ULONG } from '../numerics/scalar-type.ts';
import { Scalar, convertScalar } from '../tensor/scalar.ts';
import type { Machine } from './machine.ts';
import { UnknownOperand, Unsupported } from './signals.ts';
import { describeKind } from './summary.ts';
import { Struct, Unknown, type Value, isTupleValue } from './value.ts';

// The border with the algebra. There a run-time integer is exact and has no wrap-around; here it is a C++ integer.

const BY_WIDTH: readonly ScalarType[] = [INT, UINT, LONG, ULONG];

function widthOf({ bits, signed }: ScalarType): Width {
  return bits > 32 ? (signed ? 2 : 3) : bits === 32 && !signed ? 1 : 0;
}

export function toTerm(m: Machine, value: Value): Term {
  if (isTupleValue(value)) return value.map((item) => toTerm(m, item));
  if (value instanceof Scalar && value.type.category !== 'float') {
    // Threads that are not running may hold anything, such as a `size_t` that went below 0.
    if (value.wide && m.mask.find(value.data, (n) => !Number.isSafeInteger(n)) >= 0)
      throw new Unsupported('this integer is past 2^53, the limit of exact arithmetic on layouts');
    return new Dynamic(
      value.wide ? m.mask.select(value.data, 0) : value.data,
      widthOf(value.type),
      value.origin ?? `line ${m.span.line}`,
      value.divisor,
    );
  }
  if (value instanceof Unknown) {
    if (value.type && value.type.category !== 'float') return new Dynamic(NaN, widthOf(value.type), value.reason);
    throw new UnknownOperand(value.cause);
  }
  if (isTermLeaf(value)) return value;
  if (value instanceof Struct)
    throw new Unsupported(`a \`${value.type.name}\` inside a layout or a tuple of integers is not modelled`);
  throw new CuteError(`expected an integer, a tuple or a layout, but got ${describeKind(value)}`);
}

export function fromTerm(m: Machine, term: Term): Value {
  if (isTuple(term)) return term.map((item) => fromTerm(m, item));
  if (!(term instanceof Dynamic)) return term;
  const type = term instanceof MixedBits ? UINT : BY_WIDTH[term.width];
  const data = collapse(term.data);
  if (m.mask.find(data, Number.isNaN) >= 0) return new Unknown(term.origin ?? 'it depends on an unknown integer', type);
  const exact = new Scalar(LONG, data, false, undefined, term.origin, term.divisor);
  const lane = type === INT ? m.mask.find(data, (x) => x !== (x | 0)) : -1;
  if (lane >= 0)
    m.report('warning', `the result ${exact.exact(lane)} overflows int. Make an extent or a stride int64_t`);
  return convertScalar(exact, type);
}
