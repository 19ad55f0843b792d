import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ProjectError } from './error.ts';
import { isFolder } from './folders.ts';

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
