import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ProjectError } from './error.ts';
import { isFolder, sourcesIn } from './folders.ts';

const SOURCE = /\.(cu|cuh|cc|cpp|cxx|h|hpp|py)$/;
export const HAS_KERNEL = /\b__global__\b|<<<|\bCUTLASS_GLOBAL\b|@(\w+\.)*kernel\b/;
const NOT_OWN = /^(\.|node_modules$|site-packages$|third_party$)/;

function filesIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !NOT_OWN.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesIn(path);
      return entry.isFile() && SOURCE.test(entry.name) && HAS_KERNEL.test(readFileSync(path, 'latin1')) ? [path] : [];
    });
}

/** The files that are named, and in each folder those that define or launch a kernel. Links are not followed. */
export function kernelFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    const found = isFolder(path) ? filesIn(path) : [path];
    if (found.length === 0) throw new ProjectError(`${path} has no file that defines or launches a kernel`);
    return found;
  });
  return [...new Set(files)];
}

/** The file that its author is most likely at work on: the newest that has a kernel, and by choice no header. */
export function likelyMainIn(folder: string): string {
  const files = sourcesIn(folder, true)
    .map((path) => ({ path, isHeader: !/\.(cu|cc|cpp|cxx|py|cute)$/.test(path), time: statSync(path).mtimeMs }))
    .sort((a, b) => Number(a.isHeader) - Number(b.isHeader) || b.time - a.time);
  if (files.length === 0) throw new ProjectError(`${folder} has no C++, Python or .cute file`);
  return (files.find(({ path }) => HAS_KERNEL.test(readFileSync(path, 'latin1'))) ?? files[0]).path;
}
