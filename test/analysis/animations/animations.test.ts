import { expect, test } from 'vitest';
import { derive } from '../../../src/analysis/explain/derivation/derive.ts';
import { animationsOf } from '../../../src/analysis/explain/animations/choice.ts';
import { inspectNow } from '../../../src/service/inspection.ts';

function animationOf(expression: string) {
  return animationsOf(derive(inspectNow(expression).outcome, { binding: 0 }).calls.at(-1)!)[0];
}

test.each([
  ['(4,3):(3,1)', 6, 'Index 6 → coordinate (2,1) → 2×3 + 1×1 = 7', '6 2 1 | 7'],
  ['Sw<2,0,2> o (4,4):(4,1)', 1, 'Index 1 → coordinate (1,0) → 1×4 + 0×1 = 4 → 5 after Sw<2,0,2>', '1 1 0 | 4 | 5'],
  ['composition((4,4):(4,1), 8:2)', 3, 'A(B(3)) = A(6) = 9, as the result gives', '3 | 6 | 9'],
  ['composition((4,6):(1,5), 6:3)', 2, "A(B(2)) = A(6) = 7, but CuTe's result gives 5", '2 | 6 | 7'],
  ['composition((4,6):(1,5), 4:6)', 1, 'A(B(1)) = A(6) = 7', '1 | 6 | 7'],
  [
    'complement(4:2, 24)',
    3,
    'The complement gives 9 at index 3: a copy of 4:2, moved by 9, fills these.',
    '9 | 9 11 13 15',
  ],
  [
    'logical_divide((4,4):(4,1), (2,2))',
    1,
    'The tile at rest (1,0) starts at offset 8, and is laid out as (2,2):(4,1).',
    '8 9 12 13 | 8 12 9 13',
  ],
  [
    'logical_divide(6:1, 4)',
    1,
    'The tile at rest 1 starts at offset 4, and is laid out as 4:1. It reaches past the end of the layout.',
    '4 5 | 4 5',
  ],
  ['raked_product((2,2):(1,2), (2,1):(1,0))', 1, "Copy (1,0) is the block's offsets plus 4.", ' | 4 6 5 7'],
  [
    'coalesce((2,1,4,3):(1,7,2,16))',
    0,
    '2:1 and 4:2 merge into 8:1: each starts where the one before it ends. Dropped, as they go nowhere: 1:7.',
    '2:1 4:2 | 8:1',
  ],
  ['right_inverse((2,3):(3,1))', 1, 'A(R(1)) = A(2) = 1', '1 | 2 | 1'],
  ['left_inverse(4:2)', 3, 'R(A(3)) = R(6) = 3', '3 | 6 | 3'],
  ['Sw<2,1,2>', 6, 'Z becomes Z xor Y: 10 xor 01 = 11. So 12 → 14.', ' | 1'],
  [
    'zipped_divide((1048576,1048576):(1,1048576), (128,64))',
    8192,
    expect.stringContaining('starts at offset 67108864'),
    expect.any(String),
  ],
])('%s, frame %i', (expression, index, caption, lit) => {
  const frame = animationOf(expression).frame(index);
  const litCells = frame.blocks.map(({ rows }) =>
    rows
      .flat()
      .filter(({ state }) => state === 'lit')
      .map(({ text }) => text)
      .join(' '),
  );
  expect([frame.caption, litCells.join(' | ')]).toEqual([caption, lit]);
});
