import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { detectLanguage } from '../../../src/entries/run.ts';
import { IMPORTS, inspected, output } from '../../support/python.ts';
import { cutlassSource, needsCutlassSource } from '../../support/reference.ts';

const PROBE = `${IMPORTS}import cupy as cp\n@cute.jit\ndef probe(t): print(t.element_type, t.layout)\n`;

test.each([
  ['from_dlpack(torch.zeros(2, 3, 4, dtype=torch.bfloat16).permute(2, 0, 1))', 'BFloat16 (4,2,3):(1,12,4)'],
  ['from_dlpack(torch.randn(4, 6, device="cuda").half().transpose(0, 1)[::2])', 'Float16 (3,4):(2,6)'],
  ['from_dlpack(np.ones((2, 3), dtype=np.int8, order="F"))', 'Int8 (2,3):(1,2)'],
  ['from_dlpack(cp.arange(12, dtype=cp.float32).reshape(3, -1).T)', 'Float32 (4,3):(1,4)'],
  ['from_dlpack(torch.empty(8, 4)).mark_layout_dynamic()', 'Float32 (?,?):(?,1)'],
  [
    'from_dlpack(torch.empty(8, 4, 16)).mark_compact_shape_dynamic(1, divisibility=2)',
    'Float32 (8,?{div=2},16):(?{div=32},16,1)',
  ],
  ['from_dlpack(np.array([[1, 2, 3], [4, 5, 6]], order="F"))', 'Int64 (2,3):(1,2)'],
  ['from_dlpack(np.ones((2, 3)).astype(np.float32, order="F"))', 'Float32 (2,3):(1,2)'],
  ['from_dlpack(np.arange(3) / 2)', 'Float64 (3):(1)'],
  ['from_dlpack(torch.empty(2, 3).T.clone(memory_format=torch.contiguous_format))', 'Float32 (3,2):(2,1)'],
  ['from_dlpack(torch.zeros_like(torch.empty(2, 3).T, memory_format=torch.contiguous_format))', 'Float32 (3,2):(2,1)'],
  ['from_dlpack(torch.zeros_like(torch.empty(2, 3).T))', 'Float32 (3,2):(1,3)'],
  ['torch.empty(8, 4, dtype=torch.int32)', 'Int32 (?,?):(?,1)'],
  ['cute.runtime.make_fake_compact_tensor(cutlass.Float16, (4, 8), stride_order=(1, 0))', 'Float16 (4,8):(8,1)'],
])('%s', (tensor, seen) =>
  expect(
    output(`${PROBE}cute.compile(probe, ${tensor})`)
      .replaceAll(/i64 ?|\{i64\}/g, '')
      .replaceAll('{}', ''),
  ).toBe(`${seen}\n`),
);

test.each([
  ['torch.arange(3).div(2).tolist()', '[0.0, 0.5, 1.0]'],
  ['((torch.arange(3) > 0) * 5).tolist()', '[0, 5, 5]'],
  ['(torch.ones(2).half() * 0.5).dtype, torch.full((2,), True).dtype', 'torch.float16 torch.bool'],
  ['np.arange(3) + [0.5, 0.5, 0.5]', '[0.5 1.5 2.5]'],
  ['2 ** np.arange(3), 5 - np.arange(3), 3 / np.arange(1, 3)', '[1 2 4] [5 4 3] [3.  1.5]'],
  ['np.maximum(0, np.array([-1, 2]))', '[0 2]'],
  ['np.array(3).flatten(), np.arange(3, 1).shape', '[3] (0,)'],
  ['(lambda a: (a.flatten().fill(9), a)[1])(np.arange(2))', '[0 1]'],
  ['torch.allclose(torch.tensor([-torch.inf, 2]), torch.tensor([-torch.inf, 2]))', 'True'],
  ['torch.allclose(torch.tensor([1.0]), torch.tensor([torch.inf]))', 'False'],
  ['torch.allclose(torch.tensor([torch.nan]), torch.tensor([torch.nan]))', 'False'],
  ['np.allclose(np.zeros(2), 0), np.array_equal(np.arange(2), [0, 1])', 'True True'],
  ['torch.equal(torch.ones(2), torch.ones(2, 2)), np.array_equal(np.ones(2), np.ones(3))', 'False False'],
])('%s is %s', (values, printed) => expect(output(`${IMPORTS}print(${values})`)).toBe(`${printed}\n`));

test.each(['cpu', 'cuda'])('an address in %s memory leads back to its tensor', (device) => {
  const text = `${IMPORTS}@cute.jit
def f(p): cute.printf(cute.make_tensor(p, 3)[1])
a = torch.arange(4, dtype=torch.int32, device="${device}")
f(cute.runtime.make_ptr(cutlass.Int32, a.data_ptr() + 4))`;
  expect(output(text)).toBe('2\n');
});

test.each([
  [[], '(8, 4) float16 False'],
  [['--mn', '2,3', '--dtype=Float32', '--fast'], '(2, 3) Float32 True'],
])('argparse reads %s', (args, printed) => {
  const text = `import argparse
parser = argparse.ArgumentParser()
parser.add_argument('--mn', type=lambda s: tuple(int(x) for x in s.split(',')), default=(8, 4))
parser.add_argument('--dtype', default='float16')
parser.add_argument('--fast', action='store_true')
given = parser.parse_args()
print(given.mn, given.dtype, given.fast)`;
  expect(output(text, { args })).toBe(`${printed}\n`);
});

test.each([
  ['from tiles import TILE\nprint(TILE)', { 'tiles.py': 'TILE = (4, 8)' }],
  [
    'import lib.tiles as t\nprint(t.TILE)',
    { 'lib/tiles.py': 'from .sizes import M\nTILE = (M, 8)', 'lib/sizes.py': 'M = 4' },
  ],
  ['from lib import *\nprint(TILE)', { 'lib/__init__.py': 'TILE = (4, 8)\nif __name__ == "__main__": print("no")' }],
])('%s finds its file', (text, files) => expect(output(text, { file: 'main.py', files })).toBe('(4, 8)\n'));

test.each([
  ['import cutlass.cute as cute', 'python'],
  ['tidx, _, _ = cute.arch.thread_idx()', 'python'],
  ['def f(x):\n    return x', 'python'],
  ['auto tile = cute::make_layout(make_shape(4, 8));', 'cpp'],
  ['tile = (4,8):(1,4)', 'notation'],
])('%s is %s', (text, language) => expect(detectLanguage(text)).toBe(language));

describe('a paste that is not a whole program', () => {
  test.each([
    ['tile = cute.zipped_divide(cute.make_layout((8, 8)), (2, 4))', 'tile', '((2,4),(4,2)):((1,8),(2,32))'],
    [
      '@cute.kernel\ndef k(gA: cute.Tensor):\n    tidx, _, _ = cute.arch.thread_idx()\n    row = gA[tidx, None]',
      'row',
      ':',
    ],
    [
      '    tidx, _, _ = cute.arch.thread_idx()\n    mine = cute.local_partition(sA, cute.make_layout((16, 8)), tidx)',
      'mine',
      ':',
    ],
    ['a = cute.make_layout((4,\nb = 1 +\nc = cute.make_layout(8)', 'c', '8:1'],
  ])('%s', (text, name, shown) => {
    const binding = inspected(text).bindings.findLast((each) => each.name === name);
    expect(binding.kind).not.toBe('unknown');
    expect(binding.text).toContain(shown);
  });

  test.each([
    ['x = (1, 2\ny = 3', 1, 'never closed'],
    ['x = 1\ny = x +* 2', 2, 'cannot be read'],
    ['def f(): return f()\nf()', 1, 'limit'],
    ['x = [0] * 10 ** 12', 1, 'limit'],
    ['t = cute.make_layout((4, 8), (1, 4))', 1, 'Give these by name: stride'],
  ])('%s has an error', (text, line, cause) => {
    const { diagnostics, stopped } = inspected(text);
    const found = stopped
      ? { line: stopped.line, message: stopped.reason }
      : diagnostics.find(({ severity }) => severity === 'error');
    expect(found).toMatchObject({ line, message: expect.stringContaining(cause) });
  });
});

test
  .skipIf(!cutlassSource)
  .each([
    'elementwise/elementwise_add.py',
    'dense_gemm/sgemm.py',
    'dense_gemm/tensorop_gemm.py',
    'attention/flash_attention_v2.py',
  ])(`%s launches, and binds its tensors${needsCutlassSource}`, (file) => {
  const { launches, diagnostics, bindings } = inspected(
    readFileSync(`${cutlassSource}/examples/python/CuTeDSL/cute/ampere/kernel/${file}`, 'utf8'),
  );
  const inKernel = bindings.filter(({ launch }) => launch !== null);
  expect(launches.length).toBeGreaterThan(0);
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(inKernel.filter(({ kind }) => kind === 'tensor').length).toBeGreaterThan(10);
  // Attention names some of its data, of which `inspect` keeps none.
  expect(inKernel.filter(({ kind, scope }) => kind === 'unknown' && !/softmax|reduce|lambda/.test(scope))).toEqual([]);
});

test('an argument that cannot be followed is unknown, and the call is still made', () => {
  expect(output('import torch, time\nprint("sum", torch.ones(2) + [time.time(), 1])')).toBe(
    'sum ?\nwarning: this prints ? for what is unknown: it is a time, which only a GPU can measure\n',
  );
});

test('target_version compares with the CUDA version that cutlass names', () => {
  const asked = [
    'min_version="12.9"',
    'min_version="99.0"',
    'max_version="12.9"',
    'exact_version=cutlass.CUDA_VERSION',
  ];
  const text = `import cutlass\nprint(${asked.map((bound) => `cutlass.target_version(${bound})`).join(', ')})`;
  expect(output(text)).toBe('True False False True\n');
});

test("a picture's heading is in the DSL's notation", () => {
  const inspection = inspectNow('import cutlass.cute as cute\na = cute.make_layout((4, 8))');
  expect(inspection.picture({ binding: 0 }).subtitle).toBe('(4,8):(1,4)');
});
