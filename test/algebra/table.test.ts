import fc from 'fast-check';
import { expect, it } from 'vitest';
import { CuteError, format, parse } from '../../src/api/algebra.ts';
import { type Operand, algebraFunctions } from '../../src/cute/algebra-table/table.ts';
import { SEEDED } from './arbitraries.ts';

const ODD_VALUES = [
  '_0',
  '_-2',
  '0',
  '4',
  '_4',
  '_',
  '()',
  '((),_2)',
  '(_2,4)',
  '(_,(_1,_))',
  '(_1@0,2@1)',
  '():()',
  '_0:_1',
  '_-3:_2',
  '(_4,_8):(_8,_1)',
  '(4,(2,0)):(1,(0,3))',
  '(_4,_4):(_1@0,_1@1)',
  '(_2:_1,_)',
  'Sw<2,1,2>',
  'Sw<2,1,2> o _0 o (_4,_8):(_8,_1)',
  '_8:_1 o _2 o Sw<1,1,1>',
  'Sw<3,4,3> o smem_ptr[16b](unset) o (_8,_64):(_64,_1)',
  'M_1|(2&6)=3',
  '_4503599627370496:_2',
];

const operand = fc.constantFrom<Operand>('left', ...ODD_VALUES.map((text) => parse(text, 'cpp')));
const call = fc.tuple(
  fc.array(operand, { maxLength: 3 }),
  fc.array(fc.constantFrom(0, 1, 2, -1, 1e9), { maxLength: 2 }),
);

it('names each function once', () => {
  const names = algebraFunctions.map(({ name }) => name);
  expect(names).toEqual([...new Set(names)]);
});

it.each(algebraFunctions)('$name answers or refuses whatever it is given, and its reviews never throw', (f) => {
  const behaves = fc.property(call, ([args, indices]) => {
    let result;
    try {
      result = f.call(args, indices);
    } catch (error) {
      expect(error).toBeInstanceOf(CuteError);
      return;
    }
    const said = [
      format(result),
      ...(f.check?.(args, indices, result) ?? []),
      ...(f.advise?.(args, indices, result) ?? []),
    ];
    expect(said.join()).not.toMatch(/NaN|undefined|Infinity/);
  });
  fc.assert(behaves, SEEDED);
});
