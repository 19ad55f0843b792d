import { type FSWatcher, watch } from 'node:fs';
import { join } from 'node:path';

/** Tells of changes in some folders. The server watches for itself, since Neovim on Linux does not offer to. */
export class Watcher {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(
    private readonly onChange: (path: string) => void,
    private readonly onFailure: (message: string) => void,
  ) {}

  /** Replaces the folders. Those that do not exist are left out. */
  set(folders: ReadonlySet<string>): void {
    for (const folder of this.watchers.keys()) if (!folders.has(folder)) this.drop(folder);
    for (const folder of folders) {
      if (this.watchers.has(folder)) continue;
      try {
        const watcher = watch(folder, { persistent: false }, (_, name) => this.onChange(join(folder, name ?? '')));
        this.watchers.set(
          folder,
          watcher.on('error', () => this.drop(folder)),
        );
      } catch (error) {
        const { code, message } = error as NodeJS.ErrnoException;
        if (code !== 'ENOENT' && code !== 'ENOTDIR')
          this.onFailure(`Changes on disk in ${folder} will not be seen: ${message}`);
      }
    }
  }

  private drop(folder: string): void {
    this.watchers.get(folder)?.close();
    this.watchers.delete(folder);
  }
}
