import { isLayout } from '../../../algebra/layout.ts';
import { rank } from '../../../algebra/measure.ts';
import { mode } from '../../../algebra/modes.ts';
import type { Machine } from '../../../machine/machine.ts';
import type { Run } from '../../../machine/signals.ts';
import { type Step, after, afterTick, atOnce, finish, start } from '../../../machine/step.ts';
import { type Value, isTupleValue } from '../../../machine/value.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { callSpecial, special, typeName } from './attribute.ts';
import { call } from './call.ts';
import { classOfError } from './class.ts';
import { repeatedly } from './code.ts';
import { entriesOf, keysOf, known, listItems, requireRoom } from './collection.ts';
import type { Context } from './context.ts';
import { Raised, fail } from './error.ts';
import type { Mailbox } from './scope.ts';
import { type Class, Dict, Instance, List, Range, Real, Stream, Vector, plainNumberOf, standsFor } from './value.ts';

/** The integer that a value stands for as an index or a count. */
export function indexOf(cx: Context, given: Value): number {
  const value = known(standsFor(given));
  const isWhole = value instanceof Scalar ? value.type.category !== 'float' : !(value instanceof Real);
  const index = value instanceof Scalar ? cx.m.mask.uniform(value.data) : plainNumberOf(value);
  if (isWhole && index !== undefined) return index;
  const asked = value instanceof Instance ? atOnce(callSpecial(cx, value, '__index__', [])) : undefined;
  if (asked !== undefined) return indexOf(cx, asked);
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
  if (value instanceof Dict) return keysOf(value);
  if (value instanceof Vector) return value.items;
  if (isLayout(value)) return Array.from({ length: rank(value) }, (_, i) => mode(value, i));
  if (!(value instanceof Range)) return void known(value);
  const { start, step, length } = boundsOf(cx, value);
  requireRoom(length);
  return Array.from({ length }, (_, i) => start + i * step);
}

/** Over an object's `__next__`, or its `__getitem__` from 0. An error of the class `end` is the end. */
function askedStream(cx: Context, end: Class, ask: () => Step<Value | undefined>): Stream {
  function* next(): Run<Value | undefined> {
    const { handlers } = cx;
    cx.handlers = [...handlers, end];
    try {
      return yield* finish(ask());
    } catch (error) {
      if (error instanceof Raised && classOfError(cx, error).order.includes(end)) return undefined;
      throw error;
    } finally {
      cx.handlers = handlers;
    }
  }
  return new Stream(() => start(next()));
}

export function iteratorStream(cx: Context, iterator: Value): Stream {
  return askedStream(cx, cx.modules.builtin('StopIteration'), () => callSpecial(cx, iterator, '__next__', []));
}

function streamOfObject(cx: Context, value: Value): Step<Stream> {
  return after(callSpecial(cx, value, '__iter__', []), (source = standsFor(value)) => {
    if (source instanceof Stream) return source;
    if (special(cx, source, '__next__') !== undefined) return iteratorStream(cx, source);
    if (source !== value) return streamOf(cx, source);
    const item = value instanceof Instance ? special(cx, value, '__getitem__') : undefined;
    if (item === undefined) fail('TypeError', `'${typeName(cx, value)}' is not iterable`);
    let i = 0;
    return askedStream(cx, cx.modules.builtin('IndexError'), () => call(cx, item, [value, i++]));
  });
}

export function streamOf(cx: Context, value: Value): Step<Stream> {
  if (value instanceof Stream) return value;
  let i = 0;
  if (value instanceof List) return new Stream(() => listItems(value)[i++]);
  if (value instanceof Range) {
    const { start: first, step, length } = boundsOf(cx, value);
    return new Stream(() => (i < length ? first + step * i++ : undefined));
  }
  const items = readyItems(cx, value);
  if (items && value instanceof Dict && value.owner === undefined)
    return new Stream(() =>
      entriesOf(value).size === items.length
        ? items[i++]
        : fail('RuntimeError', `the ${value.kind} changed its size while a loop went over it`),
    );
  return items ? new Stream(() => items[i++]) : streamOfObject(cx, value);
}

/** All that is left of a stream. With a machine, each item counts as a step. */
export function drained(stream: Stream, m?: Machine): Step<Value[]> {
  const items: Value[] = [];
  const take = (item: Value | undefined): Step<boolean> => {
    if (item === undefined) return false;
    requireRoom(items.push(item));
    return m?.spend(1) ? afterTick(() => true) : true;
  };
  return after(
    repeatedly(() => after(stream.next(), take)),
    () => items,
  );
}

const itemsOfStream = (cx: Context, value: Value): Step<Value[]> =>
  after(streamOf(cx, value), (stream) => drained(stream, cx.m));

export function itemsOf(cx: Context, value: Value): Step<readonly Value[]> {
  const ready = readyItems(cx, value);
  return !ready ? itemsOfStream(cx, value) : value instanceof List ? ready.slice() : ready;
}

/** In the units of `Machine.work`. */
const RESUMPTION_WORK = 24;

/** Runs a generator's body a piece at a time: up to each pause at which it has left a value in the mailbox. */
export function resumable(cx: Context, body: Run<unknown>, mailbox: Mailbox, result: () => Value): Stream {
  /** What its own `try` statements catch, which holds only while it runs. */
  let own: readonly Class[] = [];
  function* next(): Run<Value | undefined> {
    const { handlers } = cx;
    cx.m.extraWork += RESUMPTION_WORK;
    cx.handlers = own.length > 0 ? [...handlers, ...own] : handlers;
    try {
      for (let step = body.next(); !step.done; step = body.next()) {
        const { yielded } = mailbox;
        mailbox.yielded = undefined;
        if (yielded !== undefined) return yielded;
        yield step.value;
      }
      stream.result = result();
      return undefined;
    } finally {
      own = cx.handlers.slice(handlers.length);
      cx.handlers = handlers;
    }
  }
  const stream = new Stream(() => start(next()), mailbox);
  return stream;
}
