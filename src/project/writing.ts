import { isUtf8 } from 'node:buffer';
import { accessSync, constants, existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import type { Change } from '../analysis/fix/apply.ts';
import { isNotebook } from '../languages/paste/notebook.ts';
import { ProjectError } from './error.ts';

const BYTE_ORDER_MARK = '\ufeff';

function whyDifferent(file: string, bytes: Buffer | undefined): string {
  if (!bytes) return 'it was deleted or moved';
  if (isNotebook(file)) return 'it is a notebook';
  return isUtf8(bytes) ? 'it has changed since it was read' : 'it is not saved as UTF-8';
}

/** In place, which keeps links and owners. The old bytes keep their room until the end, so they can be put back on a full disk. */
function overwrite(file: string, text: string): void {
  writeFileSync(file, text, { flag: 'r+' });
}

/** The texts as they are stored. Refuses a file whose bytes are not that text, since writing it would change more. */
export function stored(file: string, { before, after }: Change): Change {
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  const mark = ['', BYTE_ORDER_MARK].find((start) => bytes?.equals(Buffer.from(start + before)));
  if (mark === undefined)
    throw new ProjectError(`cannot patch ${file}: ${whyDifferent(file, bytes)}. No file was changed`);
  return { before: mark + before, after: mark + after };
}

/** Checks every file before it writes the first, since half of an edit would break the program. */
export function writeChanges(changes: ReadonlyMap<string, Change>): void {
  const texts = [...changes].map(([file, change]) => {
    const text = stored(file, change);
    try {
      accessSync(file, constants.W_OK);
    } catch {
      throw new ProjectError(`cannot write ${file}: permission is denied. No file was changed`);
    }
    return { file, ...text };
  });
  for (const [i, { file, after }] of texts.entries()) {
    try {
      overwrite(file, after);
    } catch (error) {
      for (const begun of texts.slice(0, i + 1)) {
        truncateSync(begun.file, Buffer.byteLength(begun.before));
        overwrite(begun.file, begun.before);
      }
      throw new ProjectError(`cannot write ${file}: ${(error as Error).message}. No file was changed`);
    }
  }
  for (const { file, after } of texts) truncateSync(file, Buffer.byteLength(after));
}
