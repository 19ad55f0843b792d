import type { Dynamic } from '../algebra/int.ts';
import { type Lanes, collapse, laneOf, zipLanes } from '../algebra/lanes.ts';
import { type Term, isTermLeaf, mapDynamic, withData } from '../algebra/term.ts';
import { CopyAtom } from '../atoms/tiled-copy.ts';
import { MmaAtom } from '../atoms/tiled-mma.ts';
import { tmaOf } from '../atoms/tma/operation.ts';
import { INT } from '../numerics/scalar-type.ts';
import type { Buffer } from '../tensor/buffer.ts';
import { type Reason, causeOf } from '../tensor/cause.ts';
import { Counter, type Iterator, Pointer, Transformed, baseIterator, isIterator } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import { Scalar, convertScalar, wideScalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import type { Machine } from './machine.ts';
import { load } from './memory.ts';
import { sameType, typeOf } from './type.ts';
import { Address, Cell, type Result, Stored, Struct, Unknown, type Value, isTupleValue } from './value.ts';

// Two values of one type differ only in their run-time numbers, so they can be combined number by number.

interface Rule {
  readonly reason: Reason;
  integers(a: Lanes, b: Lanes): Lanes;
  scalars(a: Scalar, b: Scalar): Value;
}

function zipTerms<T extends Term>(a: T, b: T, rule: Rule): T {
  const others: Dynamic[] = [];
  mapDynamic(b, (n) => (others.push(n), n));
  let next = 0;
  return mapDynamic(a, (n) => {
    const data = collapse(rule.integers(n.data, others[next++].data));
    return withData(n, data, Number.isNaN(data) ? causeOf(rule.reason).text : n.origin);
  });
}

function zipIterators(a: Iterator, b: Iterator, rule: Rule): Iterator | undefined {
  if (a instanceof Pointer && b instanceof Pointer && a.buffer === b.buffer) {
    const region = a.region?.name === b.region?.name ? a.region : undefined;
    return a.with({ at: collapse(rule.integers(a.at, b.at)), extent: a.extent, region });
  }
  if (a instanceof Counter && b instanceof Counter) return new Counter(zipTerms(a.origin, b.origin, rule), a.type);
  const inner = a instanceof Transformed && b instanceof Transformed && zipIterators(a.inner, b.inner, rule);
  return inner ? new Transformed(inner, a.fn) : undefined;
}

function zip(a: Value, b: Value, rule: Rule): Value {
  if (a instanceof Unknown || b instanceof Unknown) return a instanceof Unknown ? a : b;
  if (typeof a === 'number' && a !== b) return zip(new Scalar(INT, a), b, rule);
  if (typeof b === 'number' && a !== b) return zip(a, new Scalar(INT, b), rule);
  if (a instanceof Scalar && b instanceof Scalar) return rule.scalars(a, convertScalar(b, a.type));
  if (isTupleValue(a) && isTupleValue(b) && a.length === b.length) return a.map((item, i) => zip(item, b[i], rule));
  if (!sameType(typeOf(a), typeOf(b))) return new Unknown(rule.reason);
  if (isTermLeaf(a) && isTermLeaf(b)) return zipTerms(a, b, rule) as Value;
  if (isIterator(a) && isIterator(b)) return zipIterators(a, b, rule) ?? new Unknown(rule.reason);
  if (a instanceof Tensor && b instanceof Tensor) {
    const iterator = zipIterators(a.iterator, b.iterator, rule);
    return iterator
      ? new Tensor(iterator, zipTerms(a.layout, b.layout, rule), a.step, a.owns)
      : new Unknown(rule.reason);
  }
  if (a instanceof MmaAtom && b instanceof MmaAtom && a.op.sources.b !== 'registers')
    return a.with({ accumulate: collapse(rule.integers(a.settings.accumulate ?? 1, b.settings.accumulate ?? 1)) });
  if (a instanceof Struct && b instanceof Struct) {
    const fields = [...a.fields].map(([name, cell]) => {
      const other = b.fields.get(name) ?? cell;
      return [name, new Cell(name, zip(cell.value, other.value, rule), cell.threads)] as const;
    });
    return new Struct(a.type, new Map(fields));
  }
  return a === b || !(typeof a === 'string' || a instanceof Address) ? a : new Unknown(rule.reason);
}

/** `inside` for the threads of the mask, and `outside` for the others. */
export function select(mask: Mask, inside: Value, outside: Value): Value {
  if (inside === outside) return inside;
  return zip(inside, outside, {
    reason: 'it is a different thing in different threads',
    integers: (a, b) => mask.select(a, b),
    scalars: (a, b) =>
      a.wide || b.wide
        ? wideScalar(
            a.type,
            Array.from(mask.on, (on, lane) => (on ? a : b).exact(lane)),
          )
        : new Scalar(a.type, collapse(mask.select(a.data, b.data))),
  });
}

/** What is known of a value that is one of the two. */
export function either(a: Value, b: Value, reason: Reason): Value {
  if (a === b) return a;
  const agreed = (x: Lanes, y: Lanes): Lanes => zipLanes(x, y, (p, q) => (Object.is(p, q) ? p : NaN));
  return zip(a, b, {
    reason,
    integers: agreed,
    scalars: (x, y) => {
      const same =
        !x.wide &&
        !y.wide &&
        Array.from({ length: Math.max(x.lanes, y.lanes) }).every((_, i) =>
          Object.is(laneOf(x.data, i), laneOf(y.data, i)),
        );
      return same ? x : new Unknown(reason, x.type);
    },
  });
}

/** What is known of a variable after any value of its type may have been assigned to it. */
export function forgotten(value: Value, reason: Reason): Value {
  if (typeof value === 'string' || value instanceof Address) return new Unknown(reason);
  if ((value instanceof Pointer && value.extent !== undefined) || (value instanceof Tensor && value.owns)) return value;
  return zip(value, value, { reason, integers: () => NaN, scalars: (x) => new Unknown(reason, x.type) });
}

/** The memory and the variables that code could write through a value. */
export function reachable(value: Value, seen = new Set<Buffer | Cell>()): Set<Buffer | Cell> {
  const mapped = value instanceof CopyAtom ? tmaOf(value)?.descriptor?.map.base : undefined;
  const target = mapped ?? (value instanceof Tensor ? baseIterator(value.iterator) : value);
  if (target instanceof Pointer) seen.add(target.buffer);
  else if (isTupleValue(target)) for (const item of target) reachable(item, seen);
  else if (target instanceof Struct) for (const cell of target.fields.values()) reachable(cell.value, seen);
  else if (target instanceof Address && target.target instanceof Cell && !seen.has(target.target)) {
    reachable(target.target.value, seen.add(target.target));
  }
  return seen;
}

/** As `select`, but two places in one buffer stay a place, which can be assigned. */
export function selectResult(m: Machine, mask: Mask, inside: Result, outside: Result): Result {
  if (inside === outside) return inside;
  const pointer =
    inside instanceof Stored && outside instanceof Stored && select(mask, inside.pointer, outside.pointer);
  return pointer instanceof Pointer ? new Stored(pointer) : select(mask, load(m, inside), load(m, outside));
}
