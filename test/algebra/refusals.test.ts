import { expect, it } from 'vitest';
import { evaluate } from '../support/algebra.ts';

it.each([
  [
    'composition((_6,_4):(_1,_7), _2:_8)',
    'the mode _2:_8 does not fit (_6,_4):(_1,_7): shape 6 does not divide into stride 8. Use a stride that divides 6 or is a multiple of it',
  ],
  [
    'composition((_6,_4):(_1,_7), _8:_1)',
    'the mode _8:_1 does not fit (_6,_4):(_1,_7): shape 6 has room for 6 steps, and 6 does not divide the extent 8. Use an extent that divides 6 or is a multiple of it',
  ],
  [
    'composition((_4,_2,_8):(_1,_5,_16), _2:_12)',
    'the mode _2:_12 does not fit (_4,_2,_8):(_1,_5,_16): shape 2 does not divide into stride 3, which is what the earlier modes leave of 12. Use a stride that divides 8 or is a multiple of it',
  ],
  [
    'logical_divide(((_4,_2),_3):((_1,_4),_9), _12)',
    'dividing by _12:_1 walks through the layout with that tile and with its complement _2:_12: the mode _12:_1 does not fit ((_4,_2),_3):((_1,_4),_9), whose shape coalesces to (_8,_3): shape 8 has room for 8 steps, and 8 does not divide the extent 12. Use an extent that divides 8 or is a multiple of it',
  ],
  [
    'logical_product(_8:_3, _4)',
    'the tiler _4:_1 places copies of _8:_3 in the slots of its complement (_3,_2):(_1,_24): the mode _4:_1 does not fit (_3,_2):(_1,_24): shape 3 has room for 3 steps, and 3 does not divide the extent 4. Use an extent that divides 3 or is a multiple of it',
  ],
  [
    'complement((_4,_4):(_1,_2))',
    '(_4,_4):(_1,_2) has no complement: its mode _4:_2 starts inside its mode _4:_1, which spans 4. Make each stride a multiple of the span below it',
  ],
  [
    'complement((_2,_8):(_-16,_1))',
    '(_2,_8):(_-16,_1) has no complement: its mode _2:_-16 runs backwards, so _8:_1 cannot be stacked on it. Use positive strides',
  ],
  [
    'complement((_4,_4):(_1,8))',
    'the complement of (_4,_4):(_1,8) needs its modes sorted by stride at compile time, and one stride is the run-time 8. Make the strides static, or tile mode by mode with a tuple',
  ],
  [
    'complement(_4:0, _8)',
    'the complement of _4:0 divides by the span of its mode _4:0, which is zero and crashes CuTe. Use no zero extent, and write a zero stride as the static _0',
  ],
  [
    'complement(_4:_1@0)',
    '_4:_1@0 has basis strides, so it gives coordinates and has no gaps to fill. Use integer strides, or tile mode by mode with a tuple',
  ],
  [
    'left_inverse((_2,_2):(_2,_3))',
    '(_2,_2):(_2,_3) has no left inverse: its stride 3 is not a multiple of the next smaller one, 2. Pad it to a multiple, or use right_inverse',
  ],
  [
    'left_inverse(_4:2)',
    'a left inverse sorts the strides of _4:2 at compile time, and one is the run-time 2. Make it static',
  ],
  [
    'right_inverse(Sw<1,0,1> o 4 o _4:_1)',
    'CuTe inverts a composed layout only if its offset is static, and this one is the run-time 4. Invert before slicing',
  ],
  [
    'tile_to_shape((_8,_8):(_8,_1), (_20,_16))',
    "in mode 0 the block's 8 does not divide the target's 20. Use a target of 24, or a smaller block",
  ],
  [
    'upcast<4>((_2,_2):(_1,_6))',
    'in (_2,_2):(_1,_6), stride 6 neither divides 4 nor is a multiple of it, so its elements do not pack in groups of 4. Pad the stride to a multiple of 4, or use a narrower type',
  ],
  [
    'downcast<2>(_4:1)',
    '_4:1 has no static stride _1 for the 2 parts of an element to lie along. It has the run-time 1: write that as _1',
  ],
  ['shape_div(_6, _4)', 'neither of 6 and 4 divides the other. Choose a divisor that does, or round up with ceil_div'],
  [
    'at((_2,_2):(_1,_2), (_0,_0,_0))',
    'the coordinate (_0,_0,_0) has 3 modes, but the shape (_2,_2) has 2. Give the two the same nesting',
  ],
  [
    'slice((_,3), Sw<2,0,3> o _0 o (_12,_4):(_1,_12))',
    'slicing Sw<2,0,3> o _0 o (_12,_4):(_1,_12) sorts its modes into the bits that Sw<2,0,3> touches and the others: the mode _4:_12 does not fit (_1,_4,_2,_4,_1):(_0,_1,_0,_8,_0), whose shape coalesces to (_4,_2,_4,_2): shape 2 does not divide into stride 3, which is what the earlier modes leave of 12. Use a stride that divides 8 or is a multiple of it',
  ],
  [
    'slice((1,3), Sw<2,0,3> o _0 o (_8,_4):(_1,_8))',
    'the coordinate (1,3) has no _, and a slice of a swizzled layout must keep a mode. Call the layout itself to get one offset',
  ],
  ['take<1,3>((_5,_3):(_1,_5))', 'the range <1,3> does not fit (_5,_3), which has 2 modes. Use 0 <= begin <= end <= 2'],
  [
    'composition(_4:_1)',
    'expected at least 2 arguments, but got 1. Call it as composition(a, b) or composition(a, offset, b)',
  ],
  ['size<0>(_4, _2)', 'expected 1 argument, but got 2. Call it as size<I...>(x)'],
  ['take((_2,_3))', 'expected 2 template arguments, but got 0. Call it as take<Begin, End>(x)'],
  [
    'complement((_4,_2))',
    'argument 1 must be a layout (make_layout makes one from a shape), and it is the tuple (_4,_2). Call it as complement(layout, target?)',
  ],
  [
    'stride(Sw<1,0,1> o _0 o _4:_1)',
    'argument 1 must be a plain layout (see get_nonswizzle_portion), and it is the composed layout Sw<1,0,1> o _0 o _4:_1. Call it as stride<I...>(x)',
  ],
  [
    'make_layout(_4, LayoutLeft, _2)',
    'this form takes 2 of its arguments, and has 3. Call it as make_layout(shape, stride?) or make_layout(layouts...)',
  ],
  ['repeat<4096>(repeat<4096>(()))', 'the result of repeat has more than 16384 modes in all, which is the limit'],
])('refuses %s', (expression, message) => {
  expect(() => evaluate(expression)).toThrow(message);
});
