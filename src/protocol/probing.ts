import type { Operation } from '../atoms/catalogue/operation.ts';

/** Why the companion cannot probe an operation on a GPU of that compute capability, or on any, if it cannot. */
export function whyNotProbed(op: Operation, cc?: number): string | undefined {
  const isMatrixCopy = op.kind === 'copy' && /^(ld|st)matrix\.\S*\bm8n8\b.*\.b16$/.test(op.ptx);
  if (!isMatrixCopy && !(op.kind === 'mma' && /^(mma\.sync|wgmma)\./.test(op.ptx)))
    return 'only mma.sync, wgmma, and ldmatrix and stmatrix of 16-bit elements are probed';
  if (op.kind === 'mma' && op.arithmetic === 'complex') return 'it is several instructions: probe the atom for double';
  if (op.kind === 'mma' && (op.sparsity || op.scale || op.ptx.includes('.kind::')))
    return 'the sparse, block-scaled and .kind forms are not probed';
  if (cc === undefined) return undefined;
  if (op.ptx.startsWith('wgmma') && cc !== 90) return `only sm_90 has wgmma, and this GPU is sm_${cc}`;
  return op.arch > cc ? `it needs sm_${op.arch}, and this GPU is sm_${cc}` : undefined;
}
