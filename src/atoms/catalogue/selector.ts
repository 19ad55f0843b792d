import { CuteError } from '../../algebra/error.ts';
import { valueOf } from '../../algebra/int.ts';
import { size } from '../../algebra/measure.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { findOperation } from './catalogue.ts';
import { anyOf, typeSpelling } from './definition.ts';
import { majorValue } from './enumeration.ts';
import { ELEMENTS, elementCode } from './mma-element.ts';
import type { CopyOperation, Major, MmaOperation, OpArgument } from './operation.ts';
import { type UmmaKind, ummaName } from './tmem-mma.ts';
import { COMMON_WGMMA_N, WGMMA_TYPES, wgmmaDepth, wgmmaName, wgmmaTransposes, wgmmaWidths } from './warpgroup-mma.ts';

export interface MmaRequest {
  readonly a: ScalarType;
  readonly b: ScalarType;
  readonly c: ScalarType;
  /** M, N, K. */
  readonly tile: readonly number[];
  readonly majors: Readonly<Record<'a' | 'b', Major>>;
  /** The template arguments after the majors. */
  readonly rest?: readonly OpArgument[];
}

export interface WgmmaChoice {
  readonly aInRegisters: boolean;
  readonly sparse?: boolean;
  /** Whether N may be any that the hardware has, as under `CUTE_SM90_EXTENDED_MMA_SHAPES_ENABLED`. */
  readonly extended?: boolean;
}

function noInstruction(instruction: string, { a, b, c }: MmaRequest): string {
  return `no ${instruction} multiplies ${typeSpelling(a)} by ${typeSpelling(b)} into ${typeSpelling(c)}`;
}

/** `ss_op_selector` and its kin: the widest wgmma that divides the tile. */
export function selectWgmma(
  request: MmaRequest,
  { aInRegisters, sparse = false, extended = false }: WgmmaChoice,
): MmaOperation {
  const { tile, majors, rest = [] } = request;
  const [a, b, sum] = [request.a, request.b, request.c].map(elementCode);
  if (!WGMMA_TYPES.some(({ inputs, sums }) => inputs.includes(a) && inputs.includes(b) && sums.includes(sum))) {
    const inputs = WGMMA_TYPES.flatMap((family) => family.inputs.map((code) => typeSpelling(ELEMENTS[code].type)));
    throw new CuteError(`${noInstruction('wgmma', request)}. Its inputs are ${anyOf(inputs)}`);
  }
  [64, 8, wgmmaDepth({ a, sparse })].forEach((step, mode) => {
    if (!(tile[mode] > 0 && tile[mode] % step === 0))
      throw new CuteError(`the tile's ${'MNK'[mode]} is ${tile[mode]}, and this wgmma needs a multiple of ${step}`);
  });
  if (!wgmmaTransposes(a) && (majors.a !== 'K' || majors.b !== 'K'))
    throw new CuteError(
      `only 16-bit operands can be MN-major, so ${typeSpelling(request.a)} must be K-major in A and B`,
    );
  const n = Math.max(...(extended ? wgmmaWidths(sum) : COMMON_WGMMA_N).filter((width) => tile[1] % width === 0));
  const name = wgmmaName({ n, a, b, sum, aInRegisters, sparse, saturates: false });
  const leading = wgmmaTransposes(a) ? [majors.a, majors.b].map(majorValue) : [];
  return findOperation(name, [...leading, ...rest]) as MmaOperation;
}

/** The `tcgen05.mma` without block scales whose kind fits A's type, and whose M and N are the tile's. */
export function selectUmma(request: MmaRequest, ctas: number, aInTmem: boolean): MmaOperation {
  const { a, b, c, tile, majors, rest = [] } = request;
  const byWidth: Readonly<Record<number, UmmaKind>> = { 32: 'TF32', 16: 'F16BF16' };
  const kind = a.category === 'integer' ? 'S8' : (byWidth[a.bits] ?? 'F8F6F4');
  if (a.bits > 8 && a !== b) throw new CuteError(`${noInstruction('tcgen05.mma', request)}: give A and B one type`);
  const args = [a, b, c, tile[0], tile[1], majorValue(majors.a), majorValue(majors.b), ...(kind === 'S8' ? [] : rest)];
  return findOperation(ummaName(kind, ctas, aInTmem ? 'TS' : 'SS'), args) as MmaOperation;
}

/** `TMEM::op_repeater`: the most repeats of a TMEM load or store that divide a lane's `bits`. */
export function repeatTmemCopy(op: CopyOperation, bits: number): CopyOperation {
  if (!op.valId || !/b1x(_16b)?$/.test(op.name))
    throw new CuteError(`expected a 1x TMEM load or store, but got ${op.name}`);
  const once = valueOf(size(op.valId, 0));
  for (let repeats = 128; repeats >= 1; repeats /= 2) {
    const found = bits % (once * repeats) === 0 ? findOperation(op.name.replace('b1x', `b${repeats}x`)) : undefined;
    if (found) return found as CopyOperation;
  }
  throw new CuteError(`${op.name} takes ${once} bits of each lane, which does not divide ${bits}`);
}

export interface EpilogueTile {
  /** What one warp has of the accumulator. */
  readonly lanes: number;
  readonly columns: number;
  readonly accumulatorBits: number;
  readonly outputBits: number;
  readonly outputIsMMajor: boolean;
}

/** `sm100_get_tmem_load_op`: the load whose registers suit the widest store of the output to shared memory. */
export function selectTmemLoad({
  lanes,
  columns,
  accumulatorBits,
  outputBits,
  outputIsMMajor,
}: EpilogueTile): CopyOperation {
  // For 16 lanes and for 32: the shape for an N-major output, and that for an M-major one.
  const shapes: Readonly<Record<string, string>> = {
    '32 32': '16dp128b 16dp256b 32dp32b 32dp32b',
    '32 16': '16dp256b 16dp256b 32dp32b 16dp256b',
    '32 8': '16dp32b 16dp256b 32dp32b 32dp32b',
    '32 6': '  32dp32b 32dp32b',
    '32 4': '  32dp32b 32dp32b',
    '16 16': '16dp128b 16dp128b 32dp32b 16dp128b',
  };
  const shape =
    shapes[`${accumulatorBits} ${outputBits}`]?.split(' ')[2 * [16, 32].indexOf(lanes) + Number(outputIsMMajor)];
  if (!shape)
    throw new CuteError(
      `CUTLASS has no TMEM load for ${lanes} lanes of ${accumulatorBits}-bit sums and a ${outputBits}-bit output`,
    );
  const once = findOperation(`SM100_TMEM_LOAD_${shape}1x${accumulatorBits === 16 ? '_16b' : ''}`) as CopyOperation;
  return repeatTmemCopy(once, columns * accumulatorBits);
}
