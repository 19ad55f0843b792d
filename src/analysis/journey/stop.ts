import { type Move, type Slot, roundLabel } from '../../machine/trace.ts';
import { bankOfBit, WARP } from '../../tensor/hardware.ts';
import { listOf } from '../access/finding.ts';
import { elementsOf } from '../pictures/grid.ts';
import { type Hop, type Spot, isMemory } from './hop.ts';
import { type Stop, siteOf } from './journey.ts';

type Place = Pick<Stop, 'space' | 'buffer' | 'elements' | 'offset' | 'bank' | 'register'>;

function placeOf({ name, region }: Slot, { home, at, bits }: Spot): Place {
  if (!isMemory(home)) return { space: 'register', buffer: name || 'a fragment', register: Math.floor(at / 32) };
  const start = region?.start ?? 0;
  return {
    space: home.space,
    buffer: name || `${home.space} memory`,
    elements: elementsOf(home.address, start, bits),
    offset: Math.floor((at - start) / bits),
    ...(home.space === 'shared' && { bank: bankOfBit(at) }),
  };
}

function placeText({ buffer, offset, bank, register }: Place): string {
  if (register !== undefined) return `register ${register} of ${buffer}`;
  return `${buffer}, offset ${offset}${bank === undefined ? '' : `, bank ${bank}`}`;
}

const distinct = <T>(items: readonly T[]): T[] => [...new Set(items)];

function threadsText(threads: readonly number[]): string {
  const total = threads.length > 6 ? ` (${threads.length} in all)` : '';
  return `${threads.length > 1 ? 'threads' : 'thread'} ${listOf(threads)}${total}`;
}

function lanesText(threads: readonly number[]): string {
  const lanes = distinct(threads.map((thread) => thread % WARP));
  const warps = distinct(threads.map((thread) => Math.floor(thread / WARP)));
  return `${lanes.length > 1 ? 'lanes' : 'lane'} ${listOf(lanes)} of ${warps.length > 1 ? 'warps' : 'warp'} ${listOf(warps)}`;
}

/** One stop for the hops of a move that take an element to the same place, or that use it where it is. */
export function stopOf(move: Move, hops: readonly Hop[], from: Spot): Stop {
  const [{ slot, target, spot }] = hops;
  const place = target && spot ? placeOf(target, spot) : placeOf(slot, from);
  const ordered = (threads: number[]): number[] => distinct(threads).sort((a, b) => a - b);
  const actors = ordered(hops.map(({ thread }) => thread));
  const holders = ordered(hops.map((hop) => (hop.spot && hop.spot.thread >= 0 ? hop.spot.thread : hop.thread)));
  const act = (verb: string, third = `${verb}s`): string =>
    `${threadsText(actors)} ${actors.length > 1 ? verb : third}`;
  const [reads, writes] = [isMemory(slot.home), target !== undefined && isMemory(target.home)];
  const plainOp = reads && writes ? 'ld+st' : reads ? 'ld' : writes ? 'st' : 'mov';
  const sentence = (): string => {
    switch (move.op) {
      case 'mma': {
        const roles = distinct(hops.flatMap((hop) => hop.slot.role?.(hop.thread, hop.bit) ?? []));
        return `${act('feed')} it from ${placeText(place)} to the MMA${roles.length > 0 ? `, as ${listOf(roles)}` : ''}`;
      }
      case 'ldmatrix':
        return `ldmatrix reads it through the row address of ${lanesText(actors)}, into ${placeText(place)} in ${threadsText(holders)}`;
      case 'stmatrix':
        return `stmatrix stores it to ${placeText(place)}, through the row address of ${lanesText(actors)}`;
      case 'cp.async':
        return `${act('copy', 'copies')} it with cp.async to ${placeText(place)}`;
      default:
        if (!target) return `${act('load')} it from ${placeText(place)}`;
        if (plainOp === 'ld') return `${act('load')} it into ${placeText(place)}`;
        return `${plainOp === 'st' ? act('store') : act('copy', 'copies')} it to ${placeText(place)}`;
    }
  };
  const round = roundLabel(move.round);
  const context = [round, move.uncertain ? 'under a condition that is not known' : ''];
  const aside = context.filter((part) => part !== '').join('; ');
  const text = `${sentence()}${aside && ` (${aside})`}.`;
  return {
    file: move.span.file,
    line: move.span.line,
    site: siteOf(move),
    op: move.op === 'copy' ? plainOp : move.op,
    text: text.startsWith('thread') ? `T${text.slice(1)}` : text,
    round,
    threads: holders,
    ...place,
  };
}
