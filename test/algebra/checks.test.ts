import { expect, it } from 'vitest';
import { evaluate } from '../support/algebra.ts';

it.each([
  [
    'composition((_4,_6,_8):(_2,_3,_5), _6:_3)',
    'At index 2 the composed layout gives 3, but applying the two layouts in turn gives 7.',
  ],
  [
    'composition((_6,_2):(_1,_7), (_3,_2):(_2,_3))',
    'At (2,1) the composed layout gives 7, but applying the two layouts in turn gives 8.',
  ],
  [
    'composition((2,3):(_1,2), (2,3):(3,1))',
    'At (1,0) the composed layout gives 4, but applying the two layouts in turn gives 3, and the result has 4 elements in place of 6.',
  ],
  ['composition((4,5):(5,1), 6:1)', 'The composed layout has 4 elements in place of 6.'],
  [
    'composition(((_4,_8),_2):((_1,_10),_100), _6:_3@0)',
    'At index 2 the composed layout gives 10, but applying the two layouts in turn gives 12.',
  ],
  [
    'composition((_6000,_200):(_1,_7000), (_3000,_2):(_2,_3))',
    'At (2999,1) the composed layout gives 6001, but applying the two layouts in turn gives 7001.',
  ],
  [
    'composition((_4,_16,_2):(_2,_8,_1), Sw<2,3,4>)',
    'At index 1 the composed layout gives 18, but applying the two layouts in turn gives 2.',
  ],
  [
    'composition((_2,(_4,_6,_8)):(_1,(_2,_3,_5)), (_,_6:_3))',
    'In mode 1: at index 2 the composed layout gives 3, but applying the two layouts in turn gives 7.',
  ],
  [
    'zipped_divide((_12,(_4,_8)):(_7,(_1,_30)), 128)',
    'At (0,1) the divided layout gives 90, but element 128 of the input is at 118, and only 288 of the 384 elements remain.',
  ],
  [
    'logical_divide((_3,_2):(_1@0,_1@1), _2)',
    'At (1,1) the divided layout gives (3,0), but element 3 of the input is at (0,1).',
  ],
  [
    'logical_divide(_117:_1, (_2,_2):(_64,_24))',
    'In the divided layout ((_2,_2),_24):((_64,_24),_1), only 96 of the 117 elements remain.',
  ],
  [
    'logical_divide((_8,_4):(_1,_8), ((_2,_2):(_1,_3), _2))',
    'In mode 0: no tile holds element 2: (_2,_2):(_1,_3) has no exact complement, and CuTe rounds it down to _2:_6.',
  ],
  ['max_common_vector(_4:_1, _8:_1)', 'The common vector has 8 elements, but _4:_1 has only 4.'],
  ['logical_product(_16:_3, 4)', 'The product has 3 copies of the block in place of 4.'],
  [
    'complement((_2,_2):(_1,_5), _10)',
    'The complement _2:_2 falls short: together with (_2,_2):(_1,_5) it ends at offset 8, and the target goes on to 9.',
  ],
  [
    'complement((4,_2):(_2,_4), _32)',
    'The complement (_2,0,_4):(_1,8,_8) has a mode of extent 0, so it has no elements: the modes of (4,_2):(_2,_4) overlap or run backwards.',
  ],
  [
    'left_inverse((_8,_8,_16):(_1,_16,_2))',
    'At index 382 the layout gives 128, but the left inverse sends 128 to index 64, where the layout gives 2.',
  ],
  ['right_inverse(Sw<1,0,1> o _4 o _2:_3)', 'The right inverse sends 0 to index 0, but there the layout gives 4.'],
  [
    'make_layout_like((_2,_3):(_4,_4))',
    'The layout (_2,_3):(_1,_1) is not compact: (1,0) and (0,1) both give 1, because modes that tie in the order get the same stride.',
  ],
  [
    'make_ordered_layout((_2,_3), (_0,_0))',
    'The layout (_2,_3):(_1,_1) is not compact: (1,0) and (0,1) both give 1, because modes that tie in the order get the same stride.',
  ],
  [
    'cosize(_4:_-1)',
    'The cosize is 4, but the largest offset is 0, at index 0: CuTe counts a negative stride as a positive one.',
  ],
  [
    'cosize(Sw<1,0,1> o _0 o _3:_1)',
    'The cosize is 3, but the layout reaches offset 3, at index 2: CuTe measures only the layout under Sw<1,0,1>.',
  ],
  [
    'idx2crd(_5, (_2,_2), (_1,_8))',
    'The coordinate (1,0) has offset 1, not 5. Only a compact layout can be inverted this way, and only at an offset that it reaches.',
  ],
  [
    'tile_to_shape((_8,_8):(_8,_1), (20,16))',
    "In mode 0 the block's 8 does not divide the target's 20, so the result has 24 there, and index 20 lies outside the target.",
  ],
  [
    'tile_to_shape(_2:_1, (_4,_2), (_0,_0))',
    'Copies of the block lie on top of each other: numbering them, (1,0) and (0,1) both give 1, because modes tie in the order.',
  ],
  [
    'upcast<4>((_8,_8):(1,_8))',
    'A stride is the run-time 1, which is not a multiple of 4. It becomes 0, so one step along that mode lands on the old offset 0 in place of 1. Make it static, so that the extent shrinks instead.',
  ],
  [
    'shape_div((4,8), 6)',
    'The division is not exact: neither the extent 4 nor the divisor 6 divides the other, and CuTe rounds 4/6 up to 1.',
  ],
  ['safe_div(7, _2)', 'Dividing the run-time 7 by 2 gives 3 and drops a remainder of 1.'],
])('warns about %s', (expression, warning) => {
  expect(evaluate(expression).warnings).toEqual([warning]);
});

it.each([
  [
    'composition((2,3):(_1,2), (2,3):(3,1))',
    'The result is wrong because of the run-time 2: with static integers it is right.',
  ],
  [
    'composition((4,5):(5,1), 6:1)',
    'The result is wrong because of the run-time 4, the run-time 6 and the run-time 1, which CuTe does not check. With static integers it refuses',
  ],
  [
    'zipped_divide((_12,(_4,_8)):(_7,(_1,_30)), 128)',
    'The result is wrong because of the run-time 128, which CuTe does not check. With static integers it refuses',
  ],
  [
    'logical_product(_16:_3, 4)',
    'The result is wrong because of the run-time 4, which CuTe does not check. With static integers it refuses',
  ],
  [
    'right_inverse((_4,_8):(_1,4))',
    'The right inverse covers only 4 of the 32 offsets that it could, because CuTe cannot follow the strides past the run-time 4. Use static integers there.',
  ],
  [
    'right_inverse((4,_8):(_1,_4))',
    'The right inverse covers only 4 of the 32 offsets that it could, because CuTe cannot follow the strides past the run-time 4. Use static integers there.',
  ],
  [
    'max_common_vector(_8:1, _8:_1)',
    'The common vector has 1 element where it could have 8, because a stride is the run-time 1. Write it as _1, and keep the extent of that mode static too.',
  ],
])('points at the run-time integer in %s', (expression, advice) => {
  expect(evaluate(expression).advice).toEqual([expect.stringContaining(advice)]);
});

// What real kernels do: ragged divides, modes of size 1, padding, and run-time leading dimensions.
it.each([
  'zipped_divide((5000,5000):(_1,5000), (_128,_128))',
  'zipped_divide((_5000,_5000):(_5000,_1), (_128,_128))',
  'logical_divide((_128,_8):(_1,_129), (_32,_8))',
  'zipped_divide((5000,4096):(_1@0,_1@1), (_128,_8))',
  'composition((_1,_8,_1):(_0,_1,_64), (_4,_1,_2):(_2,_0,_1))',
  'tile_to_shape(Sw<3,3,3> o _0 o (_8,(_8,_8)):(_8,(_1,_64)), (_128,_64,_3))',
  'cosize(Sw<3,3,3> o _0 o (_128,_64):(_64,_1))',
  'tile_to_shape((_8,_8):(_1,_9), (_32,_16))',
  'complement((_128,_8):(_1,_129))',
  'raked_product((_32,_8):(_8,_1), (_1,_4):(_0,_1))',
  'upcast<8>((_8,5120):(_1,5120))',
  'make_layout_like((_4,_1,_8):(_0,_4,_4))',
  'max_common_vector((_8,64):(_1,5120), (_8,64):(_1,_8))',
])('is quiet about %s', (expression) => {
  expect(evaluate(expression)).toMatchObject({ warnings: [], advice: [] });
});
