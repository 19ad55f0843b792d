import { accessSync, constants, existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { Change } from '../analysis/fix/apply.ts';
import { ProjectError } from './error.ts';

const BYTE_ORDER_MARK = '\ufeff';

/** The texts as they are stored. Refuses a file whose bytes are not that text, since writing it would change more. */
export function stored(file: string, { before, after }: Change): Change {
  const bytes = existsSync(file) ? readFileSync(file) : undefined;
  const mark = ['', BYTE_ORDER_MARK].find((start) => bytes?.equals(Buffer.from(start + before)));
  if (mark === undefined) {
    const cause = bytes ? 'it is no plain UTF-8 file, or has changed since it was read' : 'it was deleted or moved';
    throw new ProjectError(`cannot patch ${file}: ${cause}. No file was changed`);
  }
  return { before: mark + before, after: mark + after };
}

/** Checks every file before it writes the first, since half of an edit would break the program. */
export function writeChanges(changes: ReadonlyMap<string, Change>): void {
  const texts = [...changes].map(([file, change]) => {
    const { after } = stored(file, change);
    try {
      accessSync(file, constants.W_OK);
    } catch {
      throw new ProjectError(`cannot write ${file}: permission is denied. No file was changed`);
    }
    return [file, after] as const;
  });
  for (const [file, text] of texts) writeFileSync(file, text);
}
