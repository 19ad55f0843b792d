import { expect, it } from 'vitest';
import { settingsOf } from '../../../src/analysis/fix/setting.ts';
import { inspectNow } from '../../../src/service/inspection.ts';
import { inKernel } from '../../support/python.ts';

const BODY = '{ __shared__ float s[32][W]; s[threadIdx.x][0] = 1; }';

it.each([
  ['a macro', `#define W 8 // wide\n__global__ void k() ${BODY}\nint main() { k<<<1, 32>>>(); }`],
  ['a constant', `constexpr int W = 8;\n__global__ void k() ${BODY}\nint main() { k<<<1, 32>>>(); }`],
  ['a constant in braces', `constexpr int W{8U};\n__global__ void k() ${BODY}\nint main() { k<<<1, 32>>>(); }`],
  [
    'a constant from a longer name',
    `enum { W0 = 8, W = W0 };\n__global__ void k() ${BODY}\nint main() { k<<<1, 32>>>(); }`,
  ],
  ['a template argument', `template <int V, int W> __global__ void k() ${BODY}\nint main() { k<1, 8><<<1, 32>>>(); }`],
  ['a default', `template <int W = 8> __global__ void k() ${BODY}\nint main() { k<<<1, 32>>>(); }`],
  ['an input', `template <int W> __global__ void k() ${BODY.replace('.x', '.x % 32')}`],
  [
    'a Python variable',
    inKernel(
      'W = 8  # wide\ns = cutlass.utils.SmemAllocator().allocate_tensor(cutlass.Float32, cute.make_layout((32, W), stride=(W, 1)))\ns[tidx, 0] = 1.0',
    ),
  ],
])('sweeps %s', (_name, text) => {
  const inspection = inspectNow(text);
  const rows = settingsOf(['W=4,32,33']).flatMap((setting) => inspection.sweep(setting));
  expect(rows.map(({ counts }) => [counts?.wavefronts, counts?.sharedBytes])).toEqual([
    [4, 512],
    [32, 4096],
    [1, 4224],
  ]);
});

it('gives the error of a value that the program rejects, and refuses a name that it lacks', () => {
  const inspection = inspectNow(`constexpr int W = 8;\nstatic_assert(W < 9);\n__global__ void k() ${BODY}`);
  expect(inspection.sweep({ W: '16' })).toMatchObject([{ verdict: 'error', remark: expect.stringMatching(/^line 2/) }]);
  expect(() => inspection.sweep({ V: '1' })).toThrow(/no input, macro, constant or template parameter `V`/);
});

it('says that a value leaves the block too large, though it has no conflict', () => {
  const inspection = inspectNow(`constexpr int W = 8;\n__global__ void k() ${BODY}\nint main() { k<<<1, 32>>>(); }`);
  expect(inspection.sweep({ W: '33' })[0].remark).toBeUndefined();
  expect(inspection.sweep({ W: '4097' })[0].remark).toMatch(/524416 bytes of shared memory/);
});

it('combines axes, and keeps the commas inside a value', () => {
  expect(settingsOf(['A=1,2', 'S=Shape<_8,_8>'])).toEqual([
    { A: '1', S: 'Shape<_8,_8>' },
    { A: '2', S: 'Shape<_8,_8>' },
  ]);
  for (const axes of [['A'], ['A=1,'], ['A=1', 'A=2'], [...'ABCDEFG'].map((name) => `${name}=1,2`)])
    expect(() => settingsOf(axes)).toThrow(/swe/);
});
