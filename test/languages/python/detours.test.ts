import { expect, test } from 'vitest';
import { IMPORTS, inspected } from '../../support/python.ts';

const program = (host) => `${IMPORTS}import argparse, unheard_of
@cute.kernel
def k(stride: cutlass.Constexpr):
    t, _, _ = cute.arch.thread_idx()
    s = cutlass.utils.SmemAllocator().allocate_tensor(cutlass.Float32, cute.make_layout(1024), 16)
    s[t * stride] = 1.0
@cute.jit
def go(stride: cutlass.Constexpr):
    k(stride).launch(grid=(1, 1, 1), block=(32, 1, 1))
parser = argparse.ArgumentParser()
parser.add_argument('--wide', action='store_true')
args = parser.parse_args()
${host}
`;

test.each([
  ['if args.wide:\n    go(32)\nelse:\n    go(1)', 'conflicts'],
  ['if args.wide:\n    go(3)\nelse:\n    go(1)', 'incomplete'],
  ['go(1)\nunheard_of.bench(lambda: go(32))', 'conflicts'],
  ['go(1)\nif args.wide:\n    go([][0])', 'incomplete'],
])('the launches that these arguments do not reach count: %j is %s', (host, verdict) => {
  expect(inspected(program(host)).verdict).toBe(verdict);
});

test('an arm that is run on the side changes neither variables nor output', () => {
  const host = "n = 1\nif args.wide:\n    n = 3\n    print('wide')\n    go(n)\ngo(n)\nprint(n)";
  expect(inspected(program(host)).output).toBe('1\n');
});

test('given arguments choose the launch', () => {
  expect(inspected(program('if args.wide:\n    go(3)\nelse:\n    go(32)'), { args: ['--wide'] }).verdict).toBe('clean');
});
