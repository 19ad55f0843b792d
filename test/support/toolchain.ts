import { findToolchain } from '../../src/companion/machine/toolchain.ts';

export const tools = await findToolchain();

export const hasCompiler = Boolean(tools.compiler?.include && tools.cutlass);
export const needsCompiler = hasCompiler
  ? ''
  : tools.compiler
    ? ' (skipped: there are no CUTLASS headers. npm test takes them from conda-forge if micromamba is on the PATH)'
    : ' (skipped: there is no g++)';

export const hasHopper = tools.gpu?.cc === 90 && Boolean(tools.nvcc && tools.ncu && tools.cutlass);
export const needsHopper = hasHopper ? '' : ' (skipped: it needs a Hopper GPU, nvcc and Nsight Compute)';
