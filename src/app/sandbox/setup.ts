import * as v from 'valibot';
import { pageState } from '../state/page-state.ts';

// What the Banks page is set to. It is part of version 1 of links and stored records: see docs/formats.md.

const whole = (least: number, most: number): v.GenericSchema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

export const elementBytes = { int8_t: 1, half_t: 2, float: 4, double: 8 } as const;
export const extents = [8, 16, 32, 64, 128, 256] as const;
export const vectorSizes = [4, 8, 16] as const;
export const laneCounts = [1, 2, 4, 8, 16, 32] as const;
export const limits = { padding: 64, bits: 5, base: 6, shift: 8 } as const;

export const setupSchema = v.object({
  type: v.picklist(Object.keys(elementBytes) as (keyof typeof elementBytes)[]),
  rows: v.picklist(extents),
  columns: v.picklist(extents),
  order: v.picklist(['row', 'column']),
  /** In elements, after each row or column. */
  padding: whole(0, limits.padding),
  access: v.picklist(['rows', 'columns', 'vectors', 'ldmatrix', 'copy']),
  /** In bytes, for `vectors` and `copy`. */
  vector: v.picklist(vectorSizes),
  /** For `copy`: how many lanes stand side by side along the contiguous mode. */
  lanes: v.picklist(laneCounts),
  /** The swizzle's B, M and S. With no bits there is no swizzle. */
  bits: whole(0, limits.bits),
  base: whole(0, limits.base),
  shift: whole(0, limits.shift),
});

export type Setup = v.InferOutput<typeof setupSchema>;

export const defaultSetup: Setup = {
  type: 'half_t',
  rows: 16,
  columns: 64,
  order: 'row',
  padding: 0,
  access: 'ldmatrix',
  vector: 16,
  lanes: 4,
  bits: 1,
  base: 3,
  shift: 3,
};

export const banksState = pageState<Setup>('banks', setupSchema, defaultSetup);
