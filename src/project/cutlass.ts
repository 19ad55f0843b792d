import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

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

/** Whether the file is one of CUTLASS's headers, or of an installed Python package. */
export const isCutlassFile = (path: string): boolean =>
  /(^|[\\/])(include[\\/](cute|cutlass)|CuTeDSL[\\/]cutlass|site-packages)[\\/]/.test(path);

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
