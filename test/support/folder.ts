import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

/** Gives a function that writes files into a named folder, which is removed after the tests. */
export function folderMaker() {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'cutescope-')));
  afterAll(() => rmSync(top, { recursive: true }));
  return (name: string, files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(top, name, path)), { recursive: true });
      writeFileSync(join(top, name, path), text);
    }
    return join(top, name);
  };
}
