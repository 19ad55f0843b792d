import type { Run } from '../../runtime/signals.ts';
import type { Value } from '../../runtime/value.ts';
import type { Keywords } from '../call.ts';
import { entriesOf, known } from '../collection.ts';
import type { Context } from '../context.ts';
import { fail } from '../error.ts';
import { plainText } from '../text.ts';
import { Native, type NativeBody, type Table, standsFor } from '../value.ts';

/** Only the library's Python calls a native, so each may declare the kinds of value that it is given. */
type Body = (cx: Context, ...args: never[]) => Value | Run<Value>;

/** The queries are those that are listed, and those whose names start with `_is` or end with `_parts`. */
export function natives<Name extends string>(
  bodies: Readonly<Record<Name, Body>>,
  queries: readonly NoInfer<Name>[] = [],
): Native[] {
  return Object.entries<Body>(bodies).map(
    ([name, body]) => new Native(name, body as NativeBody, /^_is|_parts$/.test(name) || queries.includes(name as Name)),
  );
}

/** For an argument that comes straight from the user. */
export function expect<T extends Value>(given: Value, kind: abstract new (...args: never[]) => T, what: string): T {
  const value: Value = known(standsFor(given));
  return value instanceof kind
    ? value
    : fail('TypeError', `expected ${what}, but got ${plainText(value, undefined, true)}`);
}

export function text(given: Value): string {
  const value = known(standsFor(given));
  return typeof value === 'string'
    ? value
    : fail('TypeError', `expected a string, but got ${plainText(value, undefined, true)}`);
}

export function keywordsOf(table: Table): Keywords {
  return new Map([...entriesOf(table).values()].map(([key, value]) => [text(key), value]));
}
