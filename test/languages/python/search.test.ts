import { describe, expect, test } from 'vitest';
import { launchesInView } from '../../../src/machine/in-view.ts';
import { IMPORTS, indented, inspected } from '../../support/python.ts';

const kernel = (name, self = '') => `@cute.kernel
def ${name}(${self}pitch: cutlass.Constexpr):
    t, _, _ = cute.arch.thread_idx()
    s = cutlass.utils.SmemAllocator().allocate_tensor(cutlass.Float32, cute.make_layout((32, 32), stride=(pitch, 1)))
    s[t, 0] = 1.0
`;
const LAUNCH = '.launch(grid=(1, 1, 1), block=(32, 1, 1))\n';
const checked = (params, checks) =>
  `${IMPORTS}${kernel('k')}@cute.jit\ndef start(${params}):\n${indented(checks)}\n    k(33)${LAUNCH}`;
const counts = ({ accesses }) => accesses.filter(({ space }) => space === 'shared').map(({ wavefronts }) => wavefronts);
const faults = ({ diagnostics }) => diagnostics.filter(({ severity }) => severity !== 'info');
const inputs = (report) => Object.fromEntries(report.inputs.map(({ name, value }) => [name, value]));

describe('a refusal says what to try next', () => {
  const TENSORS = 'mA: cute.Tensor, mB: cute.Tensor';
  test.each([
    ['a type', TENSORS, 'assert mB.element_type is cutlass.Float8E5M2', { mA: 'f16[512,512]', mB: 'e5m2[512,512]' }],
    ['a shape', TENSORS, 'assert mB.shape == (3, mA.shape[0], 7)', { mB: 'f16[3,512,7]' }],
    ['an extent', TENSORS, 'assert mA.shape[1] == 96', { mA: 'f16[512,96]' }],
    ['a stride', TENSORS, 'assert mA.stride[0] == 1, "it must be column-major"', { mA: 'f16[512,512]:[1,512]' }],
    ['a word', 'mode: str', 'assert mode in ("sum", "max")', { mode: "'sum'" }],
    ['a key', 'mode: str', 'pitch = {"sum": 1}[mode]', { mode: "'sum'" }],
    ["torch's type", 'dtype', 'assert dtype == torch.bfloat16', { dtype: 'torch.bfloat16' }],
    ['a default', 'heads: cutlass.Constexpr = 1', 'assert heads == 128', { heads: '128' }],
    ['a flag', 'packed: cutlass.Constexpr = False', 'assert packed', { packed: 'True' }],
  ])('%s', (_, params, checks, wanted) => {
    const report = inspected(checked(params, checks));
    expect([faults(report), counts(report)]).toEqual([[], [1]]);
    expect(inputs(report)).toMatchObject(wanted);
  });

  test('the rank of each of many tensors', () => {
    const names = [...'ABCDEFGH'].map((letter) => `m${letter}`);
    const slices = names.map((name, i) => `${name}[None${', 0'.repeat(2 + (i % 2))}]`);
    const report = inspected(checked(names.map((name) => `${name}: cute.Tensor`).join(', '), slices.join('\n')));
    expect([faults(report), counts(report)]).toEqual([[], [1]]);
  });
});

test('a kernel is reached through the launcher that its class has from another file', () => {
  const base = `${IMPORTS}class Base:\n    @cute.jit\n    def __call__(self):\n        self.kernel(34)${LAUNCH}`;
  const text = `${IMPORTS}from base import Base\nclass Op(Base):\n${indented(kernel('kernel', 'self, '))}`;
  const report = inspected(text, { file: 'op.py', files: { 'base.py': base } });
  expect([counts(report), report.inputs]).toEqual([[2], []]);
});

test("what fails in a package's optional import matters only where it is used", () => {
  const files = {
    'lib/__init__.py': 'try:\n    from .extra import broken\nexcept ImportError:\n    pass\nPITCH = 33',
    'lib/extra.py': 'broken = missing_name',
  };
  const reportOn = (pitch) =>
    inspected(`${IMPORTS}import lib\n${kernel('k')}@cute.jit\ndef f():\n    k(${pitch})${LAUNCH}f()`, {
      file: 'main.py',
      files,
    });
  expect(reportOn('lib.PITCH')).toMatchObject({ verdict: 'clean', diagnostics: [] });
  expect(reportOn('lib.broken').verdict).toBe('incomplete');
});

test('a run for the launch in view gives it the index and the count of the whole run, and looks no further', () => {
  const names = ['a', 'b', 'c'];
  const parts = names.map(
    (name, i) => `${kernel(name)}@cute.jit\ndef start_${name}():\n    ${name}(${2 << i})${LAUNCH}`,
  );
  const text = IMPORTS + parts.join('');
  const whole = inspected(text);
  expect(counts(whole)).toEqual([2, 4, 8]);
  const part = inspected(text, { inView: launchesInView(whole.launches, [1]) });
  expect([part.launches, counts(part), part.isPartial]).toEqual([whole.launches.slice(0, 2), [4], true]);
});

test('a launcher that a factory gives back is run', () => {
  const inner = `${kernel('k')}@cute.jit\ndef start():\n    k(34)${LAUNCH}return start`;
  expect(counts(inspected(`${IMPORTS}def make():\n${indented(inner)}`))).toEqual([2]);
});

test('a required argument of the program is taken to be its first choice', () => {
  const main = `import argparse
parser = argparse.ArgumentParser()
parser.add_argument('pitch', type=int, choices=[36, 32])
@cute.jit
def f(pitch: cutlass.Constexpr):
    k(pitch)${LAUNCH}f(parser.parse_args().pitch)`;
  const report = inspected(IMPORTS + kernel('k') + main);
  expect([counts(report), inputs(report)]).toEqual([[4], { pitch: '36' }]);
});

test('a `raise` after a search through something unknown is no error', () => {
  const text = `import absent
def find(name):
    for key, value in absent.TABLE.items():
        if key == name:
            return value
    raise ValueError(name)
x = find('a')`;
  expect(faults(inspected(text))).toEqual([]);
});

test('a launcher that the program does not call is run for its own instance of the kernel', () => {
  const launcher = (name, pitch) => `@cute.jit\ndef ${name}():\n    k(${pitch})${LAUNCH}`;
  const main = "if __name__ == '__main__':\n    padded()";
  const report = inspected(IMPORTS + kernel('k') + launcher('padded', 33) + launcher('plain', 32) + main);
  expect([counts(report), report.verdict]).toEqual([[1, 32], 'conflicts']);
});
