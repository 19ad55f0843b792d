import * as v from 'valibot';
import { pageState } from '../state/page-state.ts';

const learnSchema = v.object({
  /** A lesson's id, `own`, `infer` or `compare`. Empty for the first lesson. */
  topic: v.string(),
  /** The Markdown of a lesson that was opened from a file. */
  own: v.string(),
  table: v.string(),
  reading: v.picklist(['auto', 'list', 'table', 'owners']),
  pair: v.string(),
});

export const learnState = pageState<v.InferOutput<typeof learnSchema>>(
  'learn',
  learnSchema,
  {
    topic: '',
    own: '',
    table: '0  1  2  3\n5  4  7  6\n10 11 8  9\n15 14 13 12',
    reading: 'auto',
    pair: 'A = (4,(2,2)):(2,(1,8))\nB = blocked_product((2,2):(2,1), (2,2):(1,2))',
  },
  ({ topic, own, table, reading, pair }) => ({
    topic,
    ...(topic.startsWith('own ') && { own }),
    ...(topic === 'infer' && { table, reading }),
    ...(topic === 'compare' && { pair }),
  }),
);
