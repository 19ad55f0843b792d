import { type Dirent, existsSync, readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Language } from '../machine/report.ts';
import { headersAt } from './cutlass.ts';
import { ProjectError } from './error.ts';
import { isFolder, isInside, isSource, sourcesIn } from './folders.ts';

/** The markers of a merge conflict are no launch. */
const KERNEL = /\b(__global__|CUTLASS_GLOBAL)\b|(?<!<)<<<(?!<)|@(\w+\.)*kernel\b/;
const TOOLS = /^(\.|(node_modules|site-packages|__pycache__)$)/;
const VENDORED = /^(third|3rd)[-_]?party$/i;

export const withoutProse = (text: string): string =>
  text.replace(/\/\/.*|\/\*[^]*?(?:\*\/|$)|'(?:\\.|[^'\\\n])'|(?<!include\s?)"(?:\\.|[^"\\\n])*"?/g, '');

/** A macro may stand for `__global__`, so shared memory counts too, unless it is in a header of helpers. */
export function hasKernel(file: string, text: string, language: Language): boolean {
  const shows = (code: string): boolean => KERNEL.test(code) || (file.endsWith('.cu') && /\b__shared__\b/.test(code));
  return shows(text) && (language !== 'cpp' || shows(withoutProse(text)));
}

/** Without its zero bytes UTF-16 reads as ASCII. A file that cannot be read is taken, so that it is reported. */
function mayHaveKernel(path: string): boolean {
  try {
    return hasKernel(path, readFileSync(path, 'latin1').replaceAll('\0', ''), path.endsWith('.py') ? 'python' : 'cpp');
  } catch {
    return true;
  }
}

/** A path to check, or one that may hold a kernel and is not checked. */
export interface KernelFile {
  readonly path: string;
  /** Why it is not checked. */
  readonly fault?: string;
  /** Why this folder does not count as the project's own. */
  readonly foreign?: string;
}

function whyForeignFolder(path: string, name: string): string | undefined {
  if (VENDORED.test(name)) return 'it holds the code of others';
  if (existsSync(join(path, 'CMakeCache.txt'))) return 'it is a build folder';
  return headersAt(path) && 'it is a copy of CUTLASS';
}

function linked(path: string, top: string): KernelFile[] {
  if (!existsSync(path)) return isSource(path) ? [{ path, fault: 'it is a link to nothing' }] : [];
  if (isInside(realpathSync(top), realpathSync(path))) return isSource(path) && mayHaveKernel(path) ? [{ path }] : [];
  const why = `it is a link that leaves ${top === '.' ? 'this folder' : top}`;
  if (isFolder(path)) return [{ path, foreign: why }];
  return isSource(path) && mayHaveKernel(path) ? [{ path, fault: `${why}. Name it to check it` }] : [];
}

function filesIn(folder: string, top: string): KernelFile[] {
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return [{ path: folder, fault: (error as Error).message }];
  }
  return entries
    .filter(({ name }) => !TOOLS.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) return linked(path, top);
      if (!entry.isDirectory()) return entry.isFile() && isSource(path) && mayHaveKernel(path) ? [{ path }] : [];
      const foreign = whyForeignFolder(path, entry.name);
      return foreign ? [{ path, foreign }] : filesIn(path, top);
    });
}

/** The files that are named, and in each folder those that define or launch a kernel. */
export function kernelFiles(paths: readonly string[]): KernelFile[] {
  const files = paths.flatMap((path) => {
    if (path !== '-' && !existsSync(path)) throw new ProjectError(`cannot read ${path}: there is no such file`);
    const found = isFolder(path) ? filesIn(path, path) : [{ path }];
    if (found.every(({ foreign }) => foreign))
      throw new ProjectError(`${path} has no file of its own that defines or launches a kernel`);
    return found;
  });
  const named = new Set(paths.map((path) => join(path)));
  const kept = files.filter(({ path, fault, foreign }) => !(fault ?? foreign) || !named.has(path));
  return [...new Map(kept.map((file) => [join(file.path), file])).values()];
}

/** The file that its author is most likely at work on: the newest that has a kernel, and by choice no header. */
export function likelyMainIn(folder: string): string {
  const files = sourcesIn(folder, true)
    .map((path) => ({ path, isHeader: !/\.(cu|cc|cpp|cxx|py|cute)$/.test(path), time: statSync(path).mtimeMs }))
    .sort((a, b) => Number(a.isHeader) - Number(b.isHeader) || b.time - a.time);
  if (files.length === 0) throw new ProjectError(`${folder} has no C++, Python or .cute file`);
  return (files.find(({ path }) => mayHaveKernel(path)) ?? files[0]).path;
}
