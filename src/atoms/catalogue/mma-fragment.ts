import { Layout } from '../../algebra/layout.ts';

/**
 * Which thread of a warp holds which element of an `mma.sync` operand of 8 or 16 rows.
 * Each four neighbouring lanes share a row, and take `run` adjacent columns each. That block of 8 rows by
 * 4 × `run` columns repeats down the rows first, then along the columns.
 */
export function warpFragment(rows: number, columns: number, run: number): Layout {
  const blockColumns = 4 * run;
  const modes = [
    { extent: run, stride: rows },
    { extent: rows / 8, stride: 8 },
    { extent: columns / blockColumns, stride: rows * blockColumns },
  ].filter(({ extent }) => extent > 1);
  const [first = { extent: 1, stride: 0 }] = modes;
  // CuTe writes a lone register of eight 4-bit values as a tuple of one, and every other lone mode bare.
  const nested = modes.length > 1 || run === 8;
  return new Layout(
    [[4, 8], nested ? modes.map((mode) => mode.extent) : first.extent],
    [[rows * run, 1], nested ? modes.map((mode) => mode.stride) : first.stride],
  );
}

/** An operand of 64 rows over a warpgroup: each warp holds 16 rows, as it would for `mma.sync`. */
export function warpgroupFragment(columns: number, run: number): Layout {
  const [extent, stride] = run > 1 ? [[run], [64]] : [[], []];
  // prettier-ignore
  return new Layout(
    [[4, 8, 4], [...extent, 2, columns / (4 * run)]],
    [[64 * run, 1, 16], [...stride, 8, 256 * run]],
  );
}

/** An operand in shared memory or TMEM, of which each of `owners` has the whole, or else its own share of the rows. */
export function wholeTile(owners: number, rows: number, columns: number, shares = 1): Layout {
  const own = rows / shares;
  // prettier-ignore
  return new Layout([owners, [own, columns]], [shares > 1 ? own : 0, [1, rows]]);
}

/** Volta's MMA runs on a quad pair: lanes 0 to 3 with lanes 16 to 19. */
export function quadPair(): Layout {
  return new Layout([4, 2], [1, 16]);
}

/** An 8×4 Volta operand: a thread holds a whole row of K when K is contiguous, and half a column otherwise. */
export function quadPairOperand(kMajor: boolean): Layout {
  return kMajor ? new Layout([8, 4], [1, 8]) : new Layout([[4, 2], 4], [[8, 4], 1]);
}

/** The 8×8 Volta accumulator: a row to a thread in half precision, scattered pairs in single precision. */
export function quadPairAccumulator(bits: number): Layout {
  if (bits === 16) return new Layout([8, 8], [1, 8]);
  // prettier-ignore
  return new Layout([[2, 2, 2], [2, 2, 2]], [[1, 16, 4], [8, 2, 32]]);
}
