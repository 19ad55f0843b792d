import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { ProjectError } from '../../project/error.ts';
import { isCutlassFile } from '../../project/cutlass.ts';
import { isFolder, isInside } from '../../project/folders.ts';
import { stampOf } from '../../project/stamp.ts';
import { readText } from '../../project/text.ts';
import { Watch } from './watch.ts';

const slashed = (path: string): string => path.replaceAll(sep, '/');

/** The files that the companion may read for the app, and their names there. Every read passes through here. */
export class ServedFiles {
  readonly watch = new Watch();
  /** Real paths. */
  private readonly named = new Map<string, string>();
  private readonly texts = new Map<string, { readonly stamp: string; readonly text: string }>();

  /** `root` is a real path. With none, only the folders that are allowed later are served. */
  constructor(readonly root?: string) {}

  /** Include folders that the user named, and those of CUTLASS. */
  allow(folders: readonly string[]): void {
    for (const folder of folders)
      if (!this.named.has(folder) && isFolder(folder)) this.named.set(folder, realpathSync(folder));
  }

  private holds(path: string): boolean {
    return [this.root, ...this.named.keys(), ...this.named.values()].some(
      (folder) => folder !== undefined && isInside(folder, path),
    );
  }

  pathOf(name: string): string {
    return resolve(this.root ?? sep, name);
  }

  /** `main` counts as the project's own, wherever in it it lies. */
  nameOf(path: string, main?: string): string {
    const { root } = this;
    const isOwn = root !== undefined && isInside(root, path) && (path === main || !isCutlassFile(path));
    return slashed(isOwn ? relative(root, path) : path);
  }

  /** Watches for a file to appear at this path. */
  expect(path: string): void {
    let folder = dirname(path);
    while (this.holds(folder) && !existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
    if (this.holds(folder)) this.watch.add(folder);
  }

  /** Throws a ProjectError that says why, if the file is not served. */
  read(path: string): { readonly stamp: string; readonly text: string } {
    const name = this.nameOf(path);
    const advice = 'Name that folder with -I, or under "include" in cutescope.json';
    if (!this.holds(path)) throw new ProjectError(`${name} is outside the project, so it is not read. ${advice}`);
    this.watch.add(path);
    if (!existsSync(path))
      throw new ProjectError(
        `${name} ${lstatSync(path, { throwIfNoEntry: false }) ? 'is a link to nothing' : 'was deleted or moved'}`,
      );
    const real = realpathSync(path);
    if (!this.holds(real))
      throw new ProjectError(
        `${name} is a link that leaves the project, to ${dirname(real)}, so it is not read. ${advice}`,
      );
    const [known, stamp] = [this.texts.get(path), stampOf(path)];
    const entry = known?.stamp === stamp ? known : { stamp, text: readText(path) };
    this.texts.set(path, entry);
    return entry;
  }

  /** The path at which a file of the project may be written. */
  writable(name: string): string {
    const path = join(this.root ?? sep, name);
    const real = existsSync(path) ? realpathSync(path) : path;
    if (this.root === undefined || isAbsolute(name) || !isInside(this.root, real) || isCutlassFile(real))
      throw new ProjectError(`cannot write ${name}: it is not part of this project. No file was changed`);
    return path;
  }
}
