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

test('an exit status after a launch is a gap, and no error', () => {
  expect(inspected(program('go(1)\nexit(1)')).gaps.map(({ kind }) => kind)).toEqual(['assumed']);
});

test('a decorator that is not known may pass the arguments that a call lacks', () => {
  const host = "@unheard_of.option('--stride')\ndef main(stride):\n    go(stride)\nmain()";
  const { diagnostics, gaps } = inspected(program(host));
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(gaps.map(({ reason }) => reason)).toEqual([expect.stringMatching(/a decorator passes it/)]);
});

test('given arguments choose the launch', () => {
  expect(inspected(program('if args.wide:\n    go(3)\nelse:\n    go(32)'), { args: ['--wide'] }).verdict).toBe('clean');
});

test.each([
  ['a flag', 'go(32 if args.wide else 1)', 'conflicts'],
  ['a flag whose values are both free of conflicts', 'go(3 if args.wide else 1)', 'clean'],
  [
    'a choice',
    "parser.add_argument('--s', type=int, default=1, choices=[1, 3, 32])\ngo(parser.parse_args().s)",
    'conflicts',
  ],
  [
    'two flags',
    "parser.add_argument('--b', action='store_true')\ngo(32 if args.wide and parser.parse_args().b else 1)",
    'conflicts',
  ],
  ['a number', "parser.add_argument('--s', type=int, default=1)\ngo(parser.parse_args().s)", 'incomplete'],
  [
    'a bound on a number',
    "parser.add_argument('--n', type=int, default=64)\ngo(32 if parser.parse_args().n > 5000 else 1)",
    'incomplete',
  ],
  ...[
    '32 if n.bit_count() == 3 else 1',
    '1 + n // 1000',
    '{7: 32}.get(n, 1)',
    'max(1, n - 4000)',
    '[1, 32][n > 70]',
  ].map((stride) => [
    `a number in ${stride}`,
    `parser.add_argument('--n', type=int, default=64)\nn = parser.parse_args().n\ngo(${stride})`,
    'incomplete',
  ]),
  [
    'two numbers together',
    "for name in 'ab':\n    parser.add_argument('--' + name, type=int, default=1)\nv = parser.parse_args()\ngo(32 if v.a > 9 and v.b > 9 else 1)",
    'incomplete',
  ],
  [
    'a number that is the block',
    "parser.add_argument('--n', type=int, default=1)\n@cute.jit\ndef some(n: cutlass.Constexpr):\n    k(1).launch(grid=(1, 1, 1), block=(128 + n // 9, 1, 1))\ngo(1)\nsome(parser.parse_args().n)",
    'incomplete',
  ],
  ['a default number', 'def run(stride=1):\n    go(stride)', 'incomplete'],
  ['a default of None', 'def run(bias=None):\n    go(1 if bias is None else 32)', 'incomplete'],
  [
    'a float',
    "parser.add_argument('--p', type=float, default=0.0)\ngo(32 if parser.parse_args().p > 0 else 1)",
    'incomplete',
  ],
  ['the number of GPUs', 'import torch\ngo(32 if torch.cuda.device_count() > 1 else 1)', 'incomplete'],
  ['a default flag', 'def run(wide=False):\n    go(32 if wide else 1)', 'conflicts'],
  ['a default that no count rests on', 'def run(rounds=2):\n    for _ in range(rounds):\n        go(1)', 'clean'],
  [
    'a number that no count rests on',
    "parser.add_argument('--n', type=int, default=2)\nfor _ in range(parser.parse_args().n):\n    go(1)",
    'clean',
  ],
  [
    'a word',
    "parser.add_argument('--mode', default='a')\ngo(1 if parser.parse_args().mode == 'a' else 32)",
    'incomplete',
  ],
  [
    'a word that no count rests on',
    "parser.add_argument('--title', default='a')\nprint(parser.parse_args().title)\ngo(1)",
    'clean',
  ],
  ['the environment', "import os\ngo(int(os.environ.get('STRIDE', '1')))", 'incomplete'],
  ['the GPU', 'import torch\ngo(32 if torch.cuda.get_device_capability()[0] >= 9 else 1)', 'incomplete'],
  ['a method that nothing calls', 'class Model:\n    def forward(self):\n        go(32)\ngo(1)', 'conflicts'],
  ['a function in a table', "def wide():\n    go(32)\ntable = {'w': wide}\ngo(1)", 'conflicts'],
  ['an except arm', 'try:\n    go(1)\nexcept RuntimeError:\n    go(32)', 'incomplete'],
  ['a function that nothing calls', 'def wide():\n    go(32)\ngo(1)', 'conflicts'],
  [
    "a test's parameters",
    "import pytest\n@pytest.mark.parametrize('a, b', [(1, 1), pytest.param(4, 8)])\ndef test_k(a, b):\n    go(a * b)\ngo(1)",
    'conflicts',
  ],
  [
    'a run-time branch',
    '@cute.jit\ndef pick(n: cutlass.Int32):\n    if n > 5:\n        go(32)\n    else:\n        go(1)\npick(1)',
    'conflicts',
  ],
])('what another run may launch counts: %s', (_what, host, verdict) => {
  expect(inspected(program(host)).verdict).toBe(verdict);
});

test('a conflict names the choice that leads to it, and the output stays that of the defaults', () => {
  const { accesses, output } = inspected(program('print(args.wide)\ngo(32 if args.wide else 1)'));
  expect([accesses.map(({ proviso }) => proviso), output]).toEqual([[undefined, 'if --wide = True'], 'False\n']);
});
