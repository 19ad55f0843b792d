import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findProgram } from './programs.ts';

/** CuTe's headers include the CUDA runtime's, so host code needs those too. */
const HEADER_PACKAGES = ['cutlass=4.3.5', 'cuda-cudart-dev', 'cuda-cccl', 'cuda-crt'];

export interface Headers {
  readonly version: string;
  readonly root: string;
  /** The folders of CUTLASS and its utilities. */
  readonly include: readonly string[];
}

/** `path` is a checkout, a conda prefix, or the `include` folder of either. */
export function headersAt(path: string): Headers | undefined {
  const include = [join(path, 'include'), path].find((folder) => existsSync(join(folder, 'cute/tensor.hpp')));
  if (include === undefined) return undefined;
  const root = dirname(resolve(include));
  const versionFile = join(include, 'cutlass/version.h');
  const parts = existsSync(versionFile) ? readFileSync(versionFile, 'utf8') : '';
  const numbers = [...parts.matchAll(/#define CUTLASS_(?:MAJOR|MINOR|PATCH) (\d+)/g)].map(([, number]) => number);
  const utilities = join(root, 'tools/util/include');
  return {
    version: numbers.join('.') || 'of unknown version',
    root,
    include: [resolve(include), ...(existsSync(utilities) ? [utilities] : [])],
  };
}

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

export function cacheFolder(): string {
  const { CUTESCOPE_CACHE, XDG_CACHE_HOME } = process.env;
  return CUTESCOPE_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'cutescope');
}

/** Where `doctor --install` puts the headers. */
export function headersFolder(): string {
  return join(cacheFolder(), 'cutlass');
}

/** Where `npm test` puts them in a checkout of cutescope. */
export function checkoutHeaders(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'package.json')) && dirname(folder) !== folder) folder = dirname(folder);
  return join(folder, '.cache/cutlass');
}

export function firstFound<T>(
  places: readonly (string | undefined)[],
  look: (place: string) => T | undefined,
): T | undefined {
  return places.flatMap((place) => (place ? [look(place)] : [])).find((found) => found !== undefined);
}

/** `given` is the value of `--cutlass`. */
export function findCutlass(given?: string, submodules: readonly string[] = []): Headers | undefined {
  const { CONDA_PREFIX, CUTLASS_PATH } = process.env;
  return firstFound([given, CUTLASS_PATH, ...submodules, CONDA_PREFIX, headersFolder(), checkoutHeaders()], headersAt);
}
