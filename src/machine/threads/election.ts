import { WARP } from '../../tensor/hardware.ts';
import { partyOf, reportFault } from '../fault.ts';
import type { Machine } from '../machine.ts';
import { warpsOf } from '../order.ts';
import { isScheduled } from '../strand.ts';
import { isNew } from './reported.ts';

const MESSAGE =
  'this copy elects one thread itself, which takes the whole warp, and a GPU hangs if only some lanes come here. Guard it by the warp, with no elect_one';

/** For a copy that runs an `elect.sync` of its own, which every lane that has not exited must reach. */
export function checkElection(m: Machine): void {
  const { block, mask } = m;
  if (!block || m.uncertainty !== undefined || mask.count === mask.lanes) return;
  const isAbsent = (thread: number): boolean => mask.on[thread] === 0 && block.live?.on[thread] === 1;
  const lanesOf = (warp: number): number[] => Array.from({ length: WARP }, (_, lane) => WARP * warp + lane);
  if (!warpsOf(mask).flatMap(lanesOf).some(isAbsent)) return;
  if (!isScheduled(m)) m.report('warning', MESSAGE);
  else if (isNew(m, 'election'))
    reportFault(m, {
      kind: 'divergence',
      severity: 'error',
      message: MESSAGE,
      parties: [partyOf(block.index, mask.first, m)],
    });
}
