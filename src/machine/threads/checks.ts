import { laneOf } from '../../algebra/lanes.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { TMEM_PATCH_BITS } from '../../tensor/tmem.ts';
import { type Cluster, type ThreadBlock, perOwner } from '../block.ts';
import {
  blockName,
  hostParty,
  lineName,
  momentOf,
  noteUnchecked,
  partyOf,
  reportFault,
  reportMisuse,
} from '../fault.ts';
import { type Touch, isFreedBy, skipAccess } from '../guard.ts';
import type { Machine } from '../machine.ts';
import { checkStreams } from '../stream-race.ts';
import type { Launch } from '../trace.ts';
import { Address, Cell } from '../value.ts';
import { checkAccumulator } from './accumulator.ts';
import { cellName } from './cell-name.ts';
import { checkGlobalOrder } from './global-order.ts';
import { areSignals, judgeConflict, sourceOf } from './race.ts';
import { noteRemoteAccess } from './remote-access.ts';
import { isNew, lesserFaults, placeOf } from './reported.ts';
import { type Conflict, Shadow, Sources } from './shadow.ts';
import { acquire, release, signalsOf } from './signalling.ts';
import { noteSpin } from './spin.ts';

function checkBounds(
  m: Machine,
  block: ThreadBlock,
  { pointer, at, bits, writes, tensor, mask = m.mask }: Touch,
): void {
  const end = pointer.buffer.bits - bits;
  if (Number.isNaN(laneOf(at, mask.first))) skipAccess(m, pointer);
  let thread = mask.first;
  if (typeof at === 'number') thread = at < 0 || at > end ? thread : mask.lanes;
  else while (thread < at.length && !(mask.on[thread] && (at[thread] < 0 || at[thread] > end))) thread++;
  if (thread >= mask.lanes || !isNew(m, writes ? 'writes outside' : 'reads outside')) return;
  let root = tensor;
  while (root?.step) root = root.step.parent;
  const { type, buffer } = root?.iterator instanceof Pointer ? root.iterator : pointer;
  const each = buffer.elementBits ?? type.bits;
  const [start, length] = [laneOf(at, thread), Math.floor(buffer.bits / each)];
  const index = start < 0 ? Math.floor(start / each) : Math.max(length, Math.floor(start / each));
  const name = buffer.name || 'an array';
  reportFault(m, {
    kind: 'bounds',
    severity: 'error',
    cell: `${name}[${index}]`,
    message: `out of bounds: thread ${thread} of ${blockName(block.index)} ${writes ? 'writes' : 'reads'} element ${index} of \`${name}\`, which has ${length}`,
    parties: [partyOf(block.index, thread, m)],
  });
}

/** Scalars are looked at in every thread of the first block, and in one thread of the others. */
export function checkAlignment(
  m: Machine,
  block: ThreadBlock,
  { pointer, at, mask = m.mask, writes }: Touch,
  bits: number,
): void {
  const { index } = block;
  const end =
    typeof at !== 'number' && (bits > 32 || index[0] + index[1] + index[2] === 0) ? at.length : mask.first + 1;
  let thread = mask.first;
  while (thread < end && !(mask.on[thread] && laneOf(at, thread) & (bits - 1))) thread++;
  if (thread === end || !isNew(m, 'misaligned')) return;
  const [bytes, name] = [bits / 8, pointer.name || 'memory'];
  const offset = (laneOf(at, thread) - (pointer.region?.start ?? 0)) / 8;
  reportFault(m, {
    kind: 'misaligned',
    severity: 'error',
    message: `misaligned address: thread ${thread} of ${blockName(block.index)} ${writes ? 'writes' : 'reads'} ${bytes} bytes at byte ${offset} of \`${name}\`, and the address must be a multiple of ${bytes}`,
    parties: [partyOf(block.index, thread, m)],
  });
}

function checkOwner(m: Machine, block: ThreadBlock, { pointer: { buffer }, writes, mask = m.mask }: Touch): void {
  const isFreed = isFreedBy(buffer, m.launch?.index ?? 0);
  if ((!isFreed && buffer.owner !== 'host') || !isNew(m, `owner of ${buffer.address}`)) return;
  const what = `thread ${mask.first} of ${blockName(block.index)} ${writes ? 'writes' : 'reads'} \`${buffer.name || 'memory'}\``;
  reportFault(m, {
    kind: 'pointer',
    severity: isFreed ? 'error' : 'warning',
    message: isFreed
      ? `freed memory: ${what}, which line ${buffer.freed?.line} has freed`
      : `host memory: ${what}, which only some systems let a GPU reach. Copy it to memory from cudaMalloc`,
    parties: [partyOf(block.index, mask.first, m)],
  });
}

/** Constants of the host's are copied into device code, so only a kernel's arguments show that it uses a variable there. */
export function checkArguments(m: Machine, { args = [], names = [] }: Launch): void {
  const index = args.findIndex(
    (arg) =>
      (arg instanceof Address && arg.target instanceof Cell && arg.target.memory?.buffer.space !== 'global') ||
      (arg instanceof Pointer && arg.buffer.space === 'host' && arg.buffer.held && !arg.buffer.owner),
  );
  if (index < 0 || !isNew(m, 'arguments')) return;
  const message = `host memory: \`${names[index] || 'an argument'}\` points to the host's own memory, which only some systems let a GPU reach. Copy it to memory from cudaMalloc`;
  reportFault(m, { kind: 'pointer', severity: 'warning', message, parties: [hostParty(m)] });
}

/** The instructions that read shared memory through the asynchronous proxy. */
const ASYNC_PROXY = /^(TMA|bulk|wgmma|tcgen05)/;

function reportProxy(m: Machine, block: ThreadBlock, touch: Touch, { thread, bit, earlier }: Required<Conflict>): void {
  if (!isNew(m, `proxy ${placeOf(earlier.source.span)}`)) return;
  const cell = cellName(m, touch.pointer, touch.tensor, bit, thread);
  const parties = [
    partyOf(block.index, thread, m),
    partyOf(earlier.source.block.index, earlier.thread, earlier.source),
  ];
  const [here, there] = parties.map((party) => lineName(party, parties[0]));
  reportFault(m, {
    kind: 'fence',
    severity: 'error',
    cell,
    message: `missing proxy fence: the ${touch.op} on ${here} reads ${cell}, which thread ${earlier.thread} writes on ${there}. It may see the old value. Put fence.proxy.async (tma_store_fence in CuTe) after the writes, before the barrier`,
    parties,
    moment: momentOf(m, touch.pointer, bit),
  });
}

const watchOf = perOwner((_cluster: Cluster) => ({ sources: new Sources(), shadows: new Map<Buffer, Shadow>() }));

/** For shared and tensor memory. */
function checkOrder(m: Machine, block: ThreadBlock, touch: Touch): void {
  const { pointer, bits, writes, flight, op = '', mask = m.mask } = touch;
  const [{ cluster }, { buffer }] = [block, pointer];
  const { sources, shadows } = watchOf(cluster);
  const isShared = buffer.space === 'shared';
  if (isShared && cluster.blocks.length > 1) noteRemoteAccess(m, block, touch);
  let shadow = shadows.get(buffer);
  if (!shadow) {
    shadow = new Shadow(isShared ? buffer.bits : TMEM_PATCH_BITS, Math.ceil(mask.lanes / WARP), cluster.order, sources);
    shadows.set(buffer, shadow);
  }
  const source = sourceOf(m, block, touch);
  const visit = { source, places: touch, bits, mask, flight };
  const unfenced =
    flight && !writes && isShared && ASYNC_PROXY.test(op) && shadow.uncovered(visit, signalsOf(cluster).proxyFenced);
  if (unfenced) reportProxy(m, block, touch, unfenced);
  let seesFlag = false;
  shadow.visit(visit, writes, ({ thread, bit, earlier }) => {
    if (earlier) {
      seesFlag ||= !writes && areSignals(source, writes, earlier.source, earlier.wrote);
      // The tensor core runs the instructions of one thread in order.
      const { block: other, op: earlierOp } = earlier.source;
      const isInOrder =
        !isShared &&
        earlier.thread === thread &&
        other === block &&
        (flight ? earlierOp !== '' : earlierOp === 'tcgen05.st');
      if (!isInOrder) judgeConflict(m, block, source, touch, { thread, bit, earlier });
    } else if (isShared && !touch.mayBeUnwritten && isNew(m, 'uninitialised')) {
      const cell = cellName(m, pointer, touch.tensor, bit, thread);
      lesserFaults(cluster).set(placeOf(m.span), {
        kind: 'uninitialised',
        severity: 'error',
        cell,
        message: `uninitialised read: thread ${thread} of ${blockName(block.index)} reads ${cell}, which nothing has written`,
        parties: [partyOf(block.index, thread, m)],
        moment: momentOf(m, pointer, bit),
      });
    }
  });
  if (seesFlag) acquire(block, block.warps(mask));
  if (writes && source.role) release(block, block.warps(mask));
}

export function checkTouch(m: Machine, block: ThreadBlock, touch: Touch): void {
  if (!touch.isInBounds) checkBounds(m, block, touch);
  const {
    bits,
    op,
    pointer: { buffer },
  } = touch;
  const { space, held } = buffer;
  if (space === 'register')
    return buffer.isAccumulating && !touch.writes ? checkAccumulator(m, block, touch) : undefined;
  if (space === 'global' || space === 'host') {
    block.cluster.grid[touch.writes ? 'written' : 'read'].add(buffer);
    checkStreams(m, touch);
  }
  if (buffer.isConstant && touch.writes)
    reportMisuse(m, `a kernel cannot write \`${buffer.name}\`, which is __constant__`);
  if (buffer.freed || buffer.owner === 'host') checkOwner(m, block, touch);
  const isOneAccess = !touch.isBytewise && (!touch.flight || op === 'cp.async') && (bits & (bits - 1)) === 0;
  if (isOneAccess && !touch.isAligned && bits > 8 && space !== 'host')
    checkAlignment(m, block, touch, Math.min(bits, 128));
  m.probe?.touched?.(touch);
  // Code that was not followed may hold the missing barrier or write.
  if (space !== 'host' && !held)
    noteUnchecked(m, `\`${buffer.name || 'a buffer'}\` was not checked: its size is not known, or too large`);
  if (space === 'host' || !held || m.trace.partlyFollowed.has(m.launch)) return;
  noteSpin(m, block.cluster.grid, touch);
  if (space === 'global') checkGlobalOrder(m, block, touch);
  else checkOrder(m, block, touch);
}
