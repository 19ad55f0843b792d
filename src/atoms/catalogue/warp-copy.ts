import { makeLayout } from '../../algebra/construction.ts';
import { Layout } from '../../algebra/layout.ts';
import { UINT, unsignedOfBits } from '../../numerics/scalar-type.ts';
import { WARP } from '../../tensor/hardware.ts';
import { fixed } from './definition.ts';
import type { CopyOperation, Definition, RegisterFile } from './operation.ts';

// These instructions move 8×8 matrices of 16-bit elements. Sizes are in bits.
const ELEMENT = 16;
const REGISTER = 32;
const ROW = 8 * ELEMENT;
const MATRIX = 8 * ROW;

function words(count: number): RegisterFile {
  return { type: UINT, count };
}

/** Each lane holds the next `bits` bits. */
function inLaneOrder(bits: number): Layout {
  return new Layout([WARP, bits], [bits, 1]);
}

/** Lane i gives the address of row i. The hardware ignores lanes past the last row; CuTe has them repeat the rows. */
function rowAddresses(matrices: number): Layout {
  const rows = 8 * matrices;
  return rows === WARP ? inLaneOrder(ROW) : new Layout([[rows, WARP / rows], ROW], [[ROW, 0], 1]);
}

/** Register j holds two elements of matrix j: neighbours in a row, or in a column when transposed. */
function matrixRegisters(matrices: number, transposed: boolean): Layout {
  const [count, step] = matrices > 1 ? [[matrices], [MATRIX]] : [[], []];
  if (transposed) {
    // prettier-ignore
    return new Layout([[4, 8], [ELEMENT, 2, ...count]], [[2 * ROW, ELEMENT], [1, ROW, ...step]]);
  }
  return matrices > 1 ? new Layout([WARP, [REGISTER, matrices]], [REGISTER, [1, MATRIX]]) : inLaneOrder(REGISTER);
}

function matrixCopy(instruction: 'ldmatrix' | 'stmatrix', matrices: number, transposed: boolean): Definition {
  const loads = instruction === 'ldmatrix';
  const arch = loads ? 75 : 90;
  const values = transposed ? `U16x${2 * matrices}` : `U32x${matrices}`;
  return fixed(`SM${arch}_${values}_${loads ? 'LDSM' : 'STSM'}_${transposed ? 'T' : 'N'}`, (identity) => {
    const memory = { layout: rowAddresses(matrices), file: { type: unsignedOfBits(ROW)!, count: 1 } };
    const registers = { layout: matrixRegisters(matrices, transposed), file: words(matrices) };
    const [from, to] = loads ? [memory, registers] : [registers, memory];
    return {
      kind: 'copy',
      ...identity,
      instruction,
      arch,
      ptx: `${instruction}.sync.aligned.x${matrices}${transposed ? '.trans' : ''}.m8n8.shared.b16`,
      summary:
        `A warp ${loads ? 'loads' : 'stores'} ${matrices} ${transposed ? 'transposed ' : ''}8×8 ` +
        `${matrices > 1 ? 'matrices' : 'matrix'} of 16-bit elements ${loads ? 'from' : 'to'} shared memory; ` +
        `lanes 0 to ${8 * matrices - 1} each give the address of one 16-byte row.`,
      thrId: makeLayout(WARP),
      src: from.layout,
      dst: to.layout,
      ref: registers.layout,
      registers: { src: from.file, dst: to.file },
      matrices,
      transposed,
    };
  });
}

/** A move between the lanes' registers, of `count` registers each. */
function exchange(count: number): Pick<CopyOperation, 'kind' | 'thrId' | 'src' | 'ref' | 'registers'> {
  const src = inLaneOrder(count * REGISTER);
  return { kind: 'copy', thrId: makeLayout(WARP), src, ref: src, registers: { src: words(count), dst: words(count) } };
}

const movmatrix = fixed('SM75_U32x1_MOVM_T', (identity) => ({
  ...identity,
  ...exchange(1),
  // CuTe gives both sides the same layout: the transposition does not show in the traits.
  dst: inLaneOrder(REGISTER),
  instruction: 'movmatrix',
  arch: 75,
  ptx: 'movmatrix.sync.aligned.m8n8.trans.b16',
  summary: 'A warp transposes one 8×8 matrix of 16-bit elements in its registers.',
  matrices: 1,
  transposed: true,
}));

/** Lanes `mask` apart transpose their 2×2 registers: that bit of the lane changes places with the register's number. */
function shuffle(mask: number): Definition {
  const pair = 2 * REGISTER;
  const [below, belowStride] = mask > 1 ? [[mask], [pair]] : [[], []];
  return fixed(`SM50_Shuffle_U32_2x2Trans_XOR${mask}`, (identity) => ({
    ...identity,
    ...exchange(2),
    // prettier-ignore
    dst: new Layout(
      [[...below, 2, WARP / (2 * mask)], [REGISTER, 2]],
      [[...belowStride, REGISTER, 2 * mask * pair], [1, mask * pair]],
    ),
    instruction: 'shuffle',
    arch: 50,
    ptx: 'shfl.sync.bfly.b32',
    summary: `Each pair of lanes ${mask} apart transposes its 2×2 block of 32-bit registers.`,
  }));
}

/** The copy atoms that a whole warp runs together. */
export const WARP_COPIES: readonly Definition[] = [
  shuffle(1),
  shuffle(4),
  movmatrix,
  ...(['ldmatrix', 'stmatrix'] as const).flatMap((instruction) =>
    [false, true].flatMap((transposed) => [1, 2, 4].map((matrices) => matrixCopy(instruction, matrices, transposed))),
  ),
];
