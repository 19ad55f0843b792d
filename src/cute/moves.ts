import { CuteError } from '../algebra/error.ts';
import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import type { CopyPlan } from '../atoms/copy-plan.ts';
import { locator, sizeOf } from '../tensor/indexer.ts';
import { Pointer } from '../tensor/iterator.ts';
import type { Mask } from '../tensor/mask.ts';
import { Tensor } from '../tensor/tensor.ts';
import { roleIn, slotAt } from '../machine/instructions/slot.ts';
import type { Machine } from '../machine/machine.ts';
import { UnknownOperand, Unsupported } from '../machine/signals.ts';
import type { Move, Slot } from '../machine/trace.ts';
import { Unknown, type Value } from '../machine/value.ts';

// What a copy or an MMA leaves in the trace besides its addresses.

export type Movement = Pick<Move, 'op' | 'transposed' | 'homes' | 'transfers'>;

/** The `values` elements from `first` on, cut into `parts` slots. */
function slotsOf(tensor: Tensor, first: number, values: number, parts: number): Slot[] {
  const { iterator } = tensor;
  if (!(iterator instanceof Pointer)) return [];
  const locate = locator(tensor);
  return Array.from({ length: parts }, (_, part) => ({
    ...slotAt(iterator, (values * iterator.type.bits) / parts),
    at: locate(first + (part * values) / parts),
  }));
}

function homesOf(...tensors: Tensor[]): Move['homes'] {
  return tensors
    .map(({ iterator }) => iterator)
    .filter((iterator) => iterator instanceof Pointer)
    .map(({ buffer }) => buffer);
}

/** `masks` will hold the threads of each instruction that ran. */
export function copyMove({ src, dst, values, atom, isAsync }: CopyPlan, masks: ReadonlyMap<number, Mask>): Movement {
  const { instruction, matrices = 1, transposed } = atom?.op ?? {};
  const isMatrix = instruction === 'ldmatrix' || instruction === 'stmatrix';
  return {
    op: isMatrix ? instruction : isAsync || instruction?.startsWith('cp.async') ? 'cp.async' : 'copy',
    transposed,
    homes: homesOf(src, dst),
    transfers: () =>
      [...masks].map(([i, mask]) => ({
        mask,
        from: slotsOf(src, i * values.src, values.src, instruction === 'stmatrix' ? matrices : 1),
        to: slotsOf(dst, i * values.dst, values.dst, instruction === 'ldmatrix' ? matrices : 1),
      })),
  };
}

export function mmaMove(op: MmaOperation | undefined, mask: Mask, [a, b, c, d]: readonly Tensor[]): Movement {
  const each = (tensor: Tensor, operand: 'a' | 'b' | 'c'): Slot[] =>
    slotsOf(tensor, 0, sizeOf(tensor), sizeOf(tensor)).map((slot, i) => ({
      ...slot,
      role: (thread) => roleIn(op, operand, thread, i % sizeOf(tensor, 0)),
    }));
  return {
    op: 'mma',
    homes: homesOf(a, b, c, d),
    transfers: () => [{ mask, from: [...each(a, 'a'), ...each(b, 'b'), ...each(c, 'c')], to: each(d, 'c') }],
  };
}

/** Leaves a gap for each operand that is, or may be, in shared or global memory. */
export function noteUnfollowed(m: Machine, operands: readonly Value[], error: unknown): void {
  if (m.trials > 0 || !(error instanceof CuteError || error instanceof UnknownOperand || error instanceof Unsupported))
    return;
  for (const operand of operands) {
    if (operand instanceof Unknown) m.gap(operand.cause);
    else if (operand instanceof Tensor && operand.iterator instanceof Pointer && m.watches(operand.iterator))
      m.gap(error.message, operand.iterator);
  }
}
