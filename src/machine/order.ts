import { WARP } from '../tensor/hardware.ts';
import type { Mask } from '../tensor/mask.ts';

/** For each agent, the last epoch whose accesses are known to be over. */
export type Clock = number[];

export function join(into: Clock, from: Clock): Clock {
  for (let agent = 0; agent < from.length; agent++) into[agent] = Math.max(into[agent] ?? 0, from[agent]);
  return into;
}

/** The warps that have a running thread. */
export function warpsOf(mask: Mask | undefined): number[] {
  if (!mask) return [];
  const { on, first } = mask;
  const warps: number[] = [];
  for (let thread = first; thread >= 0; thread = on.indexOf(1, thread - (thread % WARP) + WARP))
    warps.push(Math.floor(thread / WARP));
  return warps;
}

/**
 * What happens before what in a cluster, as vector clocks. An agent is a warp, or a stream of asynchronous operations.
 * A thread that signals does so for its whole warp, and one that waits likewise.
 */
export class Order {
  /** Goes up at each signal. An access is stamped with it. */
  epoch = 1;
  /** By warp, through the blocks of the cluster. */
  readonly clocks: Clock[];
  private agents: number;
  private leastOfAll: number | undefined = undefined;
  /** For a warp of which only some lanes have met: a clock for each lane, with its lanes as the agents. */
  private readonly laneClocks = new Map<number, Clock[]>();

  constructor(warps: number) {
    this.agents = warps;
    this.clocks = Array.from({ length: warps }, () => Array<number>(warps).fill(0));
  }

  newAgent(): number {
    this.leastOfAll = undefined;
    for (const clock of this.clocks) clock.push(0);
    return this.agents++;
  }

  /** Adds to `clock` all that these agents have done or seen. */
  release(agents: readonly number[], clock: Clock): Clock {
    while (clock.length < this.agents) clock.push(0);
    for (const agent of agents) {
      if (agent < this.clocks.length) join(clock, this.clocks[agent]);
      clock[agent] = this.epoch;
    }
    this.epoch++;
    return clock;
  }

  /** Whatever any agent did up to this epoch is over, for every warp. */
  get settled(): number {
    return (this.leastOfAll ??= Math.min(...this.clocks.map((_, warp) => this.settledFor(warp))));
  }

  /** Whatever any agent did up to this epoch is over, for this warp. */
  settledFor(warp: number): number {
    const clock = this.clocks[warp];
    let least = clock[0];
    for (let agent = 1; agent < clock.length; agent++) if (clock[agent] < least) least = clock[agent];
    return least;
  }

  acquire(warps: readonly number[], clock: Clock): void {
    this.leastOfAll = undefined;
    for (const warp of warps) join(this.clocks[warp], clock);
  }

  meet(warps: readonly number[]): void {
    this.acquire(warps, this.release(warps, []));
  }

  /** The threads of each warp meet each other, and no others. */
  meetWithin(warps: readonly number[]): void {
    this.leastOfAll = undefined;
    for (const warp of warps) this.clocks[warp][warp] = this.epoch;
    this.epoch++;
  }

  /** `members` has a bit for each lane of the warp that meets the others. */
  meetLanes(warp: number, members: number): void {
    const clocks = this.laneClocks.get(warp) ?? [];
    const joined = Array.from({ length: WARP }, (_, lane) => ((members >>> lane) & 1 ? this.epoch : 0));
    for (let lane = 0; lane < WARP; lane++) {
      if (!((members >>> lane) & 1)) continue;
      join(joined, clocks[lane] ?? []);
      clocks[lane] = joined;
    }
    this.laneClocks.set(warp, clocks);
    this.epoch++;
  }

  /** Whether what `other`, a thread of that agent, did in an epoch is over for a thread of this warp. */
  hasEnded(epoch: number, agent: number, other: number, warp: number, thread: number): boolean {
    if (epoch <= this.clocks[warp][agent]) return true;
    return agent === warp && epoch <= (this.laneClocks.get(warp)?.[thread % WARP]?.[other % WARP] ?? 0);
  }
}
