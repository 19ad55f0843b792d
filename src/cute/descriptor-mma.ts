import { CuteError } from '../algebra/error.ts';
import { laneOf } from '../algebra/lanes.ts';
import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import type { MmaAtom } from '../atoms/tiled-mma.ts';
import { tableOf } from '../atoms/warp-mma.ts';
import { WARP } from '../tensor/hardware.ts';
import { locator, sizeOf } from '../tensor/indexer.ts';
import { Pointer, requirePointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';
import { COLUMN_BITS, LANE_STRIDE_BITS, tmemPlace } from '../tensor/tmem.ts';
import type { Machine } from '../machine/machine.ts';
import { forget } from '../machine/memory.ts';
import { checkOperands } from './operand-check.ts';
import { UnknownOperand, Unsupported } from '../machine/signals.ts';
import { AsyncOperation } from '../machine/threads/async-operation.ts';
import { syncWarpgroup } from '../machine/threads/barrier.ts';
import { inBlockOfRank, runningBlock } from '../machine/block.ts';
import { isScheduled } from '../machine/strand.ts';
import { UnitReads, eachThread, elected, maskOf, noteAsyncAccess, startOf } from '../machine/instructions/issue.ts';
import { Reader, multiplyInto, sharedPlaces, tmemPlaces } from '../machine/instructions/descriptor-matrix.ts';
import { tensorMemory } from './tensor-memory.ts';

// wgmma and tcgen05.mma. The sums are worked out when the instruction is issued; its reads of shared memory stay in
// flight until it is waited for.

const WARPGROUP = 4 * WARP;

/** Each is shaped (V, rows, columns). */
type Operands = Readonly<Record<'a' | 'b' | 'c', Tensor>>;

function checkOperand(op: MmaOperation, side: 'a' | 'b' | 'c', { iterator }: Tensor): void {
  const pointer = iterator instanceof Pointer ? iterator : undefined;
  const found = pointer?.descriptor
    ? 'smem'
    : pointer?.tag === 'tmem'
      ? 'tmem'
      : (pointer?.tag ?? 'rmem') === 'rmem' && 'registers';
  const name = side.toUpperCase();
  if (found !== op.sources[side]) {
    const wanted = { smem: 'descriptors of shared memory', tmem: 'a tensor in tensor memory', registers: 'registers' };
    throw new CuteError(`${op.name} takes ${name} as ${wanted[op.sources[side]]}. Use make_fragment_${name}`);
  }
  if (found === 'registers' && pointer?.type.bits !== op.types[side].bits)
    throw new CuteError(
      `${op.name} takes ${op.types[side].name} for ${name}, and this fragment holds ${pointer?.type.name}`,
    );
}

/** Where the instruction at that column of a fragment starts, for one thread. */
function columnStart(tensor: Tensor, column: number, thread: number): Pointer {
  const pointer = startOf(tensor, column * sizeOf(tensor, 0), thread);
  if (Number.isNaN(pointer.at)) throw new UnknownOperand("an operand's address is not known");
  return pointer;
}

function fromShared(op: MmaOperation, side: 'a' | 'b', start: Pointer, reader: Reader, reads: UnitReads): Float64Array {
  const { buffer, descriptor } = start;
  if (!descriptor) throw new CuteError('expected descriptors');
  const units = reads.of(start);
  let last = NaN;
  return sharedPlaces(op, side, descriptor, laneOf(start.at, 0)).map((at) => {
    if (at >> 7 !== last) units.add((last = at >> 7));
    return reader.read(buffer, op.elements[side], 0, at);
  });
}

function keepOf({ op, settings }: MmaAtom, thread: number): number {
  const accumulate = laneOf(settings.accumulate ?? 1, thread);
  if (Number.isNaN(accumulate)) throw new UnknownOperand('whether this MMA accumulates is not known');
  return accumulate === 0 ? 0 : 2 ** -(op.accumulatorShift ?? 0);
}

/** Visits each value that a warpgroup holds of one instruction's tile: its index in the tile, its thread and its bit. */
function forEachHeld(
  table: Int32Array,
  tensor: Tensor,
  column: number,
  first: number,
  visit: (index: number, thread: number, at: number) => void,
): void {
  const [locate, values] = [locator(tensor), table.length / WARPGROUP];
  for (let v = 0; v < values; v++) {
    const at = locate(v + values * column);
    for (let t = 0; t < WARPGROUP; t++) visit(table[t + WARPGROUP * v], first + t, laneOf(at, first + t));
  }
}

function runWarpgroup(m: Machine, mma: MmaAtom, { a, b, c }: Operands, first: number, operation: AsyncOperation): void {
  const { op } = mma;
  const [M, N, K] = op.shape;
  const [down, across, along] = [sizeOf(a, 1), sizeOf(b, 1), sizeOf(a, 2)];
  const [reader, reads, keep] = [new Reader(), new UnitReads(), keepOf(mma, first)];
  const [held, { buffer }] = [a, c].map(({ iterator }) => requirePointer(iterator, 'an operand'));
  const lefts = Array.from({ length: down * along }, (_, column) => {
    if (held.descriptor) return fromShared(op, 'a', columnStart(a, column, first), reader, reads);
    const matrix = new Float64Array(M * K);
    forEachHeld(tableOf(op.a), a, column, first, (i, thread, at) => {
      matrix[(i % M) * K + Math.floor(i / M)] = reader.read(held.buffer, op.elements.a, thread, at);
    });
    return matrix;
  });
  const rights = Array.from({ length: across * along }, (_, column) =>
    fromShared(op, 'b', columnStart(b, column, first), reader, reads),
  );
  m.undoLog.noteBuffer(buffer);
  const sums = new Float64Array(M * N);
  for (let i = 0; i < down * across; i++) {
    if (keep !== 0)
      forEachHeld(
        tableOf(op.c),
        c,
        i,
        first,
        (j, thread, at) => (sums[j] = reader.read(buffer, op.types.c, thread, at)),
      );
    for (let k = 0; k < along; k++)
      multiplyInto(op, lefts[(i % down) + down * k], rights[Math.floor(i / down) + across * k], sums, keep);
    forEachHeld(tableOf(op.c), c, i, first, (j, thread, at) => reader.write(buffer, op.types.c, thread, at, sums[j]));
  }
  reads.report(
    operation,
    maskOf(
      m.mask.lanes,
      [0, 1, 2, 3].map((warp) => first + WARP * warp),
    ),
  );
}

function runWgmma(m: Machine, mma: MmaAtom, operands: Operands): void {
  syncWarpgroup(m);
  const operation = new AsyncOperation(m, 'wgmma');
  for (let first = 0; first < m.mask.lanes; first += WARPGROUP)
    if (m.mask.on[first]) runWarpgroup(m, mma, operands, first, operation);
  operation.enqueue('wgmma');
}

/** Multiplies each run of a row by its factor. Those of 32 rows lie down a column's lanes, and along K in its bytes. */
function scale(op: MmaOperation, matrix: Float64Array, factorOf: (row: number, bit: number) => number): Float64Array {
  const [K, vector] = [op.shape[2], op.scale?.vector ?? NaN];
  for (let i = 0; i < matrix.length; i += vector) {
    const factor = factorOf(Math.floor(i / K), (8 * (i % K)) / vector);
    for (let j = i; j < i + vector; j++) matrix[j] *= factor;
  }
  return matrix;
}

/** The instruction at these columns of the fragments. Of a pair, each block has half of A's rows and half of B's. */
function runTcgen05(
  m: Machine,
  mma: MmaAtom,
  starts: Readonly<Record<keyof Operands, Pointer>>,
  reads: UnitReads,
): void {
  const { op, settings } = mma;
  const { rank, cluster } = runningBlock(m);
  const [M, N, K] = op.shape;
  const ranks = op.ctaGroup === 2 ? [rank & ~1, rank | 1] : [rank];
  const [reader, keep, rows] = [new Reader(), keepOf(mma, m.mask.first), M / ranks.length];
  const right = new Float64Array(N * K);
  ranks.forEach((own, i) =>
    right.set(fromShared(op, 'b', inBlockOfRank(m, starts.b, own), reader, reads), (i * N * K) / ranks.length),
  );
  for (const own of ranks) {
    const { buffer } = tensorMemory(m, cluster.blocks[own]);
    const read = (type: MmaOperation['types']['a'], at: number): number => reader.read(buffer, type, 0, at);
    let left: Float64Array = new Float64Array(rows * K);
    let scaled: Float64Array = right;
    if (starts.a.descriptor) left = fromShared(op, 'a', inBlockOfRank(m, starts.a, own), reader, reads);
    else
      tmemPlaces(op, 'a', laneOf(starts.a.at, 0)).forEach(
        (at, i) => (left[(i % rows) * K + Math.floor(i / rows)] = read(op.elements.a, at)),
      );
    if (op.scale) {
      const { type } = op.scale;
      // Under a pair's 128 rows, the second half of B's factors is in the upper 64 lanes.
      const factors =
        (side: number, half: number) =>
        (row: number, bit: number): number => {
          const [start, place] = [laneOf(settings.scaleFactors?.[side].at ?? NaN, m.mask.first), row % half];
          const lane = (place % WARP) + 2 * WARP * Math.floor(row / half);
          return read(type, tmemPlace(start + lane * LANE_STRIDE_BITS + Math.floor(place / WARP) * COLUMN_BITS + bit));
        };
      left = scale(op, left, factors(0, rows));
      scaled = scale(op, right.slice(), factors(1, rows === 64 ? N / 2 : N));
    }
    const places = tmemPlaces(op, 'c', laneOf(starts.c.at, 0));
    const sums = keep === 0 ? new Float64Array(places.length) : places.map((at) => read(op.types.c, at));
    multiplyInto(op, left, scaled, sums, keep);
    places.forEach((at, i) => reader.write(buffer, op.types.c, 0, at, sums[i]));
  }
}

function issueTcgen05(m: Machine, mma: MmaAtom, { a, b, c }: Operands, thread: number): void {
  const [down, across, along] = [sizeOf(a, 1), sizeOf(b, 1), sizeOf(a, 2)];
  const [operation, reads] = [new AsyncOperation(m, 'tcgen05.mma'), new UnitReads()];
  for (let k = 0; k < along; k++) {
    for (let i = 0; i < down * across; i++) {
      const columns = [(i % down) + down * k, Math.floor(i / down) + across * k, i];
      const [x, y, z] = [a, b, c].map((tensor, j) => columnStart(tensor, columns[j], thread));
      runTcgen05(m, mma, { a: x, b: y, c: z }, reads);
    }
  }
  reads.report(operation);
  operation.enqueue('tcgen05');
}

function requireWarpgroups({ mask }: Machine, op: MmaOperation): void {
  for (let first = 0; first < mask.lanes; first += WARPGROUP) {
    const running = mask.on.subarray(first, first + WARPGROUP).reduce((sum, on) => sum + on, 0);
    if (running % WARPGROUP !== 0) {
      throw new CuteError(
        `${op.name} is one instruction of four warps, the first a multiple of 4, and only ${running} of the threads ${first} to ${first + WARPGROUP - 1} come here`,
      );
    }
  }
}

/** `gemm` with an atom that reads B through descriptors. It accumulates in place, in D. */
export function runDescriptorMma(m: Machine, mma: MmaAtom, [a, b, , c]: readonly Tensor[]): void {
  const { op, settings } = mma;
  const operands = { a, b, c };
  for (const side of ['a', 'b', 'c'] as const) checkOperand(op, side, operands[side]);
  if (op.scale && settings.scaleFactors?.length !== 2)
    throw new CuteError(`${op.name} needs its scale factors. Write gemm(mma.with(accumulate, SFA, SFB), …)`);
  if (m.launch && !op.ctaGroup) requireWarpgroups(m, op);
  const work = (sizeOf(a, 1) * sizeOf(b, 1) * sizeOf(a, 2) * op.shape[0] * op.shape[1]) / WARPGROUP;
  for (const { iterator } of [a, b])
    if (iterator instanceof Pointer && iterator.descriptor)
      noteAsyncAccess(m, op.ctaGroup ? 'tcgen05' : 'wgmma', iterator);
  if (!op.ctaGroup) checkOperands(m, mma, a, b, c);
  if (!isScheduled(m)) {
    m.unspent += work;
    const reason =
      m.uncertainty ?? `what the MMA on line ${m.span.line} gives is worked out only when the kernel is executed`;
    if (m.unevaluated === 0) forget(m, requirePointer(c.iterator, 'C').buffer, reason);
    return;
  }
  const isNarrowInTmem = op.sources.a === 'tmem' && op.elements.a.bits < 8;
  if (op.sparsity || op.arithmetic === 'complex' || op.arch === 103 || isNarrowInTmem)
    throw new Unsupported(`the arithmetic of ${op.name} is not run`);
  m.charge(work);
  if (op.ctaGroup) eachThread(m, (thread) => issueTcgen05(m, mma, operands, thread), elected(m.mask));
  else runWgmma(m, mma, operands);
}
