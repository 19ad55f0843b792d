import type { PlanLayouts } from './layouts.ts';
import { allOffsets } from './offsets.ts';
import { type Partitions, valuesIn } from './partitions.ts';
import { INPUTS, type Input } from './plan.ts';

// What a faithful shader notes of one block's first K tile. Each word is the column-major index of an element in the
// block's tile, or -1 for none. An element takes its index along into shared memory, so a thread that reads the
// wrong place notes the element that it really got.

/**
 * `copy`: what each thread read from global memory. `smem`: what each element of shared memory holds.
 * `mma`: what each thread got as the values of its fragment, or wrote to C.
 */
export type Hop = 'copy' | 'smem' | 'mma';

export interface Section {
  readonly operand: Input | 'c';
  readonly hop: Hop;
  readonly start: number;
  /** Word `thread + threads * value` is for that value of that thread. `smem` has one "thread". */
  readonly threads: number;
  readonly values: number;
}

/** The elements of shared memory that an input's stages reach. A swizzle may lead past the layout's `cosize`. */
export function smemElements(layouts: PlanLayouts, input: Input): number {
  return allOffsets(layouts[input].smem).reduce((most, offset) => Math.max(most, offset), 0) + 1;
}

export function recordSections(layouts: PlanLayouts, partitions: Partitions): Section[] {
  const { threads, mma } = layouts;
  const sections: Omit<Section, 'start'>[] = INPUTS.flatMap((operand) => {
    const { copy, counts } = partitions[operand];
    const values = counts[0] * counts[1] * counts[2];
    return [
      ...(copy ? [{ operand, hop: 'copy', threads, values: valuesIn(copy.from) } as const] : []),
      { operand, hop: 'smem', threads: 1, values: smemElements(layouts, operand) } as const,
      ...(mma.op.sources[operand] === 'registers' ? [{ operand, hop: 'mma', threads, values } as const] : []),
    ];
  });
  sections.push({ operand: 'c', hop: 'mma', threads, values: valuesIn(partitions.c) });
  let end = 0;
  return sections.map((section) => ({ ...section, start: (end += wordsIn(section)) - wordsIn(section) }));
}

export function wordsIn({ threads, values }: Pick<Section, 'threads' | 'values'>): number {
  return threads * values;
}
