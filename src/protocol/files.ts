import * as v from 'valibot';
import type { RunOptions } from '../machine/report.ts';
import { optionsSchema } from './requests.ts';

// The routes under /api/v1/files/, by which the app reads the project that the companion was started on, and CUTLASS.
// A file of the project is named by its path from the root. Any other has its absolute path, and is read-only.

export const isHeaderName = (file: string): boolean => /^([A-Za-z]:)?\//.test(file);

export const isOfCutlass = (path: string): boolean => /^(cute|cutlass)\//.test(path);

/** Files in one folder find the same file by the same path. */
export const includeKey = (path: string, from: string): string => `${from.replace(/[^/]*$/, '')}\n${path}`;

const name = v.pipe(v.string(), v.maxLength(4096), v.excludes('\0', 'it holds a null character'));

/** With `root`, a page that was opened on one project is refused by a companion of another. */
const program = { root: name, main: name };

/** The stamp of each file whose text the sender has. */
const stamps = v.record(name, v.string());

export const FILE_REQUESTS = {
  list: v.object({ root: name }),
  open: v.object({ ...program, root: v.optional(name), also: v.array(name) }),
  /** With no program, only CUTLASS is searched. `followed` are the files whose includes the sender knows already. */
  include: v.object({
    program: v.optional(v.object(program)),
    path: name,
    from: name,
    stamps,
    followed: v.array(name),
  }),
  neighbours: v.object({ ...program, start: v.pipe(v.number(), v.integer(), v.minValue(0)), stamps }),
  revision: v.object({ root: name }),
  save: v.object({ root: name, changes: v.record(name, v.object({ before: v.string(), after: v.string() })) }),
  settings: v.object({ ...program, options: optionsSchema }),
};

export type FileRoute = keyof typeof FILE_REQUESTS;
export type FileRequests = { readonly [Route in FileRoute]: v.InferOutput<(typeof FILE_REQUESTS)[Route]> };

/** What cutescope.json can hold of a run's options. */
export const KEPT_OPTIONS = ['arch', 'entry', 'args', 'defines', 'lets', 'kernelLets'] as const;

export interface OpenProgram {
  readonly root: string;
  readonly main: string;
  /** Changes whenever a file that was read does. */
  readonly revision: string;
  /** The main file, the project's files that it includes or imports, and those that were asked for. */
  readonly texts: Readonly<Record<string, string>>;
  /** By file, why it was not read. */
  readonly faults: Readonly<Record<string, string>>;
  /** About cutescope.json. */
  readonly warnings?: readonly string[];
  readonly options: RunOptions;
  readonly hasCutlass: boolean;
}

export interface Sent {
  readonly file: string;
  readonly stamp: string;
  /** Left out if the sender has this stamp. */
  readonly text?: string;
}

export interface FileReplies {
  readonly list: { readonly files: readonly string[] };
  readonly open: OpenProgram;
  /** The answer, and those to the includes that are likely to follow, so that a slow link is crossed seldom. */
  readonly include: { readonly found: Readonly<Record<string, string | null>>; readonly files: readonly Sent[] };
  readonly neighbours: { readonly files: readonly Sent[]; readonly next?: number };
  readonly revision: { readonly revision: string };
  readonly save: object;
  readonly settings: object;
}
