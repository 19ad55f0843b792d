import { valueOf } from '../../../algebra/int.ts';
import { laneOf } from '../../../algebra/lanes.ts';
import { size } from '../../../algebra/measure.ts';
import type { MmaOperation } from '../../../atoms/catalogue/operation.ts';
import { type MmaAtom, TiledMma } from '../../../atoms/tiled-mma.ts';
import { WARP } from '../../../tensor/hardware.ts';
import { indexer, sizeOf } from '../../../tensor/indexer.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import type { Tensor } from '../../../tensor/tensor.ts';
import type { Machine } from '../machine.ts';
import type { Span } from '../span.ts';
import type { CallPath } from '../trace.ts';
import { type Held, holdingsOf } from './holdings.ts';
import { accumulatorMatrix } from './matrix.ts';

// An MMA multiplies matrices only if the values that it takes for one row of an operand come from one row, those that
// it takes for one k come from one column, and the columns of A and of B go in step. Rows may come in any order, and
// so may K, if it does in both operands.

type Pair = readonly [number, number];

interface Slot {
  readonly thread: number;
  readonly value: number;
  /** (row, k) in the instruction's tile. */
  readonly role: Pair;
  /** (row, column) in the matrix that it came from. */
  readonly element: Pair;
  readonly held: Held;
}

/** The slots of one instruction of one warp. */
type Tile = readonly Slot[];

const MOST_VISITS = 4;
const visits = new WeakMap<CallPath, Map<Span, number>>();

function isFresh({ path, span }: Machine): boolean {
  const here = visits.get(path) ?? new Map<Span, number>();
  visits.set(path, here.set(span, (here.get(span) ?? 0) + 1));
  return (here.get(span) ?? 0) <= MOST_VISITS;
}

/** The operand's tiles, rows first and then k. Undefined if the source of any value is not known. */
function tilesOf(op: MmaOperation, operand: 'a' | 'b', all: readonly Held[], first: number): Tile[] | undefined {
  const [threads, values] = [0, 1].map((i) => valueOf(size(op[operand], i)));
  const [index, rows] = [indexer(op[operand]), op.shape[operand === 'a' ? 0 : 1]];
  const roles = Array.from({ length: threads * values }, (_, i): Pair => {
    const role = laneOf(index(i), 0);
    return [role % rows, Math.floor(role / rows)];
  });
  const tiles: Slot[][] = [];
  for (let start = 0; start < all.length; start += values) {
    const tile = new Array<Slot>(threads * values);
    for (let value = 0; value < values; value++) {
      const held = all[start + value];
      const placement = held.matrix.placement();
      if (!placement || held.matrix.name !== all[start].matrix.name) return undefined;
      const positions = placement.position(held.index);
      for (let lane = 0; lane < threads; lane++) {
        const position = laneOf(positions, first + lane);
        if (Number.isNaN(position)) return undefined;
        const element = [position % placement.rows, Math.floor(position / placement.rows)] as const;
        tile[lane * values + value] = {
          thread: first + lane,
          value,
          role: roles[lane + threads * value],
          element,
          held,
        };
      }
    }
    tiles.push(tile);
  }
  return tiles;
}

/** Two slots that share a row or a k in the instruction, but not in the matrix. `kAxis` is the matrix's axis for k. */
function clash(tile: Tile, kAxis: number): { first: Slot; second: Slot; axis: number } | undefined {
  const firsts: Slot[][] = [[], []];
  for (const second of tile) {
    for (const axis of [0, 1]) {
      const first = (firsts[axis][second.role[axis]] ??= second);
      const own = axis === 1 ? kAxis : 1 - kAxis;
      if (first.element[own] !== second.element[own]) return { first, second, axis };
    }
  }
  return undefined;
}

const holder = ({ thread, value }: Slot): string => `T${thread} V${value}`;
const source = ({ element, held }: Slot): string => `(${element.join()}) of ${held.matrix.name}`;

/** Which axis of the matrix the operand has for k, or what is wrong with it. */
function orientation(name: string, tiles: readonly Tile[]): number | string {
  const straight = tiles.map((tile) => clash(tile, 1)).find(Boolean);
  if (!straight || !tiles.some((tile) => clash(tile, 0))) return straight ? 0 : 1;
  const { first, second, axis } = straight;
  return `it takes ${holder(first)} and ${holder(second)} of ${name} for ${name}(${first.role.join()}) and ${name}(${second.role.join()}), which share a ${axis === 0 ? 'row' : 'column'}, but they hold (${first.element.join()}) and ${source(second)}`;
}

/** A product of two elements whose columns lie further apart, or nearer, than those of the first product. */
function outOfStep(a: readonly Tile[], b: readonly Tile[], depth: number, [aAxis, bAxis]: Pair): string | undefined {
  const byK = (tile: Tile): Slot[] => tile.reduce<Slot[]>((found, slot) => ((found[slot.role[1]] ??= slot), found), []);
  const [as, bs] = [a.map(byK), b.map(byK)];
  const [rows, columns] = [as.length / depth, bs.length / depth];
  const pairs = Array.from({ length: depth }, (_, k) => [
    ...as.slice(k * rows, (k + 1) * rows).map((tile) => [tile, bs[k * columns]]),
    ...bs.slice(k * columns, (k + 1) * columns).map((tile) => [as[k * rows], tile]),
  ]).flatMap((step) => step.flatMap(([left, right]) => left.map((slot, k) => [slot, right[k]])));
  const lead = ([left, right]: readonly Slot[]): number => left.element[aAxis] - right.element[bAxis];
  const odd = pairs.find((pair) => lead(pair) !== lead(pairs[0]));
  const product = ([left, right]: readonly Slot[]): string => `${source(left)} by ${source(right)}`;
  return (
    odd &&
    `it multiplies ${product(pairs[0])}, but ${product(odd)} (${holder(odd[0])} of A), so A and B are out of step along K`
  );
}

function misfit(m: Machine, op: MmaOperation, a: Tensor, b: Tensor): string | undefined {
  const threads = valueOf(size(op.thrId));
  const held = [a, b].map((tensor) => holdingsOf(m)?.of(tensor));
  const groups = Array.from({ length: m.mask.lanes / threads }, (_, i) => i * threads).filter(
    (first) => m.mask.on[first],
  );
  for (const first of new Set([groups[0], groups[groups.length - 1]])) {
    const tiles = held.map((all, i) => all && tilesOf(op, i === 0 ? 'a' : 'b', all, first));
    const axes = tiles.map((each, i) => each && orientation('AB'[i], each));
    const isPermuted = held.some((all) => all?.some(({ matrix }) => matrix.placement()?.isPermuted));
    const [[as, bs], [aAxis, bAxis]] = [tiles, axes];
    const found =
      as && bs && typeof aAxis === 'number' && typeof bAxis === 'number' && !isPermuted
        ? outOfStep(as, bs, sizeOf(a, 2), [aAxis, bAxis])
        : axes.find((axis) => typeof axis === 'string');
    if (found) return found;
  }
  return undefined;
}

/** Warns if the registers of A or B hold the wrong elements, and notes what those of D will hold. All are (V, rows, columns). */
export function checkOperands(m: Machine, mma: MmaAtom, a: Tensor, b: Tensor, d: Tensor): void {
  const { op } = mma;
  const { iterator } = d;
  const holdings = holdingsOf(m);
  if (!holdings || !(iterator instanceof Pointer) || valueOf(size(op.thrId)) % WARP !== 0) return;
  const found = !op.sparsity && isFresh(m) ? misfit(m, op, a, b) : undefined;
  if (found) {
    m.report(
      'warning',
      `the registers hold other elements than ${op.family} expects: ${found}. Check how the fragment was reshaped or loaded`,
    );
    visits.get(m.path)?.set(m.span, MOST_VISITS);
  }
  const isWhole = mma instanceof TiledMma && sizeOf(d) * iterator.type.bits === iterator.buffer.bits;
  const matrix = isWhole ? accumulatorMatrix(iterator.name, mma, d, m.mask.lanes) : undefined;
  holdings.fill(d, matrix && ((index) => ({ matrix, index })));
}
