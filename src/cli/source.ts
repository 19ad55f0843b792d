import { TARGET_NAME } from '../atoms/capability.ts';
import { loadFrontEnd } from '../entries/run.ts';
import type { Diagnostic, Dim3 } from '../machine/report.ts';
import { headersAt } from '../project/cutlass.ts';
import { type Given, type ProjectSource, openSource } from '../project/source.ts';
import { readText } from '../project/text.ts';
import { EXIT, UsageError, oneOf, wholeNumber } from './command.ts';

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

export interface Source extends Pick<ProjectSource, 'text' | 'options' | 'include'> {
  readonly thread: number;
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

export function givenBy(flags: Flags, args: readonly string[]): Given {
  if (flags.arch !== undefined && !TARGET_NAME.test(flags.arch))
    throw new UsageError(`--arch takes a name such as sm_80, and got "${flags.arch}"`);
  return {
    includes: flags.include,
    cutlass: checkedCutlass(flags.cutlass),
    options: {
      args,
      arch: flags.arch,
      entry: flags.entry,
      defines: flags.define,
      lets: Object.fromEntries((flags.let ?? []).map(parseLet)),
      block: flags.block === undefined ? undefined : parseBlock(flags.block),
      language: oneOf(flags.language, '--language', ['cpp', 'python', 'notation']),
      dialect: oneOf(flags.dialect, '--dialect', ['cpp', 'dsl']),
    },
  };
}

export function sourceOf(file: string, text: string, flags: Flags, args: readonly string[]): Source & ProjectSource {
  return {
    ...openSource(file === '-' ? '<stdin>' : file, text, givenBy(flags, args)),
    thread: wholeNumber(flags.thread ?? '0', '--thread', 1023),
  };
}

export function readSource(words: readonly string[], flags: Flags, args: readonly string[]): Source & ProjectSource {
  if (words.length !== 1)
    throw new UsageError(
      words.length === 0
        ? 'a FILE is missing'
        : `it takes one FILE, and got ${words.length}. Arguments for main go after --`,
    );
  const [path] = words;
  const source = sourceOf(path, readText(path), flags, args);
  printDiagnostics(source.warnings());
  return source;
}

/** Prints them as a compiler does, and gives the exit status. */
export function printDiagnostics(diagnostics: readonly Diagnostic[]): number {
  for (const { file, line, column, severity, message } of diagnostics)
    process.stderr.write(`${file}:${line}:${column}: ${severity}: ${message}\n`);
  return diagnostics.some(({ severity }) => severity === 'error') ? EXIT.finding : EXIT.fine;
}

function checkedCutlass(path: string | undefined): string | undefined {
  if (path === undefined || headersAt(path)) return path;
  throw new UsageError(`--cutlass takes a folder that has include/cute/tensor.hpp, and got "${path}"`);
}

/** For a command with no FILE: the value of `--cutlass`, or else what the project of the current folder has. */
export function cutlassHere(flag: string | undefined): string | undefined {
  return openSource('main.cu', '', { cutlass: checkedCutlass(flag) })
    .foldersFor('cute/tensor.hpp')
    .find(headersAt);
}

/** Reads a program, and loads the front end of its language. */
export async function loadSource(...given: Parameters<typeof readSource>): Promise<Source> {
  const source = readSource(...given);
  await loadFrontEnd(source);
  return source;
}
