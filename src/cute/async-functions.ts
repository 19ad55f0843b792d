import { NOTHING } from '../machine/value.ts';
import { withArguments } from './atom-arguments.ts';
import { type Definition, fn } from './builtin.ts';
import { clusterExtent, clusterRank, commitToBarrier } from './cluster.ts';
import { allocateColumns, freeColumns, sourceDescriptors, tmemCopy, tmemPointer } from './tensor-memory.ts';
import {
  blackwellOperandAtom,
  blackwellOperandCopy,
  hopperOperandCopy,
  mapAxes,
  partitionForTma,
  receiverMask,
  tmaAtomFor,
  tmaCopyFor,
  tmaTensor,
} from './tma-atoms.ts';

function forOperand(operand: 'A' | 'B' | 'C'): Definition[] {
  const start = (name: string): string => `make_tma_${name}<[Internal]>(op, global, smem_layout, tiler_mnk`;
  const isShared = operand !== 'C';
  const help = `A tiled TMA copy of a block's tile of ${operand}.`;
  return [
    fn(`${start(`copy_${operand}_sm90`)}${isShared ? ', cluster_shape' : ''})`, help, (c) =>
      hopperOperandCopy(c, operand),
    ),
    fn(`${start(`copy_${operand}_sm100`)}, mma)`, help, (c) => blackwellOperandCopy(c, operand)),
    ...(isShared
      ? [
          fn(
            `${start(`atom_${operand}_sm100`)}, mma, cluster_vmnk)`,
            `A TMA atom for a block's part of ${operand}.`,
            (c) => blackwellOperandAtom(c, operand),
          ),
        ]
      : []),
  ];
}

export const asyncDefinitions: readonly Definition[] = [
  fn(
    'make_tma_atom<[Internal]>(op, global, smem_layout, tiler, [blocks])',
    'A TMA atom with the largest box that the two layouts allow. A multicast is shared among that many blocks.',
    tmaAtomFor,
  ),
  fn(
    'make_tma_copy<[Internal]>(op, global, smem_layout, [tiler], [blocks])',
    'A tiled TMA copy, whose slices are the blocks that share a multicast.',
    tmaCopyFor,
  ),
  ...(['A', 'B', 'C'] as const).flatMap(forOperand),
  fn('.get_tma_tensor(shape)', "The global tensor as TMA's coordinates.", tmaTensor),
  fn(
    'tma_partition(atom, [block, block_layout], shared, global…)',
    'Regroups the first modes as (box, boxes). Gives the global tensors, and then the shared one.',
    partitionForTma,
  ),
  fn(
    'create_tma_multicast_mask<Modes…>(cluster_layout, coord)',
    'A bit for each block that differs from this one only in those modes.',
    receiverMask,
  ),
  {
    ...fn(
      '.with(arguments…)',
      "The atom with its instruction's other arguments: TMA's barrier and mask, an MMA's scale factors, or a predicate.",
      withArguments,
    ),
    takesAddress: ({ buffer, type }) => buffer.space === 'shared' && type.bits === 64,
  },
  fn(
    'prefetch([atom], tensor)',
    'Asks for the tensor to be brought into the L2 cache, which changes no value.',
    () => NOTHING,
  ),
  fn('make_tmem_ptr<T>([address])', 'A pointer into tensor memory.', tmemPointer),
  fn(
    'make_tmem_copy(op, tensor)',
    'The tiled copy in which four warps load or store a tensor in tensor memory, each in its own 32 lanes.',
    tmemCopy,
  ),
  fn('make_utccp_copy(op, tensor)', 'The tiled copy from shared memory to a tensor in tensor memory.', tmemCopy),
  fn(
    'get_utccp_smem_desc_tensor<Op>(partition)',
    'The source of a copy to tensor memory, as descriptors.',
    sourceDescriptors,
  ),
  fn('__tma_axes(atom)', '', mapAxes),
  fn('__cluster_rank()', '', clusterRank),
  fn('__cluster_extent(axis)', '', clusterExtent),
  fn('__tcgen05_commit(barrier, [mask])', '', commitToBarrier),
  fn('__tmem_allocate(columns, address_out)', '', allocateColumns),
  fn('__tmem_free(address, columns)', '', freeColumns),
];
