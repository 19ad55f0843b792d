import type { Step } from '../../../machine/step.ts';
import type { Value } from '../../../machine/value.ts';
import type { Keywords } from '../compile/call.ts';
import { entriesOf, known } from '../compile/collection.ts';
import type { Context } from '../compile/context.ts';
import { fail } from '../compile/error.ts';
import { plainText } from '../compile/text.ts';
import { type Dict, Native, type NativeBody, standsFor } from '../compile/value.ts';

/** Only the library's Python calls a native, so each may declare the kinds of value that it is given. */
type Body = (cx: Context, ...args: never[]) => Step<Value>;

export function natives(bodies: Readonly<Record<string, Body>>): Native[] {
  return Object.entries(bodies).map(([name, body]) => new Native(name, body as NativeBody));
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

export function keywordsOf(table: Dict): Keywords {
  return new Map([...entriesOf(table).values()].map(([key, value]) => [text(key), value]));
}
