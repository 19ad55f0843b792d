import { CuteError } from '../../../algebra/error.ts';
import { ULONG } from '../../../numerics/scalar-type.ts';
import { Scalar, wideScalar } from '../../../tensor/scalar.ts';
import { Builtin, type Call, constantOf, fn } from '../../../cute/builtin.ts';
import { cString } from '../../../cute/printing.ts';
import { LIMITS } from '../../../machine/limits.ts';
import type { Machine } from '../../../machine/machine.ts';
import { store } from '../../../machine/memory.ts';
import { UnknownOperand } from '../../../machine/signals.ts';
import { type Result, Unknown, type Value, boolValue, isRef } from '../../../machine/value.ts';
import { characterAt } from '../compile/member.ts';

// A `std::string` is one immutable value here, so a method that changes it assigns the variable.

export const NO_POSITION = wideScalar(ULONG, [-1n], true);

const sizeValue = (n: number): Value => (n < 0 ? NO_POSITION : new Scalar(ULONG, n));

/** The text of `(text)`, `(character)` or `(count, character)`. */
export function textFrom(m: Machine, args: readonly Value[]): string {
  const [first = '', second] = args;
  const unknown = args.find((arg) => arg instanceof Unknown);
  if (unknown) throw new UnknownOperand(unknown.cause);
  const text = cString(m, first);
  if (text !== undefined) return second === undefined ? text : text.slice(0, constantOf(second));
  const character = String.fromCharCode(constantOf(second ?? first) & 0xff);
  const length = second === undefined ? 1 : constantOf(first);
  if (!(length >= 0 && length <= LIMITS.outputCharacters.inspect))
    throw new CuteError(`a string has 0 to ${LIMITS.outputCharacters.inspect} characters here, and this has ${length}`);
  return character.repeat(length);
}

const amount = (c: Call, i: number, fallback: number): number => (c.args.length > i ? constantOf(c.args[i]) : fallback);

const READERS: Readonly<Record<string, (text: string, c: Call) => Value>> = {
  c_str: (text) => text,
  data: (text) => text,
  size: (text) => sizeValue(text.length),
  length: (text) => sizeValue(text.length),
  empty: (text) => boolValue(text === ''),
  front: (text) => characterAt(text, 0),
  back: (text) => characterAt(text, text.length - 1),
  at: (text, c) => characterAt(text, amount(c, 1, 0)),
  substr: (text, c) => text.slice(amount(c, 1, 0)).slice(0, amount(c, 2, Infinity)),
  find: (text, c) => sizeValue(text.indexOf(textFrom(c.m, [c.value(1)]), amount(c, 2, 0))),
  rfind: (text, c) => sizeValue(text.lastIndexOf(textFrom(c.m, [c.value(1)]), amount(c, 2, Infinity))),
};

const WRITERS: Readonly<Record<string, (text: string, c: Call) => string>> = {
  append: (text, c) => text + textFrom(c.m, c.args.slice(1)),
  push_back: (text, c) => text + textFrom(c.m, c.args.slice(1)),
  assign: (_text, c) => textFrom(c.m, c.args.slice(1)),
  insert: (text, c) => text.slice(0, amount(c, 1, 0)) + textFrom(c.m, c.args.slice(2)) + text.slice(amount(c, 1, 0)),
  erase: (text, c) => text.slice(0, amount(c, 1, 0)) + text.slice(amount(c, 1, 0) + amount(c, 2, Infinity)),
  pop_back: (text) => text.slice(0, -1),
  clear: () => '',
  reserve: (text) => text,
};

function rewrite(c: Call, change: (text: string, c: Call) => string): Result {
  const [place] = c.refs;
  if (!isRef(place)) return change(c.text(0), c);
  const old = c.text(0);
  store(c.m, place, new Unknown('a change to the string was not followed'));
  store(c.m, place, change(old, c));
  return place;
}

export function stringMethod(name: string): Builtin | undefined {
  if (Object.hasOwn(READERS, name)) return new Builtin(fn(name, '', (c) => READERS[name](c.text(0), c)));
  return Object.hasOwn(WRITERS, name) ? new Builtin(fn(name, '', (c) => rewrite(c, WRITERS[name]))) : undefined;
}
