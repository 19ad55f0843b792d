// What only Hopper and Blackwell kernels need. The browser fetches it when a run first does.

export { withArguments } from './arguments.ts';
export { clusterExtent, clusterRank, commitToBarrier } from './cluster.ts';
export { runSpecialCopy } from './copy.ts';
export { fragmentType, opaqueElement, scaleFactorType } from './fragment.ts';
export { runDescriptorMma } from './mma.ts';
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
} from './tma.ts';
