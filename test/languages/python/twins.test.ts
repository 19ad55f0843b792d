import { describe, expect, test } from 'vitest';
import { inspectNow } from '../../../src/service/inspection.ts';
import { example, executed } from '../../support/execution.ts';
import '../../support/python.ts';

const TENSORS = 'gA gB gC sA sB tGgA tGsA tGgB tGsB tMrA tMrB tMgC tMrC tLsA tLrA tLsB tLrB'.split(' ');
const args = ['128', '64', '96'];

describe.each([
  ['pipelined-gemm', 'm'],
  ['ldmatrix-conflict', 'g'],
])('%s, in C++ and in Python', (name, prefix) => {
  const both = (f) =>
    ['cu', 'py'].map((extension) => f(example(`${name}.${extension}`), { file: `${name}.${extension}`, args }));
  const reports = both((text, options) => inspectNow(text, options).report(37));

  test('has the same layouts', () => {
    const [cpp, python] = reports.map(({ bindings }) =>
      TENSORS.flatMap(
        (tensor) => bindings.find((binding) => binding.name === tensor && binding.launch !== null)?.layout ?? [],
      ),
    );
    expect(cpp.length).toBeGreaterThanOrEqual(12);
    expect(python).toEqual(cpp);
  });

  test('has the same conflicts', () => {
    const [cpp, python] = reports.map(({ accesses }) =>
      accesses
        .filter(({ space }) => space === 'shared')
        .map(({ op, bytes, wavefronts, ideal }) => `${op} ${bytes} ${wavefronts}/${ideal}`)
        .sort(),
    );
    expect(cpp.length).toBeGreaterThanOrEqual(4);
    expect(python).toEqual(cpp);
  });

  test('gives the same matrix from the same operands', () => {
    const [cpp, python] = both((text, options) => {
      const inputs = { [`${prefix}A`]: 'random', [`${prefix}B`]: 'random' };
      const { report, replayer } = executed(text, options, { inputs });
      expect(report).toMatchObject({ comparison: { wrong: 0 }, faults: [] });
      return [...replayer.operand(`${prefix}C`).matrix.values()];
    });
    expect(new Set(cpp).size).toBeGreaterThan(100);
    expect(python).toEqual(cpp);
  });
});
