import { expect, test } from 'vitest';
import { captured } from '../support/command.ts';
import { referenceRows } from '../support/reference.ts';

async function records(...names: string[]): Promise<Record<string, unknown>[]> {
  const { status, stdout, stderr } = await captured('atom', '--json', ...names);
  expect([status, stderr]).toEqual([0, '']);
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test('every recorded atom is listed, and is given by its name', async () => {
  const rows = ['mma', 'copy', 'smem'].flatMap((kind) => referenceRows(`${kind}-atoms.jsonl`));
  const listed = new Map((await records()).map((record) => [record.name, record]));
  const named = await records(...rows.map(({ name }) => name));
  const own = ['kind', 'ptx', 'architectures', 'registers', 'dsl', 'summary', 'warning'];
  const traits = (record: object = {}) =>
    JSON.stringify(Object.entries(record).filter(([field]) => !own.includes(field)));
  expect(
    rows.filter((row, i) => traits(row) !== traits(named[i]) || traits(row) !== traits(listed.get(row.name))),
  ).toEqual([]);
});

test('an atom has its instruction, GPUs, registers and DSL spelling', async () => {
  expect(await records('SM90_64x24x16_F16F16F16_RS<GMMA::Major::K,GMMA::Major::MN>')).toMatchObject([
    {
      header: 'cute/atom/mma_traits_sm90_gmma_ext.hpp',
      c: '((_4,_8,_4),(_2,_2,_3)):((_128,_1,_16),(_64,_8,_512))',
      ptx: 'wgmma.mma_async.sync.aligned.m64n24k16.f16.f16.f16',
      architectures: ['sm_90a'],
      registers: { a: 'uint32_t[4]', b: 'uint64_t[1]', c: 'uint32_t[6]' },
      dsl: expect.stringMatching(/^warpgroup.MmaF16BF16Op\(.*\(64, 24, 16\).*RMEM.*\.K, .*\.MN\)$/),
    },
  ]);
});

test('a bare template stands for its instances, and an instruction for its atoms', async () => {
  expect(await records('SM90_64x8x16_F32F16F16_SS')).toHaveLength(4);
  expect(await records('ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16')).toMatchObject([
    { name: 'SM75_U16x4_LDSM_T' },
  ]);
});

test('the list and a search have a line for each atom', async () => {
  expect((await captured('atom')).stdout).toMatch(/^SM75_U32x4_LDSM_N +sm_75\+ +ldmatrix/m);
  expect((await captured('atom', '--search', 'ampere tf32')).stdout.trimEnd().split('\n')).toHaveLength(2);
});

test('a wrong name is an error, and the others are still given', async () => {
  const { status, stdout, stderr } = await captured('atom', 'SM80_16x8x16', 'DefaultCopy', 'UniversalCopy<thing>');
  expect([status, stdout.split('\n')[0]]).toEqual([1, 'DefaultCopy']);
  expect(stderr).toMatch(
    /no atom "SM80_16x8x16". These come close: SM80_16x8x16_F16.*\n.*"thing" is not an element type/,
  );
  expect((await captured('atom', 'DefaultCopy', '--search', 'x')).status).toBe(2);
});
