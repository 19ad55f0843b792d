import { laneOf } from '../../algebra/lanes.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { type Place, UNKNOWN_BITS } from '../../tensor/buffer.ts';
import { readNumber, writeNumber } from '../../tensor/fragment.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { Scalar, wideScalar } from '../../tensor/scalar.ts';
import { checkAccess, requireEveryLaunch } from '../guard.ts';
import type { Machine } from '../machine.ts';
import { forget, sampleAddresses } from '../memory.ts';
import { Unsupported } from '../signals.ts';
import { isScheduled } from '../strand.ts';
import type { AccessKind } from '../trace.ts';
import { Unknown } from '../value.ts';

/** What shared memory has no instruction for is a loop of a load and a compare-and-swap. */
export const LOOP_PASSES = 3;

/** An integer is exact. */
export type Element = number | bigint;

const ON_INTEGERS = {
  add: (old, given) => old + given,
  sub: (old, given) => old - given,
  and: (old, given) => old & given,
  or: (old, given) => old | given,
  xor: (old, given) => old ^ given,
  min: (old, given) => (given < old ? given : old),
  max: (old, given) => (given > old ? given : old),
  exch: (_old, given) => given,
  inc: (old, limit) => (old >= limit ? 0n : old + 1n),
  dec: (old, limit) => (old === 0n || old > limit ? limit : old - 1n),
  cas: (_old, given) => given,
} satisfies Record<string, (old: bigint, given: bigint) => bigint>;

export type AtomicOperation = keyof typeof ON_INTEGERS;

export const ATOMIC_OPERATIONS = Object.keys(ON_INTEGERS) as AtomicOperation[];

const ON_FLOATS: Partial<Record<AtomicOperation, (old: number, given: number) => number>> = {
  add: (old, given) => old + given,
  min: (old, given) => (given < old || Number.isNaN(old) ? given : old),
  max: (old, given) => (given > old || Number.isNaN(old) ? given : old),
  exch: (_old, given) => given,
};

export function readElement({ buffer, lane, at }: Place, type: ScalarType): Element | undefined {
  if (type.category === 'float') return readNumber(buffer, type, lane, at);
  let pattern = 0n;
  for (let done = 0; done < type.bits; done += 32) {
    const word = buffer.readBits(lane, at + done, Math.min(32, type.bits));
    if (word < 0) return undefined;
    pattern |= BigInt(word) << BigInt(done);
  }
  return type.signed ? BigInt.asIntN(type.bits, pattern) : pattern;
}

/** Combines an element in memory with another. If either is unknown, so is the result. */
export function updateElement(place: Place, type: ScalarType, operation: AtomicOperation, given?: Element): void {
  const [{ buffer, lane, at }, old] = [place, readElement(place, type)];
  if (typeof old === 'number' && typeof given === 'number') {
    const update = ON_FLOATS[operation];
    if (!update) throw new Unsupported(`there is no atomic ${operation} of ${type.name}`);
    return writeNumber(buffer, type, lane, at, type.round(update(old, given)));
  }
  const result = typeof old === 'bigint' && typeof given === 'bigint' ? ON_INTEGERS[operation](old, given) : undefined;
  for (let done = 0; done < type.bits; done += 32) {
    const word = result === undefined ? UNKNOWN_BITS : Number(BigInt.asUintN(32, result >> BigInt(done)));
    buffer.writeBits(lane, at + done, Math.min(32, type.bits), word);
  }
}

export interface Atomic {
  readonly operation: AtomicOperation;
  readonly type: ScalarType;
  /** Of `type`: one for each of the neighbouring elements that the instruction updates. */
  readonly values: readonly (Scalar | Unknown)[];
  /** For `cas`. */
  readonly expected?: Scalar | Unknown;
  readonly isBlockScoped?: boolean;
}

function elementOf(value: Scalar | Unknown, thread: number): Element | undefined {
  if (value instanceof Unknown) return undefined;
  return value.type.category === 'float' ? laneOf(value.data, thread) : value.exact(thread);
}

/** As nvcc 13.0 compiles it for shared memory, and as an H100 runs it. */
function kindOf({ operation, type, values }: Atomic): AccessKind {
  const [value] = values;
  const isNative = type.category !== 'float' && type.bits === 32;
  return {
    op: 'atomic',
    bytes: (values.length * type.bits) / 8,
    isIncrement: isNative && operation === 'add' && value instanceof Scalar && value.data === 1,
    passes: operation === 'cas' ? 2 : isNative || operation === 'exch' ? 1 : LOOP_PASSES,
  };
}

/** Gives what was there. Threads take their turns in order, which is one of the orders that a GPU may choose. */
export function runAtomic(m: Machine, pointer: Pointer, atomic: Atomic): (Scalar | Unknown)[] {
  const { operation, type, values, expected, isBlockScoped } = atomic;
  const { buffer, at } = pointer;
  const bits = values.length * type.bits;
  if (!isScheduled(m)) {
    const order = new Unknown('it depends on the order in which threads reach an atomic', type);
    for (const sample of sampleAddresses(pointer)) m.access(kindOf(atomic), pointer, sample);
    if (m.unevaluated === 0) forget(m, buffer, order.cause);
    return values.map(() => order);
  }
  if (m.mask.find(at, Number.isNaN) >= 0) throw new Unsupported('the address of this atomic is not known');
  requireEveryLaunch(m, buffer);
  for (const writes of [false, true])
    checkAccess(m, { pointer, at, bits, writes, op: 'atomic', atomic: operation, isBlockScoped });
  m.undoLog.noteBuffer(buffer);
  const doubt = [...values, expected].find((value) => value instanceof Unknown);
  if (doubt) buffer.cause = doubt.cause;
  return values.map((value, i) => {
    const olds = new Array<Element | undefined>(m.mask.lanes).fill(0);
    m.mask.forEach((lane) => {
      const place = { buffer, lane, at: laneOf(at, lane) + i * type.bits };
      olds[lane] = readElement(place, type);
      if (!(expected instanceof Scalar) || elementOf(expected, lane) === olds[lane])
        updateElement(place, type, operation, expected instanceof Unknown ? undefined : elementOf(value, lane));
    });
    if (!olds.every((old) => old !== undefined)) return new Unknown(buffer.cause, type);
    const { data, wide } =
      type.category === 'float'
        ? new Scalar(type, Float64Array.from(olds, Number))
        : wideScalar(type, olds.map(BigInt));
    return new Scalar(type, wide ? data : (m.mask.uniform(data) ?? data), false, wide);
  });
}
