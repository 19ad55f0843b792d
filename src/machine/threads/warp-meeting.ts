import { type Lanes, laneOf } from '../../algebra/lanes.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Mask } from '../../tensor/mask.ts';
import { type ThreadBlock, perOwner } from '../block.ts';
import { type Party, blockName, lineName, partyOf, reportFault } from '../fault.ts';
import type { Machine } from '../machine.ts';
import { isScheduled } from '../strand.ts';
import { isNew } from './reported.ts';

// What the member mask of `__syncwarp`, a shuffle or a vote orders, and the masks that are wrong.

const ALL_LANES = 0xffffffff;

const maskName = (members: number): string => `0x${(members >>> 0).toString(16)}`;

/** `__syncwarp`, and any instruction that a warp runs as one. `members` has a bit for each lane that a thread meets. */
export function syncWarp(m: Machine, members: Lanes = ALL_LANES): void {
  m.barrier('warp');
  const { block, mask } = m;
  if (!block || !isScheduled(m)) return;
  const { order } = block.cluster;
  if (typeof members === 'number' && ~members === 0) return order.meetWithin(block.warps(mask));
  let [warp, met] = [-1, 0];
  mask.forEach((thread) => {
    const named = laneOf(members, thread);
    if (thread >> 5 !== warp) [warp, met] = [thread >> 5, 0];
    if (!((named >>> thread) & 1)) reportOutsider(m, block, thread, named);
    else if (!((met >>> thread) & 1)) {
      met |= named;
      if (~named === 0) order.meetWithin([block.firstWarp + warp]);
      else order.meetLanes(block.firstWarp + warp, named);
    }
  });
}

function reportOutsider(m: Machine, { index }: ThreadBlock, thread: number, members: number): void {
  if (!isNew(m, 'outsider')) return;
  const message = `wrong mask: thread ${thread} of ${blockName(index)} comes here, and its mask ${maskName(members)} does not name its lane, ${thread % WARP}. The result is undefined`;
  reportFault(m, { kind: 'divergence', severity: 'warning', message, parties: [partyOf(index, thread, m)] });
}

/** Threads that an instruction's mask named, and that did not come to it. They may yet exit, or run the same instruction elsewhere. */
interface Absence {
  readonly instruction: string;
  readonly waiter: Party;
  readonly threads: readonly number[];
}

const absencesIn = perOwner<ThreadBlock, Map<string, Absence>>(() => new Map());

export function noteAbsence(m: Machine, block: ThreadBlock, instruction: string, threads: readonly number[]): void {
  const absences = absencesIn(block);
  const earlier = absences.get(instruction);
  if (earlier?.threads.some((thread) => m.mask.on[thread])) absences.delete(instruction);
  else if (threads.length > 0 && !earlier) {
    const waiter = m.mask.on.indexOf(1, threads[0] - (threads[0] % WARP));
    absences.set(instruction, { instruction, threads, waiter: partyOf(block.index, waiter, m) });
  }
}

/** For threads that come to a barrier. A GPU may hold them there, and the rest of their warp where it waits for them. */
export function checkAbsences(m: Machine, block: ThreadBlock, arriving: Mask): void {
  const absences = absencesIn(block);
  for (const { instruction, waiter, threads } of absences.values()) {
    const thread = threads.find((absent) => arriving.on[absent]);
    if (thread === undefined || !absences.delete(instruction) || !isNew(m, waiter.span)) continue;
    const parties = [waiter, partyOf(block.index, thread, m)];
    const message = `wrong mask: thread ${waiter.thread} of ${blockName(block.index)} waits at this ${instruction} for thread ${thread}, which its mask names, and which goes on to the barrier on ${lineName(parties[1], waiter)}. A GPU may hang`;
    reportFault(m, { kind: 'divergence', severity: 'warning', message, parties });
  }
}
