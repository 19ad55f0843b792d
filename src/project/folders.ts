import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, normalize, relative, resolve, sep } from 'node:path';
import type { SourceFile } from '../machine/include.ts';

// The project around a file on disk: its root, its other sources and its usual folders.

const SOURCE = /\.(cu|cuh|cpp|cc|cxx|h|hpp)$/;
const HEADER = /\.(cuh|h|hh|hpp|hxx|inl|inc|ipp)$/;
const PYTHON = /\.py$/;
const ANY_SOURCE = /\.(cu|cuh|cc?|cpp|cxx|h|hh|hpp|hxx|inl|inc|ipp|py|cute)$/;
const NOT_OWN = /^(\.|node_modules$|site-packages$|builds?(?![a-z])|third[-_]?party$|3rd|external$|cutlass$)/i;
const MOST = { files: 2000, bytes: 512 * 1024 };

export const SETTINGS_FILE = 'cutescope.json';

const isRoot = (folder: string): boolean => [SETTINGS_FILE, '.git'].some((mark) => existsSync(join(folder, mark)));

export const isSource = (path: string): boolean => ANY_SOURCE.test(path);

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}

/** Undefined for a file that is in no project. */
export function projectRootOf(file: string): string | undefined {
  const folder = dirname(resolve(file));
  if (isRoot(folder)) return folder;
  return dirname(folder) === folder ? undefined : projectRootOf(folder);
}

/** The folder of the file, and those above it up to the project's root. Outside a project, only its own. */
export function foldersAround(file: string, root: string | undefined): string[] {
  const folder = dirname(resolve(file));
  return root === undefined || folder === root || !isInside(root, folder)
    ? [folder]
    : [folder, ...foldersAround(folder, root)];
}

function listing(folder: string, kind: RegExp): { files: string[]; folders: string[] } {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    const paths = (kept: typeof entries): string[] => kept.map(({ name }) => join(folder, name));
    return {
      files: paths(entries.filter((entry) => entry.isFile() && kind.test(entry.name))),
      folders: paths(entries.filter((entry) => entry.isDirectory() && !NOT_OWN.test(entry.name))),
    };
  } catch {
    // A folder that may not be read is no part of the project.
    return { files: [], folders: [] };
  }
}

/** The nearest first, and no more than a search reads. */
export function sourcesIn(top: string, descends: boolean): string[] {
  const [found, pending]: string[][] = [[], [top]];
  for (const folder of pending) {
    const { files, folders } = listing(folder, ANY_SOURCE);
    if (found.push(...files) >= MOST.files) break;
    if (descends) pending.push(...folders);
  }
  return found.slice(0, MOST.files);
}

/** A file that the program does not name must not stop its run. */
export function searchedText(path: string, read: (path: string) => string): string | undefined {
  try {
    return statSync(path).size <= MOST.bytes ? read(path) : undefined;
  } catch {
    return undefined;
  }
}

/** The project's sources of that kind, as paths from the file's, each with how many folders up it was found. The nearest come first. */
function* sourcesAround(file: string, root: string | undefined, kind: RegExp): Generator<[string, number]> {
  const around = foldersAround(file, root);
  let count = 0;
  for (const [level, top] of around.entries()) {
    const pending = [top];
    for (const folder of pending) {
      const { files, folders } = listing(folder, kind);
      if (root !== undefined) pending.push(...folders.filter((inner) => inner !== around[level - 1]));
      for (const path of files) {
        if (++count > MOST.files) return;
        if (path !== resolve(file)) yield [join(dirname(file), relative(around[0], path)), level];
      }
    }
  }
}

/** The project's other sources, the nearest first. */
export function* neighboursOf(
  file: string,
  root: string | undefined,
  read: (path: string) => string,
): Generator<SourceFile> {
  for (const [path] of sourcesAround(file, root, PYTHON.test(file) ? PYTHON : SOURCE)) {
    const text = searchedText(resolve(path), read);
    if (text !== undefined) yield { file: path, text };
  }
}

/** See `Include.project`. Outside a project, the folder that holds both the file and the header stands for one. */
export function allSourcesOf(
  file: string,
  header: string,
  known: readonly string[],
  read: (path: string) => string,
): SourceFile[] | undefined {
  let top = projectRootOf(file) ?? dirname(resolve(file));
  while (!isInside(top, resolve(header)) && top !== dirname(top)) top = dirname(top);
  const paths = sourcesIn(top, true);
  if (paths.length === MOST.files) return undefined;
  const names = new Map(known.map((name) => [resolve(name), name]));
  try {
    return [...new Set([...paths, resolve(header)])].map((path) => ({
      file: names.get(path) ?? join(dirname(file), relative(dirname(resolve(file)), path)),
      text: read(path),
    }));
  } catch {
    return undefined;
  }
}

/** Finds the header of the project whose path ends as an include's does. Of two that are equally near, it takes neither. */
export function headerFinder(file: string, root: string): (path: string) => string | undefined {
  let headers: [string, number][] | undefined;
  return (path) => {
    headers ??= [...sourcesAround(file, root, HEADER)];
    const [first, second] = headers.filter(([each]) => resolve(each).endsWith(sep + normalize(path)));
    return first && second?.[1] !== first[1] ? first[0] : undefined;
  };
}

/** The folders that a build is most likely to give with -I: those above the file, and the `include` in each. */
export function usualIncludes(file: string, around: readonly string[]): string[] {
  return around
    .flatMap((folder) => [folder, join(folder, 'include')])
    .map((folder) => join(dirname(file), relative(around[0], folder)));
}

/** Where projects keep CUTLASS as a submodule, from each folder above the file. */
export function cutlassSubmodules(around: readonly string[]): string[] {
  const holders = ['.', 'third_party', 'third-party', '3rdparty', '3rd', 'external', 'csrc', 'deps'];
  return around.flatMap((folder) => holders.map((holder) => join(folder, holder, 'cutlass')));
}
