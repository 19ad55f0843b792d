import { type Lanes, laneOf } from '../../algebra/lanes.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import type { Mask } from '../../tensor/mask.ts';
import { type ThreadBlock, perOwner } from '../block.ts';
import { type Site, blockName, lineName, momentOf, partyOf, reportFault } from '../fault.ts';
import type { Touch } from '../guard.ts';
import type { Machine } from '../machine.ts';
import { encloses } from '../span.ts';
import type { AsyncOperation } from './async-operation.ts';
import { isNew, lesserFaults, placeOf } from './reported.ts';

// The registers that a wgmma adds to hold nothing of use until it has been waited for.

interface Hold extends Site {
  readonly words: ReadonlySet<number>;
  threads: Mask | undefined;
}

const holdsOf = perOwner<Buffer, Set<Hold>>(() => new Set());

const keyOf = (m: Machine): string => `accumulator ${placeOf(m.span)}`;

const fencedWarps = perOwner<ThreadBlock, Set<number>>(() => new Set());

/** `wgmma.fence`, which a warp must run before its first wgmma. */
export function fenceRegisters(m: Machine): void {
  if (m.block && m.mode === 'execute') for (const warp of m.block.warps(m.mask)) fencedWarps(m.block).add(warp);
}

/** It is a warning, since ptxas may put the fence in by itself. */
function checkFence(m: Machine, block: ThreadBlock): void {
  const isFenced = block.warps(m.mask).every((warp) => fencedWarps(block).has(warp));
  if (isFenced || m.trace.partlyFollowed.has(m.launch) || !isNew(m, 'unfenced')) return;
  const message =
    'missing fence: no wgmma.fence (warpgroup_arrive in CuTe) comes before this wgmma, so its registers may not be ready';
  reportFault(m, { kind: 'fence', severity: 'warning', message, parties: [partyOf(block.index, m.mask.first, m)] });
}

/** `places` are in bits, and the same in every thread. */
export function holdAccumulator(m: Machine, operation: AsyncOperation, buffer: Buffer, places: readonly Lanes[]): void {
  const { span, path, mask, block } = m;
  if (block) checkFence(m, block);
  const holds = holdsOf(buffer);
  const hold: Hold = { span, path, threads: mask, words: new Set(places.map((at) => laneOf(at, mask.first) >> 5)) };
  holds.add(hold);
  buffer.isAccumulating = true;
  operation.onLanding(({ on }) => {
    hold.threads = hold.threads?.where(Float64Array.from(on), false);
    if (!hold.threads) holds.delete(hold);
    buffer.isAccumulating = holds.size > 0;
  });
  // The next wgmma may take them as they are, and inline PTX has read them before it is known to be one.
  const lesser = block && lesserFaults(block.cluster);
  for (const [key, { kind, parties }] of lesser ?? [])
    if (kind === 'race' && key.startsWith('accumulator') && encloses(span, parties[0].span)) lesser?.delete(key);
}

export function checkAccumulator(m: Machine, block: ThreadBlock, touch: Touch): void {
  m.probe?.touched?.(touch);
  const { pointer, at, mask = m.mask } = touch;
  const word = laneOf(at, mask.first) >> 5;
  for (const hold of holdsOf(pointer.buffer)) {
    const thread = hold.words.has(word) ? mask.on.findIndex((on, i) => on === 1 && hold.threads?.on[i] === 1) : -1;
    if (thread < 0 || !isNew(m, 'accumulator')) continue;
    const parties = [partyOf(block.index, thread, m), partyOf(block.index, thread, hold)];
    const [here, there] = parties.map((party) => lineName(party, parties[0]));
    const message = `accumulator read too early: thread ${thread} of ${blockName(block.index)} reads \`${pointer.name || 'registers'}\` on ${here}, with no wait for the wgmma on ${there} that writes it`;
    lesserFaults(block.cluster).set(keyOf(m), {
      kind: 'race',
      severity: 'error',
      message,
      parties,
      moment: momentOf(m),
    });
  }
}
