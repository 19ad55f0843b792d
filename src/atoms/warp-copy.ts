import { valueOf } from '../algebra/int.ts';
import { type Lanes, laneOf } from '../algebra/lanes.ts';
import type { Layout } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import type { Buffer } from '../tensor/buffer.ts';
import { WHOLE } from '../tensor/words.ts';
import { WARP } from '../tensor/hardware.ts';
import { indexer } from '../tensor/indexer.ts';
import type { Mask } from '../tensor/mask.ts';
import type { CopyOperation } from './catalogue/operation.ts';

/** Where each thread's registers, or its row, are on one side of an instruction. */
export interface Operand {
  readonly buffer: Buffer;
  readonly at: readonly Lanes[];
}

/** Runs of `unit` bits, as six numbers each: the lane, register and bit that give it, and those that take it. */
interface Route {
  readonly unit: number;
  readonly runs: Int32Array;
}

const routes = new WeakMap<CopyOperation, Route>();

/** For each bit of the instruction's tile that starts a run, the lane and the bit that hold it. */
function holders(layout: Layout, unit: number): Map<number, readonly [number, number]> {
  const offset = indexer(layout);
  const found = new Map<number, readonly [number, number]>();
  // The lanes whose addresses an x1 or x2 form ignores repeat earlier ones in the layout, so the first one counts.
  for (let lane = WARP - 1; lane >= 0; lane--)
    for (let bit = 0; bit < valueOf(size(layout, 1)); bit += unit)
      found.set(laneOf(offset(lane + WARP * bit), 0), [lane, bit]);
  return found;
}

function routeOf(op: CopyOperation): Route {
  const found = routes.get(op);
  if (found) return found;
  const runsOn = (layout: Layout, bits: number): boolean => indexer(layout)(WARP * (bits - 1)) === bits - 1;
  const widest = [32, 16].find((bits) => runsOn(op.src, bits) && runsOn(op.dst, bits)) ?? 8;
  const isMove = op.instruction === 'movmatrix';
  const unit = op.packedBits ? 8 : isMove ? 16 : widest;
  const givers = holders(op.src, unit);
  const [from, to] = [op.registers.src.type.bits, op.registers.dst.type.bits];
  const runs = [...holders(op.dst, unit)].flatMap(([place, [lane, bit]]) => {
    // The traits of movmatrix do not show its transposition.
    const moved = isMove ? matrixPlace(lane >> 2, 2 * (lane & 3) + bit / 16, true) : undefined;
    const [giver, given] = moved ? [moved.lane, moved.bit] : (givers.get(place) ?? [lane, bit]);
    const stored = ((given % from) * (op.packedBits ?? 8)) / 8;
    return [giver, Math.floor(given / from), stored, lane, Math.floor(bit / to), bit % to];
  });
  routes.set(op, { unit, runs: Int32Array.from(runs) });
  return routeOf(op);
}

/** The usual ldmatrix, from aligned rows to registers, a word or half of one at a time. False if it is not that. */
function loadWords({ unit, runs }: Route, src: Operand, dst: Operand, { lanes, on }: Mask): boolean {
  const [rows] = src.at;
  const read = src.buffer.contents();
  const registers = dst.at.map((at) =>
    typeof at === 'number' && at % 32 === 0 && at >= 0 && at < dst.buffer.bits ? (at / 32) * lanes : -1,
  );
  if (!read || read.partial || typeof rows === 'number' || registers.includes(-1)) return false;
  const { words, known, partial } = dst.buffer.storage();
  if (partial || src.buffer.copies !== 1 || dst.buffer.copies !== lanes) return false;
  const [field, flags] = unit === 32 ? [-1, WHOLE] : [0xffff, 0xf];
  for (let first = 0; first < lanes; first += WARP) {
    for (let j = 0; on[first] && j < runs.length; j += 6) {
      const at = rows[first + runs[j]] + runs[j + 2];
      if (!(at >= 0 && at < src.buffer.bits) || at & (unit - 1)) return false;
      const to = registers[runs[j + 4]] + first + runs[j + 3];
      const from = at & 31;
      const shift = runs[j + 5];
      words[to] = (words[to] & ~(field << shift)) | (((read.words[at >>> 5] >>> from) & field) << shift);
      known[to] =
        (known[to] & ~(flags << (shift >> 2))) | (((read.known[at >>> 5] >> (from >> 2)) & flags) << (shift >> 2));
    }
  }
  return true;
}

/** Runs one instruction of whole warps: each bit goes from the lane that has it in `op.src` to the one in `op.dst`. */
export function exchange(op: CopyOperation, src: Operand, dst: Operand, mask: Mask): void {
  const route = routeOf(op);
  const { unit, runs } = route;
  if (unit >= 16 && op.instruction === 'ldmatrix' && loadWords(route, src, dst, mask)) return;
  const moved = new Float64Array(runs.length / 6);
  for (let first = 0; first < mask.lanes; first += WARP) {
    if (!mask.on[first]) continue;
    for (let i = 0, j = 0; i < moved.length; i++, j += 6) {
      const lane = first + runs[j];
      moved[i] = src.buffer.readBits(lane, laneOf(src.at[runs[j + 1]], lane) + runs[j + 2], op.packedBits ?? unit);
    }
    for (let i = 0, j = 3; i < moved.length; i++, j += 6) {
      const lane = first + runs[j];
      dst.buffer.writeBits(lane, laneOf(dst.at[runs[j + 1]], lane) + runs[j + 2], unit, moved[i]);
    }
  }
}

/** Which lane has element (row, column) of an 8×8 matrix of 16-bit values after ldmatrix, and where in its register. */
export function matrixPlace(row: number, column: number, transposed: boolean): { lane: number; bit: number } {
  const [major, minor] = transposed ? [column, row] : [row, column];
  return { lane: 4 * major + (minor >> 1), bit: 16 * (minor & 1) };
}
