import { type Lanes, addLanes } from '../../algebra/lanes.ts';
import { findOperation } from '../../atoms/catalogue/catalogue.ts';
import type { CopyOperation } from '../../atoms/catalogue/operation.ts';
import { Buffer } from '../../tensor/buffer.ts';
import { WARP } from '../../tensor/hardware.ts';
import { type ElementType, Pointer } from '../../tensor/iterator.ts';
import { reportMisuse } from '../fault.ts';
import type { Machine } from '../machine.ts';
import { forget, sampleAddresses } from '../memory.ts';
import type { AccessKind } from '../trace.ts';
import type { Unknown } from '../value.ts';
import { type End, hasWholeWarps, rowGivers, transfer, transferInWarp } from './transfer.ts';

// Loads and stores between an address and neighbouring registers, with their rows in the trace.

/** That many registers for each thread, which hold nothing yet. */
export function registerFile({ mask }: Machine, type: ElementType, count: number): Pointer {
  const bits = count * type.bits;
  const buffer = new Buffer({ space: 'register', bits, copies: mask.lanes, held: true, zeroed: false, address: 0 });
  return new Pointer(buffer, 0, type);
}

export const endAt = (pointer: Pointer): End => ({ pointer, at: pointer.at });

export function loadOrStore(m: Machine, op: 'ld' | 'st', memory: Pointer, registers: Pointer, bits: number): void {
  // Nothing moves more than 16 bytes of shared memory at once.
  for (const at of sampleAddresses(memory))
    for (let done = 0; done < bits; done += 128)
      m.access({ op, bytes: Math.min(128, bits) / 8 }, memory, addLanes(at, done));
  const [from, to] = op === 'ld' ? [memory, registers] : [registers, memory];
  transfer(m, endAt(from), endAt(to), bits);
}

/** The catalogue's `ldmatrix` or `stmatrix` of 8×8 matrices of 16-bit elements. */
export function matrixCopy(loads: boolean, matrices: number, transposed: boolean): CopyOperation {
  const values = transposed ? `U16x${2 * matrices}` : `U32x${matrices}`;
  return findOperation(
    `SM${loads ? 75 : 90}_${values}_${loads ? 'LDSM' : 'STSM'}_${transposed ? 'T' : 'N'}`,
  ) as CopyOperation;
}

/** An instruction in which the lanes of a warp exchange data. Each side is a row's address, or neighbouring registers. */
export function exchangeInWarp(m: Machine, op: CopyOperation, src: Pointer, dst: Pointer): void {
  const { mask } = m;
  const { instruction, matrices } = op;
  if (!hasWholeWarps(mask))
    reportMisuse(m, `${instruction} needs all ${WARP} lanes of a warp, and only some of them run it`);
  if (matrices && (instruction === 'ldmatrix' || instruction === 'stmatrix')) {
    const [rows, givers] = [instruction === 'ldmatrix' ? src : dst, rowGivers(mask, matrices)];
    m.mask = givers.count > 0 ? givers : mask;
    for (const at of sampleAddresses(rows)) m.access({ op: instruction, bytes: 16, matrices }, rows, at);
    m.mask = mask;
  }
  const sides = { src, dst };
  transferInWarp(m, op, { src: endAt(src), dst: endAt(dst) }, (side, value): Lanes => sides[side].locate(value));
}

/** `movmatrix` */
export function transposeMatrix(m: Machine, from: Pointer, to: Pointer): void {
  exchangeInWarp(m, findOperation('SM75_U32x1_MOVM_T') as CopyOperation, from, to);
}

/** An access of which not even the buffer is known. A write may then have changed any buffer of that space. */
export function loseAccess(
  m: Machine,
  kind: AccessKind,
  space: 'shared' | 'global' | undefined,
  { cause }: Unknown,
): void {
  m.gap(cause, undefined, space && { ...kind, space });
  if (kind.op === 'ld' || kind.op === 'ldmatrix' || m.unevaluated > 0) return;
  for (const buffer of m.heap.buffersIn(space)) forget(m, buffer, `line ${m.span.line} writes to an unknown address`);
}
