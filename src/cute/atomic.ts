import { convert } from '../machine/conversion.ts';
import { ATOMIC_OPERATIONS, type AtomicOperation, runAtomic } from '../machine/instructions/atomic.ts';
import { load } from '../machine/memory.ts';
import { Unsupported } from '../machine/signals.ts';
import { RecordType, isScalarType, pointee } from '../machine/type.ts';
import type { Unknown } from '../machine/value.ts';
import { Cell, Struct, type Value } from '../machine/value.ts';
import type { Pointer } from '../tensor/iterator.ts';
import type { Scalar } from '../tensor/scalar.ts';
import { type Call, type Definition, fn } from './builtin.ts';

/** `half2`, `float4` and their kin are added element by element. */
function addVector({ m }: Call, pointer: Pointer, vector: RecordType, given: Struct, isBlockScoped: boolean): Value {
  const { type } = vector.fields[0];
  if (!isScalarType(type)) throw new Unsupported(`an atomic on ${vector.name} is not followed`);
  const values = [...given.fields.values()].map((cell) => convert(m, load(m, cell), type) as Scalar | Unknown);
  const olds = runAtomic(m, pointer, { operation: 'add', type, values, isBlockScoped });
  return new Struct(vector, new Map(vector.fields.map(({ name }, i) => [name, new Cell(name, olds[i], m.mask.count)])));
}

function atomic(c: Call, operation: AtomicOperation, isBlockScoped = false): Value {
  const pointer = c.pointer(0);
  const type = pointee(pointer);
  const given = c.value(1);
  if (type instanceof RecordType && given instanceof Struct && operation === 'add')
    return addVector(c, pointer, type, given, isBlockScoped);
  if (!isScalarType(type)) {
    c.m.access({ op: 'atomic', bytes: type.bits / 8 }, pointer, pointer.at);
    throw new Unsupported(`an atomic on ${type.name} is not followed`);
  }
  const operand = (i: number): Scalar | Unknown => convert(c.m, c.value(i), type) as Scalar | Unknown;
  const [expected, value] = operation === 'cas' ? [operand(1), operand(2)] : [undefined, operand(1)];
  return runAtomic(c.m, pointer, { operation, type, values: [value], expected, isBlockScoped })[0];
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

/** `atomicAdd_block`, `atomicAdd_system` and their kin. */
export function scopedAtomic(name: string): Definition | undefined {
  const [, plain, scope] = /^(\w+)_(block|system)$/.exec(name) ?? [];
  const index = atomicDefinitions.findIndex((definition) => definition.name === plain);
  if (index < 0) return undefined;
  return { ...atomicDefinitions[index], call: (c) => atomic(c, ATOMIC_OPERATIONS[index], scope === 'block') };
}
