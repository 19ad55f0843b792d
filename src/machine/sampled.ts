import { UNIFORM } from '../tensor/affine.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Tensor } from '../tensor/tensor.ts';
import { isUniform } from './affine-arithmetic.ts';
import type { Machine } from './machine.ts';
import { forget } from './memory.ts';
import { UNKNOWN_ADDRESS } from './recorder.ts';
import type { Run } from './signals.ts';
import { Unknown, type Value } from './value.ts';

// Runs an instruction on one of the addresses that an unknown one may be, where any of them has the same conflicts.

const pointerIn = (value: Value): Pointer | undefined => {
  const target = value instanceof Tensor ? value.iterator : value;
  return target instanceof Pointer ? target : undefined;
};

/** One of the places that an unknown pointer or tensor in shared memory may be at. */
export function sampleOf(value: Value): Pointer | Tensor | undefined {
  const pointer = pointerIn(value);
  const affine = pointer?.unknownPart?.affine;
  if (!pointer || !affine || pointer.buffer.space !== 'shared') return undefined;
  if (affine.step % 32 !== 0 || affine.step % pointer.swizzlePeriod !== 0) return undefined;
  const sample = pointer.with({ at: affine.base });
  return value instanceof Tensor ? new Tensor(sample, value.layout, value.step) : sample;
}

/** What `run` writes becomes unknown, as under a condition that is not known but the same for all threads. */
export function* atSample<T>(m: Machine, value: Value, isWritten: boolean, run: (sample: Value) => Run<T>): Run<T> {
  const { uncertainty, isPredicated } = m;
  const pointer = pointerIn(value);
  const cause = pointer?.unknownPart?.cause ?? UNKNOWN_ADDRESS;
  m.uncertainty ??= cause;
  m.isPredicated = true;
  try {
    return yield* run(sampleOf(value) ?? value);
  } finally {
    Object.assign(m, { uncertainty, isPredicated });
    if (pointer && isWritten) forget(m, pointer.buffer, cause);
  }
}

/** A function of numbers that all threads share gives a number that they share. */
export function asUniform(m: Machine, result: Unknown, args: readonly Value[]): Unknown {
  const unknown = args.find((arg) => arg instanceof Unknown);
  if (!unknown?.type || !args.every((arg) => isUniform(m, arg))) return result;
  return new Unknown(
    result.cause.kind === 'other' ? unknown.cause : result.cause,
    result.type,
    undefined,
    result.type && UNIFORM,
  );
}
