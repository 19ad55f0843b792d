import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from '@playwright/test';

export function skipWithout(command: string): void {
  const isMissing = spawnSync(command, ['--version']).error !== undefined;
  if (isMissing) console.log(`Skipped: ${command} is not on the PATH. conda-forge has it.`);
  test.skip(isMissing);
}

/** conda-forge's code-server runs whichever `node` comes first, and needs the one that was installed beside it. */
export function pathFor(command: string): string {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return [...folders.filter((folder) => existsSync(join(folder, command))), ...folders].join(delimiter);
}

/** A project with some of the examples, in the test's own folder. */
export function makeProject(...examples: string[]): string {
  const folder = test.info().outputPath('kernels');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'cutescope.json'), '{}\n');
  for (const name of examples) cpSync(join('examples', name), join(folder, name));
  return folder;
}
