import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import type * as library from './async-atoms.ts';
import { OnDemand } from '../machine/on-demand.ts';
import type { Type } from '../machine/type.ts';
import { NOTHING, type Value } from '../machine/value.ts';
import { type Call, type Definition, fn } from './builtin.ts';

export const hopper = new OnDemand<typeof library>(() => import('./async-atoms.ts'));

/** `FrgTypeA` and its kin. */
export function fragmentTypeOf(op: MmaOperation, operand: 'a' | 'b' | 'c'): Type {
  return op.sources[operand] === 'registers' ? op.types[operand] : hopper.get().fragmentType(op, operand);
}

function later(signature: string, help: string, call: (part: typeof library) => (c: Call) => Value): Definition {
  return fn(signature, help, (c) => call(hopper.get())(c));
}

function forOperand(operand: 'A' | 'B' | 'C'): Definition[] {
  const start = (name: string): string => `make_tma_${name}<[Internal]>(op, global, smem_layout, tiler_mnk`;
  const isShared = operand !== 'C';
  const help = `A tiled TMA copy of a block's tile of ${operand}.`;
  return [
    fn(`${start(`copy_${operand}_sm90`)}${isShared ? ', cluster_shape' : ''})`, help, (c) =>
      hopper.get().hopperOperandCopy(c, operand),
    ),
    fn(`${start(`copy_${operand}_sm100`)}, mma)`, help, (c) => hopper.get().blackwellOperandCopy(c, operand)),
    ...(isShared
      ? [
          fn(
            `${start(`atom_${operand}_sm100`)}, mma, cluster_vmnk)`,
            `A TMA atom for a block's part of ${operand}.`,
            (c) => hopper.get().blackwellOperandAtom(c, operand),
          ),
        ]
      : []),
  ];
}

export const hopperDefinitions: readonly Definition[] = [
  later(
    'make_tma_atom<[Internal]>(op, global, smem_layout, tiler, [blocks])',
    'A TMA atom with the largest box that the two layouts allow. A multicast is shared among that many blocks.',
    (part) => part.tmaAtomFor,
  ),
  later(
    'make_tma_copy<[Internal]>(op, global, smem_layout, [tiler], [blocks])',
    'A tiled TMA copy, whose slices are the blocks that share a multicast.',
    (part) => part.tmaCopyFor,
  ),
  ...(['A', 'B', 'C'] as const).flatMap(forOperand),
  later('.get_tma_tensor(shape)', "The global tensor as TMA's coordinates.", (part) => part.tmaTensor),
  later('.get_tma_descriptor()', "The address of the atom's tensor map.", (part) => part.mapAddress),
  later(
    'tma_partition(atom, [block, block_layout], shared, global…)',
    'Regroups the first modes as (box, boxes). Gives the global tensors, and then the shared one.',
    (part) => part.partitionForTma,
  ),
  later(
    'create_tma_multicast_mask<Modes…>(cluster_layout, coord)',
    'A bit for each block that differs from this one only in those modes.',
    (part) => part.receiverMask,
  ),
  {
    ...later(
      '.with(arguments…)',
      "The atom with its instruction's other arguments: TMA's barrier and mask, an MMA's scale factors, or a predicate.",
      (part) => part.withArguments,
    ),
    takesBarrier: true,
  },
  fn(
    'prefetch([atom], tensor)',
    'Asks for the tensor to be brought into the L2 cache, which changes no value.',
    () => NOTHING,
  ),
  later('make_tmem_ptr<T>([address])', 'A pointer into tensor memory.', (part) => part.tmemPointer),
  later(
    'make_tmem_copy(op, tensor)',
    'The tiled copy in which four warps load or store a tensor in tensor memory, each in its own 32 lanes.',
    (part) => part.tmemCopy,
  ),
  later(
    'make_utccp_copy(op, tensor)',
    'The tiled copy from shared memory to a tensor in tensor memory.',
    (part) => part.tmemCopy,
  ),
  later(
    'get_utccp_smem_desc_tensor<Op>(partition)',
    'The source of a copy to tensor memory, as descriptors.',
    (part) => part.sourceDescriptors,
  ),
  later('__cluster_rank()', '', (part) => part.clusterRank),
  later('__cluster_extent(axis)', '', (part) => part.clusterExtent),
  later('__tcgen05_commit(barrier, [mask])', '', (part) => part.commitToBarrier),
  later('__tmem_allocate(columns, address_out)', '', (part) => part.allocateColumns),
  later('__tmem_free(address, columns)', '', (part) => part.freeColumns),
];
