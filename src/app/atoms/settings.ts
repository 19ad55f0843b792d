import * as v from 'valibot';
import { allColourings } from '../../views/fills.ts';
import { pageState } from '../state/page-state.ts';

export const VIEWS = ['threads', 'scales-a', 'scales-b', 'metadata', 'descriptor', 'pair', 'compare', 'probe'] as const;
export const COUNTS = [1, 2, 3, 4, 8];

const triple = v.pipe(v.array(v.picklist(COUNTS)), v.length(3));

const schema = v.object({
  query: v.string(),
  arch: v.optional(v.number()),
  kind: v.optional(v.picklist(['mma', 'copy', 'smem'])),
  type: v.optional(v.string()),
  shape: v.string(),
  /** This and the other atoms are C++ spellings, or the DSL's where C++ has none. */
  atom: v.string(),
  view: v.picklist(VIEWS),
  atoms: triple,
  repeats: triple,
  operand: v.picklist(['A', 'B', 'C']),
  contiguous: v.picklist([0, 1]),
  /** Absent until the user chooses; the best that fits is shown meanwhile. */
  copy: v.optional(v.string()),
  /** A matrix descriptor in hexadecimal, as it was typed. */
  descriptor: v.optional(v.string()),
  pinned: v.optional(v.string()),
  colouring: v.optional(v.picklist(allColourings)),
});

export type Settings = v.InferOutput<typeof schema>;
export type View = Settings['view'];

const INITIAL: Settings = {
  query: '',
  shape: '',
  atom: 'SM80_16x8x16_F32F16F16F32_TN',
  view: 'threads',
  atoms: [1, 1, 1],
  repeats: [1, 1, 1],
  operand: 'A',
  contiguous: 1,
};

export const settings = pageState<Settings>('atoms', schema, INITIAL);
