import type { Dynamic } from '../algebra/int.ts';
import { type Lanes, collapse, hasUnknown, laneOf, zipLanes } from '../algebra/lanes.ts';
import { type Term, isTermLeaf, mapDynamic, withData } from '../algebra/term.ts';
import { CopyAtom } from '../atoms/tiled-copy.ts';
import { MmaAtom } from '../atoms/tiled-mma.ts';
import { tmaOf } from '../atoms/tma-operation.ts';
import { INT } from '../numerics/scalar-type.ts';
import { type Affine, UNIFORM, joined } from '../tensor/affine.ts';
import type { Buffer } from '../tensor/buffer.ts';
import { type Cause, type Reason, causeOf, losingShared } from '../tensor/cause.ts';
import {
  Counter,
  type Iterator,
  Pointer,
  Transformed,
  type UnknownPart,
  baseIterator,
  isIterator,
} from '../tensor/iterator.ts';
import { Mask } from '../tensor/mask.ts';
import { Scalar, convertScalar, wideScalar } from '../tensor/scalar.ts';
import { Tensor } from '../tensor/tensor.ts';
import { affineOf } from './affine-arithmetic.ts';
import { asScalar } from './conversion.ts';
import type { Machine } from './machine.ts';
import { load } from './memory.ts';
import { among, grouped, narrowed } from './per-thread.ts';
import { similarTypes, typeOf } from './type.ts';
import {
  Address,
  Cell,
  Entity,
  Part,
  PerThread,
  type Result,
  Selected,
  Stored,
  Struct,
  Unknown,
  type Value,
  isRef,
  isTupleValue,
} from './value.ts';
import { originOf } from './view.ts';

// Two values of one type differ only in their run-time numbers, so they can be combined number by number.

interface Rule {
  readonly reason: Reason;
  integers(a: Lanes, b: Lanes): Lanes;
  scalars(a: Scalar, b: Scalar): Value;
  /** For two values that are not of a piece, or of which one is unknown. */
  apart(a: Value, b: Value): Value;
  /** For two pointers into one buffer that come out as an unknown address. */
  unknownPart(a: Pointer, b: Pointer): UnknownPart | undefined;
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
    const at = collapse(rule.integers(a.at, b.at));
    return a.with({ at, extent: a.extent, region, unknownPart: hasUnknown(at) ? rule.unknownPart(a, b) : undefined });
  }
  if (a instanceof Counter && b instanceof Counter) return new Counter(zipTerms(a.origin, b.origin, rule), a.type);
  const inner = a instanceof Transformed && b instanceof Transformed && zipIterators(a.inner, b.inner, rule);
  return inner ? new Transformed(inner, a.fn) : undefined;
}

const differsWithinType = (x: Value): boolean => typeof x === 'string' || x instanceof Address || x instanceof Entity;

function zip(a: Value, b: Value, rule: Rule): Value {
  if (a instanceof Unknown || b instanceof Unknown) return rule.apart(a, b);
  if (typeof a === 'number' && a !== b) return zip(new Scalar(INT, a), b, rule);
  if (typeof b === 'number' && a !== b) return zip(a, new Scalar(INT, b), rule);
  if (a instanceof Scalar && b instanceof Scalar) return rule.scalars(a, convertScalar(b, a.type));
  if (isTupleValue(a) && isTupleValue(b) && a.length === b.length) return a.map((item, i) => zip(item, b[i], rule));
  if (!similarTypes(typeOf(a), typeOf(b))) return rule.apart(a, b);
  if (isTermLeaf(a) && isTermLeaf(b)) return zipTerms(a, b, rule) as Value;
  if (isIterator(a) && isIterator(b)) return zipIterators(a, b, rule) ?? rule.apart(a, b);
  if (a instanceof Tensor && b instanceof Tensor) {
    const iterator = zipIterators(a.iterator, b.iterator, rule);
    return iterator ? new Tensor(iterator, zipTerms(a.layout, b.layout, rule), a.step, a.owns) : rule.apart(a, b);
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
  const isSame = a instanceof Address && b instanceof Address ? originOf(a.target) === originOf(b.target) : a === b;
  return isSame || !(differsWithinType(a) || differsWithinType(b)) ? a : rule.apart(a, b);
}

function selecting(mask: Mask, apart: Rule['apart']): Rule {
  return {
    reason: 'it is a different thing in different threads',
    integers: (a, b) => mask.select(a, b),
    scalars: (a, b) =>
      a.wide || b.wide
        ? wideScalar(
            a.type,
            Array.from(mask.on, (on, lane) => (on ? a : b).exact(lane)),
          )
        : new Scalar(a.type, collapse(mask.select(a.data, b.data))),
    apart,
    unknownPart: (a, b) => {
      const cause = (a.unknownPart ?? b.unknownPart)?.cause;
      return cause && { cause };
    },
  };
}

const hasForm = (value: Value): boolean => {
  const target = value instanceof Tensor ? value.iterator : value;
  return (
    (target instanceof Pointer ? target.unknownPart : target instanceof Unknown ? target : undefined)?.affine !==
    undefined
  );
};

/** One value for two groups of threads, if one will do. */
function combined(threads: Mask, a: Value, b: Value): Value | undefined {
  if (a === b) return a;
  if (hasForm(a) || hasForm(b)) return undefined;
  if (a instanceof Unknown || b instanceof Unknown) return a instanceof Unknown && b instanceof Unknown ? a : undefined;
  let isApart = false;
  const value = zip(
    a,
    b,
    selecting(threads, () => ((isApart = true), a)),
  );
  return isApart ? undefined : value;
}

/** `inside` for the threads of the mask, and `outside` for the others. */
export function select(mask: Mask, inside: Value, outside: Value): Value {
  if (inside === outside) return inside;
  const apart = (a: Value, b: Value): Value => grouped(mask, a, b, combined);
  return hasForm(inside) || hasForm(outside) ? apart(inside, outside) : zip(inside, outside, selecting(mask, apart));
}

export function mayBeShared(value: Value): boolean {
  if (value instanceof PerThread) return value.groups.some(([, own]) => mayBeShared(own));
  if (value instanceof Unknown) return !value.type && value.cause.losesShared;
  const target = value instanceof Tensor ? baseIterator(value.iterator) : value;
  return target instanceof Pointer && target.buffer.space === 'shared';
}

/** `threads` is given if all of those take the same one of the two. */
function oneOfTwo(reason: Reason, threads: Mask | undefined): Rule {
  const join = (a: Affine | undefined, b: Affine | undefined): Affine | undefined =>
    a && b && threads && joined(a, b, threads);
  const apart = (x: Value, y: Value): Value => {
    const [a, b] = [x, y].map((value) => (threads && value instanceof PerThread ? narrowed(threads, value) : value));
    const split = [a, b].find((value) => value instanceof PerThread);
    const groups = threads && split?.type ? among(threads, split.groups) : [];
    if (groups.length > 1) {
      const within = (own: Mask): Value => {
        const [p, q] = [a, b].map((value) => (value instanceof PerThread ? narrowed(own, value) : value));
        return either(p, q, reason, own);
      };
      return groups.slice(1).reduce((others, [own]) => select(own, within(own), others), within(groups[0][0]));
    }
    const unknown = [a, b].find((value) => value instanceof Unknown);
    const type = unknown ? unknown.type : asScalar(a)?.type;
    const given = unknown?.cause ?? causeOf(reason);
    const cause = type ? given : given.pointingAt(reachable([a, b]));
    if ([a, b].some(mayBeShared)) return new Unknown(losingShared(cause));
    if (cause !== given) return new Unknown(cause);
    if (unknown && !type && !(unknown instanceof PerThread)) return unknown;
    const [first, second] = [affineOf(a), affineOf(b)];
    const isShared = threads && [first, second].every((form) => form && threads.uniform(form.base) !== undefined);
    const affine = type?.category === 'float' ? (isShared ? UNIFORM : undefined) : type && join(first, second);
    if (unknown && !unknown.affine && !(unknown instanceof PerThread)) return unknown;
    return new Unknown(unknown?.cause ?? reason, type, undefined, affine);
  };
  return {
    reason,
    integers: (x, y) => zipLanes(x, y, (p, q) => (Object.is(p, q) ? p : NaN)),
    scalars: (x, y) => {
      const same =
        !x.wide &&
        !y.wide &&
        Array.from({ length: Math.max(x.lanes, y.lanes) }).every((_, i) =>
          Object.is(laneOf(x.data, i), laneOf(y.data, i)),
        );
      return same ? x : apart(x, y);
    },
    apart,
    unknownPart: (a, b) => ({
      cause: (a.unknownPart ?? b.unknownPart)?.cause ?? causeOf(reason),
      affine: join(a.affine, b.affine),
    }),
  };
}

/** What is known of a value that is one of the two. `threads` is given if all of those take the same one. */
export function either(a: Value, b: Value, reason: Reason, threads?: Mask): Value {
  return a === b ? a : zip(a, b, oneOfTwo(reason, threads));
}

/** What is known of a variable after any value of its type may have been assigned to it. */
export function forgotten(value: Value, reason: Reason): Value {
  if (typeof value === 'string' || value instanceof Address)
    return new Unknown(causeOf(reason).pointingAt(reachable(value)));
  if ((value instanceof Pointer && value.extent !== undefined) || (value instanceof Tensor && value.owns)) return value;
  return zip(value, value, {
    reason,
    integers: () => NaN,
    scalars: (x) => new Unknown(reason, x.type),
    apart: (x) => (x instanceof Unknown && (x.affine || x instanceof PerThread) ? new Unknown(x.cause, x.type) : x),
    unknownPart: () => ({ cause: causeOf(reason) }),
  });
}

export const placesOf = ({ places }: Cause): readonly (Buffer | Cell)[] => places as readonly (Buffer | Cell)[];

/**
 * The memory and the variables that code could get at through a value. With `isConst`, which says whether the value itself is,
 * only those that it could write.
 */
export function reachable(value: Value, seen = new Set<Buffer | Cell>(), isConst?: boolean): Set<Buffer | Cell> {
  const mapped = value instanceof CopyAtom ? tmaOf(value)?.descriptor?.map.base : undefined;
  const target = mapped ?? (value instanceof Tensor ? baseIterator(value.iterator) : value);
  if (target instanceof Pointer) {
    const isPart = target.extent !== undefined || (value instanceof Tensor && value.owns);
    const isNew = !seen.has(target.buffer);
    if (isConst === undefined || !(target.readOnly || (isConst && isPart))) seen.add(target.buffer);
    if (isNew && isConst === undefined)
      for (const held of target.buffer.objects?.values() ?? []) reachable(held as Value, seen);
  } else if (target instanceof PerThread) for (const [, own] of target.groups) reachable(own, seen, isConst);
  else if (target instanceof Unknown) for (const place of target.type ? [] : placesOf(target.cause)) seen.add(place);
  else if (isTupleValue(target)) for (const item of target) reachable(item, seen, isConst);
  else if (target instanceof Struct) for (const cell of target.fields.values()) reachable(cell.value, seen, isConst);
  else if (target instanceof Address && target.target instanceof Part) {
    const { whole } = target.target;
    if (whole instanceof Cell || whole instanceof Part) reachable(new Address(whole), seen, isConst);
  } else if (target instanceof Address && target.target instanceof Cell && !seen.has(target.target)) {
    const { value: held, constant } = target.target;
    reachable(held, seen.add(target.target), isConst === undefined ? undefined : constant);
  }
  return seen;
}

/** As `select`, but two places stay a place, which can be assigned. */
export function selectResult(m: Machine, mask: Mask, inside: Result, outside: Result): Result {
  if (inside === outside) return inside;
  if (!isRef(inside) || !isRef(outside)) return select(mask, load(m, inside), load(m, outside));
  const pointer =
    inside instanceof Stored && outside instanceof Stored && select(mask, inside.pointer, outside.pointer);
  if (pointer instanceof Pointer) return new Stored(pointer);
  return new Selected([[mask, inside], ...among(mask, [[Mask.all(mask.lanes), outside]], false)]);
}
