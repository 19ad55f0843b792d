import { isLayout } from '../../../algebra/layout.ts';
import { rank } from '../../../algebra/measure.ts';
import { mode } from '../../../algebra/modes.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { Run } from '../../../machine/signals.ts';
import { type Value, isTupleValue } from '../../../machine/value.ts';
import { callSpecial, special, typeName } from './attribute.ts';
import { call } from './call.ts';
import { classOfError } from './class.ts';
import { entriesOf, known, listItems, requireRoom } from './collection.ts';
import type { Context } from './context.ts';
import { Raised, fail } from './error.ts';
import type { Frame } from './scope.ts';
import { Instance, List, Range, Real, Stream, Dict, Vector, plainNumberOf, standsFor } from './value.ts';

/** The integer that a value stands for as an index or a count. */
export function indexOf(cx: Context, given: Value): number {
  const value = known(standsFor(given));
  const isWhole = value instanceof Scalar ? value.type.category !== 'float' : !(value instanceof Real);
  const index = value instanceof Scalar ? cx.m.mask.uniform(value.data) : plainNumberOf(value);
  if (isWhole && index !== undefined) return index;
  return fail(
    'TypeError',
    value instanceof Scalar && isWhole
      ? 'this needs a compile-time integer, and has one that differs between threads. Loop with cutlass.range_constexpr'
      : `'${typeName(cx, value)}' cannot be used as an integer`,
  );
}

export function boundsOf(cx: Context, range: Range): { start: number; step: number; length: number } {
  const [start, stop, step] = [range.start, range.stop, range.step].map((bound) => indexOf(cx, bound));
  return { start, step, length: Math.max(0, Math.ceil((stop - start) / step)) };
}

/** The items of a built-in sequence or table. Undefined for whatever has to be asked for them. */
export function readyItems(cx: Context, value: Value): readonly Value[] | undefined {
  if (isTupleValue(value)) return value;
  if (value instanceof List) return listItems(value);
  if (typeof value === 'string') return [...value];
  if (value instanceof Dict) return [...entriesOf(value).values()].map(([key]) => key);
  if (value instanceof Vector) return value.items;
  if (isLayout(value)) return Array.from({ length: rank(value) }, (_, i) => mode(value, i));
  if (!(value instanceof Range)) return void known(value);
  const { start, step, length } = boundsOf(cx, value);
  requireRoom(length);
  return Array.from({ length }, (_, i) => start + i * step);
}

/** A run that takes no step. */
export function* finished<T>(value: T): Run<T> {
  yield* [];
  return value;
}

export function* streamOf(cx: Context, value: Value): Run<Stream> {
  if (value instanceof Stream) return value;
  let i = 0;
  if (value instanceof List) return new Stream(() => finished(listItems(value)[i++]));
  if (value instanceof Range) {
    const { start, step, length } = boundsOf(cx, value);
    return new Stream(() => finished(i < length ? start + step * i++ : undefined));
  }
  const items = readyItems(cx, value);
  if (items) return new Stream(() => finished(items[i++]));
  const source = (yield* callSpecial(cx, value, '__iter__', [])) ?? standsFor(value);
  const next = special(cx, source, '__next__');
  const advance =
    next ?? (source === value && value instanceof Instance ? special(cx, value, '__getitem__') : undefined);
  if (advance === undefined)
    return source === value
      ? fail('TypeError', `'${typeName(cx, value)}' is not iterable`)
      : yield* streamOf(cx, source);
  const end = cx.modules.builtin(next ? 'StopIteration' : 'IndexError');
  return new Stream(function* () {
    const { handlers } = cx;
    cx.handlers = [...handlers, end];
    try {
      return yield* call(cx, advance, next ? [source] : [source, i++]);
    } catch (error) {
      if (error instanceof Raised && classOfError(cx, error).order.includes(end)) return undefined;
      throw error;
    } finally {
      cx.handlers = handlers;
    }
  });
}

export function* itemsOf(cx: Context, value: Value): Run<readonly Value[]> {
  const ready = readyItems(cx, value);
  if (ready) return value instanceof List ? [...ready] : ready;
  const [stream, items]: [Stream, Value[]] = [yield* streamOf(cx, value), []];
  for (let item = yield* stream.next(); item !== undefined; item = yield* stream.next()) {
    items.push(item);
    if (cx.m.spend(1)) yield 'tick';
  }
  return items;
}

/** Runs a body a piece at a time: up to each pause at which it has left a value in its frame. */
export function resumable(start: (box: { frame?: Pick<Frame, 'yielded'> }) => Run<unknown>): Stream {
  const box: Parameters<typeof start>[0] = {};
  const body = start(box);
  return new Stream(function* () {
    for (let step = body.next(); !step.done; step = body.next()) {
      const yielded = box.frame?.yielded;
      if (box.frame) box.frame.yielded = undefined;
      if (yielded !== undefined) return yielded;
      yield step.value;
    }
    return undefined;
  });
}
