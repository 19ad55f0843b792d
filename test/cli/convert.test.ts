import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { referenceRows } from '../support/reference.ts';

// These run the built command, which `npm test` makes first.
function convert(args: string, input = '') {
  return spawnSync(process.execPath, ['dist/node/cli.js', 'convert', ...args.split(' ')], { input, encoding: 'utf8' });
}

test.each([
  ['--to half_t 0.1 -2051 -inf 0x3f800000', '0.0999755859375\n-2052\n-inf\n1\n'],
  ['--to torch.half --round toward_zero --device 1e6', '65504\n'],
  [
    '--json --to cutlass::int8_t 2.5',
    '{"to":"int8_t","round":"round_to_nearest","f32":"0x40200000","back":"0x40000000"}\n',
  ],
  [
    '--to e2m1 --scale ue8m0 20 -3',
    'scale  4  0x81\n16  stored 4  -4.00\n-4  stored -1  -1.00\nregisters  0x000000a6\n',
  ],
  [
    '--to e2m1 --explain 2.5',
    expect.stringMatching(
      /bits +0 10 0 +0x4\n.*\n +below +2\n +above +3\n +round_to_nearest +2 +-0.500\nregisters +0x00000004/,
    ),
  ],
])('convert %s', (args, stdout) => expect(convert(args)).toMatchObject({ status: 0, stdout, stderr: '' }));

test.each([
  ['1', 2, /--to takes one of float, /],
  ['--to half_t --round up 1', 2, /--round takes one of .*"up"/],
  ['--to half_t', 2, /no value/],
  ['--to half_t --scale ue4m3 1', 2, /goes with float_e2m1_t/],
  ['--to half_t 1 one', 1, /value 2, "one", is no number/],
  ['--to e4m3 --round toward_zero 1', 0, /no round_toward_zero for float_e4m3_t/],
])('convert %s exits with %i', (args, status, message) => {
  expect(convert(args)).toMatchObject({ status, stderr: expect.stringMatching(message) });
});

test(`standard input gives CUTLASS's rows`, () => {
  const rows = referenceRows('numerics.jsonl').filter(
    ({ to, round }) => to === 'tfloat32_t' && round === 'round_toward_zero',
  );
  const { stdout } = convert('--json --to tfloat32_t --round round_toward_zero', rows.map(({ f32 }) => f32).join('\n'));
  const anyNan = (row) => (Number(row.back) % 2 ** 31 > 0x7f800000 ? { ...row, back: 'nan' } : row);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => anyNan(JSON.parse(line))),
  ).toEqual(rows.map(anyNan));
});
