import { existsSync, realpathSync } from 'node:fs';
import { isCutlassFile } from './cutlass.ts';
import { projectRootOf } from './folders.ts';

/** Why a file that `main` includes is not the user's to edit. */
export function whyForeign(main: string, file: string): string | undefined {
  const [root, own] = [main, file].map((path) => (existsSync(path) ? projectRootOf(realpathSync(path)) : undefined));
  const isLibrary = !existsSync(file) || isCutlassFile(file);
  return isLibrary || (root !== undefined && root !== own)
    ? `it needs a change in ${file}, which is not part of this project`
    : undefined;
}
