import { EventEmitter, once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { isInside } from '../project/folders.ts';
import { stampOf } from '../project/stamp.ts';
import { Buffers, fileOf, idOf } from './buffers.ts';
import { type Answer, answersFor } from './check.ts';
import { languageOf } from './relevance.ts';
import { type Snapshot, snapshotOf } from './snapshot.ts';

/** An open document that is run. */
export interface Check {
  /** What is being run, or was. It is replaced when a file in it changes. */
  snapshot: Snapshot;
  /** For that snapshot. It is partial while the check is in the queue. */
  answer?: Answer;
  /** The last whole answer, perhaps for an older snapshot. */
  last?: Answer;
}

interface Listener {
  /** The findings in these files may have changed. */
  onAnswer(ids: ReadonlySet<string>): void;
  onBusy(isBusy: boolean): void;
}

/** The disk is looked at this often, or less if that would take more than this share of the time. */
const WATCH = { milliseconds: 300, share: 0.02 };

function filesWithFindings(answer: Answer | undefined): string[] {
  return answer?.findings.flatMap(({ file }) => answer.snapshot.ids.get(file) ?? []) ?? [];
}

/** Keeps an answer for each open document. They are run one at a time, and the one that was edited last comes first. */
export class Workspace {
  readonly buffers = new Buffers();
  readonly checks = new Map<string, Check>();
  /** The editor's folders. */
  roots: readonly string[] = [];
  private queue: Check[] = [];
  private isWorking = false;
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(private readonly listener: Listener) {
    this.watch();
  }

  /** For a document that was opened or edited. */
  set(document: TextDocument): void {
    const isOpened = !this.buffers.get(this.buffers.idAt(document.uri));
    const [id, file, text] = [this.buffers.set(document), fileOf(document.uri), document.getText()];
    this.changed(id);
    if (isOpened)
      for (const check of this.checks.values())
        if (check.snapshot.stamps.has(file) && !check.snapshot.texts.has(id)) this.restart(check);
    const language = languageOf(file, document.languageId, text);
    if (!language) return this.checks.has(id) || isOpened ? this.drop(id) : undefined;
    const root = this.roots.find((folder) => isInside(folder, file));
    const snapshot = snapshotOf({ file, id, language, root }, text);
    const check = Object.assign(this.checks.get(id) ?? {}, { snapshot });
    this.checks.set(id, check);
    this.restart(check);
  }

  close(uri: string): void {
    const id = this.buffers.delete(uri);
    this.changed(id);
    if (this.checks.has(id)) this.drop(id);
  }

  /**
   * The answer that has most to say about a file, once there is one: its own, or for a header that launches nothing,
   * that of a document which includes it.
   */
  async answerAbout(id: string, mayBePartial = false): Promise<Answer | undefined> {
    const isDone = (check: Check): boolean =>
      !this.queue.includes(check) || (mayBePartial && check.answer !== undefined);
    const launches = (answer?: Answer): boolean => !!answer?.run?.hasVerdict && answer.run.report.launches.length > 0;
    for (; ; await once(this.events, 'answer')) {
      const own = this.checks.get(id);
      if (own && !isDone(own)) continue;
      if (launches(own?.answer)) return own?.answer;
      const others = [...this.checks.values()].filter(({ last }) => last?.snapshot.texts.has(id) ?? true);
      if (!others.every(isDone)) continue;
      const tells = ({ answer }: Check): boolean => {
        const { bindings = [], accesses = [] } = answer?.run?.report ?? {};
        return launches(answer) && [...accesses, ...bindings].some(({ file }) => answer?.snapshot.ids.get(file) === id);
      };
      return (others.find(tells) ?? own)?.answer;
    }
  }

  isCurrent({ snapshot }: Answer): boolean {
    return this.checks.get(snapshot.id)?.snapshot === snapshot;
  }

  /** Runs again the other documents that have read the file as it no longer is. */
  private changed(id: string): void {
    const readers = [...this.checks.values()].filter(({ snapshot }) => snapshot.id !== id && snapshot.texts.has(id));
    const text = readers.length > 0 ? this.buffers.textOf(id) : undefined;
    const outdated = readers.filter(({ snapshot }) => snapshot.texts.get(id) !== text);
    for (const check of outdated) this.restart(check);
  }

  private drop(id: string): void {
    const check = this.checks.get(id);
    this.checks.delete(id);
    this.queue = this.queue.filter((other) => other !== check);
    this.announce([id, ...filesWithFindings(check?.last), ...filesWithFindings(check?.answer)]);
  }

  private restart(check: Check): void {
    const { snapshot } = check;
    check.snapshot = snapshotOf(snapshot, snapshot.texts.get(snapshot.id) ?? '');
    check.answer = undefined;
    this.queue = [check, ...this.queue.filter((other) => other !== check)];
    if (!this.isWorking) void this.work();
  }

  private async work(): Promise<void> {
    this.isWorking = true;
    this.listener.onBusy(true);
    // The wait lets edits that have already arrived go first.
    for (await setImmediate(); this.queue.length > 0; await setImmediate()) await this.run(this.queue[0]);
    this.isWorking = false;
    this.listener.onBusy(false);
  }

  private async run(check: Check): Promise<void> {
    const { snapshot } = check;
    const isWanted = (): boolean => this.queue[0] === check && check.snapshot === snapshot;
    const host = {
      isWanted,
      read: (id: string) => this.buffers.read(id),
      isOpen: (path: string) => this.buffers.isOpen(path),
    };
    for await (const answer of answersFor(snapshot, check.last, host)) {
      if (!isWanted()) return;
      const ids = [snapshot.id, ...[check.last, check.answer, answer].flatMap(filesWithFindings)];
      check.answer = answer;
      if (!answer.kept) {
        check.last = answer;
        this.queue.shift();
      }
      this.announce(ids);
      // The next run would hold up the messages that are on their way out.
      await setImmediate();
    }
  }

  private announce(ids: readonly string[]): void {
    this.listener.onAnswer(new Set(ids));
    this.events.emit('answer');
  }

  /** Whether the disk has changed in a way that the run could see. */
  private isOutdated({ stamps, ids, texts }: Snapshot): boolean {
    return [...stamps].some(([path, old]) => {
      const [stamp, id] = [stampOf(path), ids.get(path)];
      if (stamp === old) return false;
      stamps.set(path, stamp);
      return id === undefined || id !== idOf(path) || texts.get(id) !== this.buffers.textOf(id);
    });
  }

  private watch(): void {
    const start = performance.now();
    for (const check of this.checks.values()) if (this.isOutdated(check.snapshot)) this.restart(check);
    const pause = Math.max(WATCH.milliseconds, (performance.now() - start) / WATCH.share);
    setTimeout(() => this.watch(), pause).unref();
  }
}
