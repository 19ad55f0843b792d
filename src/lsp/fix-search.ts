import { Worker } from 'node:worker_threads';
import type { FixGroup } from '../analysis/fix/fix.ts';
import type { Snapshot } from './snapshot.ts';

/** The search runs the text again for each edit that it tries, and cannot pause. So it has a thread, and holds up no diagnostics. */
export class FixSearch {
  private worker?: Worker;
  private newest?: { readonly snapshot: Snapshot; readonly groups: Promise<readonly FixGroup[]>; isDone: boolean };

  constructor(private readonly onFailure: (message: string) => void) {}

  /** A search for another snapshot ends this one, which then finds nothing. */
  groupsOf(snapshot: Snapshot): Promise<readonly FixGroup[]> {
    if (this.newest?.snapshot === snapshot) return this.newest.groups;
    if (this.newest && !this.newest.isDone) this.stop();
    // This file is a chunk in dist/node/assets.
    const worker = (this.worker ??= new Worker(new URL(/* @vite-ignore */ '../fix-worker.js', import.meta.url)));
    const groups = new Promise<readonly FixGroup[]>((resolve) => {
      worker.removeAllListeners('error').removeAllListeners('exit');
      worker.once('exit', () => resolve([]));
      worker.once('message', (found: readonly FixGroup[]) => {
        search.isDone = true;
        resolve(found);
      });
      worker.once('error', (error) => this.onFailure(`The search for fixes failed: ${error.message}`));
    });
    const search = (this.newest = { snapshot, groups, isDone: false as boolean });
    worker.postMessage(snapshot);
    return groups;
  }

  private stop(): void {
    void this.worker?.terminate();
    this.worker = undefined;
  }
}
