import { describe, expect, test } from 'vitest';
import { inJit, output } from '../../support/python.ts';
import { referenceRows } from '../../support/reference.ts';

const CALLS = {
  print: (expr) => `print(${expr})`,
  docstring: (expr) => `print(${expr})`,
  printf: (expr) => `cute.printf("{}", ${expr})`,
  print_tensor: (expr) => `cute.print_tensor(${expr})`,
  print_tensor_verbose: (expr) => `cute.print_tensor(${expr}, verbose=True)`,
  print_tensor_header: (expr) => `print(${expr})`,
};

// These outputs come from the DSL's own notebooks and docstrings, so the project keeps no copy.
const recorded = process.env.DSL_OUTPUTS;

describe.skipIf(!recorded)(`what the DSL printed${recorded ? '' : ' (skipped: $DSL_OUTPUTS is not set)'}`, () => {
  test('every row matches', () => {
    const rows = referenceRows(recorded);
    const plain = (text, via) =>
      (via === 'docstring' ? text.replaceAll(' ', '') : text.replace(/0x\w{16}/, '0x')).trimEnd();
    const wrong = rows
      .map(({ via, expr, out }) => ({ expr, want: plain(out, via), got: plain(output(inJit(CALLS[via](expr))), via) }))
      .filter(({ want, got }) => want !== got);
    expect(rows.length).toBeGreaterThan(100);
    expect(wrong).toEqual([]);
  });
});
