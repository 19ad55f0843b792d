import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Include } from '../../src/machine/include.ts';

/** Looks only beside the file that asks. */
export const includeFromDisk: Include = (path, from) => {
  const file = join(dirname(from), path);
  return existsSync(file) ? { file, text: readFileSync(file, 'utf8') } : undefined;
};
