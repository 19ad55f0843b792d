import { makeLayout } from '../algebra/construction.ts';
import { type AnyLayout, type Layout, plainPart } from '../algebra/layout.ts';
import { group, mode } from '../algebra/modes.ts';
import { copyFragments, retile } from '../atoms/tiled-copy.ts';
import { threadFragments } from '../atoms/tiled-mma.ts';
import { type PlanLayouts, inField } from './layouts.ts';
import { extentOf } from './offsets.ts';
import type { Input } from './plan.ts';

// The partitions of a plan's tiles, for all threads at once. Each has two modes: who, and which of their values.
// Over shared memory the values run through all stages. A "tile index" is column-major in the block's tile.

export interface InputPartitions {
  /** Absent for TMA. */
  readonly copy?: {
    /** (thread, value) → tile index. */
    readonly from: Layout;
    /** (thread, value) → element of shared memory. */
    readonly to: AnyLayout;
    /** Values in one instruction. */
    readonly width: number;
  };
  /** (lane in the atom + atom along the rows, value) → element of shared memory. */
  readonly fragments: AnyLayout;
  /** One stage's fragment: values in an atom, and atoms along the rows and along K. */
  readonly counts: readonly [number, number, number];
  /** For ldmatrix. */
  readonly load?: {
    /** (thread, value) → element of shared memory. A thread gives the address of each row's first value. */
    readonly rows: AnyLayout;
    /** What a thread receives, in order → its value in the fragment. */
    readonly registers: Layout;
  };
}

export interface Partitions extends Readonly<Record<Input, InputPartitions>> {
  /** (lane in the atom + atom along M and N, value) → tile index. */
  readonly c: Layout;
}

function inputPartitions(layouts: PlanLayouts, input: Input): InputPartitions {
  const { extents, smem, copy, load } = layouts[input];
  const fragments = inField(`${input}.smem`, () => threadFragments(layouts.mma, input === 'a' ? 'A' : 'B', smem));
  const counts = [extentOf(fragments, 1, 0), extentOf(fragments, 1, 1, 0), extentOf(fragments, 1, 1, 1)] as const;
  return {
    copy:
      copy &&
      inField(`${input}.copy.threads`, () => ({
        from: plainPart(group(copyFragments(copy.tiled, 'src', makeLayout(extents)), 1, 3)),
        to: group(copyFragments(copy.tiled, 'dst', smem), 1, 3),
        width: extentOf(copy.tiled.ref, 1),
      })),
    fragments,
    counts,
    load:
      load &&
      inField(`${input}.load`, () => ({
        rows: group(copyFragments(load, 'src', smem), 1, 3),
        registers: plainPart(retile(load, makeLayout(counts))),
      })),
  };
}

/** Throws a PlanError where CuTe could not partition a tile. */
export function partitionsOf(layouts: PlanLayouts): Partitions {
  const tile = makeLayout([layouts.a.extents[0], layouts.b.extents[0]]);
  const c = inField('mma.tile', () => plainPart(threadFragments(layouts.mma, 'C', tile)));
  return { a: inputPartitions(layouts, 'a'), b: inputPartitions(layouts, 'b'), c };
}

/** The size of a partition's second mode. */
export function valuesIn(partition: AnyLayout): number {
  return extentOf(mode(partition, 1));
}
