import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Basis, ComposedLayout, Layout, _, dynamic, format, parse, parseLayout } from '../../src/api/algebra.ts';
import { leaves, unflattenTree } from '../../src/algebra/tree.ts';
import { SEEDED, anyShape, anySwizzle } from './arbitraries.ts';

const integer = fc.oneof(fc.integer({ min: -99, max: 99 }), fc.integer({ min: -99, max: 99 }).map(dynamic));
const basis = fc
  .tuple(integer, fc.array(fc.nat(3), { minLength: 1, maxLength: 3 }))
  .map(([scale, path]) => new Basis(scale, path));
const layout = anyShape.chain((profile) => {
  const length = { minLength: leaves(profile).length, maxLength: leaves(profile).length };
  return fc
    .tuple(fc.array(integer, length), fc.array(fc.oneof(integer, basis), length))
    .map(([shape, stride]) => new Layout(unflattenTree(shape, profile), unflattenTree(stride, profile)));
});
const composed = fc.tuple(fc.oneof(anySwizzle, layout), integer, layout).map((parts) => new ComposedLayout(...parts));
const leaf = fc.oneof(integer, basis, fc.constant(_), layout, anySwizzle, composed);

it('reads back whatever it prints', () => {
  const roundTrip = fc.property(
    fc.oneof(leaf, fc.array(fc.oneof(leaf, fc.array(leaf, { maxLength: 2 })), { maxLength: 3 })),
    (term) => {
      expect(parse(format(term), 'cpp')).toEqual(term);
    },
  );
  fc.assert(roundTrip, SEEDED);
});

it.each([
  ['(4, 8) : (1, 4)', '(_4,_8):(_1,_4)'],
  ['(4,8):(_1,4)', '(4,8):(_1,4)'],
  ['S<3,3,3> o 0 o 64:1', 'Sw<3,3,3> o _0 o _64:_1'],
  ['Sw<2,0,2> o M_1|(4&12)=5 o _4:_1', 'Sw<2,0,2> o M_1|(4&12)=5 o _4:_1'],
  ['Sw<3,4,3> o smem_ptr[16b](unset) o _64:_1', 'Sw<3,4,3> o smem_ptr[16b](unset) o _64:_1'],
])('reads %s', (text, printed) => {
  expect(format(parse(text))).toBe(printed);
});

it.each([
  ['an open tuple', '(4,8', 'expected "," or ")", but the text ends'],
  ['unlike nesting', '(4,8):(1)', 'nested differently'],
  ['a shape alone', '(4,8)', 'expected a plain layout'],
  ['a huge number', '9007199254740993:1', 'past 2^53'],
  ['deep nesting', '('.repeat(5000), 'nested more than 100 deep'],
  ['a long tuple', `(${'1,'.repeat(5000)}1)`, 'more than 4096 items'],
])('refuses %s', (_name, text, message) => {
  expect(() => parseLayout(text)).toThrow(message);
});
