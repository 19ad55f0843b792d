import { type Lanes, laneIndices, zipLanes } from '../../algebra/lanes.ts';
import type { MmaOperand, MmaOperation } from '../../atoms/catalogue/operation.ts';
import { shapeName } from '../../atoms/catalogue/ptx-mma.ts';
import { type WmmaFragment, isHalf, wmmaBlocks } from '../../atoms/wmma.ts';
import { UINT } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import { reportMisuse } from '../fault.ts';
import type { Machine } from '../machine.ts';
import { copyElements } from '../memory.ts';
import type { Slot, Transfer } from '../trace.ts';
import { Unknown } from '../value.ts';
import { exchangeInWarp, loadOrStore, matrixCopy, registerFile, transposeMatrix } from './load-store.ts';
import { multiplyRegisters, sideBySide } from './mma.ts';
import { roleIn, slotAt } from './slot.ts';
import { hasWholeWarps } from './transfer.ts';

// The instructions that nvcc 13.0 makes of wmma's loads and stores, as read from its SASS for sm_80, sm_90 and sm_100.
// Only `half` and the integers of A and B use ldmatrix, and only from shared memory. All else is plain loads and stores.

export interface WmmaMove {
  readonly fragment: WmmaFragment;
  readonly loads: boolean;
  readonly registers: Pointer;
  readonly memory: Pointer;
  /** In elements, from one row or column to the next. */
  readonly stride: Lanes | Unknown;
  readonly isRowMajor: boolean;
}

function runInstructions(m: Machine, { fragment, loads, registers, memory, stride, isRowMajor }: WmmaMove): void {
  const { use, type } = fragment;
  const { run, blocks, linesAreRows, copies } = wmmaBlocks(fragment);
  const [isAlongLines, threads] = [linesAreRows === isRowMajor, laneIndices(m.mask.lanes)];
  if (!hasWholeWarps(m.mask)) reportMisuse(m, `wmma needs all ${WARP} lanes of a warp, and only some of them run it`);
  const value = (i: number): Pointer => registers.with({ type }).plus(i);
  /** `place` gives a lane's line and its position along it. */
  const address = (place: (lane: number) => readonly [number, number]): Pointer => {
    if (stride instanceof Unknown) return memory.plusUnknown(stride.cause, undefined);
    const places = Array.from({ length: WARP }, (_, lane) => place(lane));
    const [major, minor] = isAlongLines ? [0, 1] : [1, 0];
    const offset = (thread: number, step: number): number =>
      places[thread % WARP][major] * step + places[thread % WARP][minor];
    return memory.with({ type }).plus(zipLanes(threads, stride, offset));
  };
  const op = loads ? 'ld' : 'st';

  if (
    memory.buffer.space === 'shared' &&
    use !== 'c' &&
    (isHalf(type) || (type.category !== 'float' && isAlongLines))
  ) {
    const matrices = Math.min(blocks.length, isHalf(type) ? 4 : 2);
    for (let first = 0; first < blocks.length; first += matrices) {
      const rows = address((lane) => {
        const [line, along] = blocks[first + ((lane >> 3) % matrices)];
        return isAlongLines ? [line + (lane % 8), along] : [line, along + (lane % 8)];
      });
      exchangeInWarp(m, matrixCopy(true, matrices, !isAlongLines), rows, value(first * run));
    }
  } else {
    blocks.forEach(([line, along], i) => {
      const own = (v: number): Pointer => address((lane) => [line + (lane >> 2), along + run * (lane % 4) + v]);
      if (isAlongLines) return loadOrStore(m, op, own(0), value(i * run), run * type.bits);
      if (type.bits !== 16) {
        for (let v = 0; v < run; v++) loadOrStore(m, op, own(v), value(i * run + v), type.bits);
        return;
      }
      // Pairs move as memory has them, and movmatrix transposes them in registers.
      const [pairs, held] = [address((lane) => [line + 2 * (lane % 4), along + (lane >> 2)]), registerFile(m, UINT, 1)];
      if (!loads) transposeMatrix(m, value(i * run), held);
      loadOrStore(m, op, pairs, held, UINT.bits);
      if (loads) transposeMatrix(m, held, value(i * run));
    });
  }
  const count = run * blocks.length;
  for (let copy = 1; copy < copies; copy++) copyElements(m, registers, value(copy * count), count * type.bits);
}

/** Each value of a fragment, and where it is in memory. */
function slotsOf({ lanes }: Mask, { fragment, registers, memory, stride, isRowMajor }: WmmaMove): Slot[][] {
  const { type } = fragment;
  const { run, blocks, linesAreRows } = wmmaBlocks(fragment);
  const places = blocks.flatMap(([line, along]) =>
    Array.from({ length: run }, (_, v) =>
      zipLanes(laneIndices(lanes), stride instanceof Unknown ? NaN : stride, (thread, step) => {
        const [x, y] = [line + ((thread % WARP) >> 2), along + run * (thread % 4) + v];
        return linesAreRows === isRowMajor ? x * step + y : y * step + x;
      }),
    ),
  );
  return [
    places.map((offset) => slotAt(memory.with({ type }).plus(offset), type.bits)),
    places.map((_, v) => slotAt(registers.with({ type }).plus(v), type.bits)),
  ];
}

export function moveWmma(m: Machine, move: WmmaMove): void {
  const [{ mask }, { loads, memory, registers }] = [m, move];
  const transfers = (): Transfer[] => {
    const [cells, values] = slotsOf(mask, move);
    return [{ mask, from: loads ? cells : values, to: loads ? values : cells }];
  };
  const transposed = wmmaBlocks(move.fragment).linesAreRows !== move.isRowMajor;
  m.move(
    {
      op: 'copy',
      label: `wmma.${loads ? 'load' : 'store'}`,
      transposed,
      homes: [memory.buffer, registers.buffer],
      transfers,
    },
    () => runInstructions(m, move),
  );
}

export function multiplyWmma(m: Machine, op: MmaOperation, fragments: Readonly<Record<MmaOperand, Pointer>>): void {
  const [d, a, b, c] = (['d', 'a', 'b', 'c'] as const).map((use) =>
    sideBySide(fragments[use], op.registers[use].count, op.types[use].bits),
  );
  const { mask } = m;
  const slots = (use: MmaOperand): Slot[] =>
    Array.from({ length: op.registers[use].count }, (_, v) => ({
      ...slotAt(fragments[use].with({ type: op.types[use] }).plus(v), op.types[use].bits),
      role: (thread) => roleIn(op, use === 'd' ? 'c' : use, thread, v),
    }));
  m.move({
    op: 'mma',
    label: `wmma ${shapeName(op.shape)}`,
    operation: op,
    homes: [a, b, c, d].map(({ buffer }) => buffer),
    transfers: () => [{ mask, from: [...slots('a'), ...slots('b'), ...slots('c')], to: slots('d') }],
  });
  multiplyRegisters(m, op, { a, b, c, d, tiles: [1, 1, 1] });
}
