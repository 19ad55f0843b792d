import { describe, expect, it } from 'vitest';
import { CuteError } from '../../src/algebra/error.ts';
import { evaluate } from '../support/algebra.ts';
import { referenceRows } from '../support/reference.ts';

interface Row {
  op: string;
  expr: string;
  out?: string;
  suspect?: boolean;
}

const rows: Row[] = referenceRows('algebra.jsonl');
const answered = rows.filter((row) => row.out !== undefined);

function answer(expr: string): string | undefined {
  try {
    return evaluate(expr).text;
  } catch (error) {
    if (error instanceof CuteError) return undefined;
    throw error;
  }
}

describe('algebra.jsonl', () => {
  it('gives every answer and every refusal', () => {
    expect(rows.length).toBeGreaterThan(0);
    expect(rows.map((row) => [row.expr, answer(row.expr)])).toEqual(rows.map((row) => [row.expr, row.out]));
  });

  it('warns on every suspect row', () => {
    expect(answered.filter((row) => row.suspect && evaluate(row.expr).warnings.length === 0)).toEqual([]);
  });

  // The reference does not mark these, although each breaks its equation. checks.test.ts has a small case of each kind.
  it('warns on no other row, but for three that are wrong too', () => {
    const others = answered.filter((row) => !row.suspect);
    expect(others.flatMap((row) => evaluate(row.expr).warnings.map((text) => [row.op, text]))).toEqual([
      ['composition', 'At (2,0) the composed layout gives 0, but applying the two layouts in turn gives 36.'],
      [
        'tiled_divide',
        'In mode 1: at (3,1) the divided layout gives (0,(7,0)), but element 7 of the input is at (0,(0,1)).',
      ],
      ['zipped_product', 'In mode 1: the product has 3 copies of the block in place of 4.'],
    ]);
  });
});
