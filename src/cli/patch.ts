import { dirname, relative, resolve, sep } from 'node:path';
import { FILE_HEADERS_ONLY, createTwoFilesPatch } from 'diff';
import type { Change } from '../analysis/fix/apply.ts';
import { isInside, projectRootOf } from '../project/folders.ts';
import { stored } from '../project/writing.ts';

/** For `git apply` or `patch -p1`, in the current folder if that holds all files, and else at the project's root. */
export function patchOf(changes: ReadonlyMap<string, Change>): string {
  const files = [...changes.keys()].map((file) => resolve(file));
  let base = process.cwd();
  if (!files.every((file) => isInside(base, file))) base = projectRootOf(files[0]) ?? dirname(files[0]);
  while (!files.every((file) => isInside(base, file))) base = dirname(base);
  const patches = [...changes].map(([file, change]) => {
    const [path, { before, after }] = [relative(base, resolve(file)).replaceAll(sep, '/'), stored(file, change)];
    return createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    });
  });
  return patches.join('');
}
