import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { format } from '../../src/algebra/format.ts';
import { Dynamic } from '../../src/algebra/int.ts';
import { type Term, atLane, mapDynamic } from '../../src/algebra/term.ts';
import { evaluate } from '../support/algebra.ts';
import { SEEDED } from './arbitraries.ts';

// Each 99 stands for a run-time integer that differs from thread to thread.
const EXPRESSIONS = [
  'at((_4,(99,_2)):(99,(_1,_64)), 99)',
  'at(Sw<2,1,2> o 99 o (_8,_8):(_8,_1), (99,_3))',
  'idx2crd(99, (_4,99,_3), (_1,_4,99))',
  'cosize((99,_4):(99,_-2))',
  'coalesce((_2,_4,99):(_1,_2,99))',
  'composition((99,_4,99):(_1,99,_64), (99,_2):(99,_1))',
  'complement(99:99, 99)',
  'right_inverse((_4,99):(_1,_4))',
  'left_inverse((99,_4):(_4,_1))',
  'zipped_divide((99,99):(_1,99), (_4,99))',
  'blocked_product((_2,_2):(_1,_2), (99,99):(_1,99))',
  'tile_to_shape((_2,_2):(_2,_1), (99,99), LayoutRight)',
  'make_ordered_layout((99,_2,99), (_2,99,_0))',
  'upcast<4>((99,_8):(99,_1))',
  'shape_div((99,(_4,99)), 99)',
  'lex_less((99,99), (99,_4))',
  'gcd(99, _12, 99)',
  'slice_and_offset((99,_), Sw<3,3,3> o _0 o (_8,_64):(_64,_1))',
  'slice_and_offset((99,_,_), Sw<2,0,2> o _0 o (_2,_2,_4):(_4,_8,_1))',
];

const LANES = 4;

function run(expression: string, data: (i: number) => Dynamic['data']): ReturnType<typeof evaluate> {
  let next = 0;
  return evaluate(expression, 'cpp', (arg) => mapDynamic(arg, () => new Dynamic(data(next++))));
}

const skeleton = (term: Term): string => format(mapDynamic(term, () => new Dynamic(0)));

describe.each(EXPRESSIONS)('%s', (expression) => {
  it('gives each thread what a run with its own numbers gives', () => {
    const lanes = fc.array(fc.integer({ min: 1, max: 16 }), { minLength: LANES, maxLength: LANES });
    const agrees = fc.property(fc.array(lanes, { minLength: 6, maxLength: 6 }), (values) => {
      const together = run(expression, (i) => Float64Array.from(values[i]));
      for (let lane = 0; lane < LANES; lane++) {
        const alone = run(expression, (i) => values[i][lane]);
        expect(format(atLane(together.value, lane))).toBe(alone.text);
        if (lane === 0) expect(together.warnings).toEqual(alone.warnings);
      }
    });
    fc.assert(agrees, { ...SEEDED, numRuns: 25 });
  });

  it('keeps its structure, and stays quiet, on unknown numbers', () => {
    const unknown = run(expression, () => NaN);
    expect(skeleton(unknown.value)).toBe(skeleton(run(expression, () => 4).value));
    expect([...unknown.warnings, ...unknown.advice]).toEqual([]);
  });
});
