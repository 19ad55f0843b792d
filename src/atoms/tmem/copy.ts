import { coalesce } from '../../algebra/coalesce.ts';
import { composition } from '../../algebra/composition.ts';
import { concatenate, makeLayout } from '../../algebra/construction.ts';
import { CuteError, within } from '../../algebra/error.ts';
import { format } from '../../algebra/format.ts';
import { Layout, requirePlain } from '../../algebra/layout.ts';
import { rank, size } from '../../algebra/measure.ts';
import { flatten, mode } from '../../algebra/modes.ts';
import { recastLayout, upcast } from '../../algebra/recast.ts';
import { takeTree } from '../../algebra/tree.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Pointer, requirePointer } from '../../tensor/iterator.ts';
import { Tensor, derive } from '../../tensor/tensor.ts';
import { TMEM_LANES } from '../../tensor/tmem.ts';
import type { CopyOperation } from '../catalogue/operation.ts';
import { makeDescriptor } from '../descriptor.ts';
import { type CopyAtom, type TiledCopy, makeCotiledCopy } from '../tiled-copy.ts';
import { laneStride } from './fragment.ts';

export function requireTmem({ iterator }: Tensor): Pointer {
  if (iterator instanceof Pointer && iterator.tag === 'tmem') return iterator;
  throw new CuteError('expected a tensor in tensor memory, such as make_fragment_C gives for a tcgen05 MMA');
}

/** A bit of one instruction → its address. */
export function addressesOf(op: CopyOperation): Layout {
  if (op.valId) return op.valId;
  throw new CuteError(
    `${op.name} does not reach tensor memory. Use an SM100_TMEM_LOAD_…, SM100_TMEM_STORE_… or SM100_UTCCP_…`,
  );
}

/** A value of one instruction → its offset in tensor memory. */
export function instructionOffsets(op: CopyOperation, valueBits: number): Layout {
  return coalesce(upcast(valueBits, addressesOf(op)));
}

/**
 * The tiled copy over a tensor in tensor memory. For loads and stores it has four warps, since each reaches only its own
 * 32 lanes. For `tcgen05.cp` its threads are blocks.
 */
export function makeTmemCopy(atom: CopyAtom, tensor: Tensor): TiledCopy {
  const { op, type } = atom;
  const { bits, name } = requireTmem(tensor).type;
  if (type.bits !== bits)
    throw new CuteError(`the atom is for ${type.name} and the tensor holds ${name}. Give them types of one width`);
  const threads =
    op.instruction === 'tcgen05.cp'
      ? new Layout(size(op.thrId), 0)
      : new Layout([WARP, TMEM_LANES / WARP], [0, WARP * laneStride(bits)]);
  const offsets = concatenate([threads, instructionOffsets(op, bits)]);
  return within(
    () => `${op.name} does not fit the lanes and columns of ${format(tensor.layout)}`,
    () => makeCotiledCopy(atom, offsets, requirePlain(tensor.layout, "the tensor's layout")),
  );
}

/** The source of a `tcgen05.cp`, partitioned as ((one instruction, 1), …), as a tensor of descriptors. */
export function copyDescriptors(op: CopyOperation, parent: Tensor): Tensor {
  const redo = ({ iterator, layout }: Tensor): Tensor => {
    const pointer = requirePointer(iterator, 'the source');
    if (rank(layout, 0) !== 2 || size(layout, 0, 1) !== 1)
      throw new CuteError(
        `the first mode of ${format(layout.shape)} must be one instruction. Pass the result of partition_S`,
      );
    const matrix = makeLayout(takeTree(upcast(pointer.type.bits, addressesOf(op)).shape, 0, 2));
    const start = makeDescriptor(new Tensor(pointer, composition(flatten(mode(layout, 0, 0)), matrix)), 'UMMA', 'K');
    return new Tensor(start, recastLayout(pointer.type.bits, start.type.bits, layout));
  };
  return derive({ parent, redo });
}
