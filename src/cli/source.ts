import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { findCutlass, headersAt } from '../companion/machine/headers.ts';
import type { Include } from '../entries/cpp/run.ts';
import { loadFrontEnd } from '../entries/run.ts';
import { decodeText } from '../languages/paste/encoding.ts';
import { codeCells, isNotebook } from '../languages/paste/notebook.ts';
import type { Diagnostic, Dim3, RunOptions } from '../machine/report.ts';
import { EXIT, UsageError, oneOf, wholeNumber } from './command.ts';
import { buildFlagsOf, cutlassSubmodules, neighboursOf, usualIncludes } from './project.ts';
import { pythonFolders } from './python-path.ts';

// What the commands that read a program have in common.

export const SOURCE_FLAGS = {
  thread: { type: 'string' },
  block: { type: 'string' },
  arch: { type: 'string' },
  entry: { type: 'string' },
  let: { type: 'string', multiple: true },
  define: { type: 'string', multiple: true, short: 'D' },
  include: { type: 'string', multiple: true, short: 'I' },
  cutlass: { type: 'string' },
  language: { type: 'string' },
  dialect: { type: 'string' },
} as const;

export const SOURCE_HELP = `OPTIONS:
  --thread N          the thread whose values are shown (default 0)
  --block X,Y,Z       the block to run (default 0,0,0)
  --arch sm_NN        the target GPU (default: from the atoms that the text names, else sm_80)
  --entry NAME        the function or type to start from, such as 'Traits<96,128>'; NAME:LINE picks an overload
  --let NAME=EXPR     a value for something that the text lacks
  -DNAME[=VALUE]      a macro
  -IDIR               a folder to look for included files in
  --cutlass DIR       the CUTLASS whose headers are read where none is built in (default: $CUTLASS_PATH)
  --language cpp|python|notation, --dialect cpp|dsl
  -- ARGS             the arguments of main
`;

type Flags = {
  readonly [K in keyof typeof SOURCE_FLAGS]?: (typeof SOURCE_FLAGS)[K] extends { multiple: true } ? string[] : string;
};

export interface Source {
  readonly text: string;
  readonly options: RunOptions;
  readonly include: Include;
  readonly thread: number;
}

const MOST_BYTES = 16 * 1024 * 1024;

function readText(path: string): string {
  try {
    if (path !== '-' && statSync(path).size > MOST_BYTES)
      throw new Error(`it is past the limit of ${MOST_BYTES / 2 ** 20} MB`);
    const text = decodeText(path === '-' ? readFileSync(0) : readFileSync(path));
    return isNotebook(path) ? codeCells(text) : text;
  } catch (error) {
    const cause = { ENOENT: 'there is no such file', EISDIR: 'it is a folder', EACCES: 'permission is denied' }[
      String((error as NodeJS.ErrnoException).code)
    ];
    throw new UsageError(`cannot read ${path}: ${cause ?? (error as Error).message}`);
  }
}

function parseBlock(text: string): Dim3 {
  const parts = text.split(',').map((part) => wholeNumber(part.trim(), '--block', 2 ** 31 - 1));
  if (parts.length > 3) throw new UsageError(`--block takes X,Y,Z, and got "${text}"`);
  return [parts[0], parts[1] ?? 0, parts[2] ?? 0];
}

function parseLet(text: string): [string, string] {
  const match = /^\s*([A-Za-z_][\w.:()[\]]*)\s*=\s*(\S.*)$/s.exec(text);
  if (!match) throw new UsageError(`--let takes NAME=EXPR, and got "${text}"`);
  return [match[1], match[2]];
}

export function sourceOf(file: string, text: string, flags: Flags, args: readonly string[]): Source {
  if (flags.arch !== undefined && !/^sm_\d{2,3}[af]?$/.test(flags.arch))
    throw new UsageError(`--arch takes a name such as sm_80, and got "${flags.arch}"`);
  const isOnDisk = !file.startsWith('<');
  const build = isOnDisk ? buildFlagsOf(file) : { includes: [], defines: [] };
  const folders = [...(flags.include ?? []), ...build.includes, ...(isOnDisk ? usualIncludes(file) : [])];
  const given = checkedCutlass(flags.cutlass);
  let installed: readonly string[] | undefined;
  // CUTLASS is looked for only if a header of it is asked for.
  const cutlass = (): readonly string[] =>
    (installed ??= findCutlass(given, isOnDisk ? cutlassSubmodules(file) : [])?.include ?? []);
  const foldersFor = (path: string): readonly string[] =>
    !/^(cute|cutlass)\//.test(path) ? folders : given ? [...cutlass(), ...folders] : [...folders, ...cutlass()];
  const find: Include = (path, from) => {
    const candidates = isAbsolute(path)
      ? [path]
      : [dirname(from), ...foldersFor(path), ...pythonFolders(path)].map((folder) => join(folder, path));
    const found = candidates.find((candidate) => existsSync(candidate) && statSync(candidate).isFile());
    if (found === undefined) return undefined;
    return resolve(found) === resolve(file) ? { file, text } : { file: found, text: readText(found) };
  };
  const include = isOnDisk ? Object.assign(find, { neighbours: () => neighboursOf(file, readText) }) : find;
  const defines = [...build.defines, ...(flags.define ?? [])];
  const options: RunOptions = {
    file,
    args,
    arch: flags.arch,
    entry: flags.entry,
    defines: defines.length > 0 ? defines : undefined,
    lets: Object.fromEntries((flags.let ?? []).map(parseLet)),
    block: flags.block === undefined ? undefined : parseBlock(flags.block),
    language: oneOf(flags.language, '--language', ['cpp', 'python', 'notation']),
    dialect: oneOf(flags.dialect, '--dialect', ['cpp', 'dsl']),
  };
  return { text, options, include, thread: wholeNumber(flags.thread ?? '0', '--thread', 1023) };
}

export function readSource(words: readonly string[], flags: Flags, args: readonly string[]): Source {
  if (words.length !== 1)
    throw new UsageError(
      words.length === 0
        ? 'a FILE is missing'
        : `it takes one FILE, and got ${words.length}. Arguments for main go after --`,
    );
  const [path] = words;
  return sourceOf(path === '-' ? '<stdin>' : path, readText(path), flags, args);
}

/** Prints them as a compiler does, and gives the exit status. */
export function printDiagnostics(diagnostics: readonly Diagnostic[]): number {
  for (const { file, line, column, severity, message } of diagnostics)
    process.stderr.write(`${file}:${line}:${column}: ${severity}: ${message}\n`);
  return diagnostics.some(({ severity }) => severity === 'error') ? EXIT.finding : EXIT.fine;
}

export function checkedCutlass(path: string | undefined): string | undefined {
  if (path === undefined || headersAt(path)) return path;
  throw new UsageError(`--cutlass takes a folder that has include/cute/tensor.hpp, and got "${path}"`);
}

/** Reads a program, and loads the front end of its language. */
export async function loadSource(...given: Parameters<typeof readSource>): Promise<Source> {
  const source = readSource(...given);
  await loadFrontEnd(source);
  return source;
}
