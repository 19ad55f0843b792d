import { CuteError } from '../../algebra/error.ts';
import { type Lanes, laneOf } from '../../algebra/lanes.ts';
import type { Layout } from '../../algebra/layout.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { expandSparse, sparseGroup } from '../../atoms/sparse.ts';
import { tableOf } from '../../atoms/warp-mma.ts';
import { type ScalarType, knownType } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import type { Machine } from '../machine.ts';
import { holdAccumulator } from '../threads/accumulator.ts';
import { AsyncOperation } from '../threads/async-operation.ts';
import { syncWarpgroup } from '../threads/barrier.ts';
import { Reader, fromShared, keepOf, multiplyInto } from './descriptor-matrix.ts';
import { UnitReads, maskOf } from './issue.ts';
import { type Registers, sideBySide } from './mma.ts';

// The sums are worked out when the instruction is issued; its reads of shared memory stay in flight until it is waited for.

export const WARPGROUP = 4 * WARP;

/** Gives a thread's descriptor for the instruction at that column of (rows, K). */
export type Descriptors = (column: number, thread: number) => Pointer;

export interface WarpgroupOperands {
  readonly a: Registers | Descriptors;
  readonly b: Descriptors;
  readonly c: Registers;
  /** For one sparse instruction: the word of metadata that the selector gives each thread. */
  readonly metadata?: Pointer;
  /** Where the program has the sums, if `c` is a copy of them. */
  readonly homes?: readonly Registers[];
  /** How many instructions there are along M, N and K. */
  readonly tiles: readonly [number, number, number];
  /** 0 where the old sums are ignored. */
  readonly accumulate: Lanes;
}

export function requireWarpgroups({ mask }: Machine, name: string): void {
  for (let first = 0; first < mask.lanes; first += WARPGROUP) {
    const running = mask.on.subarray(first, first + WARPGROUP).reduce((sum, on) => sum + on, 0);
    if (running % WARPGROUP !== 0) {
      throw new CuteError(
        `${name} is one instruction of four warps, the first a multiple of 4, and only ${running} of the threads ${first} to ${first + WARPGROUP - 1} come here`,
      );
    }
  }
}

/** Visits each value that a warpgroup holds of one instruction's tile: its index in the tile, its thread and its bit. */
function forEachHeld(
  table: Int32Array,
  { places }: Registers,
  column: number,
  first: number,
  visit: (index: number, thread: number, at: number) => void,
): void {
  const values = table.length / WARPGROUP;
  for (let v = 0; v < values; v++) {
    const at = places[v + values * column];
    for (let t = 0; t < WARPGROUP; t++) visit(table[t + WARPGROUP * v], first + t, laneOf(at, first + t));
  }
}

/** A, or its metadata, as a row-major matrix. One value that is read stands for `every` columns. */
function fromRegisters(
  { shape: [M, , K] }: MmaOperation,
  layout: Layout,
  registers: Registers,
  type: ScalarType,
  [column, first]: readonly [number, number],
  reader: Reader,
  every: number,
): Float64Array {
  const matrix = new Float64Array((M * K) / every);
  forEachHeld(tableOf(layout), registers, column, first, (i, thread, at) => {
    const place = ((i % M) * K + Math.floor(i / M)) / every;
    if (Number.isInteger(place)) matrix[place] = reader.read(registers.buffer, type, thread, at);
  });
  return matrix;
}

function runWarpgroup(m: Machine, op: MmaOperation, operands: WarpgroupOperands, first: number): UnitReads {
  const { a, b, c, metadata, tiles, accumulate } = operands;
  const [[M, N, K], [down, across, along]] = [op.shape, tiles];
  const [reader, reads, keep] = [new Reader(), new UnitReads(), keepOf(op, laneOf(accumulate, first))];
  const lefts = Array.from({ length: down * along }, (_, column) => {
    const stored =
      typeof a === 'function'
        ? fromShared(op, 'a', a(column, first), reader, reads)
        : fromRegisters(op, op.a, a, op.elements.a, [column, first], reader, op.sparsity ? 2 : 1);
    if (!metadata || !op.sparsity?.layout) return stored;
    const [layout, { type }, group] = [op.sparsity.layout, op.sparsity, sparseGroup(op)];
    const fields = sideBySide(metadata, tableOf(layout).length / WARPGROUP, type.bits);
    const nibbles = fromRegisters(op, layout, fields, knownType('uint4b_t'), [0, first], reader, group);
    return expandSparse(group, stored, nibbles, new Float64Array(M * K));
  });
  const rights = Array.from({ length: across * along }, (_, column) =>
    fromShared(op, 'b', b(column, first), reader, reads),
  );
  const [{ buffer }, table, sums] = [c, tableOf(op.c), new Float64Array(M * N)];
  m.undoLog.noteBuffer(buffer);
  for (let i = 0; i < down * across; i++) {
    if (keep !== 0)
      forEachHeld(table, c, i, first, (j, thread, at) => (sums[j] = reader.read(buffer, op.types.c, thread, at)));
    for (let k = 0; k < along; k++)
      multiplyInto(op, lefts[(i % down) + down * k], rights[Math.floor(i / down) + across * k], sums, keep);
    forEachHeld(table, c, i, first, (j, thread, at) => reader.write(buffer, op.types.c, thread, at, sums[j]));
  }
  return reads;
}

/** For each running warpgroup, in `execute` mode. It accumulates in place. */
export function runWgmma(m: Machine, op: MmaOperation, operands: WarpgroupOperands): void {
  syncWarpgroup(m);
  m.probe?.multiplied?.(op);
  const operation = new AsyncOperation(m, 'wgmma');
  for (let first = 0; first < m.mask.lanes; first += WARPGROUP) {
    const warps = [0, 1, 2, 3].map((warp) => first + WARP * warp);
    if (m.mask.on[first]) runWarpgroup(m, op, operands, first).report(operation, maskOf(m.mask.lanes, warps));
  }
  for (const { buffer, places } of operands.homes ?? [operands.c]) holdAccumulator(m, operation, buffer, places);
  operation.enqueue('wgmma');
}
