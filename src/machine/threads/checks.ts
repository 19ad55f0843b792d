import { laneOf } from '../../algebra/lanes.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { Machine } from '../machine.ts';
import type { Span } from '../span.ts';
import type { Launch } from '../trace.ts';
import { type Cluster, type ThreadBlock, perOwner } from '../block.ts';
import { cellName } from './cell-name.ts';
import { type Fault, blockName, lineName, partyOf, reportFault } from '../fault.ts';
import type { Touch } from '../guard.ts';
import { type Conflict, Shadow, Sources } from './shadow.ts';

interface Watch {
  readonly sources: Sources;
  readonly shadows: Map<Buffer, Shadow>;
  /**
   * Reported when the cluster ends, unless a graver fault turns up at the same place: a read of what nothing wrote may
   * have come before its write, and a race within a warp may be one between warps too.
   */
  readonly lesser: Map<string, Omit<Fault, 'launch'>>;
}

const watchOf = perOwner<Cluster, Watch>(() => ({ sources: new Sources(), shadows: new Map(), lesser: new Map() }));

/** Each place, or pair of places, is reported once in a launch. */
const reportedIn = perOwner<Launch, Map<Span, Set<Span | string>>>(() => new Map());

function isNew({ launch, span }: Machine, what: Span | string, notes = true): boolean {
  const reported = launch && reportedIn(launch);
  if (!reported || reported.get(span)?.has(what)) return false;
  if (notes) reported.set(span, (reported.get(span) ?? new Set<Span | string>()).add(what));
  return true;
}

const placeOf = ({ file, line, column }: Span): string => `${file}:${line}:${column}`;

function checkBounds(
  m: Machine,
  block: ThreadBlock,
  { pointer, at, bits, writes, tensor, mask = m.mask }: Touch,
): void {
  const end = pointer.buffer.bits - bits;
  let thread = mask.first;
  if (typeof at === 'number') thread = at < 0 || at > end ? thread : mask.lanes;
  else while (thread < at.length && !(mask.on[thread] && (at[thread] < 0 || at[thread] > end))) thread++;
  if (thread >= mask.lanes || !isNew(m, writes ? 'writes outside' : 'reads outside')) return;
  let root = tensor;
  while (root?.step) root = root.step.parent;
  const { type, buffer } = root?.iterator instanceof Pointer ? root.iterator : pointer;
  const [start, length] = [laneOf(at, thread), Math.floor(buffer.bits / type.bits)];
  const index = start < 0 ? Math.floor(start / type.bits) : Math.max(length, Math.floor(start / type.bits));
  const name = buffer.name || 'an array';
  reportFault(m, {
    kind: 'bounds',
    severity: 'error',
    cell: `${name}[${index}]`,
    message: `out of bounds: thread ${thread} of ${blockName(block.index)} ${writes ? 'writes' : 'reads'} element ${index} of \`${name}\`, which has ${length}`,
    parties: [partyOf(block.index, thread, m)],
  });
}

function writesTheSame({ written, pointer, at, bits }: Touch, mask: Mask, { thread, bit, earlier }: Conflict): boolean {
  if (!written || !earlier?.wrote) return false;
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
  const isLocal = source.block === block;
  const inOneWarp =
    isLocal &&
    !earlier.inFlight &&
    source.agent === undefined &&
    Math.floor(thread / WARP) === Math.floor(earlier.thread / WARP);
  if (!isNew(m, source.span, !inOneWarp) || (inOneWarp && !isNew(m, placeOf(source.span)))) return;
  const cell = cellName(m, touch.pointer, touch.tensor, bit, thread);
  const by = (op = ''): string => (op === '' ? '' : ` by ${op}`);
  const other = `thread ${earlier.thread}${isLocal ? '' : ` of ${blockName(source.block.index)}`}`;
  const lack = earlier.inFlight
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
  };
  const [{ lesser }, pair] = [watchOf(block.cluster), `${placeOf(m.span)} ${placeOf(source.span)}`];
  if (inOneWarp) lesser.set(pair, fault);
  else {
    lesser.delete(pair);
    reportFault(m, fault);
  }
}

function checkOrder(m: Machine, block: ThreadBlock, touch: Touch): void {
  const { pointer, at, bits, writes, flight, op = '', mask = m.mask } = touch;
  const { sources, shadows, lesser } = watchOf(block.cluster);
  const { buffer } = pointer;
  const shadow =
    shadows.get(buffer) ?? new Shadow(buffer.bits, Math.ceil(mask.lanes / WARP), block.cluster.order, sources);
  shadows.set(buffer, shadow);
  shadow.visit({ source: { span: m.span, path: m.path, op, block }, at, bits, mask, flight }, writes, (conflict) => {
    const { thread, bit, earlier } = conflict;
    if (earlier) {
      if ((op === 'atomic' && earlier.source.op === op) || (writes && writesTheSame(touch, mask, conflict))) return;
      if (!earlier.wrote) lesser.delete(placeOf(earlier.source.span));
      reportRace(m, block, touch, { thread, bit, earlier });
    } else if (isNew(m, 'uninitialised')) {
      const cell = cellName(m, pointer, touch.tensor, bit, thread);
      lesser.set(placeOf(m.span), {
        kind: 'uninitialised',
        severity: 'error',
        cell,
        message: `uninitialised read: thread ${thread} of ${blockName(block.index)} reads ${cell}, which nothing has written`,
        parties: [partyOf(block.index, thread, m)],
      });
    }
  });
}

export function checkTouch(m: Machine, block: ThreadBlock, touch: Touch): void {
  if (!touch.isInBounds) checkBounds(m, block, touch);
  const { buffer } = touch.pointer;
  const { space, held } = buffer;
  if (space === 'register') return;
  if (space === 'global' || space === 'host') block.cluster.grid[touch.writes ? 'written' : 'read'].add(buffer);
  m.probe?.touched?.(touch);
  // Code that was not followed may hold the missing barrier or write.
  if (space === 'shared' && held && !m.trace.partlyFollowed.has(m.launch)) checkOrder(m, block, touch);
}

export function reportLesserFaults(m: Machine, cluster: Cluster): void {
  for (const fault of watchOf(cluster).lesser.values()) reportFault(m, fault);
}
