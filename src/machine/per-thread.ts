import { type Lanes, addLanes } from '../algebra/lanes.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Mask, union } from '../tensor/mask.ts';
import { under } from './branch.ts';
import type { Machine } from './machine.ts';
import { load } from './memory.ts';
import { select } from './merge.ts';
import { atOnce } from './step.ts';
import {
  Cell,
  type Groups,
  PerThread,
  type Ref,
  type Result,
  Selected,
  Stored,
  Unknown,
  type Value,
  isRef,
} from './value.ts';

// Values and places that are a different thing in different threads, such as `t < 16 ? a : b`.

/** More than this many are not told apart. */
const MOST_GROUPS = 32;

let everyThread = Mask.all(1);

/** The groups that have any of these threads, cut down to those. */
export function among<T>(threads: Mask, groups: Groups<T>, isWithin = true): Groups<T> {
  return groups.flatMap(([own, item]) => {
    const common = own.lanes === threads.lanes ? own.within(threads, isWithin) : undefined;
    return common ? [[common, item] as const] : [];
  });
}

/** What the running threads have: one value, if they are all of one group. */
export function narrowed(threads: Mask, value: PerThread): Value {
  const groups = among(threads, value.groups);
  return groups.length === 1 ? groups[0][1] : value;
}

/**
 * `inside` for the threads of the mask, and `outside` for the others. `combine` gives one value for two that need no
 * groups of their own, or undefined.
 */
export function grouped(
  mask: Mask,
  inside: Value,
  outside: Value,
  combine: (threads: Mask, a: Value, b: Value) => Value | undefined,
): Value {
  if (everyThread.lanes !== mask.lanes) everyThread = Mask.all(mask.lanes);
  const groupsOf = (value: Value): Groups<Value> =>
    value instanceof PerThread ? value.groups : [[everyThread, value]];
  const groups: (readonly [Mask, Value])[] = [];
  for (const [threads, value] of [...among(mask, groupsOf(inside)), ...among(mask, groupsOf(outside), false)]) {
    const combined = groups.map(([, other]) => combine(threads, value, other));
    const at = combined.findIndex((one) => one !== undefined);
    if (at < 0) groups.push([threads, value]);
    else groups[at] = [union(groups[at][0], threads) ?? threads, combined[at] ?? value];
  }
  if (groups.length === 1) return groups[0][1];
  const many = new PerThread(groups);
  return groups.length > MOST_GROUPS ? new Unknown(many.cause, many.type) : many;
}

/** The threads of a mask by the number that each has. */
export function byValue(threads: Mask, values: Lanes): Groups<number> {
  if (typeof values === 'number') return [[threads, values]];
  return [...new Set(values.filter((_, thread) => threads.on[thread]))].map((value) => [
    threads.where(values.map((other) => Number(Object.is(other, value)))) ?? threads,
    value,
  ]);
}

/** Runs `code` for each group of the running threads, and puts the results together. */
export function eachGroup<T>(m: Machine, groups: Groups<T>, code: (item: T) => Result): Result {
  const results = among(m.mask, groups).map(
    ([threads, item]) => [threads, atOnce(under(m, threads, () => code(item)))] as const,
  );
  if (results.length === 0) return new Unknown('it has no value in these threads');
  if (results.length === 1) return results[0][1];
  if (results.every(([, result]) => isRef(result))) return new Selected(results as Groups<Ref>, true);
  return results
    .map(([threads, result]) => [threads, atOnce(under(m, threads, () => load(m, result)))] as const)
    .reduce(([, others], [threads, value]) => [threads, select(threads, value, others)])[1];
}

/** Whether an operation has to be run group by group. Numbers need not be: one of their groups is unknown. */
export function isSplit(value: Result): value is PerThread {
  return value instanceof PerThread && !value.type;
}

/**
 * One instruction that reaches several shared arrays has conflicts between them too. They are counted on one buffer
 * that holds the arrays in the order of their declarations, as ptxas lays them out.
 */
export function noteAcrossArrays(m: Machine, op: 'ld' | 'st', { groups, isOneInstruction }: Selected): void {
  const places = among(m.mask, groups).flatMap(([threads, place]) =>
    place instanceof Stored && place.pointer.buffer.space === 'shared' ? [{ threads, ...place }] : [],
  );
  if (!isOneInstruction || places.length < 2 || !m.watches(places[0].pointer)) return;
  const { type } = places[0].pointer;
  const { whole, startOf } = m.heap.packedShared();
  const at = places.reduce<Lanes>(
    (others, { threads, pointer }) => threads.select(addLanes(pointer.at, startOf(pointer.buffer)), others),
    0,
  );
  const region = { name: places.map(({ pointer }) => pointer.name).join(' or '), start: 0, bits: whole.bits };
  const threads = places.map((place) => place.threads).reduce((a, b) => union(a, b) ?? a);
  const { span } = m;
  m.span = places[0].span ?? span;
  whole.forget('it stands for several arrays');
  under(m, threads, () => m.access({ op, bytes: type.bits / 8 }, new Pointer(whole, at, type).with({ region }), at));
  m.span = span;
}

/** The groups of a place or a value that has to be used group by group. */
export function groupsOf(m: Machine, result: Result): Groups<Result> | undefined {
  if (result instanceof Selected) return result.groups;
  const value = result instanceof Cell && !result.memory ? result.value : result;
  return isSplit(value) ? among(m.mask, value.groups) : undefined;
}
