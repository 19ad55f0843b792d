import { type Step, after, atOnce, collect, start } from '../../../machine/step.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { special, typeName } from '../compile/attribute.ts';
import { call } from '../compile/call.ts';
import { instantiate } from '../compile/class.ts';
import { repeatedly } from '../compile/code.ts';
import {
  changedEntries,
  changedItems,
  entriesOf,
  pairsOf,
  putEntry,
  requireRoom,
  setOf,
} from '../compile/collection.ts';
import type { Context } from '../compile/context.ts';
import { Raised, fail } from '../compile/error.ts';
import { errorOf } from '../compile/exception.ts';
import { boundsOf, indexOf, itemsOf, iteratorStream, readyItems, streamOf } from '../compile/iteration.ts';
import type { Mailbox } from '../compile/scope.ts';
import { sliceBounds } from '../compile/subscript.ts';
import { Dict, Instance, List, NONE, Native, Range, Slice, Stream, TRUE, isFlag, standsFor } from '../compile/value.ts';
import { natives } from './native.ts';

function lengthOf(cx: Context, value: Value): Step<Value> {
  if (value instanceof Unknown) return new Unknown(value.cause);
  if (value instanceof Dict || value instanceof Range)
    return value instanceof Dict ? entriesOf(value).size : boundsOf(cx, value).length;
  const length = readyItems(cx, value)?.length;
  const method = length === undefined ? special(cx, value, '__len__') : undefined;
  if (method !== undefined && !(method instanceof Native)) return call(cx, method, [value]);
  return (
    length ??
    (standsFor(value) === value
      ? fail('TypeError', `a \`${typeName(cx, value)}\` has no length`)
      : lengthOf(cx, standsFor(value)))
  );
}

function zipped(streams: readonly Stream[]): Stream {
  return new Stream(() => {
    const row: Value[] = [];
    const take = (item: Value | undefined): boolean => item !== undefined && row.push(item) < streams.length;
    const taken = repeatedly(() => streams.length > 0 && after(streams[row.length].next(), take));
    return after(taken, () => (row.length === streams.length && row.length > 0 ? row : undefined));
  });
}

function nextOf(cx: Context, stream: Value, fallback?: Value): Step<Value> {
  if (stream instanceof Unknown) return stream;
  if (!(stream instanceof Stream) && special(cx, stream, '__next__') === undefined)
    fail('TypeError', `a \`${typeName(cx, stream)}\` is not an iterator`);
  const own = stream instanceof Stream ? stream : iteratorStream(cx, stream);
  const stop = (): never => {
    const exception = atOnce(
      instantiate(cx, cx.modules.builtin('StopIteration'), own.result === NONE ? [] : [own.result]),
    );
    throw new Raised('StopIteration', 'the iterator has no more items', exception as Instance);
  };
  return after(own.next(), (item) => item ?? fallback ?? stop());
}

const mailboxOf = ({ mailbox }: Stream): Mailbox =>
  mailbox ?? fail('TypeError', 'only a generator function takes values');

/** Undefined unless all are integers or truth values. */
function sortKey(key: readonly Value[]): number[] | undefined {
  const parts = key.map((part) => (isFlag(part) ? Number(part === TRUE) : part));
  return parts.every((part) => typeof part === 'number') ? parts : undefined;
}

export const collectionNatives = natives({
  _len: lengthOf,
  _tuple: itemsOf,
  _list: (cx, value: Value) => after(itemsOf(cx, value), (items) => new List(items.slice())),
  _iter: (cx, value: Value) =>
    value instanceof Instance && special(cx, value, '__next__') !== undefined ? value : streamOf(cx, value),
  _next: nextOf,
  _send: (cx, stream: Stream, value: Value) => ((mailboxOf(stream).sent = value), nextOf(cx, stream)),
  _throw: (cx, stream: Stream, exception: Value) =>
    after(start(errorOf(cx, exception)), (error) => {
      mailboxOf(stream).thrown = Object.assign(error, { raisedAt: cx.m.span });
      return nextOf(cx, stream);
    }),
  _zip: (cx, lists: readonly Value[]) =>
    after(
      collect(lists.length, (i) => streamOf(cx, lists[i])),
      zipped,
    ),
  _enumerate(cx, items: Value, first: Value) {
    let i = indexOf(cx, first);
    const numbered = (item: Value | undefined): Value | undefined => (item === undefined ? undefined : [i++, item]);
    return after(streamOf(cx, items), (stream) => new Stream(() => after(stream.next(), numbered)));
  },
  _map(cx, f: Value, rows: Stream) {
    const apply = (row: Value | undefined): Step<Value | undefined> =>
      row === undefined ? undefined : call(cx, f, row as Value[]);
    return new Stream(() => after(rows.next(), apply));
  },
  /** The positions of the keys in order, or `None` unless they are all integers, or tuples of as many. */
  _order_of_integers(_cx, keys: readonly Value[], sign: number) {
    const positions = keys.map((_key, i) => i);
    if (keys.every((key) => typeof key === 'number')) return positions.sort((i, j) => sign * (keys[i] - keys[j]));
    const rows = keys.map((key) => (isTupleValue(key) ? sortKey(key) : undefined));
    if (!rows.every((row): row is number[] => row !== undefined && row.length === rows[0]?.length)) return NONE;
    return positions.sort((i, j) => sign * rows[i].reduce((lead, part, k) => lead || part - rows[j][k], 0));
  },
  _append(cx, list: Value, item: Value) {
    requireRoom(changedItems(cx, standsFor(list) as List).push(item));
    return NONE;
  },
  _range(_cx, style: string, bounds: readonly Value[]) {
    if (bounds.length < 1 || bounds.length > 3) fail('TypeError', `it takes 1 to 3 bounds, and got ${bounds.length}`);
    if (bounds[2] === 0) fail('ValueError', 'the step cannot be zero');
    const [start, stop, step = 1] = bounds.length === 1 ? [0, ...bounds] : bounds;
    return new Range(start, stop, step, style);
  },
  _parts_of: (_cx, value: Range | Slice) =>
    value instanceof Range ? [value.start, value.stop, value.step] : value.parts,
  _slice: (_cx, ...parts: Value[]) => new Slice(parts),
  _slice_bounds: sliceBounds,
  _set: (cx, items: Value) => after(itemsOf(cx, items), (all) => setOf(cx, all)),
  _add: (cx, set: Value, item: Value) => (putEntry(cx, changedEntries(cx, standsFor(set) as Dict), item, NONE), NONE),
  _entries: (_cx, table: Value) => new List(pairsOf(table)),
});
