import { execFile } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The first of `names` on the PATH, or else in `folders`. A relative entry of the PATH is passed over. */
export function findProgram(
  names: readonly (string | undefined)[],
  folders: readonly string[] = [],
): string | undefined {
  const places = [...(process.env.PATH ?? '').split(delimiter), ...folders].filter(isAbsolute);
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return names
    .flatMap((name) => (!name ? [] : isAbsolute(name) ? [name] : places.map((place) => join(place, name + suffix))))
    .find(isProgram);
}

export function findCompiler(): string | undefined {
  return findProgram([process.env.CXX, 'g++', 'clang++', 'c++']);
}

/** What a tool prints about itself, or undefined if it fails. */
export function ask(program: string | undefined, args: readonly string[]): Promise<string | undefined> {
  return new Promise((resolve) => {
    if (program === undefined) resolve(undefined);
    else execFile(program, args, { timeout: 30_000 }, (error, stdout) => resolve(error ? undefined : stdout));
  });
}
