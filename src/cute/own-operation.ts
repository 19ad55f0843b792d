import type { CopyOperation, MmaOperation, Operation, RegisterFile } from '../atoms/catalogue/operation.ts';
import type { CopyPlan } from '../atoms/copy-plan.ts';
import type { Machine } from '../machine/machine.ts';
import { Unsupported, drain } from '../machine/signals.ts';
import { Stored, type Value } from '../machine/value.ts';
import { indexer, sizeOf } from '../tensor/indexer.ts';
import { requirePointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';

// An atom of the program's own runs as CuTe runs it: its `fma` or `copy` is called with each register by reference.

/** The registers of the instruction whose values start at the element `first`. */
function registersAt(m: Machine, tensor: Tensor, first: number, { type, count }: RegisterFile): Stored[] {
  const [pointer, offset] = [requirePointer(tensor.iterator, 'an operand'), indexer(tensor.layout)];
  return Array.from({ length: count }, (_, i) => {
    const element = pointer.element(offset(first + Math.floor((i * type.bits) / pointer.type.bits)));
    const within = ((i * type.bits) % pointer.type.bits) / type.bits;
    return new Stored(element.with({ type }).plus(within), undefined, tensor);
  });
}

function call(m: Machine, { own, name }: Operation, registers: readonly Stored[]): void {
  if (own?.call === undefined)
    throw new Unsupported(`\`${name}\` has no function that can be called on bare registers`);
  const { span } = m;
  drain(m.invoke(own.call as Value, registers));
  m.span = span;
}

/** Each operand is shaped (V, rows, columns). */
export function runOwnMma(m: Machine, op: MmaOperation, [a, b, c, d]: readonly Tensor[]): void {
  const [M, N, K] = [sizeOf(a, 1), sizeOf(b, 1), sizeOf(a, 2)];
  const at = (tensor: Tensor, column: number, side: 'a' | 'b' | 'c' | 'd'): Stored[] =>
    registersAt(m, tensor, column * sizeOf(tensor, 0), op.registers[side]);
  for (let k = 0; k < K; k++)
    for (let i = 0; i < M * N; i++)
      call(m, op, [
        ...at(d, i, 'd'),
        ...at(a, (i % M) + M * k, 'a'),
        ...at(b, Math.floor(i / M) + N * k, 'b'),
        ...at(c, i, 'c'),
      ]);
}

/** Instruction `i` of a copy. */
export function runOwnCopy(m: Machine, op: CopyOperation, { src, dst, values }: CopyPlan, i: number): void {
  const { registers } = op;
  call(m, op, [
    ...registersAt(m, src, i * values.src, registers.src),
    ...registersAt(m, dst, i * values.dst, registers.dst),
  ]);
}
