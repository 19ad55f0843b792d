import { convert } from '../machine/conversion.ts';
import { type AtomicOperation, ATOMIC_OPERATIONS, runAtomic } from '../machine/instructions/atomic.ts';
import { Unsupported } from '../machine/signals.ts';
import { isScalarType, pointee } from '../machine/type.ts';
import { Unknown, type Value } from '../machine/value.ts';
import type { Scalar } from '../tensor/scalar.ts';
import { type Call, type Definition, fn } from './builtin.ts';

function atomic(c: Call, operation: AtomicOperation): Value {
  const pointer = c.pointer(0);
  const type = pointee(pointer);
  if (!isScalarType(type)) {
    c.m.access({ op: 'atomic', bytes: type.bits / 8 }, pointer, pointer.at);
    throw new Unsupported(`an atomic on ${type.name} is not followed`);
  }
  const operand = (i: number): Scalar | Unknown => convert(c.m, c.value(i), type) as Scalar | Unknown;
  const [expected, value] = operation === 'cas' ? [operand(1), operand(2)] : [undefined, operand(1)];
  return runAtomic(c.m, pointer, { operation, type, values: [value], expected })[0];
}

export const atomicDefinitions: readonly Definition[] = ATOMIC_OPERATIONS.map((operation) =>
  fn(
    operation === 'cas'
      ? 'atomicCAS(pointer, expected, value)'
      : `atomic${operation[0].toUpperCase()}${operation.slice(1)}(pointer, value)`,
    'Updates memory, one thread at a time, and gives what was there.',
    (c) => atomic(c, operation),
    (args) => args[0],
  ),
);
