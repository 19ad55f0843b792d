import { dirname, join } from 'node:path';
import type { SourceFile } from '../machine/include.ts';
import type { Language } from '../machine/report.ts';
import { DATABASES } from '../project/build-flags.ts';
import { SETTINGS_FILE, foldersAround, isFile, projectRootOf } from '../project/folders.ts';
import { type ProjectSource, openSource } from '../project/source.ts';
import { stampOf } from '../project/stamp.ts';
import { idOf } from './buffers.ts';

/** A document, and the files that its runs have read, each as it was then. It is plain data, so that a worker can repeat a run. */
export interface Snapshot {
  readonly file: string;
  readonly id: string;
  readonly language: Language;
  /** The editor's folder, for a file that is in no project. */
  readonly root?: string;
  /** By id. */
  readonly texts: Map<string, string>;
  /** The id of each name that the runs use. */
  readonly ids: Map<string, string>;
  /** Of each path that was read, listed or looked for in vain. */
  readonly stamps: Map<string, string>;
}

export interface Files {
  read(id: string): string;
  isOpen(path: string): boolean;
}

export function snapshotOf(start: Pick<Snapshot, 'file' | 'id' | 'language' | 'root'>, text: string): Snapshot {
  return { ...start, texts: new Map([[start.id, text]]), ids: new Map([[start.file, start.id]]), stamps: new Map() };
}

/** Comes before the path is used, so that no change falls between the two. */
export function lookAt({ stamps }: Snapshot, path: string): void {
  if (!stamps.has(path)) stamps.set(path, stampOf(path));
}

/** Reads the project as the CLI does. `files` is asked for what the snapshot does not have yet. */
export function sourceOf(snapshot: Snapshot, files: Files): ProjectSource {
  const { file, id: own, language, root, texts, ids } = snapshot;
  function read(path: string): string {
    lookAt(snapshot, path);
    const id = ids.get(path) ?? idOf(path);
    const text = texts.get(id) ?? files.read(id);
    ids.set(path, id);
    texts.set(id, text);
    return text;
  }
  function exists(path: string): boolean {
    lookAt(snapshot, path);
    return ids.has(path) || files.isOpen(path) || isFile(path);
  }
  const around = file.startsWith('<') ? [] : foldersAround(file, projectRootOf(file) ?? root);
  for (const folder of around) for (const name of [SETTINGS_FILE, ...DATABASES]) lookAt(snapshot, join(folder, name));
  const source = openSource(file, texts.get(own) ?? '', { read, exists, root, options: { language } });
  const search = source.include.neighbours;
  function* neighbours(): Generator<SourceFile> {
    for (const folder of around) lookAt(snapshot, folder);
    for (const neighbour of search?.() ?? []) {
      lookAt(snapshot, dirname(neighbour.file));
      yield neighbour;
    }
  }
  return { ...source, include: Object.assign(source.include, { neighbours: search && neighbours }) };
}

/** Undefined for a built-in file. */
export function textIn({ texts, ids }: Snapshot, file: string): string | undefined {
  return texts.get(ids.get(file) ?? file);
}
