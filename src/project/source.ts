import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { Include } from '../machine/include.ts';
import type { Diagnostic, RunOptions } from '../machine/report.ts';
import { isOfCutlass } from '../protocol/files.ts';
import { buildFlagsOf } from './build-flags.ts';
import { findCutlass, headersAt } from './cutlass.ts';
import {
  SETTINGS_FILE,
  cutlassSubmodules,
  foldersAround,
  headerFinder,
  isFile,
  neighboursOf,
  allSourcesOf,
  projectRootOf,
  usualIncludes,
} from './folders.ts';
import { pythonFolders } from './python-path.ts';
import { settingsFor } from './settings.ts';
import { readText } from './text.ts';

/** What a host adds. It comes before cutescope.json, and that before compile_commands.json. */
export interface Given {
  readonly includes?: readonly string[];
  readonly cutlass?: string;
  readonly options?: RunOptions;
  /** Stands for the project's root if there is none. */
  readonly root?: string;
  /** Reads each file other than the main one. An editor answers from its buffers. */
  readonly read?: (path: string) => string;
  /** Asked of each place where an include may be. */
  readonly exists?: (path: string) => boolean;
}

/** A text, and how its project says to run it. */
export interface ProjectSource {
  readonly text: string;
  readonly options: RunOptions;
  readonly include: Include;
  /** The include folders that were named. */
  readonly includes: readonly string[];
  /** About cutescope.json. It may search the project. */
  warnings(): Diagnostic[];
  /** Where `include` looks for a path, besides beside the file that names it. */
  foldersFor(path: string): readonly string[];
  /** Those of them that hold CUTLASS or installed Python packages. */
  librariesFor(path: string): readonly string[];
}

/** The names of the files that it finds are absolute if `file` is. A name in angle brackets, such as `<stdin>`, is in no project. */
export function openSource(file: string, text: string, given: Given = {}): ProjectSource {
  const { read = readText, exists = isFile, options: own = {} } = given;
  const isOnDisk = !file.startsWith('<');
  const root = isOnDisk ? (projectRootOf(file) ?? given.root) : undefined;
  const around = isOnDisk ? foldersAround(file, root) : [];
  const chosen =
    root === undefined
      ? undefined
      : settingsFor(file, join(dirname(file), relative(around[0], root), SETTINGS_FILE), read);
  const build = buildFlagsOf(file, around);
  const includes = [...(given.includes ?? []), ...(chosen?.includes ?? []), ...build.includes];
  const folders = [...includes, ...usualIncludes(file, around)];
  const cutlass = given.cutlass ?? chosen?.cutlass;

  let installed: readonly string[] | undefined;
  function librariesFor(path: string): readonly string[] {
    if (path.endsWith('.py')) return pythonFolders(path, cutlass && headersAt(cutlass)?.root);
    // CUTLASS is looked for only if a header of it is asked for.
    return isOfCutlass(path) ? (installed ??= findCutlass(cutlass, cutlassSubmodules(around))?.include ?? []) : [];
  }
  const foldersFor = (path: string): readonly string[] =>
    cutlass && isOfCutlass(path) ? [...librariesFor(path), ...folders] : [...folders, ...librariesFor(path)];
  const findHeader = root === undefined ? undefined : headerFinder(file, root);
  /** `<math.h>` is the system's, even if the project has such a file. */
  function elsewhere(path: string, from: string): string | undefined {
    if (!findHeader || path.endsWith('.py') || isOfCutlass(path)) return undefined;
    const isOwn = /\/|\.cuh$/.test(path) || (from === file ? text : read(from)).includes(`"${path}"`);
    const found = isOwn ? findHeader(path) : undefined;
    return found !== undefined && exists(found) ? found : undefined;
  }
  const find: Include = (path, from) => {
    const candidates = isAbsolute(path)
      ? [path]
      : [dirname(from), ...foldersFor(path)].map((folder) => join(folder, path));
    const found = candidates.find((candidate) => exists(candidate)) ?? elsewhere(path, from);
    if (found === undefined) return undefined;
    return resolve(found) === resolve(file) ? { file, text } : { file: found, text: read(found) };
  };

  const set = chosen?.options ?? {};
  const defines = [...build.defines, ...(set.defines ?? []), ...(own.defines ?? [])];
  const options: RunOptions = {
    ...own,
    file,
    arch: own.arch ?? (own.defines?.some((define) => define.startsWith('__CUDA_ARCH__=')) ? undefined : set.arch),
    entry: own.entry ?? set.entry,
    args: own.args?.length ? own.args : (set.args ?? own.args),
    defines: defines.length > 0 ? defines : undefined,
    lets: { ...set.lets, ...own.lets },
    kernelLets: set.kernelLets,
  };
  const searches: Pick<Include, 'neighbours' | 'project'> = {
    neighbours: () => neighboursOf(file, root, read),
    project: (header, known) => allSourcesOf(file, header, known, read),
  };
  const include = isOnDisk ? Object.assign(find, searches) : find;
  const warnings = (): Diagnostic[] => chosen?.warnings(text) ?? [];
  return { text, options, include, includes, warnings, foldersFor, librariesFor };
}
