import { type Call, type Definition, constantOf, fn } from '../../../cute/builtin.ts';
import { emit, formatted, noted } from '../../../cute/printing.ts';
import { promoted } from '../../../machine/arithmetic.ts';
import { convert, truth } from '../../../machine/conversion.ts';
import { checkFree, checkHostRange } from '../../../machine/guard.ts';
import { isNull, nullPointer } from '../../../machine/heap.ts';
import type { Machine } from '../../../machine/machine.ts';
import { copyElements, store, write } from '../../../machine/memory.ts';
import { operateOnOne } from '../../../machine/operators.ts';
import { printed } from '../../../machine/printed.ts';
import { Halt, Unsupported } from '../../../machine/signals.ts';
import { PointerType, VOID, ValueType } from '../../../machine/type.ts';
import { Address, NOTHING, Stored, Unknown, type Value, intValue } from '../../../machine/value.ts';
import {
  CHAR,
  DOUBLE,
  FLOAT,
  INT,
  LONG,
  type ScalarType,
  UINT,
  ULONG,
  scalarType,
} from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar, convertScalar } from '../../../tensor/scalar.ts';
import { contextOf } from '../compile/context.ts';
import { Stream } from '../compile/stream.ts';
import { LibraryTemplate } from '../types/library-template.ts';
import { cStringFunctions, textAt } from './c-string.ts';
import { fillElements } from './intrinsics.ts';
import { limit } from './numeric-limit.ts';

/** In a kernel, the widths of these accesses are not written down, so they get no count. */
function noteBytewise({ m, args }: Call): void {
  for (const arg of args) {
    if (arg instanceof Pointer && m.watches(arg))
      m.gap('the compiler picks the instructions of memcpy and memset', arg);
  }
}

/** `isRuntime` for CUDA's own functions, which free what its allocators gave. */
export function freeMemory({ m, args: [pointer] }: Call, isRuntime = false): Value {
  if (!(pointer instanceof Pointer) || isNull(pointer) || m.launch || m.uncertainty !== undefined || m.unevaluated > 0)
    return intValue(0);
  checkFree(m, pointer, isRuntime);
  pointer.buffer.freed ??= { line: m.span.line, launches: m.trace.launches.length };
  return intValue(0);
}

function allocateOnHost(m: Machine, bytes: number, zeroed: boolean): Pointer {
  const pointer = m.heap.allocate({ space: 'host', type: VOID, count: bytes, zeroed });
  if (!m.launch) pointer.buffer.owner = 'host';
  return pointer;
}

/** `isDirect` unless the CUDA runtime does it, which can reach the device's memory. */
export function copyBytes(c: Call, isDirect = false): Value {
  noteBytewise(c);
  c.args
    .slice(0, 2)
    .forEach((arg, i) => arg instanceof Pointer && checkHostRange(c.m, arg, c.number(2), i === 0, isDirect));
  copyElements(c.m, c.args[1] instanceof Unknown ? c.args[1] : c.pointer(1), c.pointer(0), 8 * c.number(2));
  return intValue(0);
}

export function setBytes(c: Call, isDirect = false): Value {
  noteBytewise(c);
  const bytes = c.number(2);
  if (!checkHostRange(c.m, c.pointer(0), bytes, true, isDirect)) return intValue(0);
  const wide = bytes % 4 === 0 && !Number.isNaN(c.number(1));
  fillElements(
    c.m,
    c.pointer(0).with({ type: wide ? UINT : CHAR }),
    wide ? bytes / 4 : bytes,
    wide ? new Scalar(UINT, (c.number(1) & 0xff) * 0x01010101) : c.value(1),
  );
  return intValue(0);
}

function scan(c: Call): Value {
  let rest = textAt(c, 0);
  let assigned = 0;
  for (const [, literal, letter] of textAt(c, 1).matchAll(/([^%]*)%[lhz]*([diufgcs])/g)) {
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
  const state = (contextOf(m).random ??= seeded(1));
  return intValue(nextRandom(state));
}

function stop({ m }: Call, why: string): Value {
  if (m.uncertainty !== undefined || m.unevaluated > 0) return NOTHING;
  throw new Halt(why, m.span.line);
}

function parsed(name: string, type: ScalarType): Definition {
  return fn(`${name}(text)`, 'As in C.', (c) =>
    convert(
      c.m,
      new Scalar(
        DOUBLE,
        (type.category === 'float'
          ? parseFloat(textAt(c, 0))
          : parseInt(textAt(c, 0), c.args.length > 2 ? c.number(2) : 10)) || 0,
      ),
      type,
    ),
  );
}

const isOutput = (file: Value): boolean => file instanceof Stream && file.target === 'output';

function writeText(c: Call, made: string, room = Infinity): Value {
  if (room > 0)
    [...made.slice(0, room - 1), '\0'].forEach((character, i) =>
      write(c.m, c.pointer(0).element(i), character.charCodeAt(0)),
    );
  return intValue(made.length);
}

/** `INT32_MAX` and its kin. */
function limitsOf(prefix: string, name: string): [string, Value][] {
  const type = scalarType(name) ?? INT;
  return ['max', 'min'].map((which) => [
    `${prefix}_${which.toUpperCase()}`,
    convertScalar(limit(type, which), promoted(type)),
  ]);
}

const LIMITED = {
  INT: 'int',
  UINT: 'uint',
  LONG: 'long',
  ULONG: 'ulong',
  LLONG: 'long long',
  SIZE: 'size_t',
  FLT: 'float',
  DBL: 'double',
};

export const libcFunctions: readonly Definition[] = [
  fn('assert(condition)', 'Stops the program if the condition is false.', (c) => {
    const holds = truth(c.m, c.value(0));
    const failing = holds instanceof Unknown ? undefined : c.m.mask.where(holds, false);
    if (!failing || c.m.uncertainty !== undefined || c.m.unevaluated > 0) return NOTHING;
    if (contextOf(c.m).inputs.excuses('this assert fails')) return NOTHING;
    return c.m.halt(`this assert fails${c.m.launch ? ` in thread ${failing.first}` : ''}, which ends the program`);
  }),
  fn('exit(status)', 'Ends the program.', (c) => stop(c, 'the program exits here')),
  fn('abort()', 'Ends the program.', (c) => stop(c, 'the program aborts here')),
  fn('puts(text)', 'As in C.', (c) => emit(c.m, () => `${textAt(c, 0)}\n`)),
  fn('putchar(c)', 'As in C.', (c) =>
    emit(c.m, (lane) => noted(c.m, c.value(0), printed(convert(c.m, c.args[0], CHAR), lane))),
  ),
  fn('fprintf(file, format, values…)', 'As in C.', (c) =>
    isOutput(c.value(0)) ? emit(c.m, (lane) => formatted(c, 1, lane)) : NOTHING,
  ),
  fn(
    'snprintf(buffer, size, format, values…)',
    'As in C.',
    (c) => writeText(c, formatted(c, 2, c.m.mask.first), c.number(1)),
    (args) => args[0],
  ),
  fn(
    'sprintf(buffer, format, values…)',
    'As in C.',
    (c) => writeText(c, formatted(c, 1, c.m.mask.first)),
    (args) => args[0],
  ),
  fn(
    'strcpy(buffer, text)',
    'As in C.',
    (c) => (writeText(c, textAt(c, 1)), c.value(0)),
    (args) => args[0],
  ),
  fn('fputs(text, file)', 'As in C.', (c) => (isOutput(c.value(1)) ? emit(c.m, () => textAt(c, 0)) : NOTHING)),
  fn('fflush(file)', 'As in C.', () => NOTHING),
  fn('free(pointer)', 'As in C.', (c) => freeMemory(c)),
  fn('sscanf(text, format, places…)', 'As in C.', scan, (args) => args.slice(2)),
  ...Object.entries({ atoi: INT, stoi: INT, atol: LONG, stol: LONG, atof: DOUBLE, stof: FLOAT, stod: DOUBLE }).map(
    ([name, type]) => parsed(name, type),
  ),
  ...cStringFunctions,
  fn('strlen(text)', 'As in C.', (c) => new Scalar(ULONG, textAt(c, 0).length)),
  fn('to_string(number)', 'As in C++.', (c) => printed(operateOnOne(c.m, '+', c.scalar(0)), c.m.mask.first)),
  fn('malloc(bytes)', 'As in C.', (c) => allocateOnHost(c.m, c.number(0), false)),
  fn('calloc(count, bytes)', 'As in C.', (c) => allocateOnHost(c.m, c.number(0) * c.number(1), true)),
  fn('realloc(pointer, bytes)', 'As in C.', (c) => {
    const [old, grown] = [c.pointer(0), allocateOnHost(c.m, c.number(1), false)];
    if (!isNull(old)) copyElements(c.m, old, grown, Math.min(old.buffer.bits, grown.buffer.bits));
    return (freeMemory(c), grown);
  }),
  fn('memcpy(to, from, bytes)', 'As in C.', (c) => copyBytes(c, true)),
  fn('memset(to, byte, bytes)', 'As in C.', (c) => setBytes(c, true)),
  fn('rand()', 'As in the GNU C library.', random),
  fn(
    'srand(seed)',
    'As in the GNU C library.',
    (c) => ((contextOf(c.m).random = seeded(constantOf(c.value(0)))), NOTHING),
  ),
];

export const libcValues: Readonly<Record<string, Value>> = {
  NULL: nullPointer(VOID),
  nullptr_t: new PointerType(VOID),
  string: new ValueType(''),
  'std::function': new LibraryTemplate('function<F>', '', { make: () => new PointerType(VOID) }),
  string_view: new ValueType(''),
  EXIT_SUCCESS: intValue(0, true),
  EXIT_FAILURE: intValue(1, true),
  RAND_MAX: limit(INT, 'max'),
  ...Object.fromEntries([
    ...Object.entries(LIMITED).flatMap(([prefix, name]) => limitsOf(prefix, name)),
    ...['int', 'uint'].flatMap((kind) =>
      [8, 16, 32, 64].flatMap((bits) => limitsOf(kind.toUpperCase() + bits, `${kind}${bits}_t`)),
    ),
  ]),
  FLT_EPSILON: limit(FLOAT, 'epsilon'),
  CHAR_BIT: intValue(8, true),
  M_LN2: new Scalar(DOUBLE, Math.LN2, true),
  M_SQRT1_2: new Scalar(DOUBLE, Math.SQRT1_2, true),
  INFINITY: new Scalar(FLOAT, Infinity, true),
  NAN: new Scalar(FLOAT, NaN, true),
  M_PI: new Scalar(DOUBLE, Math.PI, true),
  M_LOG2E: new Scalar(DOUBLE, Math.LOG2E, true),
};
