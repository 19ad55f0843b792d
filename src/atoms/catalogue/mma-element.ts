import { valueOf } from '../../algebra/int.ts';
import { size } from '../../algebra/measure.ts';
import { wideCodec } from '../../numerics/codec.ts';
import { DOUBLE, FLOAT, type ScalarType, scalarType, UINT } from '../../numerics/scalar-type.ts';
import { typeSpelling } from './definition.ts';
import type { MmaOperation, RegisterFile } from './operation.ts';

/** An element type as an MMA's name, its PTX and its register declarations spell it. */
export interface MmaElement {
  readonly type: ScalarType;
  readonly ptx: string;
  readonly register: ScalarType;
}

export const IN_REGISTERS: MmaOperation['sources'] = { a: 'registers', b: 'registers', c: 'registers' };

/** Several numbers in one element. It has the right size, and holds the value of the first only. */
export function severalOf(name: string, part: ScalarType, parts: number): ScalarType {
  const bits = parts * part.bits;
  return { ...part, ...wideCodec(bits, part.round), name, bits };
}

function complex(name: string, doubles: number): MmaElement {
  const type = severalOf(name, DOUBLE, doubles);
  return { type, ptx: 'f64', register: type };
}

function packed(name: string, ptx: string): MmaElement {
  return { type: scalarType(name)!, ptx, register: UINT };
}

export const ELEMENTS = {
  F16: packed('half_t', 'f16'),
  BF16: packed('bfloat16_t', 'bf16'),
  TF32: packed('tfloat32_t', 'tf32'),
  F32: { type: FLOAT, ptx: 'f32', register: FLOAT },
  F64: { type: DOUBLE, ptx: 'f64', register: DOUBLE },
  C64: complex('complex<double>', 2),
  // Gauss's three-multiplication product keeps its three partial sums apart.
  GC64: complex('cute::SM80_8x8x4_GC64C64C64GC64_TN::GaussComplex', 3),
  E4M3: packed('float_e4m3_t', 'e4m3'),
  E5M2: packed('float_e5m2_t', 'e5m2'),
  E3M2: packed('float_e3m2_t', 'e3m2'),
  E2M3: packed('float_e2m3_t', 'e2m3'),
  E2M1: packed('float_e2m1_t', 'e2m1'),
  S32: packed('int32_t', 's32'),
  S8: packed('int8_t', 's8'),
  U8: packed('uint8_t', 'u8'),
  S4: packed('int4_t', 's4'),
  U4: packed('uint4_t', 'u4'),
  U1: packed('uint1_t', 'b1'),
} satisfies Record<string, MmaElement>;

export type ElementCode = keyof typeof ELEMENTS;

export function elementCode(type: ScalarType): ElementCode {
  return (Object.keys(ELEMENTS) as ElementCode[]).find((code) => ELEMENTS[code].type === type)!;
}

export function valuesPerRegister({ type, register }: MmaElement): number {
  return register.bits / type.bits;
}

export function registersFor(element: MmaElement, values: number): RegisterFile {
  return { type: element.register, count: values / valuesPerRegister(element) };
}

const sparseTypes = new Map<string, ScalarType>();

/** `sparse_elem<S, T>`: one stored T stands for S logical elements, each of which counts for its share of the bits. */
export function sparseElement(sparsity: number, stored: ScalarType): ScalarType {
  const name = `sparse_elem<${sparsity}, ${typeSpelling(stored)}>`;
  if (!sparseTypes.has(name)) sparseTypes.set(name, { ...stored, name, bits: stored.bits / sparsity });
  return sparseTypes.get(name)!;
}

/**
 * A sparse MMA's types for A and its metadata, where A's elements take `bits` each. Four bits of metadata choose half of
 * a group: one of two 32-bit elements, two of four 8- or 16-bit ones, or two of four pairs of 4-bit ones.
 */
export function sparseTypesOf(a: ScalarType, bits: number): Record<'a' | 'e', ScalarType> {
  const byte = ELEMENTS.U8.type;
  const group = bits === 32 ? 2 : bits === 4 ? 8 : 4;
  return { a: bits === 4 ? sparseElement(4, byte) : sparseElement(2, a), e: sparseElement(2 * group, byte) };
}

/** What one value of an operand in registers takes of them. In a sparse A, that is its share of what is stored. */
export function valueBits({ registers, shape: [m, n, k], thrId }: MmaOperation, operand: 'a' | 'b' | 'c'): number {
  const { type, count } = registers[operand];
  return (count * type.bits * valueOf(size(thrId))) / { a: m * k, b: n * k, c: m * n }[operand];
}

/** What the user should know before relying on the atom. */
export function warningOf({ caveat, defect }: MmaOperation): string | undefined {
  return caveat
    ? `CuTe accepts these arguments, but the hardware has no such instruction: ${caveat}.`
    : defect?.message;
}
