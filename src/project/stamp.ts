import { readdirSync, statSync } from 'node:fs';
import { isSource } from './folders.ts';

// Hosts notice changes by comparing stamps. The system's events would miss a save from another machine on a network drive,
// and would follow the old file or folder once it is replaced.

/** Equal for as long as a file is unchanged. Of a folder only the sources count, and not an editor's own files. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 'ENOENT';
    if (!stats.isDirectory()) return [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join();
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => !entry.name.startsWith('.') && (entry.isDirectory() || isSource(entry.name)))
      .map(({ name }) => name)
      .join('/');
  } catch (error) {
    return String((error as NodeJS.ErrnoException).code);
  }
}
