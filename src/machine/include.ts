import type { RunOptions } from './report.ts';

export interface SourceFile {
  readonly file: string;
  readonly text: string;
}

/** Finds the file that `from` names by `path`. `file` is the name that spans in it will carry. */
export interface Include {
  (path: string, from: string): SourceFile | undefined;
  /** The project's other sources, the nearest first. They may hold the calls that reach the main file's kernels. */
  readonly neighbours?: () => Iterable<SourceFile>;
  /** Every source of the project that has the header, or undefined if some could not be read. Those in `known` keep their names. */
  readonly project?: (header: string, known: readonly string[]) => readonly SourceFile[] | undefined;
}

/** `a/b/../c` is `a/c`. A `..` that would leave the top folder is dropped. */
export function normalised(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return parts.join('/');
}

function sharedFolders(a: string, b: string): number {
  const [ours, theirs] = [a.split('/').slice(0, -1), b.split('/').slice(0, -1)];
  const differs = ours.findIndex((folder, i) => folder !== theirs[i]);
  return differs < 0 ? ours.length : differs;
}

/**
 * Which of `paths` the file `from` means. The one beside it comes first. Then every folder counts as an include folder,
 * the nearest first. Files that were chosen one by one have lost their folders, so they are found by name alone.
 */
export function resolvePath(paths: readonly string[], path: string, from: string): string | undefined {
  const beside = normalised(`${from}/../${path}`);
  if (paths.includes(beside)) return beside;
  const isFlat = !paths.some((each) => each.includes('/'));
  const tail = isFlat ? normalised(path).replace(/.*\//, '') : normalised(path);
  return paths
    .filter((each) => each !== from && (each === tail || each.endsWith(`/${tail}`)))
    .sort((a, b) => sharedFolders(b, from) - sharedFolders(a, from) || a.length - b.length)
    .at(0);
}

/** Reads from `RunOptions.files`, if there are any. A header may include the main file in its turn. */
export function includeAmong({ file, files }: RunOptions, main: string): Include | undefined {
  if (!files) return undefined;
  const texts = new Map(Object.entries(files));
  if (file !== undefined) texts.set(file, main);
  const paths = [...texts.keys()];
  const read = (path: string): SourceFile => ({ file: path, text: texts.get(path) ?? '' });
  const include: Include = (path, from) => {
    const found = resolvePath(paths, path, from);
    return found === undefined ? undefined : read(found);
  };
  const nearness = (path: string): number => sharedFolders(path, file ?? '');
  const others = paths.filter((path) => path !== file).sort((a, b) => nearness(b) - nearness(a));
  return Object.assign(include, { neighbours: () => others.map(read), project: () => paths.map(read) });
}
