import { makeLayout } from '../algebra/construction.ts';
import { CuteError } from '../algebra/error.ts';
import { Layout } from '../algebra/layout.ts';
import { type ScalarType, UINT } from '../numerics/scalar-type.ts';
import { WARP } from '../tensor/hardware.ts';
import { IN_REGISTERS } from './catalogue/mma-element.ts';
import type { MmaOperation } from './catalogue/operation.ts';

// NVIDIA does not document how a wmma fragment is laid out. This was measured on an H100, and nvcc 13.0 gives sm_80 and
// sm_100 the same loads. A fragment is a list of blocks of 8 lines, as an operand of `mma.sync` is. A line is a row of
// A, a column of B, or a row of C; lanes 4i to 4i + 3 share line i, and each has `run` neighbours along it.

export type WmmaShape = readonly [m: number, n: number, k: number];

export interface WmmaFragment {
  readonly use: 'a' | 'b' | 'c';
  readonly shape: WmmaShape;
  readonly type: ScalarType;
}

export interface WmmaBlocks {
  readonly run: number;
  /** Where each block starts, in the order of the registers. */
  readonly blocks: readonly (readonly [line: number, along: number])[];
  /** Whether the lines are the matrix's rows. */
  readonly linesAreRows: boolean;
  /** A fragment of `half` for A or B always has 16 values, and repeats its blocks to fill them. */
  readonly copies: number;
  /** (thread, value) → column-major index into M×K, N×K or M×N. */
  readonly layout: Layout;
}

/** For each width of A's and B's elements. */
const SHAPES = new Map([
  [1, '8x8x128'],
  [4, '8x8x32'],
  [8, '16x16x16 32x8x16 8x32x16'],
  [16, '16x16x16 32x8x16 8x32x16'],
  [32, '16x16x8'],
  [64, '8x8x4'],
]);

export const isHalf = ({ format }: ScalarType): boolean => format?.exponentBits === 5 && format.mantissaBits === 10;

function checkFragment({ use, shape, type }: WmmaFragment): void {
  const shapes = use === 'c' ? [...SHAPES.values()].join(' ') : (SHAPES.get(type.bits) ?? '');
  if (!shapes.split(' ').includes(shape.join('x')))
    throw new CuteError(`wmma has no ${shape.join('×')} fragment of ${type.name}`);
}

export function wmmaBlocks(fragment: WmmaFragment): WmmaBlocks {
  checkFragment(fragment);
  const { use, shape, type } = fragment;
  const [m, n, k] = shape;
  // 8×32 runs as 32×8 with A and B exchanged, so its accumulator is transposed.
  const isExchanged = use === 'c' && n > m;
  const [lines, length] = use === 'a' ? [m, k] : use === 'b' ? [n, k] : isExchanged ? [n, m] : [m, n];
  const run = use === 'c' ? 2 : Math.max(1, UINT.bits / type.bits);
  const [down, along] = [
    [Math.min(2, lines / 8), 8, 0],
    [length / (4 * run), 0, 4 * run],
  ];
  const modes = [...(use === 'b' && m === n ? [along, down] : [down, along]), [Math.ceil(lines / 16), 16, 0]];
  const index = (line: number, step: number): number => (isExchanged ? step + length * line : line + lines * step);
  const blocks = modes.reduce<WmmaBlocks['blocks']>(
    (inner, [extent, line, step]) =>
      Array.from({ length: extent }, (_, i) => inner.map(([x, y]) => [x + i * line, y + i * step] as const)).flat(),
    [[0, 0]],
  );
  const layout = new Layout(
    [
      [4, 8],
      [run, ...modes.map(([extent]) => extent)],
    ],
    [
      [index(0, run), index(1, 0)],
      [index(0, 1), ...modes.map(([, line, step]) => index(line, step))],
    ],
  );
  const copies = use !== 'c' && isHalf(type) ? 16 / (run * blocks.length) : 1;
  return { run, blocks, linesAreRows: use === 'a' || (use === 'c' && !isExchanged), copies, layout };
}

const operations = new Map<string, MmaOperation>();

/** `mma_sync` as one operation. */
export function wmmaOperation(
  shape: WmmaShape,
  types: MmaOperation['types'],
  arithmetic: MmaOperation['arithmetic'],
): MmaOperation {
  const name = `wmma.mma ${shape.join('×')} ${Object.values(types)
    .map((type) => type.name)
    .join(' ')} ${arithmetic}`;
  const found = operations.get(name);
  if (found) return found;
  const [a, b, c] = (['a', 'b', 'c'] as const).map((use) => wmmaBlocks({ use, shape, type: types[use] }).layout);
  const [m, n, k] = shape;
  const file = (type: ScalarType, values: number): MmaOperation['registers']['a'] => ({ type, count: values / WARP });
  const op: MmaOperation = {
    kind: 'mma',
    name: 'mma_sync',
    family: 'wmma',
    args: [],
    arch: 75,
    ptx: 'wmma.mma.sync',
    summary: name,
    thrId: makeLayout(WARP),
    shape,
    a,
    b,
    c,
    types,
    elements: types,
    registers: { d: file(types.d, m * n), a: file(types.a, m * k), b: file(types.b, n * k), c: file(types.c, m * n) },
    sources: IN_REGISTERS,
    arithmetic,
  };
  operations.set(name, op);
  return op;
}
