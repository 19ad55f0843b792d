import { valueOf } from '../algebra/int.ts';
import { size } from '../algebra/measure.ts';
import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import { type MmaAtom, TiledMma } from '../atoms/tiled-mma.ts';
import { WARP } from '../tensor/hardware.ts';
import { sizeOf } from '../tensor/indexer.ts';
import { Pointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';
import type { Machine } from '../machine/machine.ts';
import type { Span } from '../machine/span.ts';
import type { CallPath } from '../machine/trace.ts';
import { holdingsOf } from '../machine/holdings.ts';
import { accumulatorMatrix } from '../machine/operand-matrix.ts';
import { type Tiles, elementOf, holderOf, roleOf, sourceOf, tilesOf } from './operand-tiles.ts';

// An MMA multiplies matrices only if the values that it takes for one row of an operand come from one row, those that
// it takes for one k come from one column, and the columns of A and of B go in step. Rows may come in any order, and
// so may K, if it does in both operands.

const MOST_VISITS = 4;
const visits = new WeakMap<CallPath, Map<Span, number>>();

function isFresh({ path, span }: Machine): boolean {
  const here = visits.get(path) ?? new Map<Span, number>();
  visits.set(path, here.set(span, (here.get(span) ?? 0) + 1));
  return (here.get(span) ?? 0) <= MOST_VISITS;
}

/** Two slots that share a row or a k in an instruction, but not in the matrix. `kAxis` is the matrix's axis for k. */
function clash({ role, element }: Tiles, kAxis: number): { first: number; second: number; axis: number } | undefined {
  const { length } = role[0];
  const leaders = role.map((places) => {
    const firsts: number[] = [];
    return places.map((place, slot) => (firsts[place] ??= slot));
  });
  const own = [element[1 - kAxis], element[kAxis]];
  for (let start = 0; start < own[0].length; start += length) {
    for (let slot = 0; slot < length; slot++) {
      for (let axis = 0; axis < 2; axis++) {
        const first = start + leaders[axis][slot];
        if (own[axis][first] !== own[axis][start + slot]) return { first, second: start + slot, axis };
      }
    }
  }
  return undefined;
}

/** Which axis of the matrix the operand has for k, or what is wrong with it. */
function orientation(name: string, tiles: Tiles): number | string {
  const straight = clash(tiles, 1);
  if (!straight || !clash(tiles, 0)) return straight ? 0 : 1;
  const { first, second, axis } = straight;
  return `it takes ${holderOf(tiles, first)} and ${holderOf(tiles, second)} of ${name} for ${name}${roleOf(tiles, first)} and ${name}${roleOf(tiles, second)}, which share a ${axis === 0 ? 'row' : 'column'}, but they hold ${elementOf(tiles, first)} and ${sourceOf(tiles, second)}`;
}

/** A product of two elements whose columns lie further apart, or nearer, than those of the first product. */
function outOfStep(a: Tiles, b: Tiles, depth: number, aAxis: number, bAxis: number): string | undefined {
  const [aSlots, bSlots] = [a, b].map(({ role }) =>
    role[1].reduce<number[]>((firsts, k, slot) => ((firsts[k] ??= slot), firsts), []),
  );
  const [rows, columns] = [a, b].map(({ held, values }) => held.length / values / depth);
  const lead = (left: number, right: number): number => a.element[aAxis][left] - b.element[bAxis][right];
  const product = (left: number, right: number): string => `${sourceOf(a, left)} by ${sourceOf(b, right)}`;
  const usual = lead(aSlots[0], bSlots[0]);
  for (let step = 0; step < depth; step++) {
    // Each instruction of A with the first of B, and then the first of A with each of B.
    for (let i = 0; i < rows + columns; i++) {
      const aStart = (step * rows + (i < rows ? i : 0)) * a.role[0].length;
      const bStart = (step * columns + (i < rows ? 0 : i - rows)) * b.role[0].length;
      const k = aSlots.findIndex((slot, j) => lead(aStart + slot, bStart + bSlots[j]) !== usual);
      if (k >= 0)
        return `it multiplies ${product(aSlots[0], bSlots[0])}, but ${product(aStart + aSlots[k], bStart + bSlots[k])} (${holderOf(a, aStart + aSlots[k])} of A), so A and B are out of step along K`;
    }
  }
  return undefined;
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
        ? outOfStep(as, bs, sizeOf(a, 2), aAxis, bAxis)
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
