import { accessSync, constants, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { FILE_HEADERS_ONLY, createTwoFilesPatch } from 'diff';
import type { Change } from '../analysis/fix/apply.ts';
import { UsageError } from './command.ts';
import { isInside, projectRootOf } from '../project/folders.ts';

// Edits of the user's files: as a patch, or in place.

const BYTE_ORDER_MARK = '\ufeff';

/** The texts as they are stored. Refuses a file whose bytes are not that text, since writing it would change more. */
function stored(file: string, { before, after }: Change): Change {
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  const mark = ['', BYTE_ORDER_MARK].find((start) => bytes?.equals(Buffer.from(start + before)));
  if (mark === undefined)
    throw new UsageError(
      `cannot patch ${file}: it is no plain UTF-8 file, or has changed since it was read. No file was changed`,
    );
  return { before: mark + before, after: mark + after };
}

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

/** Checks every file before it writes the first, since half of an edit would break the program. */
export function writeChanges(changes: ReadonlyMap<string, Change>): void {
  const texts = [...changes].map(([file, change]) => {
    const { after } = stored(file, change);
    try {
      accessSync(file, constants.W_OK);
    } catch {
      throw new UsageError(`cannot write ${file}: permission is denied. No file was changed`);
    }
    return [file, after] as const;
  });
  for (const [file, text] of texts) writeFileSync(file, text);
}
