import type { Operation } from '../atoms/catalogue/operation.ts';

/** The first SM version with a sparse `mma.sp` for FP8. */
const SPARSE_FP8_ARCH = 89;

/** The instruction that a probe runs. SM120's sparse FP8 one has an older spelling with no `.kind`, which more GPUs have. */
export function probedPtx({ ptx }: Operation): string {
  return ptx.replace(
    /^mma\.sync\.aligned\.kind::f8f6f4(\.sp::ordered_metadata)(\.m16n8k64\.row\.col\.f32(?:\.e4m3|\.e5m2){2}\.f32)$/,
    'mma$1.sync.aligned$2',
  );
}

/** Why the companion cannot probe an operation on a GPU of that compute capability, or on any, if it cannot. */
export function whyNotProbed(op: Operation, cc?: number): string | undefined {
  const isMatrixCopy = op.kind === 'copy' && /^(ld|st)matrix\.\S*\bm8n8\b.*\.b16$/.test(op.ptx);
  if (!isMatrixCopy && !(op.kind === 'mma' && /^(mma\.sync|wgmma)\./.test(op.ptx)))
    return 'only mma.sync, wgmma, and ldmatrix and stmatrix of 16-bit elements are probed';
  if (op.kind === 'mma' && op.arithmetic === 'complex') return 'it is several instructions: probe the atom for double';
  const ptx = probedPtx(op);
  if (ptx.includes('.kind::')) return 'of the block-scaled and .kind forms, only sparse FP8 into float is probed';
  if (cc === undefined) return undefined;
  if (op.ptx.startsWith('wgmma') && cc !== 90) return `only sm_90 has wgmma, and this GPU is sm_${cc}`;
  const arch = ptx === op.ptx ? op.arch : SPARSE_FP8_ARCH;
  return arch > cc ? `it needs sm_${arch}, and this GPU is sm_${cc}` : undefined;
}
