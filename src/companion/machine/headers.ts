import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { headersAt } from '../../project/cutlass.ts';
import { findProgram } from './programs.ts';

/** CuTe's headers include the CUDA runtime's, so host code needs those too. */
const HEADER_PACKAGES = ['cutlass=4.3.5', 'cuda-cudart-dev', 'cuda-cccl', 'cuda-crt'];

/** The folders of the CUDA runtime's headers in a toolkit or a conda prefix, for a compiler that is not nvcc. */
export function cudaHeadersAt(root: string): string[] | undefined {
  const targets = existsSync(join(root, 'targets')) ? readdirSync(join(root, 'targets')) : [];
  const folders = [...targets.map((target) => join(root, 'targets', target, 'include')), join(root, 'include')];
  const found = folders.find((folder) => existsSync(join(folder, 'cuda_runtime_api.h')));
  return found === undefined ? undefined : [found, join(found, 'cccl')].filter((folder) => existsSync(folder));
}

export function findInstaller(): string | undefined {
  return findProgram(['micromamba', 'mamba', 'conda']);
}

/** Installs the headers from conda-forge, unless `prefix` has them. Gives why not, if it cannot. */
export function installHeaders(prefix: string): string | undefined {
  if (headersAt(prefix) && cudaHeadersAt(prefix)) return undefined;
  const installer = findInstaller();
  if (!installer) return 'the CUTLASS headers come from conda-forge, and micromamba is not on the PATH';
  const args = ['create', '-y', '-q', '-p', resolve(prefix), '--override-channels', '-c', 'conda-forge'];
  const { status } = spawnSync(installer, [...args, ...HEADER_PACKAGES], { stdio: ['ignore', 'ignore', 'inherit'] });
  return status === 0 ? undefined : `${installer} could not install ${HEADER_PACKAGES.join(' ')} from conda-forge`;
}
