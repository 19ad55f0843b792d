import type { Run } from '../../../machine/signals.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { callSpecial, typeName } from '../compile/attribute.ts';
import { call } from '../compile/call.ts';
import {
  changedEntries,
  changedItems,
  entriesOf,
  keyOf,
  listItems,
  plainItems,
  requireRoom,
  tableOf,
} from '../compile/collection.ts';
import type { Context } from '../compile/context.ts';
import { fail } from '../compile/error.ts';
import { boundsOf, itemsOf, readyItems, streamOf } from '../compile/iteration.ts';
import { sliceBounds } from '../compile/subscript.ts';
import { List, NONE, Range, Slice, Stream, TRUE, Dict, isFlag, standsFor } from '../compile/value.ts';
import { natives } from './native.ts';

function* lengthOf(cx: Context, value: Value): Run<Value> {
  if (value instanceof Unknown) return new Unknown(value.reason);
  if (value instanceof Dict || value instanceof Range)
    return value instanceof Dict ? entriesOf(value).size : boundsOf(cx, value).length;
  const length = readyItems(cx, value)?.length ?? (yield* callSpecial(cx, value, '__len__', []));
  return (
    length ??
    (standsFor(value) === value
      ? fail('TypeError', `a \`${typeName(cx, value)}\` has no length`)
      : yield* lengthOf(cx, standsFor(value)))
  );
}

function* listOf(cx: Context, items: Value): Run<Value> {
  return new List([...(yield* itemsOf(cx, items))]);
}

/** Undefined unless all are integers or truth values. */
function sortKey(key: readonly Value[]): number[] | undefined {
  const parts = key.map((part) => (isFlag(part) ? Number(part === TRUE) : part));
  return parts.every((part) => typeof part === 'number') ? parts : undefined;
}

export const collectionNatives = natives(
  {
    _len: (cx, value: Value) => plainItems(value)?.length ?? lengthOf(cx, value),
    _tuple: (cx, value: Value) =>
      value instanceof List ? [...listItems(value)] : (readyItems(cx, value) ?? itemsOf(cx, value)),
    _list(cx, value: Value) {
      const items = readyItems(cx, value);
      return items ? new List([...items]) : listOf(cx, value);
    },
    _iter: streamOf,
    *_next(_cx, stream: Stream, fallback?: Value) {
      return (yield* stream.next()) ?? fallback ?? fail('StopIteration', 'the iterator has no more items');
    },
    *_zip(cx, lists: readonly Value[]) {
      const streams: Stream[] = [];
      for (const list of lists) streams.push(yield* streamOf(cx, list));
      return new Stream(function* () {
        const row: Value[] = [];
        for (const stream of streams) {
          const item = yield* stream.next();
          if (item === undefined) return undefined;
          row.push(item);
        }
        return row.length > 0 ? row : undefined;
      });
    },
    _map(cx, f: Value, rows: Stream) {
      return new Stream(function* () {
        const row = yield* rows.next();
        return row === undefined ? undefined : yield* call(cx, f, row as Value[]);
      });
    },
    /** The positions of the keys in order, or `None` unless they are all integers, or tuples of as many. */
    _order_of_integers(_cx, keys: readonly Value[], sign: number) {
      const positions = keys.map((_key, i) => i);
      if (keys.every((key) => typeof key === 'number')) return positions.sort((i, j) => sign * (keys[i] - keys[j]));
      const rows = keys.map((key) => (isTupleValue(key) ? sortKey(key) : undefined));
      if (!rows.every((row): row is number[] => row !== undefined && row.length === rows[0]?.length)) return NONE;
      return positions.sort((i, j) => sign * rows[i].reduce((lead, part, k) => lead || part - rows[j][k], 0));
    },
    _append(cx, list: List, item: Value) {
      requireRoom(changedItems(cx, list).push(item));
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
    *_set(cx, items: Value) {
      return tableOf(
        'set',
        (yield* itemsOf(cx, items)).map((item) => [item, NONE]),
      );
    },
    _add: (cx, set: Dict, item: Value) => (changedEntries(cx, set).set(keyOf(item), [item, NONE]), NONE),
    _entries: (_cx, table: Dict) => new List([...entriesOf(table).values()]),
  },
  ['_len', '_tuple', '_list', '_order_of_integers', '_range', '_parts_of', '_entries'],
);
