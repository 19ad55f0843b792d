import { makeLayout } from '../../algebra/construction.ts';
import { count } from '../../algebra/format.ts';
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

function words(length: number): RegisterFile {
  return { type: UINT, count: length };
}

/** Each lane holds the next `bits` bits. */
function inLaneOrder(bits: number): Layout {
  return new Layout([WARP, bits], [bits, 1]);
}

/** Lane i gives the address of row i. The hardware ignores lanes past the last row; CuTe has them repeat the rows. */
export function rowAddresses(matrices: number): Layout {
  const rows = 8 * matrices;
  return rows === WARP ? inLaneOrder(ROW) : new Layout([[rows, WARP / rows], ROW], [[ROW, 0], 1]);
}

/** Register j holds two elements of matrix j: neighbours in a row, or in a column when transposed. */
function matrixRegisters(matrices: number, transposed: boolean): Layout {
  const [extent, step] = matrices > 1 ? [[matrices], [MATRIX]] : [[], []];
  if (transposed) {
    // prettier-ignore
    return new Layout([[4, 8], [ELEMENT, 2, ...extent]], [[2 * ROW, ELEMENT], [1, ROW, ...step]]);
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

/** A matrix of 8-bit elements, transposed: a lane holds two neighbouring rows of the columns l / 4 and l / 4 + 8. */
function transposedBytes(matrices: number): Layout {
  const [extent, step] = matrices > 1 ? [[matrices], [MATRIX]] : [[], []];
  // prettier-ignore
  return new Layout([[4, 8], [8, 2, 2, ...extent]], [[2 * ROW, 8], [1, ROW, ROW / 2, ...step]]);
}

/** Blackwell's forms for bytes. Each is a 16-bit form with other layouts, or with another format in shared memory. */
function byteCopy(name: string, model: Definition, changes: () => Partial<CopyOperation>): Definition {
  return fixed(`SM100_${name}`, (identity) => ({
    ...(model.build([]) as CopyOperation),
    ...identity,
    arch: 100,
    ...changes(),
  }));
}

/** CuTe permutes the row addresses and the bytes of the result, so that the load undoes `stmatrix.m16n8.trans`. */
function loadTransposedBytes(matrices: number): Definition {
  return byteCopy(`U8x${4 * matrices}_LDSM_T`, matrixCopy('ldmatrix', matrices, true), () => ({
    // prettier-ignore
    src: new Layout([[2, 2, 4, 2], ROW], [[ROW, MATRIX, 2 * ROW, matrices > 2 ? 2 * MATRIX : 0], 1]),
    dst: transposedBytes(matrices),
    ref: transposedBytes(matrices),
    ptx: `ldmatrix.sync.aligned.m16n16.x${matrices / 2}.trans.shared.b8`,
    summary: `A warp loads ${count(matrices / 2, 'transposed 16×16 tile')} of bytes from shared memory; CuTe then reorders each lane's bytes.`,
  }));
}

function storeTransposedBytes(matrices: number): Definition {
  return byteCopy(`U8x${4 * matrices}_STSM_T`, matrixCopy('stmatrix', matrices, true), () => ({
    src: transposedBytes(matrices),
    ref: transposedBytes(matrices),
    ptx: `stmatrix.sync.aligned.m16n8.x${matrices}.trans.shared.b8`,
    summary: `A warp stores ${count(matrices, 'transposed 16×8 tile')} of bytes to shared memory.`,
  }));
}

/** A row is sixteen packed elements and then padding, up to 16 bytes. */
function loadUnpacking(bits: number, matrices: number): Definition {
  return byteCopy(`SU${bits}_DU8x16_x${matrices}_LDSM_N`, matrixCopy('ldmatrix', matrices, false), () => ({
    ptx: `ldmatrix.sync.aligned.m8n16.x${matrices}.shared.b8x16.b${bits}x16_p${ROW - 16 * bits}`,
    summary: `A warp loads ${count(matrices, '8×16 tile')} of packed ${bits}-bit elements from shared memory, and widens each to a byte.`,
    packedBits: bits,
  }));
}

/** A move between the lanes' registers, of `length` registers each. */
function exchange(length: number): Pick<CopyOperation, 'kind' | 'thrId' | 'src' | 'ref' | 'registers'> {
  const src = inLaneOrder(length * REGISTER);
  return {
    kind: 'copy',
    thrId: makeLayout(WARP),
    src,
    ref: src,
    registers: { src: words(length), dst: words(length) },
  };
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
  ...[2, 4].map(loadTransposedBytes),
  ...[4, 6].flatMap((bits) => [1, 2, 4].map((matrices) => loadUnpacking(bits, matrices))),
  ...[1, 2, 4].map(storeTransposedBytes),
];
