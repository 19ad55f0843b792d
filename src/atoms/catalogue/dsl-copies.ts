import { count } from '../../algebra/format.ts';
import { Layout } from '../../algebra/layout.ts';
import { findOperation } from './catalogue.ts';
import type { CopyOperation } from './operation.ts';
import { rowAddresses } from './warp-copy.ts';
import { type DslCall, type DslOperation, type DslParameter, dslOperation, memberParameter } from './dsl-signature.ts';

const copyNamed = (name: string): CopyOperation => findOperation(name) as CopyOperation;

interface MatrixForm {
  readonly transposed: boolean;
  readonly matrices: number;
  readonly unpacked: number | null;
}

function matrixCopy(
  name: string,
  allowed: { transpose: readonly boolean[]; matrices: readonly number[]; unpacks?: boolean },
  build: (form: MatrixForm, call: DslCall) => CopyOperation,
): DslOperation {
  const parameters: DslParameter[] = [
    { name: 'transpose', choices: allowed.transpose, fallback: false },
    { name: 'num_matrices', choices: allowed.matrices, fallback: 1 },
    { name: 'unpack_bits', choices: allowed.unpacks ? [null, 4, 6] : [null], fallback: null },
  ];
  return dslOperation(`warp.${name}`, parameters, (call) =>
    build(
      { transposed: call.get('transpose'), matrices: call.get('num_matrices'), unpacked: call.get('unpack_bits') },
      call,
    ),
  );
}

function halves(prefix: string, instruction: string, { transposed, matrices }: MatrixForm): CopyOperation {
  return copyNamed(
    transposed ? `${prefix}_U16x${2 * matrices}_${instruction}_T` : `${prefix}_U32x${matrices}_${instruction}_N`,
  );
}

function unpacking(op: CopyOperation, bits: number | null, call: DslCall): CopyOperation {
  if (bits === null) return op;
  return {
    ...op,
    ...call.identity,
    ptx: op.ptx.replace(/b8$/, `b8x16.b${bits}x16_p${128 - 16 * bits}`),
    summary: `${op.summary} In shared memory each element has ${bits} bits, and each row is padded to 16 bytes.`,
    packedBits: bits,
  };
}

/** `ldmatrix.m16n16.trans` as it stands: a register holds four neighbouring rows of column l / 4, or of l / 4 + 8. */
function squareTiles({ matrices: tiles, unpacked }: MatrixForm, call: DslCall): CopyOperation {
  const [extent, stride] = tiles > 1 ? [[tiles], [2048]] : [[], []];
  // prettier-ignore
  const held = new Layout([[4, 8], [8, 4, 2, ...extent]], [[512, 8], [1, 128, 64, ...stride]]);
  const op: CopyOperation = {
    ...copyNamed(`SM100_U8x${8 * tiles}_LDSM_T`),
    ...call.identity,
    summary: `A warp loads ${count(tiles, 'transposed 16×16 tile')} of bytes from shared memory.`,
    src: rowAddresses(2 * tiles),
    dst: held,
    ref: held,
  };
  return unpacking(op, unpacked, call);
}

/** The DSL's name for each shape, CuTe's, and its most repeats. */
const TMEM_SHAPES = [
  ['16x64b', '16dp64b', 128],
  ['16x128b', '16dp128b', 64],
  ['16x256b', '16dp256b', 32],
  ['16x32bx2', '16dp32b', 128],
  ['32x32b', '32dp32b', 128],
] as const;

function tmemCopy(loads: boolean, [shape, own, most]: (typeof TMEM_SHAPES)[number]): DslOperation {
  const repeats = Array.from({ length: Math.log2(most) + 1 }, (_item, i) => `x${2 ** i}`).join(' ');
  const packing = loads
    ? memberParameter('pack', 'tcgen05.Pack', 'NONE PACK_16b_IN_32b', 'NONE')
    : memberParameter('unpack', 'tcgen05.Unpack', 'NONE UNPACK_32b_IN_16b', 'NONE');
  const repeat = memberParameter('repeat', 'tcgen05.Repetition', repeats, loads ? 'x1' : undefined);
  return dslOperation(`tcgen05.${loads ? 'Ld' : 'St'}${shape}Op`, [repeat, packing], (call) => {
    const suffix = `${call.get<string>('repeat').slice(1)}x${call.get(packing.name) === 'NONE' ? '' : '_16b'}`;
    return copyNamed(`SM100_TMEM_${loads ? 'LOAD' : 'STORE'}_${own}${suffix}`);
  });
}

const BLOCK_SHAPES = {
  '128x256b': '128dp256bit',
  '128x128b': '128dp128bit',
  '4x256b': '4dp256bit',
  '4x32x128b': '4x32dp128bit',
  '2x64x128b0213': '2x64dp128bitlw0213',
  '2x64x128b0123': '2x64dp128bitlw0123',
};

const [EITHER, ONLY_TRANSPOSED, ANY_COUNT] = [[false, true], [true], [1, 2, 4]];

export const DSL_COPIES: readonly DslOperation[] = [
  matrixCopy('LdMatrix8x8x16bOp', { transpose: EITHER, matrices: ANY_COUNT }, (form) => halves('SM75', 'LDSM', form)),
  matrixCopy('LdMatrix8x16x8bOp', { transpose: [false], matrices: ANY_COUNT, unpacks: true }, (form) =>
    form.unpacked
      ? copyNamed(`SM100_SU${form.unpacked}_DU8x16_x${form.matrices}_LDSM_N`)
      : halves('SM75', 'LDSM', form),
  ),
  matrixCopy('LdMatrix16x8x8bOp', { transpose: ONLY_TRANSPOSED, matrices: [2, 4], unpacks: true }, (form, call) =>
    unpacking(copyNamed(`SM100_U8x${4 * form.matrices}_LDSM_T`), form.unpacked, call),
  ),
  matrixCopy('LdMatrix16x16x8bOp', { transpose: ONLY_TRANSPOSED, matrices: [1, 2], unpacks: true }, squareTiles),
  matrixCopy('StMatrix8x8x16bOp', { transpose: EITHER, matrices: ANY_COUNT }, (form) => halves('SM90', 'STSM', form)),
  matrixCopy('StMatrix16x8x8bOp', { transpose: ONLY_TRANSPOSED, matrices: ANY_COUNT }, (form) =>
    copyNamed(`SM100_U8x${4 * form.matrices}_STSM_T`),
  ),
  ...[true, false].flatMap((loads) => TMEM_SHAPES.map((shape) => tmemCopy(loads, shape))),
  ...Object.entries(BLOCK_SHAPES).map(([shape, own]) =>
    dslOperation(`tcgen05.Cp${shape}Op`, [memberParameter('cta_group', 'tcgen05.CtaGroup', 'ONE TWO')], (call) =>
      copyNamed(`SM100_UTCCP_${own}_${call.get('cta_group') === 'TWO' ? 2 : 1}cta`),
    ),
  ),
];
