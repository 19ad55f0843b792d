import { isTermLeaf } from '../../../algebra/term.ts';
import { printed } from '../../../machine/printed.ts';
import { UnknownOperand } from '../../../machine/signals.ts';
import { atOnce } from '../../../machine/step.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { attributesOf, typeName } from './attribute.ts';
import { call } from './call.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { Split } from './merge.ts';
import { binary, holds } from './operator.ts';
import { inSetOrder } from './set-order.ts';
import {
  BigInteger,
  Dict,
  Entries,
  Instance,
  type Key,
  List,
  NONE,
  type Pair,
  UNBOUND,
  plainNumberOf,
  standsFor,
} from './value.ts';
import { note } from './variable.ts';

/** The most items of a sequence, and characters of a string, that a program may build. */
const MOST_ITEMS = 2 ** 22;

export function requireRoom(length: number): void {
  if (length > MOST_ITEMS)
    fail('MemoryError', `this has ${length} items, and the limit is ${MOST_ITEMS.toLocaleString('en')}`);
}

/** Passes an unknown value on, as the result of whatever asked for it. */
export function known<T extends Value>(value: T): Exclude<T, Unknown> {
  if (value instanceof Unknown) throw new UnknownOperand(value.cause);
  return value as Exclude<T, Unknown>;
}

export function listItems(list: List): readonly Value[] {
  return known(list.contents.value) as readonly Value[];
}

/** Of a tuple, or of a list whose contents are known. */
export function plainItems(value: Value): readonly Value[] | undefined {
  const items = value instanceof List ? value.contents.value : value;
  return isTupleValue(items) ? items : undefined;
}

/** Of a dictionary or a set whose contents are known. */
export function plainEntries(value: Value): Entries['map'] | undefined {
  const entries = value instanceof Dict && value.owner === undefined ? value.contents.value : undefined;
  return entries instanceof Entries ? entries.map : undefined;
}

export function changedItems(cx: Context, list: List): Value[] {
  if (note(cx, list.contents)) list.contents.value = [...listItems(list)];
  return listItems(list) as Value[];
}

function attributeEntries(owner: Value): Entries {
  const fields = (attributesOf(owner)?.values() ?? []).filter(
    ({ name, value }) => name !== '__value__' && value !== UNBOUND,
  );
  return new Entries(
    new Map(fields.map(({ name, value }) => [keyOfText(name), [name, value instanceof Split ? value.inside : value]])),
  );
}

export function entriesOf(table: Dict): Entries['map'] {
  if (table.owner !== undefined) table.contents.value = attributeEntries(table.owner);
  return (known(table.contents.value) as Entries).map;
}

export function keysOf(table: Dict): Value[] {
  const keys = [...entriesOf(table).values()].map(([key]) => key);
  return table.kind === 'set' && keys.every((key) => typeof key === 'number') ? inSetOrder(keys) : keys;
}

/** For `**value`. */
export function pairsOf(value: Value): Pair[] {
  const table = known(standsFor(value));
  return table instanceof Dict ? [...entriesOf(table).values()] : fail('TypeError', '** needs a dict');
}

export function changedEntries(cx: Context, table: Dict): Entries['map'] {
  if (note(cx, table.contents)) table.contents.value = new Entries(new Map(entriesOf(table)));
  return entriesOf(table);
}

export function identityOf(cx: Context, value: object): number {
  if (!cx.identities.has(value)) cx.identities.set(value, ++cx.identified);
  return cx.identities.get(value) ?? 0;
}

/** A string is its own key, and the keys of other values start with this. */
const MARK = '\0';

export const keyOfText = (text: string): string => (text.startsWith(MARK) ? `${MARK}"${text}` : text);

/** The first object that was used as a key among those that its own `__hash__` and `__eq__` make equal to this one. */
function firstEqual(cx: Context, value: Instance, hash: Value): Instance {
  const code = keyOf(cx, atOnce(call(cx, hash, [value])));
  const others = cx.hashed.get(code) ?? [];
  const isEqual = (other: Instance): boolean =>
    other === value || atOnce(holds(cx, atOnce(binary(cx, '==', other, value))));
  return others.find(isEqual) ?? (cx.hashed.set(code, [...others, value]), value);
}

/** A class that says what is equal, and not how it is hashed, cannot be. */
const definesEquality = ({ type }: Instance): boolean =>
  type.order.some(({ scope, attributes }) => !scope.frame.isLibrary && attributes.has('__eq__'));

function spelled(cx: Context, given: Value): string {
  const value = known(standsFor(given));
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (value instanceof BigInteger) return String(value.value);
  if (plainNumberOf(value) !== undefined) return String(plainNumberOf(value));
  if (isTupleValue(value)) return `(${value.map((item) => spelled(cx, item)).join()})`;
  const hash = value instanceof Instance ? value.type.find('__hash__') : undefined;
  const lacksHash = hash === undefined && value instanceof Instance && definesEquality(value);
  if (value instanceof List || hash === NONE || lacksHash || (value instanceof Dict && value.kind === 'dict'))
    fail('TypeError', `unhashable type: '${typeName(cx, value)}'`);
  if (value instanceof Dict)
    return `{${[...entriesOf(value).keys()]
      .map((key) => JSON.stringify(key))
      .sort()
      .join()}}`;
  if (hash !== undefined) return `#${identityOf(cx, firstEqual(cx, value as Instance, hash))}`;
  return isTermLeaf(value) || (value instanceof Scalar && value.constant)
    ? printed(value, 0)
    : `#${identityOf(cx, value)}`;
}

export function keyOf(cx: Context, given: Value): Key {
  const value = typeof given === 'object' ? standsFor(given) : given;
  if (typeof value === 'string') return keyOfText(value);
  const number = value instanceof Scalar && value.constant && !value.wide ? value.data : plainNumberOf(value);
  return typeof number === 'number' && !(value instanceof BigInteger) ? number : MARK + spelled(cx, value);
}

/** Of two keys that are equal, as 1 and `True` are, the first stays. */
export function putEntry(cx: Context, map: Entries['map'], key: Value, value: Value): void {
  const own = keyOf(cx, key);
  map.set(own, [map.get(own)?.[0] ?? key, value]);
}

export function tableOf(cx: Context, kind: Dict['kind'], pairs: Iterable<Pair>): Dict {
  const map: Entries['map'] = new Map();
  for (const pair of pairs) putEntry(cx, map, pair[0], pair[1]);
  return new Dict(kind, map);
}

export function setOf(cx: Context, items: readonly Value[]): Dict {
  return tableOf(
    cx,
    'set',
    items.map((item) => [item, NONE]),
  );
}
