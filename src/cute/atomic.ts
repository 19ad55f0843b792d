import { laneOf } from '../algebra/lanes.ts';
import { readNumber, writeNumber } from '../tensor/fragment.ts';
import { Scalar, convertScalar } from '../tensor/scalar.ts';
import { forget } from '../machine/memory.ts';
import { Unsupported } from '../machine/signals.ts';
import { checkAccess, requireEveryLaunch } from '../machine/guard.ts';
import { isScheduled } from '../machine/strand.ts';
import { isScalarType, pointee } from '../machine/type.ts';
import { Unknown, type Value } from '../machine/value.ts';
import { type Call, type Definition, fn } from './builtin.ts';

type Update = (old: number, given: number, other: number) => number;

const bitwise =
  (f: (a: bigint, b: bigint) => bigint): Update =>
  (old, given) =>
    Number(f(BigInt(old), BigInt(given)));

const UPDATES: Readonly<Record<string, Update>> = {
  Add: (old, given) => old + given,
  Sub: (old, given) => old - given,
  And: bitwise((a, b) => a & b),
  Or: bitwise((a, b) => a | b),
  Xor: bitwise((a, b) => a ^ b),
  Min: (old, given) => Math.min(old, given),
  Max: (old, given) => Math.max(old, given),
  Exch: (_old, given) => given,
  Inc: (old, limit) => (old >= limit ? 0 : old + 1),
  Dec: (old, limit) => (old === 0 || old > limit ? limit : old - 1),
  CAS: (old, expected, given) => (old === expected ? given : old),
};

/** Threads take their turns in order, which is one of the orders that a GPU may choose. */
function atomic(c: Call, update: Update): Value {
  const { m } = c;
  const pointer = c.pointer(0);
  const { buffer, at } = pointer;
  const type = pointee(pointer);
  if (!isScheduled(m)) {
    const order = new Unknown('it depends on the order in which threads reach an atomic');
    m.access({ op: 'atomic', bytes: type.bits / 8 }, pointer, at);
    if (m.unevaluated === 0) forget(m, buffer, order.reason);
    return order;
  }
  if (!isScalarType(type) || m.mask.find(at, Number.isNaN) >= 0) throw new Unsupported('this atomic is not followed');
  const [given, other = given] = c.args.slice(1).map((_, i) => convertScalar(c.scalar(i + 1), type).data);
  requireEveryLaunch(m, buffer);
  for (const writes of [false, true]) checkAccess(m, { pointer, at, bits: type.bits, writes, op: 'atomic' });
  const olds = new Float64Array(m.mask.lanes);
  let isKnown = true;
  m.undoLog.noteBuffer(buffer);
  m.mask.forEach((thread) => {
    const old = readNumber(buffer, type, thread, laneOf(at, thread));
    if (old === undefined) return void (isKnown = false);
    const value = update(old, laneOf(given, thread), laneOf(other, thread));
    if (type.category !== 'float' && ![old, value].every(Number.isSafeInteger))
      throw new Unsupported('an atomic on an integer past 2^53 is not followed');
    olds[thread] = old;
    writeNumber(buffer, type, thread, laneOf(at, thread), type.round(value));
  });
  return isKnown ? new Scalar(type, m.mask.uniform(olds) ?? olds) : new Unknown(buffer.reason, type);
}

export const atomicDefinitions: readonly Definition[] = Object.entries(UPDATES).map(([name, update]) =>
  fn(
    `atomic${name}(pointer, ${name === 'CAS' ? 'expected, ' : ''}value)`,
    'Updates memory, one thread at a time, and gives what was there.',
    (c) => atomic(c, update),
    (args) => args[0],
  ),
);
