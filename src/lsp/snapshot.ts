import { basename } from 'node:path';
import type { Include } from '../machine/include.ts';
import type { Language } from '../machine/report.ts';
import { type ProjectSource, openSource } from '../project/source.ts';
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
  /** The last parts of the paths that were looked for in vain. */
  readonly missing: Set<string>;
}

export function snapshotOf(start: Pick<Snapshot, 'file' | 'id' | 'language' | 'root'>, text: string): Snapshot {
  return { ...start, texts: new Map([[start.id, text]]), ids: new Map([[start.file, start.id]]), missing: new Set() };
}

/** Reads the project as the CLI does. `read` is asked for each file that the snapshot does not have yet. */
export function sourceOf(
  { file, id: own, language, root, texts, ids, missing }: Snapshot,
  read: (id: string) => string,
): ProjectSource {
  function keep(path: string): string {
    const id = ids.get(path) ?? idOf(path);
    const text = texts.get(id) ?? read(id);
    ids.set(path, id);
    texts.set(id, text);
    return text;
  }
  const source = openSource(file, texts.get(own) ?? '', { read: keep, root, options: { language } });
  const include: Include = (path, from) => {
    const found = source.include(path, from);
    if (!found) missing.add(basename(path));
    return found;
  };
  return { ...source, include: Object.assign(include, { neighbours: source.include.neighbours }) };
}

/** Undefined for a built-in file. */
export function textIn({ texts, ids }: Snapshot, file: string): string | undefined {
  return texts.get(ids.get(file) ?? file);
}
