import { type Include, type SourceFile, includeAmong, normalised } from '../machine/include.ts';
import type { RunOptions } from '../machine/report.ts';
import { type FileReplies, type FileRequests, type Sent, includeKey, isOfCutlass } from '../protocol/files.ts';

/** A CUTLASS folder that the browser keeps: all texts in one blob, and where each lies, by the path that includes it. */
export interface KeptCutlass {
  readonly id: string;
  readonly version: string;
  readonly texts: Blob;
  readonly ranges: Readonly<Record<string, readonly [start: number, end: number]>>;
}

/** Where a run gets the files that its document does not hold. None of this is part of a document or a link. */
export interface Supply {
  /** Of the companion, while there is one. */
  readonly token?: string;
  /** Set while the document is a program of the companion's project. */
  readonly program?: {
    readonly root: string;
    readonly main: string;
    readonly revision: string;
    readonly hasCutlass: boolean;
  };
  readonly kept?: KeptCutlass;
}

/** Milliseconds. CUTLASS's headers may have a slow link to cross. */
const PATIENCE = 120_000;

/** How the kept headers' names start. */
const KEPT = '/CUTLASS/';

// TypeScript cannot have the types of a page and of a worker in one project.
declare const FileReaderSync: new () => { readAsText(blob: Blob): string };

/** The engine reads a file in the middle of a statement, so a worker waits for the answer. It tells the page, which might else take it for stuck. */
function ask<Route extends 'include' | 'neighbours'>(
  token: string,
  route: Route,
  body: FileRequests[Route],
): FileReplies[Route] {
  const request = new XMLHttpRequest();
  request.open('POST', `/api/v1/files/${route}`, false);
  request.setRequestHeader('Authorization', `Bearer ${token}`);
  request.setRequestHeader('Content-Type', 'application/json');
  request.timeout = PATIENCE;
  try {
    postMessage({ isWaiting: true });
    request.send(JSON.stringify(body));
  } catch {
    throw new Error('The companion did not answer, so an included file could not be read.');
  } finally {
    postMessage({ isWaiting: false });
  }
  const reply = JSON.parse(request.responseText);
  if (request.status !== 200) throw new Error(`The companion refused to read a file: ${reply.error}.`);
  return reply;
}

/** A worker's way to the companion's files and the kept CUTLASS. It reads each text once. */
export class Supplier {
  /** The headers and modules of CUTLASS that the last program names and that were not found, by `includeKey`. */
  private missed = new Map<string, string>();
  private readonly texts = new Map<string, { readonly stamp: string; readonly text: string }>();
  /** What the companion has said since the disk last changed. */
  private known = {
    state: '',
    found: new Map<string, string | null>(),
    followed: new Set<string>(),
    pages: [] as FileReplies['neighbours'][],
  };

  get lacking(): string[] {
    return [...new Set(this.missed.values())];
  }

  textOf(file: string): string | undefined {
    return this.texts.get(file)?.text;
  }

  private get stamps(): Record<string, string> {
    return Object.fromEntries([...this.texts].map(([file, { stamp }]) => [file, stamp]));
  }

  private keep(files: readonly Sent[]): void {
    for (const { file, stamp, text } of files) if (text !== undefined) this.texts.set(file, { stamp, text });
  }

  private fromCompanion(token: string, program: Supply['program'], path: string, from: string): string | undefined {
    const [key, { found, followed }] = [includeKey(path, from), this.known];
    if (!found.has(key)) {
      const reply = ask(token, 'include', { program, path, from, stamps: this.stamps, followed: [...followed] });
      this.keep(reply.files);
      for (const { file } of reply.files) followed.add(file);
      for (const answer of Object.entries(reply.found)) found.set(...answer);
    }
    return found.get(key) ?? undefined;
  }

  private fromKept({ id, texts, ranges }: KeptCutlass, path: string, from: string): string | undefined {
    const beside = from.startsWith(KEPT) ? [normalised(`${from.slice(KEPT.length)}/../${path}`)] : [];
    const name = [...beside, path].find((each) => Object.hasOwn(ranges, each));
    if (name === undefined) return undefined;
    if (this.texts.get(KEPT + name)?.stamp !== id)
      this.texts.set(KEPT + name, { stamp: id, text: new FileReaderSync().readAsText(texts.slice(...ranges[name])) });
    return KEPT + name;
  }

  private *neighbours(token: string, program: NonNullable<Supply['program']>): Generator<string> {
    const { pages } = this.known;
    for (let [page, start]: [number, number?] = [0, 0]; start !== undefined; start = pages[page++].next) {
      if (page === pages.length)
        this.keep((pages[page] = ask(token, 'neighbours', { ...program, start, stamps: this.stamps })).files);
      yield* pages[page].files.map(({ file }) => file);
    }
  }

  /** The document's own texts come first, since they may have edits that the disk lacks. */
  includeFor(text: string, options: RunOptions, { token, program: open, kept }: Supply = {}): Include {
    const program = token !== undefined && open?.main === options.file ? open : undefined;
    const state = JSON.stringify([token, program]);
    if (this.known.state !== state) this.known = { state, found: new Map(), followed: new Set(), pages: [] };
    // Headers may have been installed since.
    for (const [key, path] of this.missed) if (!path.endsWith('.py')) this.known.found.delete(key);
    const missed = (this.missed = new Map());
    const held = new Map(Object.entries({ ...options.files, [options.file ?? '']: text }));
    const among = program ? undefined : includeAmong(options, text);
    const read = (file: string): SourceFile => ({ file, text: held.get(file) ?? this.textOf(file) ?? '' });

    const locate = (path: string, from: string, isInner: boolean): string | undefined => {
      if (kept && !program?.hasCutlass && (isOfCutlass(path) || from.startsWith(KEPT)))
        return this.fromKept(kept, path, from);
      const mayAsk = token !== undefined && (program || isInner || isOfCutlass(path));
      return mayAsk ? this.fromCompanion(token, program, path, from) : undefined;
    };
    const include: Include = (path, from) => {
      const isInner = !held.has(from) && this.texts.has(from);
      const own = isInner ? undefined : among?.(path, from);
      if (own) return own;
      const asker = program || isInner ? from : '';
      const file = locate(path, asker, isInner);
      if (file === undefined && !isInner && isOfCutlass(path)) missed.set(includeKey(path, asker), path);
      return file === undefined ? undefined : read(file);
    };
    if (!program || token === undefined) return Object.assign(include, { neighbours: among?.neighbours });
    const names = (): Iterable<string> => this.neighbours(token, program);
    return Object.assign(include, {
      *neighbours() {
        for (const file of names()) yield read(file);
      },
    });
  }
}
