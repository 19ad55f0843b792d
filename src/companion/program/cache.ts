import { cacheFolder } from '../../project/cutlass.ts';

import { createHash } from 'node:crypto';
import { copyFile, mkdir, mkdtemp, readFile, readdir, rename, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

// A build is kept under the hash of its sources, compiler and flags, with the size and date of each header that it read.

const KEPT_BUILDS = 200;

interface Record {
  readonly messages: string;
  readonly headers: readonly (readonly [path: string, stamp: string])[];
}

const buildsFolder = (): string => join(cacheFolder(), 'builds');

export function buildKey(parts: unknown): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

function stampOf(path: string): Promise<string> {
  return stat(path).then(
    ({ size, mtimeMs }) => `${size} ${mtimeMs}`,
    () => 'missing',
  );
}

/** Copies the program to `target`, and gives what the compiler said. Undefined if there is no such build that still holds. */
export async function restoreBuild(key: string, target: string): Promise<string | undefined> {
  const folder = join(buildsFolder(), key);
  try {
    const { messages, headers } = JSON.parse(await readFile(join(folder, 'record.json'), 'utf8')) as Record;
    const stamps = await Promise.all(headers.map(([path]) => stampOf(path)));
    if (stamps.some((stamp, i) => stamp !== headers[i][1])) return undefined;
    await copyFile(join(folder, 'program'), target);
    await utimes(folder, new Date(), new Date());
    return messages;
  } catch {
    return undefined;
  }
}

async function dropOldest(): Promise<void> {
  const folders = (await readdir(buildsFolder())).map((name) => join(buildsFolder(), name));
  if (folders.length <= KEPT_BUILDS) return;
  const dated = await Promise.all(folders.map(async (folder) => ({ folder, used: (await stat(folder)).mtimeMs })));
  for (const { folder } of dated.sort((a, b) => b.used - a.used).slice(KEPT_BUILDS))
    await rm(folder, { recursive: true, force: true });
}

/** A cache that cannot be written costs only time, so that is no error. */
export async function keepBuild(
  key: string,
  program: string,
  messages: string,
  paths: readonly string[],
): Promise<void> {
  let draft: string | undefined;
  try {
    await mkdir(buildsFolder(), { recursive: true, mode: 0o700 });
    draft = await mkdtemp(join(buildsFolder(), 'draft-'));
    const headers = await Promise.all(paths.map(async (path) => [path, await stampOf(path)] as const));
    await copyFile(program, join(draft, 'program'));
    await writeFile(join(draft, 'record.json'), JSON.stringify({ messages, headers } satisfies Record));
    await rm(join(buildsFolder(), key), { recursive: true, force: true });
    await rename(draft, join(buildsFolder(), key));
    await dropOldest();
  } catch {
    if (draft) await rm(draft, { recursive: true, force: true });
  }
}
