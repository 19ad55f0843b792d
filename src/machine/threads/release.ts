import { type Clock, join } from '../order.ts';

/** What a flag vouches for: accesses of one cluster, and the releases that its threads had seen by then. */
export interface Release {
  /** Stands for the cluster, without keeping it alive. Absent if it only gathers other releases. */
  readonly home?: object;
  readonly clock: Clock;
  readonly after: readonly Release[];
}

/** One release that vouches for all of these. */
export function gathered(releases: readonly (Release | undefined)[]): Release | undefined {
  const after = [...new Set(releases)].filter((release) => release !== undefined);
  return after.length > 1 ? { clock: [], after } : after.at(0);
}

/** Looks back through the releases, the nearest first, and only as far as it has to. A lock's chain may pass through every block. */
export class Ancestry {
  private readonly queue: Set<Release>;
  private readonly rest: Iterator<Release, undefined>;
  private readonly clocks = new Map<object | undefined, Clock>();

  constructor(newest: Release) {
    this.queue = new Set([newest]);
    this.rest = this.queue.values();
  }

  covers(home: object, agent: number, epoch: number): boolean {
    while (epoch > (this.clocks.get(home)?.[agent] ?? 0)) {
      const release = this.rest.next().value;
      if (!release) return false;
      this.clocks.set(release.home, join(this.clocks.get(release.home) ?? [], release.clock));
      for (const earlier of release.after) this.queue.add(earlier);
    }
    return true;
  }
}
