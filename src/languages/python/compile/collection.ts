import { isTermLeaf } from '../../../algebra/term.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { printed } from '../../../machine/printed.ts';
import { UnknownOperand } from '../../../machine/signals.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { Entries, BigInteger, Instance, List, Dict, plainNumberOf, standsFor } from './value.ts';
import { note } from './variable.ts';

/** The most items of a sequence, and characters of a string, that a program may build. */
const MOST_ITEMS = 2 ** 22;

export function requireRoom(length: number): void {
  if (length > MOST_ITEMS)
    fail('MemoryError', `this has ${length} items, and the limit is ${MOST_ITEMS.toLocaleString('en')}`);
}

/** Passes an unknown value on, as the result of whatever asked for it. */
export function known<T extends Value>(value: T): Exclude<T, Unknown> {
  if (value instanceof Unknown) throw new UnknownOperand(value.reason);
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

/** Of a dictionary whose contents are known. */
export function plainEntries(value: Value): Entries['map'] | undefined {
  const entries = value instanceof Dict && value.kind === 'dict' ? value.contents.value : undefined;
  return entries instanceof Entries ? entries.map : undefined;
}

export function changedItems(cx: Context, list: List): Value[] {
  if (note(cx, list.contents)) list.contents.value = [...listItems(list)];
  return listItems(list) as Value[];
}

export function entriesOf(table: Dict): Entries['map'] {
  return (known(table.contents.value) as Entries).map;
}

export function changedEntries(cx: Context, table: Dict): Entries['map'] {
  if (note(cx, table.contents)) table.contents.value = new Entries(new Map(entriesOf(table)));
  return entriesOf(table);
}

const identities = new WeakMap<object, number>();
let identified = 0;

export function identityOf(value: object): number {
  if (!identities.has(value)) identities.set(value, ++identified);
  return identities.get(value) ?? 0;
}

/** Equal for equal keys of a dictionary. */
export function keyOf(given: Value): string {
  const value = known(standsFor(given));
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (typeof value === 'number' || value instanceof BigInteger)
    return String(typeof value === 'number' ? value : value.value);
  if (plainNumberOf(value) !== undefined) return String(plainNumberOf(value));
  if (isTupleValue(value)) return `(${value.map(keyOf).join()})`;
  if (value instanceof List || (value instanceof Dict && value.kind === 'dict'))
    fail('TypeError', `unhashable type: '${value.name}'`);
  if (value instanceof Instance && value.type.find('__frozen__') !== undefined)
    return `${identityOf(value.type)}${keyOf(value.attributes.values().map((field) => field.value))}`;
  return isTermLeaf(value) || (value instanceof Scalar && value.constant) ? printed(value, 0) : `#${identityOf(value)}`;
}

export function tableOf(kind: Dict['kind'], pairs: Iterable<readonly [Value, Value]>): Dict {
  const map: Entries['map'] = new Map();
  for (const pair of pairs) map.set(keyOf(pair[0]), pair);
  return new Dict(kind, map);
}
