import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { stampOf } from '../../project/stamp.ts';

/** Milliseconds that a save may take from its first step to its last. */
const SAVE_PAUSE = 25;

/** Notices changes when it is asked. */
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
