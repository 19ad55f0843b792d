import { either, forgotten, select } from '../../../machine/merge.ts';
import { narrowed } from '../../../machine/per-thread.ts';
import { Entity, PerThread, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { BOOL, FLOAT, INT, LONG } from '../../../numerics/scalar-type.ts';
import type { Reason } from '../../../tensor/cause.ts';
import type { Mask } from '../../../tensor/mask.ts';
import { Scalar, convertScalar, wideScalar } from '../../../tensor/scalar.ts';
import { BigInteger, FALSE, Instance, List, Real, TRUE, UNBOUND, Variable, Vector } from './value.ts';

// The runtime combines its own values number by number. This carries that into Python's objects.

/** A Python number as the DSL's `Boolean`, `Int32`, `Int64` or `Float32`. Any other value stays as it is. */
export function asNumeric(value: Value, constant = true): Value {
  if (typeof value === 'number') return new Scalar(value === (value | 0) ? INT : LONG, value, constant);
  if (value === TRUE || value === FALSE) return new Scalar(BOOL, Number(value === TRUE), constant);
  if (value instanceof Real) return new Scalar(FLOAT, Math.fround(value.value), constant);
  if (value instanceof BigInteger) return wideScalar(LONG, [value.value], constant);
  if (constant || !(value instanceof Scalar) || !value.constant) return value;
  return new Scalar(value.type, value.data, false, value.wide, value.origin, value.divisor);
}

/** The variable of a thread that has assigned it holds `inside`, and that of any other thread `outside`. */
export class Split extends Entity {
  readonly depth: number;
  private last: readonly [Mask, Value] | undefined;

  constructor(
    readonly mask: Mask,
    readonly inside: Value,
    readonly outside: Value,
  ) {
    super('split');
    this.depth = outside instanceof Split ? outside.depth + 1 : 1;
  }

  /** Warps that keep to their own branches see only their own values, however unlike those of the others are. */
  seenBy(threads: Mask): Value {
    if (threads === this.mask || threads.lanes !== this.mask.lanes) return this.inside;
    if (this.last?.[0] === threads) return this.last[1];
    const shared = overlap(threads, this.mask);
    const outside = (): Value => seenBy(threads.where(Float64Array.from(this.mask.on), false) ?? threads, this.outside);
    const value =
      shared === threads.count
        ? this.inside
        : shared === 0
          ? seenBy(threads, this.outside)
          : selected(this.mask, this.inside, outside());
    this.last = [threads, value];
    return value;
  }
}

export function overlap(a: Mask, b: Mask): number {
  let count = 0;
  for (let lane = a.first; lane < a.lanes; lane++) count += a.on[lane] & b.on[lane];
  return count;
}

export function seenBy(threads: Mask, value: Value): Value {
  const own = value instanceof PerThread ? narrowed(threads, value) : value;
  return own instanceof Split ? own.seenBy(threads) : own;
}

interface Rule {
  readonly reason: Reason;
  readonly threads: Mask;
  /** Whether a value that is combined with itself stays as it is. */
  readonly keeps: (value: Value) => boolean;
  /** Whether two of Python's own numbers combine into one of the DSL's. */
  readonly makesRunTime?: boolean;
  readonly leaves: (a: Value, b: Value) => Value;
}

const MOST_DEPTH = 8;

function zip(x: Value, y: Value, rule: Rule, depth = 0): Value {
  const [a, b] = [seenBy(rule.threads, x), seenBy(rule.threads, y)];
  if (a === UNBOUND || b === UNBOUND) return a === UNBOUND ? b : a;
  if (a === b && rule.keeps(a)) return a;
  if (depth > MOST_DEPTH) return new Unknown(rule.reason);
  const items = (p: readonly Value[], q: readonly Value[]): Value[] =>
    p.map((item, i) => zip(item, q[i], rule, depth + 1));
  if (isTupleValue(a) && isTupleValue(b)) return a.length === b.length ? items(a, b) : new Unknown(rule.reason);
  if (a instanceof Vector && b instanceof Vector && a.items.length === b.items.length)
    return new Vector(items(a.items, b.items), a.shape, a.type);
  if (a instanceof List && b instanceof List) {
    const contents = zip(a.contents.value, b.contents.value, rule, depth);
    return isTupleValue(contents) ? new List(contents) : contents;
  }
  if (a instanceof Instance && b instanceof Instance && a.type === b.type && !isSingleton(a)) {
    const merged = new Instance(a.type, Math.max(a.threads, b.threads));
    for (const { name, value } of a.attributes.values()) {
      const other = b.attributes.get(name)?.value ?? UNBOUND;
      merged.attributes.add(new Variable(name, zip(value, other, rule, depth + 1), merged.threads));
    }
    return merged;
  }
  const [p, q] = [asNumeric(a), asNumeric(b)];
  if (p instanceof Entity || q instanceof Entity) return a === b && depth > 0 ? a : new Unknown(rule.reason);
  if (p !== a && q !== b && !rule.makesRunTime) return new Unknown(rule.reason);
  // A Python number takes the type of the DSL's number that it meets.
  return rule.leaves(
    p !== a && q === b && p instanceof Scalar && q instanceof Scalar ? convertScalar(p, q.type) : p,
    q,
  );
}

/** An enum's member, which is told from others by what it is and not by what it holds. */
export function isSingleton(instance: Instance): boolean {
  return instance.type.find('__singleton__') !== undefined;
}

/** `inside` for the threads of the mask, and `outside` for the others. */
export function selected(mask: Mask, inside: Value, outside: Value): Value {
  const reason = 'it is a different thing in different threads';
  return zip(inside, outside, {
    reason,
    threads: mask,
    makesRunTime: true,
    keeps: () => true,
    leaves: (a, b) => select(mask, a, b),
  });
}

/** What is known of a value that is one of the two. `together` has the threads, if they all take the same one. */
export function oneOf(threads: Mask, a: Value, b: Value, reason: Reason, together?: Mask): Value {
  return zip(a, b, { reason, threads, keeps: () => true, leaves: (x, y) => either(x, y, reason, together) });
}

/** What is known after any value of its type may have been assigned. In compiled code, Python's own values are part of the type. */
export function anyLike(threads: Mask, value: Value, reason: Reason, isCompiled: boolean): Value {
  if (!isCompiled) return new Unknown(reason);
  const keeps = (x: Value): boolean =>
    typeof x !== 'object' ||
    (x instanceof Entity && !(x instanceof Vector || x instanceof List || (x instanceof Instance && !isSingleton(x))));
  return zip(value, value, { reason, threads, keeps, leaves: (x) => forgotten(x, reason) });
}
