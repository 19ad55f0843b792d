import { makeLayout } from '../algebra/construction.ts';
import { Dynamic, dataOf } from '../algebra/int.ts';
import { asInt } from '../algebra/int-tuple.ts';
import { addLanes, laneIndices, laneOf } from '../algebra/lanes.ts';
import { ThrCopy, partitionSide } from '../atoms/tiled-copy.ts';
import { type Operand, partitionOperand } from '../atoms/tiled-mma.ts';
import { indexer, sizeOf } from '../tensor/indexer.ts';
import { Counter } from '../tensor/iterator.ts';
import { type Step, Tensor } from '../tensor/tensor.ts';
import { type PlanLayouts, planLayouts } from './layouts.ts';
import { allOffsets } from './offsets.ts';
import { partitionsOf } from './partitions.ts';
import { type Plan, blockCorner } from './plan.ts';
import { type Hop, type Section, recordSections, wordsIn } from './record.ts';

/** One hop of one operand, as predicted and as a faithful shader recorded it. Both are laid out as `Section` says. */
export interface Ownership extends Omit<Section, 'start'> {
  readonly predicted: Int32Array;
  readonly recorded: Int32Array;
  /** How many (thread, value) pairs, or places in shared memory, have an element, and how many of all differ. */
  readonly touched: number;
  readonly differing: number;
}

/** The modes of M, N and K that an operand has. */
export const MODES = { a: [0, 2], b: [1, 2], c: [0, 1] } as const;

/** What `partition` gives all threads at once, of a tile whose elements are their own column-major indices. */
export function shareOfTile(partition: Step['redo'], extents: readonly number[], threads: number): Tensor {
  return partition(new Tensor(new Counter(0), makeLayout(extents)), new Dynamic(laneIndices(threads)));
}

/** `thread + threads * value` → tile index. */
export function holdersOf(share: Tensor, threads: number): Int32Array {
  const [start, offset] = [dataOf(asInt((share.iterator as Counter).origin)), indexer(share.layout)];
  const held = new Int32Array(threads * sizeOf(share));
  for (let value = 0; value < sizeOf(share); value++) {
    const indices = addLanes(start, offset(value));
    for (let thread = 0; thread < threads; thread++) held[thread + threads * value] = laneOf(indices, thread);
  }
  return held;
}

/** By the same partitions as the workbench's pictures. */
export function predictHolders(
  plan: Plan,
  layouts: PlanLayouts,
  operand: Section['operand'],
  hop: Exclude<Hop, 'smem'>,
): Int32Array {
  const partition: Step['redo'] = (tile, thread = 0) =>
    hop === 'copy' && operand !== 'c'
      ? partitionSide(new ThrCopy(layouts[operand].copy!.tiled, thread), 'src', tile)
      : partitionOperand(layouts.mma, operand.toUpperCase() as Operand, tile, thread);
  return holdersOf(
    shareOfTile(
      partition,
      MODES[operand].map((mode) => plan.tile[mode]),
      layouts.threads,
    ),
    layouts.threads,
  );
}

function predict(plan: Plan, layouts: PlanLayouts, { operand, hop, values }: Section): Int32Array {
  if (hop !== 'smem' || operand === 'c') return predictHolders(plan, layouts, operand, hop === 'copy' ? hop : 'mma');
  const { smem, extents } = layouts[operand];
  const places = new Int32Array(values).fill(-1);
  allOffsets(smem)
    .subarray(0, extents[0] * extents[1])
    .forEach((offset, index) => (places[offset] = index));
  return places;
}

/** `plan` is the one that the shader ran, with the stages that fitted. */
export function compareOwnership(plan: Plan, record: Int32Array, block: number): Ownership[] {
  const layouts = planLayouts(plan);
  const corner = [...blockCorner(plan, block), 0];
  return recordSections(layouts, partitionsOf(layouts)).map((section) => {
    const { start, ...rest } = section;
    const [rows, columns] = MODES[section.operand].map((mode) => plan.problem[mode] - corner[mode]);
    const height = plan.tile[MODES[section.operand][0]];
    const inside = (index: number): boolean => index % height < rows && Math.floor(index / height) < columns;
    const predicted = predict(plan, layouts, section).map((index) => (inside(index) ? index : -1));
    const recorded = record.slice(start, start + wordsIn(section));
    const touched = recorded.reduce((sum, index) => sum + Number(index >= 0), 0);
    const differing = recorded.reduce((sum, index, i) => sum + Number(index !== predicted[i]), 0);
    return { ...rest, predicted, recorded, touched, differing };
  });
}
