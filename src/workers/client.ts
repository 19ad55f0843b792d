import type { BankPicture, BankRequest } from '../analysis/access/bank-picture.ts';
import type { AnalysedReport } from '../analysis/access/summary.ts';
import type { Derivation, DerivationRequest } from '../analysis/explain/derivation/derivation.ts';
import type { FixGroup } from '../analysis/fix/fix.ts';
import type { Setting, SweepRow } from '../analysis/fix/setting.ts';
import type { Journey, JourneyRequest } from '../analysis/journey/journey.ts';
import type { KernelMap, ThreadsRequest } from '../analysis/map/map.ts';
import type { Picture, PictureRequest } from '../analysis/pictures/picture.ts';
import type { Transcript, TranscriptRequest } from '../analysis/explain/transcript/transcript.ts';
import type { Lifted } from '../gemm/lift/lift.ts';
import type { HelpEntry, RunOptions } from '../machine/report.ts';
import type { Connect, Connection, RemoteEngine } from './connection.ts';
import type { Supply } from './supply.ts';

/** One text with its options. Its calls give null once a newer run has replaced it. */
export interface Run {
  readonly text: string;
  readonly options: RunOptions;
  readonly supply?: Supply;
  /** With `atOnce` it does not wait for the other blocks and rounds, and may be pending. */
  report(thread: number, atOnce?: boolean): Promise<AnalysedReport | null>;
  picture(request: PictureRequest): Promise<Picture | null>;
  banks(request: BankRequest): Promise<BankPicture | null>;
  fixes(): Promise<readonly FixGroup[] | null>;
  sweep(setting: Setting): Promise<readonly SweepRow[] | null>;
  follow(request: JourneyRequest): Promise<Journey | null>;
  map(launch: number): Promise<KernelMap | null>;
  threads(request: ThreadsRequest): Promise<Picture | null>;
  derive(request: DerivationRequest): Promise<Derivation | null>;
  transcribe(request: TranscriptRequest): Promise<Transcript | null>;
  lift(launch: number | undefined): Promise<Lifted | null>;
  lacking(): Promise<readonly string[] | null>;
  textOf(file: string): Promise<string | undefined | null>;
}

export interface EngineClient {
  start(text: string, options: RunOptions): Run;
  help(): Promise<readonly HelpEntry[]>;
}

class WorkerLost extends Error {}

// Silence is counted in ticks, not by the clock, so a laptop's sleep is not mistaken for a stuck worker.
const tickMilliseconds = 500;
const patienceTicks = 20;

/** One worker's life: it ends when the worker crashes, or stops answering while a call waits. */
class WatchedWorker {
  lost = false;
  private readonly connection: Connection;
  private readonly waiting = new Set<(error: Error) => void>();
  private silentTicks = 0;
  private timer?: ReturnType<typeof setInterval>;

  constructor(connect: Connect) {
    this.connection = connect(
      (reason) => this.end(`The engine crashed: ${reason}`),
      (isWaiting) => (this.silentTicks = isWaiting ? -Infinity : 0),
    );
  }

  call<T>(method: (engine: RemoteEngine) => Promise<T>): Promise<T> {
    if (this.lost) return Promise.reject(new WorkerLost('The engine stopped.'));
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      this.timer ??= setInterval(() => this.tick(), tickMilliseconds);
      method(this.connection.engine)
        .then(resolve, reject)
        .finally(() => {
          this.silentTicks = 0;
          this.waiting.delete(reject);
          if (this.waiting.size === 0) this.stopWatching();
        });
    });
  }

  private tick(): void {
    if (++this.silentTicks > patienceTicks) this.end('The engine stopped answering.');
    else void this.connection.engine.ping().then(() => (this.silentTicks = 0));
  }

  private stopWatching(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private end(message: string): void {
    this.lost = true;
    this.stopWatching();
    this.connection.close();
    for (const reject of this.waiting) reject(new WorkerLost(message));
  }
}

/** A lost worker is replaced, and the newest run is repeated on it. A call that loses two workers fails. */
export function createClient(connect: Connect, supplyNow?: () => Supply): EngineClient {
  let worker: WatchedWorker | undefined;
  let newest = 0;

  async function attempt<T>(task: (worker: WatchedWorker) => Promise<T>): Promise<T> {
    const live = (): WatchedWorker => (worker && !worker.lost ? worker : (worker = new WatchedWorker(connect)));
    try {
      return await task(live());
    } catch (error) {
      if (error instanceof WorkerLost) return task(live());
      throw error;
    }
  }

  return {
    start(text, options) {
      const [id, supply] = [++newest, supplyNow?.()];
      const runs = new WeakMap<WatchedWorker, Promise<boolean>>();
      const ask = <T>(method: (engine: RemoteEngine) => Promise<T | null>): Promise<T | null> =>
        attempt(async (current) => {
          if (!runs.has(current) && id === newest)
            runs.set(
              current,
              current.call((engine) => engine.run(id, text, options, supply)),
            );
          return (await runs.get(current)) ? current.call(method) : null;
        });
      return {
        text,
        options,
        supply,
        report: (thread, atOnce) => ask((engine) => engine.report(id, thread, atOnce)),
        picture: (request) => ask((engine) => engine.picture(id, request)),
        banks: (request) => ask((engine) => engine.banks(id, request)),
        fixes: () => ask((engine) => engine.fixes(id)),
        sweep: (setting) => ask((engine) => engine.sweep(id, setting)),
        follow: (request) => ask((engine) => engine.follow(id, request)),
        map: (launch) => ask((engine) => engine.map(id, launch)),
        threads: (request) => ask((engine) => engine.threads(id, request)),
        derive: (request) => ask((engine) => engine.derive(id, request)),
        transcribe: (request) => ask((engine) => engine.transcribe(id, request)),
        lift: (launch) => ask((engine) => engine.lift(id, launch)),
        lacking: () => ask((engine) => engine.lacking(id)),
        textOf: (file) => ask((engine) => engine.textOf(id, file)),
      };
    },
    help: () => attempt((current) => current.call((engine) => engine.help())),
  };
}
