import { WARP } from '../../tensor/hardware.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { Machine } from '../machine.ts';
import { Halt, type Run, type Waiter } from '../signals.ts';
import { landAll } from './async-operation.ts';
import { type Grid, volume } from '../block.ts';
import { blockName, lineName, partyOf, reportFault, threadsName } from '../fault.ts';
import { checkRemoteAccesses } from './remote-access.ts';
import { reportLesserFaults } from './reported.ts';
import { type KernelBody, runThreads } from './launch.ts';
import { fork } from '../strand.ts';
import { apartFromSpin, isLong, splitBy, spinOf } from './spin.ts';

/** Strands that do nothing but poll for this many turns are as stuck as those that wait. */
const MOST_POLLS = 64;

/** Splits the groups further, so that `unit`s of threads that wait in different ways are apart. */
function refined(groups: readonly Mask[], waiters: readonly Waiter[], unit: number): Mask[] {
  const keyOf = (first: number): string =>
    waiters.map(({ mask }) => mask.on.subarray(first, first + unit).includes(1)).join();
  return groups.flatMap((group) => splitBy(group, unit, keyOf));
}

function reportDeadlock(m: Machine, waiters: readonly Waiter[], hasClusters: boolean): never {
  const [first] = waiters;
  Object.assign(m, { span: first.span, path: first.path });
  if (m.trace.partlyFollowed.has(m.launch))
    m.halt('all threads wait, perhaps for something in the code that could not be followed');
  const parties = waiters.map((waiter) => partyOf(waiter.block.index, waiter.mask.first, waiter));
  const waits = waiters.slice(0, 8).map(({ block, mask, reason }, i) => {
    const threads = threadsName(mask);
    const where = hasClusters ? ` of ${blockName(block.index)}` : '';
    return `${threads}${where} ${/^\w+s /.test(threads) ? 'wait' : 'waits'} on ${lineName(parties[i], parties[0])} ${reason}`;
  });
  const message = `deadlock${hasClusters ? '' : ` in ${blockName(first.block.index)}`}: ${waits.join('; ')}`;
  reportFault(m, { kind: 'deadlock', severity: 'error', message, parties });
  m.trace.haltedBy = message;
  throw new Halt(message, first.span.line);
}

/** A block that has spun for this many ticks waits for something that is not running. */
const TICKS_OF_A_SPIN = 8;
/** After this many it may wait for threads that lockstep holds at the end of its branch or its loop. */
const TICKS_OF_A_HELD_SPIN = 12;
/** More would not fit a GPU at one time. */
const MOST_RESIDENT_BLOCKS = 4096;

/**
 * Runs the blocks of `grid.running` together, each as these groups of threads. Lockstep holds threads at the end of a
 * branch until its other arm is done, which a GPU does not. If all else waits for those, it stops and gives finer groups,
 * with which the launch has to start again. So it does if it turns out to need all blocks at once.
 */
export function* runClusters(
  m: Machine,
  grid: Grid,
  groups: readonly Mask[],
  body: KernelBody,
): Run<readonly Mask[] | undefined> {
  const { running, geometry } = grid;
  const blocks = running.flatMap((cluster) => cluster.blocks);
  const total = volume(geometry.grid ?? [1, 1, 1]);
  const canWiden = blocks.length < total && total <= MOST_RESIDENT_BLOCKS;
  const strands = blocks.flatMap((block) => groups.map((threads) => runThreads(m, block, threads, body)));
  const all = strands.length > 1 ? fork(m, strands) : strands[0];
  let [polls, epoch, spins] = [0, 0, 0];
  const spin = spinOf(grid);
  spin.global.polls = spin.shared.polls = 0;
  m.isSpinning = false;
  for (const pause of all) {
    spins = m.isSpinning ? spins + 1 : 0;
    grid.needsAllBlocks ||= canWiden && spins > TICKS_OF_A_SPIN && isLong(spin.global);
    if (blocks.length < total && grid.needsAllBlocks) return groups;
    const apart = spins % TICKS_OF_A_HELD_SPIN === TICKS_OF_A_HELD_SPIN - 1 && apartFromSpin(grid, groups);
    if (apart) return apart;
    if (pause === 'tick') {
      yield pause;
      continue;
    }
    const now = running.reduce((sum, { order }) => sum + order.epoch, 0);
    [polls, epoch] = [epoch === now ? polls + 1 : 0, now];
    if (pause.ready() || (pause.polls && polls < MOST_POLLS)) continue;
    const waiters = pause.waiters();
    const waiting = waiters.reduce((sum, { mask }) => sum + mask.count, 0);
    const areHeld = waiting < blocks.reduce((sum, { live }) => sum + (live?.count ?? 0), 0);
    for (const unit of areHeld ? [WARP, 1] : []) {
      const finer = refined(groups, waiters, unit);
      if (finer.length > groups.length) return finer;
    }
    for (const cluster of running) reportLesserFaults(m, cluster, true);
    reportDeadlock(m, waiters, blocks.length > 1);
  }
  for (const block of blocks) landAll(m, block);
  for (const cluster of running) checkRemoteAccesses(m, cluster);
  for (const cluster of running) reportLesserFaults(m, cluster);
  return grid.mustRestart ? groups : undefined;
}
