import { group } from 'd3';
import { warpsOf } from '../../machine/order.ts';
import type { Event, Extent } from './event-log.ts';

// A program does not say what its stages are. One place in the text that fills several slots of an array in turn, or uses
// several mbarriers, goes round a ring. Places that share a slot, as a prologue and its loop do, share the ring.

const MOST_STAGES = 16;

export interface Slot extends Pick<Extent, 'buffer' | 'name' | 'low' | 'high'> {
  /** Absent if it is alone. */
  readonly stage?: number;
}

const isFill = ({ buffer, writes }: Extent): boolean =>
  writes && (buffer.space === 'shared' || buffer.space === 'tmem');

function ringsOf(events: readonly Event[]): Extent[][] {
  const rings: Extent[][] = [];
  const fills = events.flatMap((event) => event.extents.filter(isFill).map((extent) => ({ event, extent })));
  for (const inBuffer of group(fills, ({ extent }) => extent.buffer).values()) {
    let own: Extent[][] = [];
    // Under multicast, each block of a cluster fills its own part of every stage.
    const fillerOf = ({ site, threads, block }: Event): string => [site, warpsOf(threads), block.index].join(' ');
    for (const uses of group(inBuffer, ({ event }) => fillerOf(event)).values()) {
      const extents = uses.map(({ extent }) => extent);
      const starts = new Set(extents.map(({ low }) => low));
      // Stores that fill each slice of an array once are no ring.
      if (uses[0].event.kind === 'write' && starts.size === uses.length) continue;
      const [first] = extents;
      const isShared = (ring: Extent[]): boolean =>
        ring.some(({ low, high }) => starts.has(low) && high - low === first.high - first.low);
      own = [...own.filter((ring) => !isShared(ring)), [...own.filter(isShared).flat(), ...extents]];
    }
    rings.push(...own);
  }
  return rings;
}

/** Gives the function that finds the slot in which an extent lies. */
export function slotFinder(events: readonly Event[]): (extent: Extent) => Slot | undefined {
  const slots = ringsOf(events).flatMap((ring): Slot[] => {
    const own = [...group(ring, ({ low }) => low).values()]
      .map((same) => same.reduce((a, b) => (b.high > a.high ? b : a)))
      .sort((a, b) => a.low - b.low);
    const isRing = own.length <= MOST_STAGES && own.every(({ low }, i) => i === 0 || own[i - 1].high <= low);
    return isRing ? own.map((slot, stage) => ({ ...slot, stage: own.length > 1 ? stage : undefined })) : [];
  });
  // One stage may be filled in several pieces, and a piece holds only the start of what is read from it.
  return ({ buffer, low, high }) => {
    const holding = slots.filter((slot) => slot.buffer === buffer && slot.low <= low && low < slot.high);
    return (
      holding.find((slot) => slot.stage !== undefined && high - low <= 16 * (slot.high - slot.low)) ?? holding.at(0)
    );
  };
}
