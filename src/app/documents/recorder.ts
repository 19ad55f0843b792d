import { newId, type Workspace } from '../state/workspace.ts';
import type { Changes } from './database.ts';
import { describe, isDestructive, isSameContent, type Stored, type Version, viewOf } from './version.ts';

/** While the user types on, the history gains a version this often. */
const versionSpan = 5 * 60_000;

interface Shown {
  head: Pick<Version, 'id' | 'document' | 'parent' | 'time' | 'isSaved'>;
  workspace: Workspace;
  /** Until when edits may go into this version. It is 0 for one that this tab did not begin, or has closed. */
  openUntil: number;
}

/** Turns the changes that one tab makes into versions. */
export class Recorder {
  /** By document: the version at which this tab has it. */
  private readonly shown = new Map<string, Shown>();
  private readonly unwritten = new Map<Shown, 'content' | 'view'>();
  private lastTime = 0;

  constructor(private readonly clock: () => number = Date.now) {}

  /** The tab goes on from a stored version. */
  adopt({ version, workspace }: Stored): void {
    this.shown.set(version.document, { head: version, workspace, openUntil: 0 });
  }

  get(document: string): Readonly<Shown> | undefined {
    return this.shown.get(document);
  }

  /** By document: the id of its version. */
  versions(): Record<string, string> {
    return Object.fromEntries([...this.shown].map(([document, { head }]) => [document, head.id]));
  }

  forget(document: string): void {
    this.shown.delete(document);
  }

  /** The next edit begins a new version. */
  close(document: string): void {
    const shown = this.shown.get(document);
    if (shown) shown.openUntil = 0;
  }

  record(document: string, workspace: Workspace, isSaved = false): void {
    const shown = this.shown.get(document);
    if (shown && isSameContent(shown.workspace, workspace) && (!isSaved || shown.head.isSaved)) {
      shown.workspace = workspace;
      if (!this.unwritten.has(shown)) this.unwritten.set(shown, 'view');
      return;
    }
    // Versions are ordered by time, so no two of a tab's share one.
    const time = (this.lastTime = Math.max(this.clock(), this.lastTime + 1));
    if (shown && !isSaved && time < shown.openUntil && !isDestructive(shown.workspace, workspace)) {
      this.unwritten.set(Object.assign(shown, { workspace, head: { ...shown.head, time } }), 'content');
      return;
    }
    const head = { id: newId(), document, parent: shown?.head.id, time, isSaved };
    // A document's first version is kept as it came.
    const next = { head, workspace, openUntil: shown && !isSaved ? time + versionSpan : 0 };
    this.shown.set(document, next);
    this.unwritten.set(next, 'content');
  }

  /** Hands what is new to `write` at once. What that fails to write is offered again the next time. */
  async flush(write: (changes: Changes) => Promise<void>): Promise<void> {
    const pending = [...this.unwritten];
    this.unwritten.clear();
    const of = (part: 'content' | 'view'): Shown[] => pending.flatMap(([shown, own]) => (own === part ? shown : []));
    try {
      await write({
        versions: of('content').map(({ workspace, head }) => describe(workspace, head)),
        views: Object.fromEntries(of('view').map(({ workspace, head }) => [head.id, viewOf(workspace)])),
      });
    } catch (error) {
      for (const shown of of('content')) this.unwritten.set(shown, 'content');
      throw error;
    }
  }
}
