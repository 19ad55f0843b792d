import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Include, SourceFile } from '../../machine/include.ts';
import { headersAt } from '../../project/cutlass.ts';
import { ProjectError } from '../../project/error.ts';
import { SETTINGS_FILE, isFolder, projectRootOf, sourcesIn } from '../../project/folders.ts';
import { likelyMainIn } from '../../project/kernel-files.ts';
import { writeSettings } from '../../project/settings-writer.ts';
import type { Given } from '../../project/source.ts';
import { writeChanges } from '../../project/writing.ts';
import { type FileReplies, type FileRequests, type FileRoute, type Sent, isHeaderName } from '../../protocol/files.ts';
import type { ProgramRequest } from '../../protocol/requests.ts';
import { DiskProgram } from './program.ts';
import { ServedFiles } from './served.ts';

const NEIGHBOURS_AT_ONCE = 200;

type Answers = {
  readonly [Route in FileRoute]: (request: FileRequests[Route]) => Promise<FileReplies[Route]> | FileReplies[Route];
};

/** What the companion reads and writes for the app: the project that it was started on, if any, and CUTLASS. */
export class Disk {
  /** The name of the file that the app opens first. */
  readonly main?: string;
  private readonly served: ServedFiles;
  private readonly given: Given;
  /** The folder whose sources the app lists. */
  private readonly listed?: { readonly folder: string; readonly descends: boolean };

  /** Throws a ProjectError if `path` or its settings cannot be read. */
  constructor(path?: string, given: Given = {}) {
    const { includes = [], cutlass } = given;
    this.given = {
      ...given,
      includes: includes.map((folder) => resolve(folder)),
      cutlass: cutlass && resolve(cutlass),
    };
    this.served = new ServedFiles();
    if (path === undefined) return;
    const isWhole = isFolder(path);
    const folder = realpathSync(isWhole ? path : dirname(path));
    const root = projectRootOf(join(folder, SETTINGS_FILE)) ?? (isWhole ? folder : undefined);
    const main = isWhole ? likelyMainIn(folder) : join(folder, basename(path));
    this.listed = { folder: isWhole ? folder : (root ?? folder), descends: root !== undefined };
    this.given = { ...this.given, root };
    this.served = new ServedFiles(root ?? folder);
    this.main = this.served.nameOf(main, main);
    this.programOf(this.main);
    this.served.read(main);
  }

  /** The CUTLASS that the first file is run with. */
  get cutlass(): string | undefined {
    return this.programOf(this.main).source.foldersFor('cute/tensor.hpp').find(headersAt);
  }

  nameOf(path: string): string {
    const real = join(realpathSync(dirname(path)), basename(path));
    return this.served.nameOf(real, real);
  }

  private programOf(main: string | undefined): DiskProgram {
    const { arch, defines } = this.given.options ?? {};
    // An entry, inputs and arguments are those of the file that they were given with.
    return new DiskProgram(
      this.served,
      main,
      main === this.main ? this.given : { ...this.given, options: { arch, defines } },
    );
  }

  /** Gives the root. */
  private check(root: string | undefined = this.served.root): string {
    if (root === undefined || root !== this.served.root)
      throw new ProjectError(`the companion was not started on this folder. Run: cutescope ${root ?? 'FOLDER'}`);
    return root;
  }

  private sent({ file }: SourceFile, stamps: Readonly<Record<string, string>>): Sent {
    const { stamp, text } = this.served.read(this.served.pathOf(file));
    return { file, stamp, text: stamps[file] === stamp ? undefined : text };
  }

  /** For a job on a program of the project. The texts that it brings stand for those on disk. */
  includeFor({ root, text, options: { file: main, files = {} } = {} }: ProgramRequest): Include {
    this.check(root);
    const { include } = this.programOf(main);
    return (path, from) => {
      const found = include(path, from);
      return found && { ...found, text: found.file === main ? text : (files[found.file] ?? found.text) };
    };
  }

  readonly answers: Answers = {
    list: ({ root }) => {
      this.check(root);
      const paths = this.listed ? sourcesIn(this.listed.folder, this.listed.descends) : [];
      return { files: paths.map((path) => this.served.nameOf(path)).filter((file) => !isHeaderName(file)) };
    },

    open: async ({ root: wanted, main, also }) => {
      const root = this.check(wanted);
      const revision = await this.served.watch.revision();
      const program = this.programOf(main);
      const starts = [main, ...also].flatMap((file) => program.read(this.served.pathOf(file)) ?? []);
      const own = program.withIncludes(starts).filter(({ file }) => !isHeaderName(file));
      return {
        root,
        main,
        revision,
        texts: Object.fromEntries(own.map(({ file, text }) => [file, text])),
        faults: Object.fromEntries(program.faults),
        warnings: program.source.warnings().map(({ line, message }) => `${SETTINGS_FILE}:${line}: ${message}`),
        options: { ...program.source.options, file: main },
        hasCutlass: program.source.foldersFor('cute/tensor.hpp').some(headersAt),
      };
    },

    include: ({ program: named, path, from, stamps, followed }) => {
      if (named) this.check(named.root);
      const program = this.programOf(named?.main);
      const asker =
        named && from !== '' && !followed.includes(from) ? program.read(this.served.pathOf(from)) : undefined;
      const files = program.withIncludes([asker ?? [], program.answer(path, from)].flat(), followed);
      const isSent = new Set(files.map(({ file }) => file));
      const answers = [...program.found].filter(([, found]) => !found || isSent.has(found.file));
      return {
        found: Object.fromEntries(answers.map(([key, found]) => [key, found?.file ?? null])),
        files: files.map((file) => this.sent(file, stamps)),
      };
    },

    neighbours: ({ root, main, start, stamps }) => {
      this.check(root);
      const program = this.programOf(main);
      const [paths, end] = [program.neighbours(), start + NEIGHBOURS_AT_ONCE];
      const files = paths.slice(start, end).flatMap((path) => program.read(path) ?? []);
      return { files: files.map((file) => this.sent(file, stamps)), next: end < paths.length ? end : undefined };
    },

    revision: async ({ root }) => {
      this.check(root);
      return { revision: await this.served.watch.revision() };
    },

    save: ({ root, changes }) => {
      this.check(root);
      writeChanges(new Map(Object.entries(changes).map(([file, change]) => [this.served.writable(file), change])));
      return {};
    },

    settings: ({ root, main, options }) => {
      this.check(root);
      writeSettings(this.served.writable(SETTINGS_FILE), main, this.programOf(main).source.options, options);
      return {};
    },
  };
}
