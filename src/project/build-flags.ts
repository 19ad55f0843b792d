import { existsSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { least } from 'd3';
import { ProjectError } from './error.ts';
import { stampOf } from './stamp.ts';

export interface BuildFlags {
  readonly includes: readonly string[];
  readonly defines: readonly string[];
}

interface CompileCommand {
  readonly directory: string;
  readonly file: string;
  readonly command?: string;
  readonly arguments?: readonly string[];
}

function shellWords(command: string): string[] {
  const words = command.match(/(?:\\.|"(?:\\.|[^"\\])*"|'[^']*'|[^\s\\"'])+/g) ?? [];
  return words.map((word) =>
    word.replace(/\\(.)|"((?:\\.|[^"\\])*)"|'([^']*)'/g, (_, escaped?: string, double?: string, single?: string) =>
      String(escaped ?? double?.replace(/\\(["\\])/g, '$1') ?? single),
    ),
  );
}

function flagsOf({ directory, command = '', arguments: given }: CompileCommand): BuildFlags {
  // CMake puts nvcc's include folders in a file of options.
  const words = (given ?? shellWords(command)).flatMap((word, i, all) => {
    const path = resolve(directory, word);
    return all[i - 1] === '--options-file' && existsSync(path) ? shellWords(readFileSync(path, 'utf8')) : [word];
  });
  const valuesOf = (flag: RegExp): string[] =>
    words.flatMap((word, i) => {
      const value = flag.exec(word)?.[1];
      return value === undefined ? [] : [value || (words[i + 1] ?? '')];
    });
  return {
    includes: valuesOf(/^(?:-I|-isystem=?|--include-path=?)(.*)$/s).map((folder) => resolve(directory, folder)),
    defines: valuesOf(/^(?:-D|--define-macro=?)(.*)$/s),
  };
}

function commandsIn(path: string): CompileCommand[] {
  const commands: unknown = JSON.parse(readFileSync(path, 'utf8'));
  const isCommand = (each: Partial<CompileCommand> | null): boolean =>
    typeof each?.directory === 'string' && typeof each.file === 'string';
  if (!Array.isArray(commands) || !commands.every(isCommand)) throw new Error('it is not a list of compile commands');
  return commands as CompileCommand[];
}

/** A large build's database takes longer to read than a kernel takes to run, and an editor asks at every key. */
let last: { readonly key: string; readonly nearest?: CompileCommand } | undefined;

export const DATABASES = ['compile_commands.json', 'build/compile_commands.json'];

/** What `compile_commands.json` says of the file. A header has no command, and takes that of the nearest CUDA source. */
export function buildFlagsOf(file: string, around: readonly string[]): BuildFlags {
  const database = around
    .flatMap((folder) => DATABASES.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
  if (database === undefined) return { includes: [], defines: [] };
  const distance = (command: CompileCommand): number => {
    const steps = relative(resolve(file), resolve(command.directory, command.file));
    return steps === '' ? 0 : steps.split(/[\\/]/).length + (command.file.endsWith('.cu') ? 0 : 100);
  };
  try {
    const key = [resolve(file), database, stampOf(database)].join('\n');
    if (last?.key !== key) last = { key, nearest: least(commandsIn(database), distance) };
    return last.nearest ? flagsOf(last.nearest) : { includes: [], defines: [] };
  } catch (error) {
    throw new ProjectError(`cannot read ${database}: ${(error as Error).message}`);
  }
}
