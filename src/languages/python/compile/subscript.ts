import { count } from '../../../algebra/format.ts';
import { hasUnderscore } from '../../../algebra/int-tuple.ts';
import { asIntTuple } from '../../../cute/builtin.ts';
import { callValue } from '../../../cute/elements.ts';
import { load, store } from '../../../machine/memory.ts';
import { type Step, after, atOnce } from '../../../machine/step.ts';
import { isScalarType } from '../../../machine/type.ts';
import { type Result, Stored, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { BOOL, INT } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { Tensor } from '../../../tensor/tensor.ts';
import { callSpecial, special, storeAttribute, typeName, withoutResult } from './attribute.ts';
import { call } from './call.ts';
import { instantiate } from './class.ts';
import { changedEntries, changedItems, entriesOf, keyOf, listItems, pairsOf, putEntry } from './collection.ts';
import type { Context } from './context.ts';
import { Raised, fail } from './error.ts';
import { boundsOf, indexOf, itemsOf, readyItems } from './iteration.ts';
import { asNumeric } from './merge.ts';
import { converted } from './number.ts';
import { dslName, plainText } from './text.ts';
import {
  Class,
  Descriptor,
  Dict,
  ELLIPSIS,
  type Instance,
  List,
  NONE,
  Range,
  Slice,
  UNBOUND,
  standsFor,
} from './value.ts';

/** The start, stop and step of a slice within that many items. */
export function sliceBounds(cx: Context, { parts }: Slice, length: number): [number, number, number] {
  const [start, stop, step = 1] = parts.map((part) => (part === NONE ? undefined : indexOf(cx, part)));
  if (step === 0) fail('ValueError', 'the step of a slice cannot be zero');
  const [low, high] = step > 0 ? [0, length] : [-1, length - 1];
  const clamped = (i: number): number => Math.max(low, Math.min(high, i < 0 ? i + length : i));
  return [
    start === undefined ? (step > 0 ? low : high) : clamped(start),
    stop === undefined ? (step > 0 ? high : low) : clamped(stop),
    step,
  ];
}

function positions(cx: Context, slice: Slice, length: number): number[] {
  const [start, stop, step] = sliceBounds(cx, slice, length);
  return Array.from({ length: Math.ceil((stop - start) / step) }, (_, i) => start + i * step);
}

function position(cx: Context, whole: Value, index: Value, length: number): number {
  const i = typeof index === 'number' ? index : indexOf(cx, index);
  if (i >= length || i < -length)
    fail('IndexError', `there is no item ${i} in a ${typeName(cx, whole)} of ${count(length, 'item')}`);
  return i < 0 ? i + length : i;
}

/** Reads a place in memory. While tracing there is only its type. */
export function loadElement(cx: Context, place: Result): Value {
  const type = place instanceof Stored ? place.pointer.type : undefined;
  return cx.isDry && isScalarType(type) ? new Unknown('it is read at run time', type) : load(cx.m, place);
}

export function storeElement(cx: Context, place: Result, given: Value): void {
  if (!(place instanceof Stored))
    fail('TypeError', 'this tensor only computes its elements, so they cannot be assigned');
  const { type, buffer } = place.pointer;
  if (cx.isDry) cx.m.undoLog.noteBuffer(buffer);
  else store(cx.m, place, isScalarType(type) ? converted(cx, given, type) : given);
}

/** The DSL widens a value that is stored, and makes no other conversion. */
export function requireStorable(from: Value | undefined, tensor: Tensor): void {
  const to = tensor.iterator instanceof Pointer ? tensor.iterator.type : undefined;
  if (!isScalarType(from) || !isScalarType(to) || from === to) return;
  const widens =
    (from.category === 'float') === (to.category === 'float') &&
    (from === BOOL || (to !== BOOL && to.bits >= from.bits));
  if (!widens && from.bits !== to.bits)
    fail(
      'ValueError',
      `a ${dslName(from)} cannot be stored in a tensor of ${dslName(to)}. Convert it with .to(cutlass.${dslName(to)})`,
    );
}

/** An index of which nothing is known is taken for a number, so that the access is still listed. */
function coordinate(index: Value): Value {
  if (isTupleValue(index)) return index.map(coordinate);
  return index instanceof Unknown && !index.type ? new Unknown(index.cause, INT) : standsFor(index);
}

function placeIn(cx: Context, tensor: Tensor, index: Value): Result {
  if (cx.isTrial) cx.suspects.operands = [tensor];
  const isPythonic = (part: Value): boolean => part instanceof Slice || part === ELLIPSIS;
  if (isTupleValue(index) ? index.some(isPythonic) : isPythonic(index))
    fail('TypeError', 'a CuTe tensor is sliced with None, and not with a colon or dots: write t[None, 0]');
  return callValue(cx.m, tensor, isTupleValue(index) && index.length > 1 ? index.map(coordinate) : [coordinate(index)]);
}

function sliceOf(cx: Context, object: Value, slice: Slice): Value {
  if (object instanceof Range) {
    const { start, step, length } = boundsOf(cx, object);
    const [from, to, by] = sliceBounds(cx, slice, length);
    return new Range(start + from * step, start + to * step, by * step, object.style);
  }
  const items = readyItems(cx, object) ?? [];
  const part = positions(cx, slice, items.length).map((i) => items[i]);
  return typeof object === 'string' ? (part as string[]).join('') : object instanceof List ? new List(part) : part;
}

function noKey(cx: Context, table: Dict, key: Value): never {
  if (cx.isTrial)
    cx.suspects.missed = pairsOf(table)
      .slice(0, 3)
      .reverse()
      .map(([own]) => [key, own]);
  const exception = atOnce(instantiate(cx, cx.modules.builtin('KeyError'), [key])) as Instance;
  throw new Raised('KeyError', `there is no key ${plainText(key, 0, true)}`, exception);
}

export function tensorItem(cx: Context, tensor: Tensor, index: Value): Value {
  return loadElement(cx, placeIn(cx, tensor, index));
}

export function setTensorItem(cx: Context, tensor: Tensor, index: Value, value: Value): Step<void> {
  if (hasUnderscore(asIntTuple(cx.m, coordinate(index))))
    return withoutResult(callSpecial(cx, tensorItem(cx, tensor, index), 'store', [value]));
  const number = asNumeric(value);
  requireStorable(number instanceof Scalar || number instanceof Unknown ? number.type : undefined, tensor);
  storeElement(cx, placeIn(cx, tensor, index), number);
}

export function getItem(cx: Context, object: Value, index: Value): Step<Value> {
  if (isTupleValue(object) || object instanceof List || typeof object === 'string' || object instanceof Range) {
    if (index instanceof Slice) return sliceOf(cx, object, index);
    const items = readyItems(cx, object) ?? [];
    return items[position(cx, object, index, items.length)];
  }
  if (object instanceof Unknown) return new Unknown(object.cause);
  if (object instanceof Dict && object.kind === 'dict')
    return entriesOf(object).get(keyOf(cx, index))?.[1] ?? noKey(cx, object, index);
  const method = special(cx, object, '__getitem__');
  if (method !== undefined) return call(cx, method, [object, index]);
  if (object instanceof Class) {
    // `list[int]` and its kin only annotate.
    const own = object.find('__class_getitem__');
    return own === undefined ? object : call(cx, own instanceof Descriptor ? own.getter : own, [object, index]);
  }
  return standsFor(object) === object
    ? fail('TypeError', `a \`${typeName(cx, object)}\` has no items`)
    : getItem(cx, standsFor(object), index);
}

function setSlice(cx: Context, list: List, slice: Slice, value: Value): Step<void> {
  return after(itemsOf(cx, value), (items) => {
    const changed = changedItems(cx, list);
    const [start, stop, step] = sliceBounds(cx, slice, changed.length);
    if (step === 1) return void changed.splice(start, stop - start, ...items);
    const places = positions(cx, slice, changed.length);
    if (places.length !== items.length)
      fail('ValueError', `the slice has ${count(places.length, 'item')}, and is given ${items.length}`);
    places.forEach((at, i) => (changed[at] = items[i]));
  });
}

export function setItem(cx: Context, object: Value, index: Value, value: Value): Step<void> {
  if (object instanceof List) {
    if (index instanceof Slice) return setSlice(cx, object, index, value);
    changedItems(cx, object)[position(cx, object, index, listItems(object).length)] = value;
  } else if (object instanceof Dict && object.kind === 'dict') {
    if (object.owner === undefined) putEntry(cx, changedEntries(cx, object), index, value);
    else storeAttribute(cx, object.owner, String(keyOf(cx, index)), value);
  } else if (object instanceof Unknown) {
    if (cx.m.launch) cx.m.gap(object.cause);
  } else {
    const method =
      special(cx, object, '__setitem__') ??
      fail('TypeError', `the items of a \`${typeName(cx, object)}\` cannot be assigned`);
    return withoutResult(call(cx, method, [object, index, value]));
  }
}

export function deleteItem(cx: Context, object: Value, index: Value): Step<void> {
  if (object instanceof List) {
    const { length } = listItems(object);
    const doomed = index instanceof Slice ? positions(cx, index, length) : [position(cx, object, index, length)];
    for (const at of doomed.sort((a, b) => b - a)) changedItems(cx, object).splice(at, 1);
  } else if (object instanceof Dict) {
    const key = keyOf(cx, index);
    if (!changedEntries(cx, object).delete(key)) noKey(cx, object, index);
    if (object.owner !== undefined) storeAttribute(cx, object.owner, String(key), UNBOUND);
  } else if (!(object instanceof Unknown)) {
    const step = callSpecial(cx, object, '__delitem__', [index]);
    return withoutResult(step ?? fail('TypeError', `the items of a \`${typeName(cx, object)}\` cannot be deleted`));
  }
}
