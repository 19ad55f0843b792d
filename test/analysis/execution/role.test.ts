import { expect, test } from 'vitest';
import type { OperandSummary } from '../../../src/analysis/execution/result.ts';
import { likelyRole } from '../../../src/analysis/execution/role.ts';

const operand = (name: string, isRead: boolean, isWritten: boolean): OperandSummary => ({
  ...{ name, isRead, isWritten },
  ...{ type: 'float', shape: [2, 2], isOrderGiven: false },
});
const OPERANDS = [operand('A', true, false), operand('d_b', true, false), operand('C', true, true)];

test.each([
  ['expected.npy', [], 'C', true],
  ['C_ref.csv', [], 'C', true],
  ['data.npz:B', [], 'd_b', false],
  ['C.npy', [], 'C', false],
  ['prefill.csv', [], 'A', false],
  ['prefill.csv', ['A'], 'd_b', false],
  ['prefill.csv', ['A', 'd_b'], undefined, undefined],
])('%s, with %j taken', (file, taken, name, isExpected) => {
  const role = likelyRole({ file, shape: [2, 2], values: new Float64Array(4) }, OPERANDS, taken);
  expect([role?.operand, role?.isExpected]).toEqual([name, isExpected]);
});
