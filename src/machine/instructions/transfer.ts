import { type Lanes, addLanes, laneOf } from '../../algebra/lanes.ts';
import type { CopyOperation } from '../../atoms/catalogue/operation.ts';
import { type Operand, exchange } from '../../atoms/warp-copy.ts';
import { UINT } from '../../numerics/scalar-type.ts';
import { moveForEach } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { Mask } from '../../tensor/mask.ts';
import { Scalar } from '../../tensor/scalar.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import { type Touch, checkAccess, skipAccess } from '../guard.ts';
import type { Machine } from '../machine.ts';
import { forget } from '../memory.ts';
import { AsyncOperation } from '../threads/async-operation.ts';
import { syncWarp } from '../threads/warp-meeting.ts';

// The data that one copy instruction moves, with the checks of `execute` mode.

/** One side of an instruction. */
export interface End {
  readonly pointer: Pointer;
  readonly at: Lanes;
  readonly tensor?: Tensor;
}

function touchOf(to: End, from: End, bits: number): Touch {
  const written = (thread: number, offset: number, count: number): number =>
    from.pointer.buffer.readBits(thread, laneOf(from.at, thread) + offset, count);
  return { pointer: to.pointer, at: to.at, tensor: to.tensor, bits, writes: true, written };
}

function move(m: Machine, from: End, to: End, bits: number, threads: Mask): void {
  const [source, target] = [from.pointer.buffer, to.pointer.buffer];
  m.undoLog.noteBuffer(target);
  if (source.isBlank || target.isBlank) target.cause = source.cause;
  moveForEach(source, from.at, target, to.at, bits, threads);
}

/** False if no data is to move. Where it cannot be told what moves, the target's contents become unknown. */
function isFollowed(m: Machine, from: End, to: End, needsWarps = false): boolean {
  const [{ mask, uncertainty }, source, target] = [m, from.pointer.buffer, to.pointer.buffer];
  if (!target.held || m.unevaluated > 0) return false;
  if (uncertainty === undefined && mask.find(to.at, Number.isNaN) < 0 && (!needsWarps || hasWholeWarps(mask)))
    return true;
  for (const { pointer } of [from, to]) skipAccess(m, pointer);
  if (source.isBlank && target.isBlank) target.cause = source.cause;
  else forget(m, target, uncertainty ?? `the copy on line ${m.span.line} could not be followed`);
  return false;
}

export function hasWholeWarps({ on, lanes, count }: Mask): boolean {
  return count % WARP === 0 && (count === lanes || on.every((runs, thread) => runs === on[thread - (thread % WARP)]));
}

/** A load and a store by each running thread. */
export function transfer(m: Machine, from: End, to: End, bits: number): void {
  if (!isFollowed(m, from, to)) return;
  checkAccess(m, { pointer: from.pointer, at: from.at, tensor: from.tensor, bits, writes: false });
  checkAccess(m, touchOf(to, from, bits));
  move(m, from, to, bits, m.mask);
}

/** The global addresses by which a cp.async is counted, if they are known. A thread that reads nothing has a negative one. */
export function sourcesOf({ mask }: Machine, from: Lanes, lengths?: Lanes): Lanes | undefined {
  const sources = lengths === undefined ? from : mask.where(lengths)?.select(from, -8);
  return sources !== undefined && mask.find(sources, Number.isNaN) < 0 ? sources : undefined;
}

/** A cp.async, which lands at the wait for its group. Each thread reads `lengths` bytes, and the rest become zero. */
export function transferLater(m: Machine, from: End, to: End, bytes: number, lengths: Lanes = bytes): void {
  if (!isFollowed(m, from, to)) return;
  const { mask } = m;
  const distinct = typeof lengths === 'number' ? [lengths] : new Set(lengths.filter((_, thread) => mask.on[thread]));
  const readers = [...distinct].flatMap((length) => {
    const takes = typeof lengths === 'number' ? 1 : lengths.map((own) => Number(own === length));
    return length > 0 ? [{ bits: 8 * Math.min(bytes, length), takes }] : [];
  });
  const operation = new AsyncOperation(m, 'cp.async', (threads) => {
    if (lengths !== bytes) to.pointer.buffer.write(new Scalar(UINT, 0), 8 * bytes, to.at, threads);
    for (const { bits, takes } of readers) {
      const takers = threads.where(takes);
      if (takers) move(m, from, to, bits, takers);
    }
  });
  for (const { bits, takes } of readers) operation.touches({ ...from, bits, writes: false, mask: mask.where(takes) });
  operation.touches(touchOf(to, from, 8 * bytes)).enqueue('cp.async');
}

/** The threads whose addresses an ldmatrix or stmatrix of that many matrices uses. */
export function rowGivers(mask: Mask, matrices: number): Mask {
  return matrices === 4 ? mask : new Mask(mask.on.map((on, thread) => (thread % WARP < 8 * matrices ? on : 0)));
}

/** Checks the rows of an ldmatrix or stmatrix. The warp runs it as one, so its threads meet before and after. */
function checkRows(m: Machine, rows: End, matrices: number, writes: boolean): void {
  if (m.mode !== 'execute') return;
  syncWarp(m);
  checkAccess(m, { ...rows, bits: 128, writes, mask: rowGivers(m.mask, matrices) });
  syncWarp(m);
}

/** An instruction that moves values between the lanes of a warp. `locate` gives the place of each value on each side. */
export function transferInWarp(
  m: Machine,
  op: CopyOperation,
  ends: Readonly<Record<'src' | 'dst', End>>,
  locate: (side: 'src' | 'dst', value: number) => Lanes,
): void {
  if (!isFollowed(m, ends.src, ends.dst, true)) return;
  const [src, dst] = (['src', 'dst'] as const).map((side): Operand => {
    const { pointer, at } = ends[side];
    const { type, count } = op.registers[side];
    const place = (register: number): Lanes => {
      const bit = register * type.bits;
      return addLanes(locate(side, Math.floor(bit / pointer.type.bits)), bit % pointer.type.bits);
    };
    return { buffer: pointer.buffer, at: Array.from({ length: count }, (_, i) => (i === 0 ? at : place(i))) };
  });
  const stores = op.instruction === 'stmatrix';
  if (stores || op.instruction === 'ldmatrix') checkRows(m, ends[stores ? 'dst' : 'src'], op.matrices ?? 4, stores);
  m.undoLog.noteBuffer(dst.buffer);
  if (src.buffer.isBlank || dst.buffer.isBlank) dst.buffer.cause = src.buffer.cause;
  if (!src.buffer.isBlank || !dst.buffer.isBlank) exchange(op, src, dst, m.mask);
}
