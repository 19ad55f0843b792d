import { describe, expect, test } from 'vitest';
import { inJit, output } from '../../support/python.ts';
import { hasReference, needsReference, referenceRows } from '../../support/reference.ts';

const CALLS = {
  print: (expr) => `print(${expr})`,
  docstring: (expr) => `print(${expr})`,
  printf: (expr) => `cute.printf("{}", ${expr})`,
  print_tensor: (expr) => `cute.print_tensor(${expr})`,
  print_tensor_verbose: (expr) => `cute.print_tensor(${expr}, verbose=True)`,
  print_tensor_header: (expr) => `print(${expr})`,
};

describe.skipIf(!hasReference)(`what the DSL printed${needsReference}`, () => {
  test('every row matches', () => {
    const rows = referenceRows('dsl.jsonl');
    const plain = (text, via) =>
      (via === 'docstring' ? text.replaceAll(' ', '') : text.replace(/0x\w{16}/, '0x')).trimEnd();
    const wrong = rows
      .map(({ via, expr, out }) => ({ expr, want: plain(out, via), got: plain(output(inJit(CALLS[via](expr))), via) }))
      .filter(({ want, got }) => want !== got);
    expect(rows.length).toBeGreaterThan(100);
    expect(wrong).toEqual([]);
  });
});
