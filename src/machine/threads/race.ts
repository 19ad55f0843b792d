import { laneOf } from '../../algebra/lanes.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { ThreadBlock } from '../block.ts';
import { type Fault, blockName, lineName, momentOf, partyOf, reportFault } from '../fault.ts';
import type { Touch } from '../guard.ts';
import type { Machine } from '../machine.ts';
import { cellName } from './cell-name.ts';
import { isNew, lesserFaults, placeOf } from './reported.ts';
import type { Conflict, Source } from './shadow.ts';
import { signalsOf } from './signalling.ts';

/** With no word for it in the text, a flag is what is read in a loop that has no counter, and written after a fence. */
export function sourceOf(m: Machine, block: ThreadBlock, { writes, op = '', atomic, isBlockScoped }: Touch): Source {
  const mayBeFlag = writes ? signalsOf(block.cluster).fenced !== undefined : m.isPolling;
  const isConditional = atomic === 'min' || atomic === 'max' || atomic === 'cas';
  const plainRole = m.isVolatile ? 'flag' : mayBeFlag ? 'signal' : undefined;
  const role = isConditional ? 'conditional' : atomic ? 'signal' : op === '' ? plainRole : undefined;
  return { span: m.span, path: m.path, op, block, role, isBlockScoped };
}

/** A look at the old value, just before the atomic that tests it again. */
const isPeek = (read: Source, atomic: Source): boolean =>
  atomic.role === 'conditional' && read.path === atomic.path && read.span.line <= atomic.span.line;

/** Whether two accesses that nothing orders are the two sides of a flag, or two atomics. Two plain stores never are. */
export function areSignals(own: Source, writes: boolean, earlier: Source, wrote: boolean): boolean {
  if ((own.isBlockScoped || earlier.isBlockScoped) && own.block.index !== earlier.block.index) return false;
  return own.role !== undefined && earlier.role !== undefined && !(writes && wrote && own.op + earlier.op === '');
}

function writesTheSame({ written, pointer, at, bits }: Touch, mask: Mask, { thread, bit, earlier }: Conflict): boolean {
  if (!earlier?.wrote) return false;
  // Many threads may store one result, which cannot be told from a race if it is not known.
  if (!written) return pointer.buffer.space === 'global' && pointer.buffer.readBits(0, bit, 1) < 0;
  const start = laneOf(at, thread);
  const together = earlier.thread < thread && mask.on[earlier.thread] === 1 && laneOf(at, earlier.thread) === start;
  for (let offset = bit - start; offset < bits; offset += 32) {
    const count = Math.min(32, bits - offset);
    const other = together ? written(earlier.thread, offset, count) : pointer.buffer.readBits(0, start + offset, count);
    if (other !== written(thread, offset, count)) return false;
  }
  return together || !earlier.inFlight;
}

function reportRace(m: Machine, block: ThreadBlock, touch: Touch, { thread, bit, earlier }: Required<Conflict>): void {
  const { source } = earlier;
  const isLocal = source.block.index === block.index;
  const inOneWarp =
    isLocal &&
    !earlier.inFlight &&
    source.agent === undefined &&
    Math.floor(thread / WARP) === Math.floor(earlier.thread / WARP);
  if (!isNew(m, source.span, !inOneWarp) || (inOneWarp && !isNew(m, placeOf(source.span)))) return;
  const cell = cellName(m, touch.pointer, touch.tensor, bit, thread);
  const isApart = !block.cluster.blocks.some(({ index }) => index === source.block.index);
  const by = (op = ''): string => (op === '' ? '' : ` by ${op}`);
  const other = `thread ${earlier.thread}${isLocal ? '' : ` of ${blockName(source.block.index)}`}`;
  const lack =
    !isLocal && (touch.isBlockScoped || source.isBlockScoped)
      ? 'and an atomic with the scope of a block is none to other blocks'
      : isApart
        ? 'and nothing orders the two blocks. That takes a __threadfence and then a flag or an atomic, or another launch'
        : earlier.inFlight
          ? `with no wait for that ${source.op} between them`
          : source.agent !== undefined
            ? `without waiting on the mbarrier that tracks that ${source.op}`
            : inOneWarp
              ? 'with no __syncwarp between them. Threads of a warp need not run in step'
              : 'with no barrier between them';
  const parties = [partyOf(block.index, thread, m), partyOf(source.block.index, earlier.thread, source)];
  const [here, there] = parties.map((party) => lineName(party, parties[0]));
  const fault: Omit<Fault, 'launch'> = {
    kind: 'race',
    severity: inOneWarp ? 'warning' : 'error',
    cell,
    message: `race on ${cell} in ${blockName(block.index)}: thread ${thread} ${touch.writes ? 'writes' : 'reads'} it${by(touch.op)} on ${here}, and ${other} ${earlier.wrote ? 'writes' : 'reads'} it${by(source.op)} on ${there}, ${lack}`,
    parties,
    moment: momentOf(m, touch.pointer, bit),
  };
  const [lesser, pair] = [lesserFaults(block.cluster), `${placeOf(m.span)} ${placeOf(source.span)}`];
  if (inOneWarp) lesser.set(pair, fault);
  else {
    lesser.delete(pair);
    reportFault(m, fault);
  }
}

/** A read of what another block vouched for with a flag, which was waited for with nothing that acquires. */
export function reportUnfenced(
  m: Machine,
  block: ThreadBlock,
  touch: Touch,
  { thread, bit, earlier }: Required<Conflict>,
): void {
  if (!isNew(m, 'unfenced')) return;
  const cell = cellName(m, touch.pointer, touch.tensor, bit, thread);
  const parties = [
    partyOf(block.index, thread, m),
    partyOf(earlier.source.block.index, earlier.thread, earlier.source),
  ];
  const [here, there] = parties.map((party) => lineName(party, parties[0]));
  const message = `missing fence: ${blockName(block.index)} waits for a flag and then reads ${cell} on ${here}, which ${blockName(parties[1].block)} writes on ${there}. It may see the old value. Put __threadfence() after the wait`;
  reportFault(m, {
    kind: 'fence',
    severity: 'warning',
    cell,
    message,
    parties,
    moment: momentOf(m, touch.pointer, bit),
  });
}

/** Two accesses that nothing orders, one of them a write. */
export function judgeConflict(
  m: Machine,
  block: ThreadBlock,
  own: Source,
  touch: Touch,
  conflict: Required<Conflict>,
): void {
  const [{ writes, mask = m.mask }, { source, wrote }] = [touch, conflict.earlier];
  if (areSignals(own, writes, source, wrote) || (writes ? !wrote && isPeek(source, own) : isPeek(own, source))) return;
  if (writes && !touch.atomic && writesTheSame(touch, mask, conflict)) return;
  if (!wrote) lesserFaults(block.cluster).delete(placeOf(source.span));
  reportRace(m, block, touch, conflict);
}
