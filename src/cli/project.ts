import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { SourceFile } from '../machine/include.ts';
import { UsageError } from './command.ts';

// The project around a file on disk: its other sources, and how its build compiles them.

const SOURCE = /\.(cu|cuh|cpp|cc|cxx|h|hpp)$/;
const PYTHON = /\.py$/;
const NOT_OWN = /^(\.|node_modules$|build|third[-_]?party$|3rd|external$|cutlass$)/i;
const MOST = { files: 2000, bytes: 512 * 1024 };

/** The folder of the file, and those above it up to the project's root. Outside a project, only its own. */
function foldersAround(file: string): string[] {
  const folders = [dirname(resolve(file))];
  for (let [folder] = folders; !isRoot(folder);) {
    if (dirname(folder) === folder) return folders.slice(0, 1);
    folders.push((folder = dirname(folder)));
  }
  return folders;
}

const isRoot = (folder: string): boolean => ['cutescope.json', '.git'].some((mark) => existsSync(join(folder, mark)));

/** Undefined for a file that is in no project. */
export function projectRootOf(file: string): string | undefined {
  return foldersAround(file).find(isRoot);
}

function listing(folder: string, kind: RegExp): { files: string[]; folders: string[] } {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    const paths = (kept: typeof entries): string[] => kept.map(({ name }) => join(folder, name));
    return {
      files: paths(entries.filter((entry) => entry.isFile() && kind.test(entry.name))),
      folders: paths(entries.filter((entry) => entry.isDirectory() && !NOT_OWN.test(entry.name))),
    };
  } catch {
    // A folder that may not be read is no part of the project.
    return { files: [], folders: [] };
  }
}

/** The project's other sources, the nearest first. */
export function* neighboursOf(file: string, read: (path: string) => string): Generator<SourceFile> {
  const around = foldersAround(file);
  const descends = isRoot(around[around.length - 1]);
  let count = 0;
  for (const [i, top] of around.entries()) {
    const pending = [top];
    for (const folder of pending) {
      const { files, folders } = listing(folder, PYTHON.test(file) ? PYTHON : SOURCE);
      if (descends) pending.push(...folders.filter((inner) => inner !== around[i - 1]));
      for (const path of files) {
        if (++count > MOST.files) return;
        if (path !== resolve(file) && statSync(path).size <= MOST.bytes)
          yield { file: join(dirname(file), relative(around[0], path)), text: read(path) };
      }
    }
  }
}

/** The folders that a build is most likely to give with -I: those above the file, and the `include` in each. */
export function usualIncludes(file: string): string[] {
  const around = foldersAround(file);
  return around
    .flatMap((folder) => [folder, join(folder, 'include')])
    .map((folder) => join(dirname(file), relative(around[0], folder)));
}

/** Where projects keep CUTLASS as a submodule, from each folder above the file. */
export function cutlassSubmodules(file: string): string[] {
  const holders = ['.', 'third_party', 'third-party', '3rdparty', '3rd', 'external', 'csrc', 'deps'];
  return foldersAround(file).flatMap((folder) => holders.map((holder) => join(folder, holder, 'cutlass')));
}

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

/** What `compile_commands.json` says of the file. A header has no command, and takes that of the nearest CUDA source. */
export function buildFlagsOf(file: string): BuildFlags {
  const database = foldersAround(file)
    .flatMap((folder) => [folder, join(folder, 'build')].map((place) => join(place, 'compile_commands.json')))
    .find((path) => existsSync(path));
  const distance = (command: CompileCommand): number => {
    const steps = relative(resolve(file), resolve(command.directory, command.file));
    return steps === '' ? 0 : steps.split(/[\\/]/).length + (command.file.endsWith('.cu') ? 0 : 100);
  };
  try {
    const nearest =
      database &&
      commandsIn(database)
        .sort((a, b) => distance(a) - distance(b))
        .at(0);
    return nearest ? flagsOf(nearest) : { includes: [], defines: [] };
  } catch (error) {
    throw new UsageError(`cannot read ${database}: ${(error as Error).message}`);
  }
}
