import { CHAR, DOUBLE, FLOAT, INT, LONG, type ScalarType, UINT, ULONG } from '../../../numerics/scalar-type.ts';
import type { Pointer } from '../../../tensor/iterator.ts';
import { Scalar, wideScalar } from '../../../tensor/scalar.ts';
import { convert, placeholder, truth } from '../../runtime/conversion.ts';
import { nullPointer } from '../../runtime/heap.ts';
import { type Call, type Definition, constantOf, fn } from '../../runtime/library/builtin.ts';
import { cString, emit, formatted, noted } from '../../runtime/library/printing.ts';
import type { Machine } from '../../runtime/machine.ts';
import { copyElements, forget, read, store, write } from '../../runtime/memory.ts';
import { operate } from '../../runtime/operators.ts';
import { printed } from '../../runtime/printed.ts';
import { Halt, Unsupported } from '../../runtime/signals.ts';
import { VOID, ValueType, isScalarType } from '../../runtime/type.ts';
import { Address, NOTHING, Stored, Unknown, type Value, intValue } from '../../runtime/value.ts';
import { contextOf } from '../context.ts';
import { Stream } from './stream.ts';

const text = (c: Call, i: number): string => cString(c.m, c.value(i)) ?? c.text(i);

export function fillElements(m: Machine, start: Pointer, count: number, value: Value): Value {
  if (!start.buffer.held || !(count >= 0)) forget(m, start.buffer, 'it was filled over a length that is not known');
  else for (let i = 0; i < Math.min(count, start.buffer.bits); i++) write(m, start.element(i), value);
  return NOTHING;
}

/** As `memcpy` if the types agree; otherwise each element is converted. */
function copyRange(m: Machine, to: Pointer, from: Pointer, count: number): Value {
  if (to.type.name === from.type.name) copyElements(m, from, to, count * to.type.bits);
  else if (!from.buffer.held || !to.buffer.held || !(count >= 0)) forget(m, to.buffer, from.buffer.reason);
  else for (let i = 0; i < count; i++) write(m, to.element(i), read(m, from.element(i)));
  return NOTHING;
}

export function copyBytes(c: Call): Value {
  copyElements(c.m, c.args[1] instanceof Unknown ? c.args[1] : c.pointer(1), c.pointer(0), 8 * c.number(2));
  return intValue(0);
}

export function setBytes(c: Call): Value {
  const bytes = c.number(2);
  const wide = bytes % 4 === 0 && !Number.isNaN(c.number(1));
  fillElements(
    c.m,
    c.pointer(0).with({ type: wide ? UINT : CHAR }),
    wide ? bytes / 4 : bytes,
    wide ? new Scalar(UINT, (c.number(1) & 0xff) * 0x01010101) : c.value(1),
  );
  return intValue(0);
}

/** A vector keeps its buffer while that is large enough, and doubles it when it grows by a little. */
function resize(c: Call): Value {
  const [items, count, wanted] = [c.pointer(0), c.number(1), c.number(2)];
  const { buffer, type } = items;
  if (wanted * type.bits <= buffer.bits) return items;
  const grown = c.m.heap.allocate({
    space: buffer.space,
    type,
    count: Math.max(wanted, wanted === count + 1 ? 2 * count : 0),
    zeroed: true,
  });
  grown.buffer.name = buffer.name;
  if (count !== 0) copyElements(c.m, items, grown, count * type.bits);
  return grown;
}

function scan(c: Call): Value {
  let rest = text(c, 0);
  let assigned = 0;
  for (const [, literal, letter] of text(c, 1).matchAll(/([^%]*)%[lhz]*([diufgcs])/g)) {
    const found = (
      letter === 'c'
        ? /^[^]/
        : letter === 's'
          ? /^\s*\S+/
          : 'fg'.includes(letter)
            ? /^\s*[-+]?[\d.]+(e[-+]?\d+)?/i
            : /^\s*[-+]?\d+/
    ).exec(rest.slice(literal.trim().length));
    if (!found || !rest.startsWith(literal.trim())) break;
    if (letter === 's') throw new Unsupported('%s is not read');
    const target = c.value(2 + assigned++);
    store(
      c.m,
      target instanceof Address ? target.target : new Stored(c.pointer(1 + assigned)),
      new Scalar(DOUBLE, letter === 'c' ? found[0].charCodeAt(0) : Number(found[0])),
    );
    rest = rest.slice(literal.trim().length + found[0].length);
  }
  return intValue(assigned);
}

const generators = new WeakMap<Machine, number[]>();

/** glibc's `rand`: a lagged sum, seeded by a Lehmer generator. */
function seeded(seed: number): number[] {
  const state = [seed || 1];
  for (let i = 1; i < 31; i++) state.push((state[i - 1] * 16807) % 2147483647);
  state.push(...state.slice(0, 3));
  for (let i = 0; i < 310; i++) nextRandom(state);
  return state;
}

function nextRandom(state: number[]): number {
  const next = (state[3] + state[31]) >>> 0;
  state.shift();
  state.push(next);
  return next >>> 1;
}

function random({ m }: Call): Value {
  if (m.trace.shortcuts.size > 0 || m.uncertainty !== undefined)
    return new Unknown('it is a random number, drawn after others that were skipped', INT);
  const state = generators.get(m) ?? seeded(1);
  generators.set(m, state);
  return intValue(nextRandom(state));
}

function limit(type: ScalarType, which: string): Value {
  if (type.category !== 'float') {
    const top = 1n << BigInt(type.bits - Number(type.signed));
    return wideScalar(type, [which === 'max' ? top - 1n : type.signed ? -top : 0n], true);
  }
  const [smallest, largest] =
    type === FLOAT ? [2 ** -126, 2 ** 128 - 2 ** 104] : type === DOUBLE ? [2 ** -1022, Number.MAX_VALUE] : [];
  if (smallest === undefined || largest === undefined)
    throw new Unsupported(`the limits of ${type.name} are not modelled`);
  return new Scalar(type, which === 'min' ? smallest : which === 'max' ? largest : -largest, true);
}

function stop({ m }: Call, why: string): Value {
  if (m.uncertainty !== undefined || m.unevaluated > 0) return NOTHING;
  throw new Halt(why, m.span.line);
}

function parsed(name: string, type: ScalarType): Definition {
  return fn(`${name}(text)`, 'As in C.', (c) =>
    convert(
      c.m,
      new Scalar(DOUBLE, (type.category === 'float' ? parseFloat(text(c, 0)) : parseInt(text(c, 0), 10)) || 0),
      type,
    ),
  );
}

const distance = (c: Call): number => constantOf(operate(c.m, '-', c.pointer(1), c.pointer(0)));

export const libcFunctions: readonly Definition[] = [
  fn('assert(condition)', 'Stops the program if the condition is false.', (c) => {
    const holds = truth(c.m, c.value(0));
    const failing = holds instanceof Unknown ? undefined : c.m.mask.where(holds, false);
    if (!failing || c.m.uncertainty !== undefined || c.m.unevaluated > 0) return NOTHING;
    if (contextOf(c.m).inputs.isGuessing) {
      c.m.report('warning', 'this assert fails under the assumed inputs. Set them to what the code is written for');
      return NOTHING;
    }
    return c.m.halt(`the program stops here: this assert fails${c.m.launch ? ` in thread ${failing.first}` : ''}`);
  }),
  fn('exit(status)', 'Ends the program.', (c) => stop(c, 'the program exits here')),
  fn('abort()', 'Ends the program.', (c) => stop(c, 'the program aborts here')),
  fn('puts(text)', 'As in C.', (c) => emit(c.m, () => `${text(c, 0)}\n`)),
  fn('putchar(c)', 'As in C.', (c) =>
    emit(c.m, (lane) => noted(c.m, c.value(0), printed(convert(c.m, c.args[0], CHAR), lane))),
  ),
  fn('fprintf(file, format, values…)', 'As in C.', (c) =>
    c.args[0] instanceof Stream && c.args[0].target === 'output' ? emit(c.m, (lane) => formatted(c, 1, lane)) : NOTHING,
  ),
  fn(
    'snprintf(buffer, size, format, values…)',
    'As in C.',
    (c) => {
      const made = formatted(c, 2, c.m.mask.first);
      [...made.slice(0, c.number(1) - 1), '\0'].forEach((character, i) =>
        write(c.m, c.pointer(0).element(i), character.charCodeAt(0)),
      );
      return intValue(made.length);
    },
    (args) => args[0],
  ),
  ...['fflush(file)', 'free(pointer)'].map((signature) => fn(signature, 'As in C.', () => NOTHING)),
  fn('sscanf(text, format, places…)', 'As in C.', scan, (args) => args.slice(2)),
  ...Object.entries({ atoi: INT, stoi: INT, atol: LONG, stol: LONG, atof: DOUBLE, stof: FLOAT, stod: DOUBLE }).map(
    ([name, type]) => parsed(name, type),
  ),
  fn('strcmp(a, b)', 'As in C.', (c) => intValue(text(c, 0) < text(c, 1) ? -1 : Number(text(c, 0) > text(c, 1)))),
  fn('strlen(text)', 'As in C.', (c) => new Scalar(ULONG, text(c, 0).length)),
  fn('to_string(number)', 'As in C++.', (c) => printed(c.scalar(0), c.m.mask.first)),
  fn('malloc(bytes)', 'As in C.', (c) => c.m.heap.allocate({ space: 'host', type: VOID, count: c.number(0) })),
  fn('calloc(count, bytes)', 'As in C.', (c) =>
    c.m.heap.allocate({ space: 'host', type: VOID, count: c.number(0) * c.number(1), zeroed: true }),
  ),
  fn('memcpy(to, from, bytes)', 'As in C.', copyBytes),
  fn('memset(to, byte, bytes)', 'As in C.', setBytes),
  fn('rand()', 'As in the GNU C library.', random),
  fn('srand(seed)', 'As in the GNU C library.', (c) => (generators.set(c.m, seeded(constantOf(c.value(0)))), NOTHING)),
  ...['move(x)', 'forward<T>(x)', 'as_const(x)'].map((signature) =>
    fn(signature, 'As in C++.', (c) => c.refs[0] ?? c.value(0)),
  ),
  fn('declval<T>()', 'Any value of the type, for use in decltype.', (c) =>
    placeholder(c.m, c.type(0), 'it stands for any value of its type'),
  ),
  fn(
    'std::fill(first, last, value)',
    'As in C++.',
    (c) => fillElements(c.m, c.pointer(0), distance(c), c.value(2)),
    (args) => args[0],
  ),
  fn(
    'std::fill_n(first, count, value)',
    'As in C++.',
    (c) => fillElements(c.m, c.pointer(0), c.number(1), c.value(2)),
    (args) => args[0],
  ),
  fn(
    'std::copy(first, last, to)',
    'As in C++.',
    (c) => copyRange(c.m, c.pointer(2), c.pointer(0), distance(c)),
    (args) => args[2],
  ),
  fn('__allocate<T, OnDevice>(count)', '', (c) =>
    c.m.heap.allocate({
      space: c.index(1) ? 'global' : 'host',
      type: c.templateArgs[0] instanceof Unknown ? c.templateArgs[0] : c.type(0),
      count: c.number(0),
      zeroed: true,
    }),
  ),
  fn('__resize(items, count, wanted)', '', resize),
  fn('__fill(items, count, value)', '', (c) => fillElements(c.m, c.pointer(0), c.number(1), c.value(2))),
  fn(
    '__copy(to, from, count)',
    '',
    (c) => copyRange(c.m, c.pointer(0), c.pointer(1), c.number(2)),
    (args) => args[0],
  ),
  fn('__extent(array)', '', (c) => intValue(c.pointer(0).extent ?? 0)),
  fn('__limit<T>(which)', '', (c) => {
    const type = c.type(0);
    return isScalarType(type) ? limit(type, c.text(0)) : new Unknown(`the limits of ${type.name} are not modelled`);
  }),
];

export const libcValues: Readonly<Record<string, Value>> = {
  NULL: nullPointer(VOID),
  nullptr_t: VOID,
  string: new ValueType(''),
  string_view: new ValueType(''),
  EXIT_SUCCESS: intValue(0, true),
  EXIT_FAILURE: intValue(1, true),
  RAND_MAX: limit(INT, 'max'),
  INT_MAX: limit(INT, 'max'),
  INT_MIN: limit(INT, 'min'),
  UINT_MAX: limit(UINT, 'max'),
  FLT_MAX: limit(FLOAT, 'max'),
  INFINITY: new Scalar(FLOAT, Infinity, true),
  NAN: new Scalar(FLOAT, NaN, true),
  M_PI: new Scalar(DOUBLE, Math.PI, true),
  M_LOG2E: new Scalar(DOUBLE, Math.LOG2E, true),
};
