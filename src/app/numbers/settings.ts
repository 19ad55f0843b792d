import * as v from 'valibot';
import { BLOCK_FORMATS } from '../../numerics/block-scale.ts';
import { DATA_TYPES, type DataType } from '../../numerics/data-type.ts';
import { pageState } from '../state/page-state.ts';

/** Those of at most 32 bits that a float converts to. */
export const FORMATS: readonly DataType[] = DATA_TYPES.filter(
  ({ type }) => type.bits <= 32 && type.category !== 'bool',
);

const format = v.picklist(FORMATS.map(({ cpp }) => cpp));

const schema = v.object({
  tab: v.picklist(['value', 'block', 'names']),
  value: v.string(),
  format,
  /** The pattern that the value was flipped to, kept because a conversion never gives some patterns. */
  flipped: v.nullable(
    v.object({ format, pattern: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32 - 1)) }),
  ),
  side: v.picklist(['host', 'device']),
  /** The values that follow it in the register. */
  others: v.string(),
  blockFormat: v.picklist(BLOCK_FORMATS.map(({ name }) => name)),
  block: v.string(),
});

export type Settings = v.InferOutput<typeof schema>;

export const settings = pageState<Settings>('numbers', schema, {
  tab: 'value',
  value: '3.14159',
  format: 'half_t',
  flipped: null,
  side: 'host',
  others: '1 -2 0.5 3 -1 6 0',
  blockFormat: 'NVFP4',
  block: '0.12 -0.8 1.9 0.03 -2.6 4.1 0.55 -1.2\n7.3 -0.25 3.3 0.9 -5.2 1.4 -0.06 2.2',
});
