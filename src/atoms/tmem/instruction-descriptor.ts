import { CuteError } from '../../algebra/error.ts';
import { knownType } from '../../numerics/scalar-type.ts';
import { type ElementCode, ELEMENTS } from '../catalogue/mma-element.ts';
import type { MmaOperation } from '../catalogue/operation.ts';
import { type UmmaChoice, type UmmaKind, tmemMma, ummaDepth } from '../catalogue/tmem-mma.ts';

// A `tcgen05.mma` takes its shape and its types in 32 bits:
//   3 saturate, 4-5 type of D, 7-9 of A, 10-12 of B, 13-14 negate A and B, 15-16 A and B are MN-major, 17-22 N / 8, 24-28 M / 16.
// With block scales, 4-5 and 29-30 are the first bytes of B's and of A's factors, 23 is set for UE8M0, and 31 for a K of 96.

const NARROW: readonly (ElementCode | undefined)[] = ['E4M3', 'E5M2', undefined, 'E2M3', 'E3M2', 'E2M1'];

/** For each `.kind`, the types of A and B by their number. */
const KINDS = new Map<string, readonly [UmmaKind, readonly (ElementCode | undefined)[]]>([
  ['kind::f16', ['F16BF16', ['F16', 'BF16']]],
  ['kind::tf32', ['TF32', [undefined, undefined, 'TF32']]],
  ['kind::i8', ['S8', ['U8', 'S8']]],
  ['kind::f8f6f4', ['F8F6F4', NARROW]],
  ['kind::mxf8f6f4', ['MXF8F6F4', NARROW]],
  ['kind::mxf4', ['MXF4', [undefined, 'E2M1']]],
  ['kind::mxf4nvf4', ['MXF4', [undefined, 'E2M1']]],
]);

const SUMS: readonly ElementCode[] = ['F16', 'F32', 'S32'];

/** What the opcode and the other operands say. */
export interface Tcgen05Form extends Pick<UmmaChoice, 'ctas' | 'aInTmem' | 'sparse' | 'shift'> {
  readonly parts: readonly string[];
}

export interface DecodedMma {
  readonly op: MmaOperation;
  /** For A and for B. */
  readonly factorBytes: readonly [number, number];
}

const decoded = new Map<string, DecodedMma | undefined>();

function decode(bits: number, form: Tcgen05Form): DecodedMma | undefined {
  const { parts, ctas } = form;
  const field = (from: number, width = 1): number => (bits >>> from) % 2 ** width;
  const [code, formats] = parts.map((part) => KINDS.get(part)).find((kind) => kind) ?? [];
  const isScaled = parts.includes('block_scale');
  if (!code || parts.includes('ws') || parts.includes('ashift') || (isScaled && field(31))) return undefined;
  const [a, b, sum] = [
    formats?.[field(7, 3)],
    formats?.[field(10, 3)],
    isScaled ? 'F32' : SUMS.at(field(4, 2)),
  ] as const;
  const [m, n] = [16 * field(24, 5), 8 * field(17, 6)];
  if (!a || !b || !sum || ![64, 128].includes(m / ctas) || n < 8 || n > 256) {
    throw new CuteError(
      `the instruction descriptor 0x${bits.toString(16)} gives M = ${m}, N = ${n} and the types ${field(7, 3)}, ${field(10, 3)} and ${field(4, 2)}, which ${parts.join('.')} does not have`,
    );
  }
  const [, factors, block = 32] = /scale_vec::(\d)X|block(\d+)/.exec(parts.join()) ?? [];
  const name = parts.join('.');
  const op = tmemMma(
    { name, family: name, args: [] },
    {
      ...form,
      code,
      a: ELEMENTS[a].type,
      b: ELEMENTS[b].type,
      sum: ELEMENTS[sum].type,
      m,
      n,
      majors: { a: field(15) ? 'MN' : 'K', b: field(16) ? 'MN' : 'K' },
      negated: { a: field(13) > 0, b: field(14) > 0 },
      saturates: !isScaled && field(3) > 0,
      scale: isScaled
        ? {
            type: knownType(field(23) ? 'float_ue8m0_t' : 'float_ue4m3_t'),
            vector: factors ? ummaDepth(code) / Number(factors) : Number(block),
          }
        : undefined,
    },
  );
  return { op, factorBytes: [field(29, 2), field(4, 2)] };
}

/** Undefined for a form that is not modelled. */
export function decodeInstructionDescriptor(bits: number, form: Tcgen05Form): DecodedMma | undefined {
  const key = [bits, form.aInTmem, form.shift, ...form.parts].join();
  if (!decoded.has(key)) decoded.set(key, decode(bits, form));
  return decoded.get(key);
}
