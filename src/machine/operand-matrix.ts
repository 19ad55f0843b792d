import { makeLayout } from '../algebra/construction.ts';
import { unlessRefused } from '../algebra/error.ts';
import { Dynamic, dataOf, valueOf } from '../algebra/int.ts';
import { asInt } from '../algebra/int-tuple.ts';
import { type Lanes, addLanes, laneIndices, laneOf, mapLanes } from '../algebra/lanes.ts';
import { Layout, plainPart } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import { mode } from '../algebra/modes.ts';
import { isTuple, mapLeaves } from '../algebra/tree.ts';
import type { CopyAtom } from '../atoms/tiled-copy.ts';
import { type TiledMma, partitionOperand } from '../atoms/tiled-mma.ts';
import { INT } from '../numerics/scalar-type.ts';
import { WARP } from '../tensor/hardware.ts';
import { type Indexer, indexer, sizeOf } from '../tensor/indexer.ts';
import { Counter } from '../tensor/iterator.ts';
import { type Step, Tensor } from '../tensor/tensor.ts';
import { perOwner } from './block.ts';

/** Where a fragment's values lie in the matrix that they came from. */
export interface Placement {
  readonly rows: number;
  /** The column-major position of a value, for each thread. */
  readonly position: Indexer;
  /** Set if the tile lists its columns out of order, which is how a kernel permutes K on purpose. */
  readonly isPermuted: boolean;
}

/** The matrix that a fragment was filled from. Its placement is worked out only if an MMA asks. */
export interface Matrix {
  readonly name: string;
  readonly placement: () => Placement | undefined;
}

function lazily(name: string, place: () => Placement | undefined): Matrix {
  let known: { readonly placement?: Placement } | undefined;
  // Some steps, such as a recast, have no meaning for coordinates.
  return { name, placement: () => (known ??= { placement: unlessRefused(place) }).placement };
}

function positionsOf({ iterator, layout }: Tensor): Indexer {
  const [origin, offset] = [dataOf(asInt((iterator as Counter).origin)), indexer(layout)];
  const known: Lanes[] = [];
  return (index) => (known[index] ??= addLanes(origin, offset(index)));
}

/** The accumulators of a whole tiled MMA. */
export function accumulatorMatrix(name: string, mma: TiledMma, fragment: Tensor, lanes: number): Matrix {
  return lazily(name, () => {
    const shape = [0, 1].map((i) => sizeOf(fragment, i + 1) * mma.op.shape[i] * valueOf(size(mma.threads, i + 1)));
    const threads = valueOf(size(mma.threads));
    const thread = new Dynamic(mapLanes(laneIndices(lanes), (lane) => lane % threads));
    const share = partitionOperand(mma, 'C', new Tensor(new Counter(0, INT), makeLayout(shape)), thread);
    if (sizeOf(share) !== sizeOf(fragment)) return undefined;
    return { rows: shape[0], position: positionsOf(share), isPermuted: false };
  });
}

/** For each lane and value of an atom's destination, lanes first: the same index of the source that gives it. */
const giversOf = perOwner(({ src, dst }: CopyAtom): readonly number[] => {
  const [give, take] = [indexer(src), indexer(dst)];
  const byPlace = new Map<Lanes, number>();
  for (let i = valueOf(size(src)) - 1; i >= 0; i--) byPlace.set(give(i), i);
  return Array.from({ length: valueOf(size(dst)) }, (_, i) => byPlace.get(take(i)) ?? -1);
});

/** After ldmatrix, a thread holds values whose rows other threads named. */
function received(atom: CopyAtom, given: Indexer, lanes: number): Indexer {
  const givers = giversOf(atom);
  const [sent, got] = [atom.src, atom.dst].map((side) => valueOf(size(side, 1)));
  const gather = (index: number): Lanes => {
    const positions = new Float64Array(lanes);
    for (let lane = 0; lane < WARP; lane++) {
      const giver = givers[lane + WARP * (index % got)];
      const row = giver < 0 ? NaN : given(Math.floor(index / got) * sent + Math.floor(giver / WARP));
      for (let first = 0; first < lanes; first += WARP) positions[first + lane] = laneOf(row, first + (giver % WARP));
    }
    return positions;
  };
  const known: Lanes[] = [];
  return (index) => (known[index] ??= gather(index));
}

/** What a copy from `source` brings, if that is a share of a tile which the code has called an MMA's operand. */
export function tileMatrix(
  name: string,
  source: Tensor,
  ldmatrix: CopyAtom | undefined,
  lanes: number,
): Matrix | undefined {
  const steps: Step[] = [];
  for (let { step } = source; step && !steps[0]?.axes; step = step.parent.step) steps.unshift(step);
  if (!steps[0]?.axes) return undefined;
  return lazily(name, () => {
    const { parent } = steps[0];
    const { shape } = parent.layout;
    const [rows, columns] = [sizeOf(parent, 0), sizeOf(parent, 1)];
    if (!isTuple(shape) || !(rows * columns <= 1 << 20)) return undefined;
    // Stages and k-tiles hold the same rows and columns again, so their strides are 0.
    const { stride } = makeLayout(shape.slice(0, 2));
    const strides = shape.map((part, i) => (i < 2 && isTuple(stride) ? stride[i] : mapLeaves(part, () => 0)));
    const tile = new Tensor(new Counter(0, INT), new Layout(shape, strides));
    const given = positionsOf(steps.reduce((from, { redo }) => redo(from), tile));
    const offset = indexer(mode(plainPart(parent.layout), 1));
    const isPermuted = Array.from({ length: columns - 1 }).some(
      (_, k) => laneOf(offset(k), 0) >= laneOf(offset(k + 1), 0),
    );
    return { rows, position: ldmatrix ? received(ldmatrix, given, lanes) : given, isPermuted };
  });
}
