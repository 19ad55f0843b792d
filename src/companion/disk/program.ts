import { dirname, join, sep } from 'node:path';
import { isLibraryHeader } from '../../languages/cpp/syntax/preprocessor.ts';
import { findModuleFile } from '../../languages/python/compile/module-file.ts';
import type { Include, SourceFile } from '../../machine/include.ts';
import { DATABASES } from '../../project/build-flags.ts';
import { ProjectError } from '../../project/error.ts';
import { SETTINGS_FILE, isInside } from '../../project/folders.ts';
import { type Given, type ProjectSource, openSource } from '../../project/source.ts';
import { includeKey, isHeaderName, isOfCutlass } from '../../protocol/files.ts';
import type { ServedFiles } from './served.ts';

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm;
const IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import[ \t]+(\([^)]*|.*)|import[ \t]+([\w.]+))/gm;

/** Larger headers of a library are sent only if a run asks for them. CUTLASS's are tables of instructions, which none does. */
const MOST_AHEAD = { characters: 256 * 1024, files: 2000 };

/** Stands for the main file where there is none. No folder has this name. */
const NO_FILE = '<app>';

function modulesIn(text: string): string[] {
  return [...text.matchAll(IMPORT)]
    .flatMap(([, from, names, module]) => {
      if (module) return [module];
      const members = from.match(/^\.+$/) ? (names.match(/\w+/g) ?? []) : [];
      return [from, ...members.map((member) => from + member)];
    })
    .filter((module) => !/^cutlass\b/.test(module));
}

/** One main file as the project's settings have it, for the time of one request. Files go by their names in the app. */
export class DiskProgram {
  readonly source: ProjectSource;
  /** By `includeKey`: what has been looked for. */
  readonly found = new Map<string, SourceFile | undefined>();
  /** By name: why a file was not read. */
  readonly faults = new Map<string, string>();
  private readonly path: string | undefined;

  constructor(
    private readonly served: ServedFiles,
    main: string | undefined,
    given: Given,
  ) {
    const { root } = served;
    this.path = main === undefined ? undefined : served.pathOf(main);
    if (this.path !== undefined && (root === undefined || !isInside(root, this.path)))
      throw new ProjectError(`${main} is outside the project`);
    if (root !== undefined) for (const name of [SETTINGS_FILE, ...DATABASES]) served.watch.add(join(root, name));
    // Here a search gives only the path. The text is read apart from it, so that a refusal can be noted.
    const read = (path: string): string => (path.endsWith(sep + SETTINGS_FILE) ? served.read(path).text : '');
    this.source = openSource(this.path ?? NO_FILE, '', { ...given, read });
    served.allow(this.source.includes);
  }

  /** Undefined if it cannot be read, which `faults` then explains. */
  read(path: string): SourceFile | undefined {
    const file = this.served.nameOf(path, this.path);
    try {
      return { file, text: this.served.read(path).text };
    } catch (error) {
      if (!(error instanceof ProjectError)) throw error;
      this.faults.set(file, error.message);
      return undefined;
    }
  }

  private find(path: string, from: string): SourceFile | undefined {
    const { served, source } = this;
    if (!this.path && !isHeaderName(from) && !isOfCutlass(path)) return undefined;
    const asker = served.pathOf(this.path || isHeaderName(from) ? from || NO_FILE : `${NO_FILE}/${NO_FILE}`);
    served.allow(source.librariesFor(path));
    if (!isHeaderName(from))
      for (const folder of [dirname(asker), ...source.foldersFor(path)]) served.expect(join(folder, path));
    const found = source.include(path, asker);
    return found && this.read(served.pathOf(found.file));
  }

  readonly include: Include = (path, from) => {
    const key = includeKey(path, from);
    if (!this.found.has(key)) this.found.set(key, this.find(path, from));
    return this.found.get(key);
  };

  /** The file at this path. A search for a module starts with its plain path and tries dozens, so all of it is done at once. */
  answer(path: string, from: string): SourceFile[] {
    const module = /^(?!cutlass\/)([\w/]+)\/__init__\.py$/.exec(path)?.[1].replaceAll('/', '.');
    return [this.include(path, from), module && findModuleFile(this.include, module, from)].flatMap(
      (found) => found || [],
    );
  }

  /** The paths of the project's other sources, the nearest first. */
  neighbours(): string[] {
    return [...(this.source.include.neighbours?.() ?? [])].map(({ file }) => file);
  }

  /**
   * These files, and all that they name, whatever the conditions around. What is outside the project is followed only
   * from a file that is outside too, since much of it is built in.
   */
  withIncludes(starts: readonly SourceFile[], followed: readonly string[] = []): SourceFile[] {
    const all = new Map(starts.map((start) => [start.file, start]));
    const isFollowed = new Set(followed);
    for (const { file, text } of all.values()) {
      if (isFollowed.has(file) || all.size > MOST_AHEAD.files) continue;
      const isWanted = (next: SourceFile): boolean =>
        !isHeaderName(next.file) || (isHeaderName(file) && next.text.length <= MOST_AHEAD.characters);
      const named = file.endsWith('.py')
        ? modulesIn(text).map((module) => findModuleFile(this.include, module, file))
        : [...text.matchAll(INCLUDE)].map(([, path]) =>
            isLibraryHeader(path) && !isHeaderName(file) ? undefined : this.include(path, file),
          );
      for (const next of named) if (next && isWanted(next)) all.set(next.file, next);
    }
    return [...all.values()];
  }
}
