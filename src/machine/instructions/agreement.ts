import { laneOf } from '../../algebra/lanes.ts';
import type { Swizzle } from '../../algebra/swizzle.ts';
import { descriptorSteps, swizzleName } from '../../atoms/descriptor.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { perOwner } from '../block.ts';
import type { Machine } from '../machine.ts';
import { Unknown } from '../value.ts';
import { partyOf, reportFault, reportMisuse } from '../fault.ts';
import { isScheduled } from '../strand.ts';
import { isNew } from '../threads/reported.ts';

// A hand-written pipeline states one tile three times: in its tensor map, in its matrix descriptor, and in the bytes that
// its barrier expects. Nothing but wrong sums or a hang tells a GPU's user that they disagree.

interface Tile {
  readonly start: number;
  readonly end: number;
  readonly swizzle: string;
  readonly line: number;
}

const tilesIn = perOwner<Buffer, Map<string, Tile>>(() => new Map());

/** Remembers how a tensor copy laid out the `bits` from `tile` on. */
export function noteLoadedTile(m: Machine, { buffer, at }: Pointer, bits: number, given: Swizzle | undefined): void {
  const [start, swizzle] = [laneOf(at, m.mask.first), swizzleName(given)];
  tilesIn(buffer).set(`${start} ${bits} ${swizzle}`, { start, end: start + bits, swizzle, line: m.span.line });
}

/** Memory may be used for several tiles in turn, so any of them may be the one that is meant. */
export function checkSwizzles(m: Machine, { buffer, at, descriptor }: Pointer, operand: string): void {
  const [first, swizzle] = [laneOf(at, m.mask.first), swizzleName(descriptor?.swizzle)];
  const tiles = [...tilesIn(buffer).values()].filter(({ start, end }) => start <= first && first < end);
  if (tiles.length === 0 || tiles.some((tile) => tile.swizzle === swizzle)) return;
  const message = `the descriptor reads ${operand} with ${swizzle}, and the tensor map on line ${tiles[0].line} loads it with ${tiles[0].swizzle}. Give both the same`;
  if (!m.block || !isScheduled(m)) return m.report('warning', message);
  const parties = [partyOf(m.block.index, m.mask.first, m)];
  if (isNew(m, message)) reportFault(m, { kind: 'descriptor', severity: 'warning', message, parties });
}

/** Rows of `extents` that share their memory are a mistake in an offset, unless the offset is 0, which repeats them on purpose. */
export function checkOffsets(
  m: Machine,
  { descriptor, type }: Pointer,
  operand: string,
  extents: readonly [number, number],
): void {
  if (!descriptor) return;
  const steps = descriptorSteps(descriptor, type.bits);
  const [rows, depth] = extents;
  const block = 8 * (16 << (descriptor.swizzle?.bits ?? 0));
  const last = steps(rows - 1, depth - 1);
  for (const field of ['leading', 'stride'] as const) {
    const bytes = 16 * descriptor[field];
    if (last[field] > 0 && bytes > 0 && bytes < block)
      reportMisuse(
        m,
        `the descriptor's ${field} offset is ${bytes} bytes, and 8 rows take ${block} with ${swizzleName(descriptor.swizzle)}, so parts of ${operand} overlap. The field counts units of 16 bytes`,
      );
  }
}

/** By buffer and address, for one block. A total is NaN once any part of it is in doubt. */
const totalsOf = perOwner<object, Map<string, { expected: number; copied: number }>>(() => new Map());
const ANY_BARRIER = '';

function keyOf({ mask }: Machine, barrier: Pointer | Unknown): string {
  const at = barrier instanceof Unknown ? NaN : (mask.uniform(barrier.at) ?? NaN);
  return barrier instanceof Unknown || Number.isNaN(at) ? ANY_BARRIER : `${barrier.buffer.address} ${at}`;
}

/** `execute` finds a wrong count by running the barrier. In a cluster, other blocks bring some of the bytes. */
function add(m: Machine, barrier: Pointer | Unknown, side: 'expected' | 'copied', bytes: number): void {
  if (m.mode !== 'inspect' || m.block?.cluster.blocks.length !== 1) return;
  const [totals, key] = [totalsOf(m.block), keyOf(m, barrier)];
  const total = totals.get(key) ?? { expected: 0, copied: 0 };
  total[side] += m.uncertainty === undefined ? bytes * m.mask.count : NaN;
  totals.set(key, total);
}

/** Each running thread tells the barrier to expect that many. */
export const noteExpectedBytes = (m: Machine, barrier: Pointer | Unknown, bytes: number): void =>
  add(m, barrier, 'expected', bytes);

/** Each running thread starts a copy of that many. */
export const noteCopiedBytes = (m: Machine, barrier: Pointer | Unknown, bytes: number): void =>
  add(m, barrier, 'copied', bytes);

/** At a wait, all that the barrier was told to expect must be on its way. */
export function checkExpectedBytes(m: Machine, barrier: Pointer | Unknown): void {
  const [totals, key] = [totalsOf(m.block ?? m), keyOf(m, barrier)];
  const { expected = 0, copied = 0 } = totals.has(ANY_BARRIER) ? {} : (totals.get(key) ?? {});
  if (!(expected > 0 && copied > 0)) return;
  if (expected !== copied && m.isFresh())
    m.report(
      'warning',
      `this barrier has been told to expect ${expected} bytes, and the copies that report to it bring ${copied}`,
    );
  totals.set(key, { expected: expected === copied ? 0 : NaN, copied: 0 });
}
