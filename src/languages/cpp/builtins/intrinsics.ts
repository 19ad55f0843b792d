import { CuteError } from '../../../algebra/error.ts';
import { Builtin, type Call, type Definition, constantOf, fn } from '../../../cute/builtin.ts';
import { asScalar } from '../../../machine/conversion.ts';
import { holdingsOf } from '../../../machine/holdings.ts';
import { checkHostRange } from '../../../machine/guard.ts';
import type { Machine } from '../../../machine/machine.ts';
import { allocateLocal, copyElements, forget, read, write } from '../../../machine/memory.ts';
import { operate } from '../../../machine/operators.ts';
import { Unsupported } from '../../../machine/signals.ts';
import { RecordType, type Type, isScalarType, pointee } from '../../../machine/type.ts';
import { NOTHING, type Result, Struct, Unknown, type Value, boolValue } from '../../../machine/value.ts';
import { ULONG } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { contextOf } from '../compile/context.ts';
import { keepTemporary, runsCodeToEnd } from '../compile/lifetime.ts';
import { partsOf } from '../compile/variable.ts';
import { copiesPlainly, startsAlike, startsPlainly } from '../compile/aggregate.ts';
import { InitList } from '../types/scope.ts';
import { limit } from './numeric-limit.ts';

// What the prelude needs and cannot write in C++, or not fast enough.

export function fillElements(m: Machine, start: Pointer, count: number, value: Value): Value {
  const { buffer, at, type } = start;
  if (!buffer.held || !(count >= 0))
    return (forget(m, buffer, 'it was filled over a length that is not known'), NOTHING);
  const fits = typeof at === 'number' && at >= 0 && at + count * type.bits <= buffer.bits;
  // On the host, a long run of numbers is copied from its own beginning. 32 elements of any type are whole words.
  const doubles = fits && !m.launch && m.uncertainty === undefined && value instanceof Scalar && !buffer.objects;
  const written = Math.min(count, doubles ? 32 : buffer.bits);
  for (let i = 0; i < written; i++) write(m, start.element(i), value);
  for (let done = written; doubles && done < count; done *= 2)
    copyElements(m, start, start.element(done), Math.min(done, count - done) * type.bits);
  return NOTHING;
}

/** As `memcpy` if the types agree; otherwise each element is converted. */
function copyRange(m: Machine, to: Pointer, from: Pointer, count: number): Value {
  for (const side of [from, to])
    if (count > 0 && side.buffer.space === 'global')
      checkHostRange(m, side, (count * side.type.bits) / 8, side === to, false);
  if (to.type.name === from.type.name) copyElements(m, from, to, count * to.type.bits);
  else if (from.buffer.isBlank || !from.buffer.held || !to.buffer.held || !(count >= 0))
    forget(m, to.buffer, from.buffer.cause);
  else for (let i = 0; i < count; i++) write(m, to.element(i), read(m, from.element(i)));
  holdingsOf(m)?.copyRange(from, to, count);
  return NOTHING;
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

const distance = (c: Call): number => constantOf(operate(c.m, '-', c.pointer(1), c.pointer(0)));

/** As `memmove`: the two ranges may overlap. */
function moveRange(c: Call): Value {
  const [to, from, count] = [c.pointer(0), c.pointer(1), c.number(2)];
  if (count === 0) return NOTHING;
  const held = allocateLocal(c.m, pointee(from), count);
  copyRange(c.m, held, from, count);
  return copyRange(c.m, to, held, count);
}

function part(c: Call): Result {
  const [whole, index] = [c.value(0), c.index(0)];
  const parts = whole instanceof InitList ? whole.items : partsOf(contextOf(c.m), c.refs[0], index + 1);
  if (index < parts.length) return parts[index];
  throw new CuteError(`there is no element ${index} among ${parts.length}, counted from 0`);
}

/** Arithmetic on an array of unknown data gives another, and `inspect` need not go through its elements to see that. */
function takesUnknown({ m, args }: Call): Value {
  const [to, ...operands] = args.map((arg) => (arg instanceof Struct ? arg.fields.get('elements')?.value : undefined));
  const isLost = (each: Value | undefined): each is Pointer =>
    each instanceof Pointer && each.buffer.space === 'register' && each.buffer.knowsNothing();
  const from = m.mode === 'inspect' ? operands.find(isLost) : undefined;
  if (!from || !(to instanceof Pointer)) return boolValue(false);
  forget(m, to.buffer, from.buffer.cause);
  holdingsOf(m)?.copyRange(from, to, to.extent ?? 0);
  return boolValue(true);
}

function offsetOf(c: Call): Value {
  const type = c.type(0);
  const at = type instanceof RecordType ? type.fields.find(({ name }) => name === c.text(0))?.at : undefined;
  if (at === undefined || Number.isNaN(at))
    throw new Unsupported(`the place of \`${c.text(0)}\` in ${type.name} is not known`);
  return new Scalar(ULONG, at / 8, true);
}

const typeTest = (name: string, test: (type: Type) => boolean): Definition =>
  fn(`${name}<T>()`, '', (c) => boolValue(c.templateArgs[0] instanceof Unknown || test(c.type(0)), true));

export const intrinsics: readonly Definition[] = [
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
  fn('__place(at, object)', '', (c) => {
    keepTemporary(contextOf(c.m), c.refs[1]);
    return fillElements(c.m, c.pointer(0), 1, c.value(1));
  }),
  fn('__fill(items, count, value)', '', (c) => fillElements(c.m, c.pointer(0), c.number(1), c.value(2))),
  fn(
    '__copy(to, from, count)',
    '',
    (c) => copyRange(c.m, c.pointer(0), c.pointer(1), c.number(2)),
    (args) => args[0],
  ),
  fn('__limit<T>(which)', '', (c) => {
    const type = c.type(0);
    return isScalarType(type) ? limit(type, c.text(0)) : new Unknown(`the limits of ${type.name} are not modelled`);
  }),
  fn('__move(to, from, count)', '', moveRange, (args) => args[0]),
  fn('__offset_of<T>(field)', '', offsetOf),
  fn('__part<I>(whole)', '', part),
  fn('__takes_unknown(result, operands…)', '', takesUnknown),
  fn('__inspecting()', '', (c) => boolValue(c.m.mode === 'inspect')),
  fn('__unknown(reason)', '', (c) => c.m.unknown(c.text(0))),
  fn('__is_known(x)', '', (c) => boolValue(!(c.args[0] instanceof Unknown))),
  fn('__is_number(x)', '', (c) => boolValue(c.args[0] instanceof Unknown || asScalar(c.value(0)) !== undefined, true)),
  typeTest('__copies_plainly', (type) => copiesPlainly(type)),
  typeTest('__ends_plainly', (type) => !runsCodeToEnd(type)),
  typeTest('__starts_alike', (type) => startsAlike(type)),
  typeTest('__starts_plainly', (type) => startsPlainly(type)),
];

/** `std::initializer_list` is an array here, and `std::begin` and its kin call these on any array. */
export function arrayMethod(array: Pointer, name: string): Builtin | undefined {
  const { extent } = array;
  const results =
    extent === undefined
      ? {}
      : { size: new Scalar(ULONG, extent, true), begin: array.plus(0), end: array.plus(extent) };
  const result = Object.entries(results).find(([key]) => key === name)?.[1];
  return result && new Builtin(fn(name, '', () => result));
}
