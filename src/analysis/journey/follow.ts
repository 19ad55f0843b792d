import { type Move, type Trace, type Transfer, isAfterSkip } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import type { Excerpts } from '../access/excerpts.ts';
import { type Hop, type Spot, hopsOf, isMemory } from './hop.ts';
import type { Journey, JourneyRequest, Stop } from './journey.ts';
import { movesOf } from './moves.ts';
import { stopOf } from './stop.ts';

const MOST_STOPS = 40;

/** The moves of a run, with each one's transfers worked out at most once. */
class Timeline {
  private readonly known = new Map<Move, readonly Transfer[]>();

  constructor(readonly moves: readonly Move[]) {}

  /** With `backwards`, the hops that write to the spot. */
  hops(move: Move, spot: Spot, backwards = false): Hop[] {
    if (!move.homes.includes(spot.home)) return [];
    const transfers = this.known.get(move) ?? move.transfers();
    this.known.set(move, transfers);
    return transfers.flatMap((transfer) => hopsOf(move, transfer, spot, backwards));
  }

  /** Goes back from a write to where its value came from, for as long as it was only copied. */
  origin(spot: Spot, write: number): { readonly spot: Spot; readonly first: number } {
    const source = this.hops(this.moves[write], spot, true).at(-1)?.spot;
    if (!source) return { spot, first: write + 1 };
    const isGlobal = isMemory(source.home) && source.home.space === 'global';
    const earlier = isGlobal
      ? -1
      : this.moves.findLastIndex((move, i) => i < write && this.hops(move, source, true).length > 0);
    const skips = earlier >= 0 && isAfterSkip(this.moves[earlier].round) !== isAfterSkip(this.moves[write].round);
    return earlier < 0 || skips ? { spot: source, first: write } : this.origin(source, earlier);
  }
}

/** A global element is followed from its first reader. Any other is followed from where its first value came from. */
function startOf(timeline: Timeline, { elements, offset }: JourneyRequest): ReturnType<Timeline['origin']> | undefined {
  const [address, start, bits] = /^(\d+)\+(\d+)\/(\d+)$/.exec(elements)?.slice(1).map(Number) ?? [];
  const homes = new Set(timeline.moves.flatMap((move) => move.homes));
  for (const home of [...homes].filter(
    (candidate): candidate is Buffer => isMemory(candidate) && candidate.address === address,
  )) {
    const spot = { home, thread: -1, at: start + offset * bits, bits };
    const firstThat = (writes: boolean): number =>
      timeline.moves.findIndex((move) => timeline.hops(move, spot, writes).length > 0);
    const read = firstThat(false);
    const write = read >= 0 && home.space === 'global' ? -1 : firstThat(true);
    if (write >= 0) return timeline.origin(spot, write);
    if (read >= 0) return { spot, first: read };
  }
  return undefined;
}

function stopsOf(move: Move, taken: readonly { readonly hop: Hop; readonly from: Spot }[]): Stop[] {
  const groups = new Map<string, { hops: Hop[]; from: Spot }>();
  for (const { hop, from } of taken) {
    const key = `${(hop.target ?? hop.slot).name} ${(hop.spot ?? from).at}`;
    if (!groups.get(key)?.hops.push(hop)) groups.set(key, { hops: [hop], from });
  }
  return [...groups.values()].map(({ hops, from }) => stopOf(move, hops, from));
}

const IN_BULK = 'An element is not followed through TMA, wgmma or tcgen05.';

const isSame = (a: Spot, b: Spot): boolean => a.home === b.home && a.thread === b.thread && a.at === b.at;

export function followElement(trace: Trace, excerpts: Excerpts, request: JourneyRequest): Journey {
  const timeline = new Timeline(movesOf(trace, excerpts));
  const start = startOf(timeline, request);
  if (!start) {
    const where = trace.shortcuts.size > 0 ? 'the block and the loop rounds that were run' : 'the block that was run';
    const isUnsure = trace.gaps.length > 0 || trace.accesses.some(({ unknown, condition }) => unknown ?? condition);
    const note = `No ${isUnsure || trace.inBulk.size > 0 ? 'known ' : ''}access touches this element in ${where}.`;
    return { stops: [], notes: trace.inBulk.size > 0 ? [note, IN_BULK] : [note] };
  }
  const stops: Stop[] = [];
  const notes = new Set<string>();
  const used = new Set<Spot>();
  let live = [start.spot];
  let previous: Move | undefined;
  for (const move of timeline.moves.slice(start.first)) {
    const since = previous?.time ?? move.time;
    const lost = trace.untrackedWrites
      .filter(({ time }) => time > since && time <= move.start)
      .map(({ buffer }) => buffer);
    const skipped = previous && isAfterSkip(move.round) && !isAfterSkip(previous.round);
    const kept = live.filter(({ home }) => (isMemory(home) ? !lost.includes(home) : !skipped));
    if (live.some((spot) => !kept.includes(spot) && !used.has(spot)))
      notes.add(
        `It is not followed past line ${previous?.span.line}: skipped rounds or unknown writes may replace it.`,
      );
    previous = move;

    const taken = kept.flatMap((from) => timeline.hops(move, from).map((hop) => ({ hop, from })));
    for (const { from } of taken) used.add(from);
    stops.push(...stopsOf(move, taken));
    if (move.op !== 'mma' && taken.some(({ hop }) => !hop.spot))
      notes.add('A value that is loaded into an expression or a variable is not followed further.');
    live = kept.filter((spot) => timeline.hops(move, spot, true).length === 0);
    for (const {
      hop: { spot },
    } of taken)
      if (spot && !live.some((other) => isSame(other, spot))) live.push(spot);
    if (stops.length > MOST_STOPS) {
      notes.add(`Only its first ${MOST_STOPS} stops are listed.`);
      break;
    }
  }
  if (live.some(({ home }) => isMemory(home) && trace.inBulk.has(home))) notes.add(IN_BULK);
  else if (stops.length === 0) notes.add('A thread stores a computed value there, and nothing that was run reads it.');
  return { stops: stops.slice(0, MOST_STOPS), notes: [...notes] };
}
