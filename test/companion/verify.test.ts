import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { printedValueText } from '../../src/protocol/replies.ts';
import { startCompanion } from '../support/companion.ts';
import { hasCompiler, needsCompiler } from '../support/toolchain.ts';

const { finish } = await startCompanion();

async function verified(body: object): Promise<string[]> {
  const { result, error, compiler } = await finish('verify', body);
  expect(error, compiler).toBeUndefined();
  return result.values.map(
    ({ name, agreement, real }) => `${agreement} ${name} ${real ? printedValueText(real).split('\n')[0] : ''}`,
  );
}

describe.skipIf(!hasCompiler)(`verify${needsCompiler}`, { timeout: 280_000 }, () => {
  test('the values of a kernel, for one thread of one block', async () => {
    const text = readFileSync(new URL('verified-kernel.cu', import.meta.url), 'utf8');
    expect(await verified({ text, thread: 13, options: { block: [2, 0, 0], lets: { n: '64', T: 'float' } } })).toEqual([
      'equal in at 0',
      'equal n 64',
      'equal kColumns 16',
      'equal Smem Sw<2,0,3> o _0 o (_8,_16):(_1,_8)',
      'equal sA Sw<2,0,3> o _0 o (_8,_16):(_1,_8) at 0',
      'equal gA (64,64):(_1,64) at 3',
      'equal rows 64',
      'equal columns 64',
      'equal tAsA (_2,_2):(_4,_64) at 26',
      'equal k 1',
      'equal tile (_8,_8):(_1,64) at 531',
      'equal whole (64,64):(_1,64) at 3',
      'equal j 1',
      'equal column (64):(_1) at 67',
      'equal whole (64,64):(_1,64) at 3',
      'equal j 13',
      'equal column (64):(_1) at 835',
      'equal mma TiledMMA',
      'equal place ArithTuple(16,8) o (_8,_8):(_1@0,_1@1)',
      'unchecked kPitch ',
      'different padded (_8,_8):(_9,_1)',
      'different moved _8:_1 at 12',
    ]);
  });

  test('plain notation', async () => {
    const text = [
      'a = (_4,8):(_1,_4)',
      'a = Sw<2,0,3> o _0 o (_8,_8):(_8,_1)',
      'zipped_divide(a, (_2:_1, _4))',
      'at(a, (3,5)) + size<0>(a)',
      'b = nothing(a)',
      'tile_to_shape(a, (_16,_8), LayoutRight)',
      'e = (_2,_3):(_1@0,2@1)',
    ];
    expect(await verified({ text: text.join('\n') })).toEqual([
      'equal a (_4,8):(_1,_4)',
      'equal a Sw<2,0,3> o _0 o (_8,_8):(_8,_1)',
      'equal zipped_divide(a, (_2:_1, _4)) Sw<2,0,3> o _0 o ((_2,_4),(_4,_2)):((_8,_1),(_16,_4))',
      'equal at(a, (3,5)) + size<0>(a) 38',
      'equal tile_to_shape(a, (_16,_8), LayoutRight) Sw<2,0,3> o _0 o ((_8,_2),(_8,_1)):((_8,_64),(_1,_0))',
      'equal e (_2,_3):(_1@0,2@1)',
    ]);
  });
});
