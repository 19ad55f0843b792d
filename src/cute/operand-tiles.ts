import { valueOf } from '../algebra/int.ts';
import { laneOf } from '../algebra/lanes.ts';
import type { Layout } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import { indexer } from '../tensor/indexer.ts';
import { perOwner } from '../machine/block.ts';
import type { Held } from '../machine/holdings.ts';

/** A number for each slot, along each of two axes. */
type Axes = readonly [Int32Array, Int32Array];

/**
 * What one warp gives for one operand of an MMA. A slot is one value of one thread in one instruction, and is numbered by
 * value, then thread, then instruction. The instructions go rows first, and then k.
 */
export interface Tiles {
  readonly held: readonly Held[];
  readonly firstThread: number;
  /** Of one thread in one instruction. */
  readonly values: number;
  /** (row, k) in the instruction's tile, for the slots of one instruction. */
  readonly role: Axes;
  /** (row, column) in the matrix that each slot came from. */
  readonly element: Axes;
}

function rolesIn(layout: Layout, rows: number): Axes {
  const [threads, values] = [0, 1].map((i) => valueOf(size(layout, i)));
  const index = indexer(layout);
  const places = Int32Array.from({ length: threads * values }, (_, slot) =>
    laneOf(index(Math.floor(slot / values) + threads * (slot % values)), 0),
  );
  return [places.map((place) => place % rows), places.map((place) => place / rows)];
}

const rolesOf = perOwner(({ a, b, shape }: MmaOperation) => ({ a: rolesIn(a, shape[0]), b: rolesIn(b, shape[1]) }));

/** Undefined if the source of any value is not known. */
export function tilesOf(
  op: MmaOperation,
  operand: 'a' | 'b',
  held: readonly Held[],
  firstThread: number,
): Tiles | undefined {
  const role = rolesOf(op)[operand];
  const values = valueOf(size(op[operand], 1));
  const threads = role[0].length / values;
  const [rows, columns] = [new Int32Array(held.length * threads), new Int32Array(held.length * threads)];
  for (let i = 0; i < held.length; i++) {
    const [{ matrix, index }, value] = [held[i], i % values];
    const placement = matrix.placement();
    if (!placement || matrix.name !== held[i - value].matrix.name) return undefined;
    const positions = placement.position(index);
    for (let lane = 0, slot = (i - value) * threads + value; lane < threads; lane++, slot += values) {
      const position = laneOf(positions, firstThread + lane);
      if (Number.isNaN(position)) return undefined;
      columns[slot] = Math.floor(position / placement.rows);
      rows[slot] = (position | 0) % placement.rows;
    }
  }
  return { held, firstThread, values, role, element: [rows, columns] };
}

/** For messages: "T3 V1". */
export function holderOf({ firstThread, values, role }: Tiles, slot: number): string {
  return `T${firstThread + Math.floor((slot % role[0].length) / values)} V${slot % values}`;
}

export function roleOf({ role }: Tiles, slot: number): string {
  return `(${role.map((axis) => axis[slot % axis.length]).join()})`;
}

export function elementOf({ element }: Tiles, slot: number): string {
  return `(${element.map((axis) => axis[slot]).join()})`;
}

/** "(3,5) of sA" */
export function sourceOf(tiles: Tiles, slot: number): string {
  const { held, values, role } = tiles;
  return `${elementOf(tiles, slot)} of ${held[Math.floor(slot / role[0].length) * values].matrix.name}`;
}
