import { expect, test } from 'vitest';
import { IMPORTS, inspected } from '../../support/python.ts';

const kernel = (name, pitch) => `@cute.kernel
def ${name}(m: cute.Tensor):
    t, _, _ = cute.arch.thread_idx()
    s = cutlass.utils.SmemAllocator().allocate_tensor(cutlass.Float32, cute.make_layout((32, 32), stride=(${pitch}, 1)))
    s[t, 0] = 1.0
`;
const launcher = (name, checks = '') => `@cute.jit
def start_${name}(mAcc: cute.Tensor, mOut: cute.Tensor):
${checks}    ${name}(mAcc).launch(grid=(1, 1, 1), block=(32, 1, 1))
`;
const counts = ({ accesses }) => accesses.filter(({ space }) => space === 'shared').map(({ wavefronts }) => wavefronts);
const errors = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message);
const inputs = (report) => Object.fromEntries(report.inputs.map(({ name, value }) => [name, value]));

const BOTH = IMPORTS + kernel('padded', 33) + kernel('plain', 32) + launcher('padded') + launcher('plain');

test('every kernel runs, also one that the program does not launch', () => {
  const main = `if __name__ == '__main__':\n    x = from_dlpack(torch.empty(4, 4, device='cuda'))\n    start_padded(x, x)\n`;
  for (const text of [BOTH, BOTH + main]) {
    const report = inspected(text);
    expect(report.kernels.map(({ name, launches }) => [name, launches])).toEqual([
      ['padded', [0]],
      ['plain', [1]],
    ]);
    expect(counts(report)).toEqual([1, 32]);
  }
});

test('one kernel can be asked for', () => {
  const report = inspected(BOTH, { kernel: 'plain' });
  expect(counts(report)).toEqual([32]);
  expect(report.kernels[0].reason).toContain('only `plain` was asked for');
});

const check = (condition) => `    if cutlass.const_expr(${condition}):\n        raise TypeError('no')\n`;

test('guesses change until the checks pass', () => {
  const checks = check('mOut.element_type != cutlass.BFloat16') + check('cute.rank(mAcc) != 4');
  const report = inspected(IMPORTS + kernel('k', 32) + launcher('k', checks));
  expect([errors(report), counts(report)]).toEqual([[], [32]]);
  expect(inputs(report)).toMatchObject({ mOut: expect.stringMatching(/^bf16/), mAcc: 'f32[2,512,2,64]' });
});

test("a check that no guess passes is not the user's error, but one that their own value fails is", () => {
  const text = IMPORTS + kernel('k', 32) + launcher('k', check('mAcc.shape[0] != 77'));
  expect(errors(inspected(text))).toEqual([]);
  const lets = (mAcc) => ({ entry: 'start_k', lets: { mAcc, mOut: 'f16[4]' } });
  expect(errors(inspected(text, lets('f32[76,2]')))).toContain('TypeError: no');
  expect(errors(inspected(text, lets('f32[77,2]')))).toEqual([]);
});

test('a tensor is given by its type, sizes and strides', () => {
  const { bindings } = inspected(IMPORTS + kernel('k', 32), { lets: { m: 'bf16[4096,64]:[1,4096]' } });
  expect(bindings.find(({ name }) => name === 'm').text).toMatch(/^\(4096,64\):\(1,4096\).*BFloat16, global/);
});

const CLASS = `${IMPORTS}class Op:
    def __init__(self, pitch: int):
        self.pitch = pitch
    @cute.jit
    def __call__(self, mQ: cute.Tensor):
        self.kernel(mQ).launch(grid=(1, 1, 1), block=(32, 1, 1))
${kernel('kernel', 'self.pitch').replace('(m:', '(self, m:').replace(/^/gm, '    ')}`;

test("the arguments come from the project's function that compiles the launcher", () => {
  const caller = `${IMPORTS}from op import Op\ndef build():\n    return cute.compile(Op(34), cute.runtime.make_fake_compact_tensor(cutlass.Float16, (8, 8)))`;
  const report = inspected(CLASS, { file: 'op.py', files: { 'build.py': caller } });
  expect([counts(report), report.inputs, report.verdict]).toEqual([[2], [], 'conflicts']);
});

test.each([
  ['@triton.jit\ndef k(x):\n    tl.store(x, 1)', 'Triton'],
  ['@gluon.jit\ndef k(x):\n    gl.store(x, 1)', 'Gluon'],
])('%s is declined', (text, language) => {
  const { verdict, gaps, diagnostics } = inspected(`import triton\n${text}`);
  expect([verdict, diagnostics]).toEqual(['incomplete', []]);
  expect(gaps).toMatchObject([{ kind: 'kernel', line: 2, reason: expect.stringContaining(language) }]);
});

test('a refused try leaves nothing behind, and a refusal of an element type changes that guess alone', () => {
  const text = `${IMPORTS}tries = []
@cute.kernel
def k(mA: cute.Tensor, mC: cute.Tensor, pitch: cutlass.Constexpr):
    t, _, _ = cute.arch.thread_idx()
    s = cutlass.utils.SmemAllocator().allocate_tensor(cutlass.Float32, cute.make_layout((32, 32), stride=(pitch, 1)))
    s[t, 0] = 1.0
    cute.basic_copy(s[t, None], cute.local_tile(mC, (1, 32), (t, 0))[0, None])
@cute.jit
def start(mA: cute.Tensor, mC: cute.Tensor):
    tries.append(1)
    k(mA, mC, 32 + len(tries)).launch(grid=(1, 1, 1), block=(32, 1, 1))
`;
  const report = inspected(text);
  expect(inputs(report)).toEqual({ mA: 'f16[512,512]', mC: 'f32[512,512]' });
  const warnings = report.diagnostics.filter(({ severity }) => severity !== 'info');
  expect([report.launches.length, counts(report)[0], warnings]).toEqual([1, 1, []]);
});

test("a package's own module comes before a package of the same name further up", () => {
  const files = {
    'top/__init__.py': '',
    'top/utils/__init__.py': '',
    'top/dsl/__init__.py': '',
    'top/dsl/utils.py': 'PITCH = 33',
  };
  const text = `${IMPORTS}from top.dsl import utils\n${kernel('k', 'utils.PITCH')}${launcher('k')}`;
  expect(counts(inspected(text, { file: 'top/dsl/k.py', files }))).toEqual([1]);
});
