// What only Hopper and Blackwell kernels need. The browser fetches it when a run first does.

export { withArguments } from './atom-arguments.ts';
export { clusterExtent, clusterRank, commitToBarrier } from './cluster.ts';
export { runSpecialCopy } from './async-atom-copy.ts';
export { fragmentType, opaqueElement, scaleFactorType } from './operand-fragments.ts';
export { runDescriptorMma } from './descriptor-mma.ts';
export { sourceDescriptors, tmemCopy, tmemPointer, allocateColumns, freeColumns } from './tensor-memory.ts';
export {
  blackwellOperandAtom,
  blackwellOperandCopy,
  receiverMask,
  mapAddress,
  tmaTensor,
  hopperOperandCopy,
  tmaAtomFor,
  tmaCopyFor,
  partitionForTma,
} from './tma-atoms.ts';
