import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../languages/paste/encoding.ts';
import { codeCells, isNotebook } from '../languages/paste/notebook.ts';
import { ProjectError } from './error.ts';

const MOST_BYTES = 16 * 1024 * 1024;

/** `-` is standard input. Of a notebook it gives the code. */
export function readText(path: string): string {
  try {
    if (path !== '-' && statSync(path).size > MOST_BYTES)
      throw new Error(`it is past the limit of ${MOST_BYTES / 2 ** 20} MB`);
    const text = decodeText(path === '-' ? readFileSync(0) : readFileSync(path));
    return isNotebook(path) ? codeCells(text) : text;
  } catch (error) {
    const cause = { ENOENT: 'there is no such file', EISDIR: 'it is a folder', EACCES: 'permission is denied' }[
      String((error as NodeJS.ErrnoException).code)
    ];
    throw new ProjectError(`cannot read ${path}: ${cause ?? (error as Error).message}`);
  }
}
