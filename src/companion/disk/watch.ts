import { randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { isSource } from '../../project/folders.ts';

/** Milliseconds that a save may take from its first step to its last. */
const SAVE_PAUSE = 25;

/** Equal for as long as a file is unchanged. Of a folder only the sources count, and not an editor's own files. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => !entry.name.startsWith('.') && (entry.isDirectory() || isSource(entry.name)))
      .map(({ name }) => name)
      .join('/');
  } catch (error) {
    return String((error as NodeJS.ErrnoException).code);
  }
}

/**
 * Notices changes by comparing stamps when it is asked. The system's events would miss a save from another machine on a
 * network drive, and follow the old file after a save by rename.
 */
export class Watch {
  private readonly stamps = new Map<string, string>();
  private current = randomUUID();

  /** Comes before the file is read, so that no change falls between the two. */
  add(path: string): void {
    if (!this.stamps.has(path)) this.stamps.set(path, stampOf(path));
  }

  private update(): boolean {
    const changed = [...this.stamps].filter(([path, old]) => this.stamps.set(path, stampOf(path)).get(path) !== old);
    if (changed.length > 0) this.current = randomUUID();
    return changed.length > 0;
  }

  /** Waits a little for a save to end: some editors first move the old file away. */
  async revision(): Promise<string> {
    for (let tries = 0; tries < 8 && this.update(); tries++) await setTimeout(SAVE_PAUSE);
    return this.current;
  }
}
