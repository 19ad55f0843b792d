import { wideCodec } from '../../numerics/codec.ts';
import { DOUBLE, FLOAT, type ScalarType, scalarType, UINT } from '../../numerics/scalar-type.ts';
import type { RegisterFile } from './operation.ts';

/** An element type as an MMA's name, its PTX and its register declarations spell it. */
export interface MmaElement {
  readonly type: ScalarType;
  readonly ptx: string;
  readonly register: ScalarType;
}

/** Several doubles in one element. It has the right size, and holds values on the real axis only. */
function complex(name: string, doubles: number): MmaElement {
  const bits = doubles * DOUBLE.bits;
  const type: ScalarType = { ...DOUBLE, ...wideCodec(bits, DOUBLE.round), name, bits };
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
  S32: packed('int32_t', 's32'),
  S8: packed('int8_t', 's8'),
  U8: packed('uint8_t', 'u8'),
  S4: packed('int4_t', 's4'),
  U4: packed('uint4_t', 'u4'),
  U1: packed('uint1_t', 'b1'),
} satisfies Record<string, MmaElement>;

export type ElementCode = keyof typeof ELEMENTS;

export function valuesPerRegister({ type, register }: MmaElement): number {
  return register.bits / type.bits;
}

export function registersFor(element: MmaElement, values: number): RegisterFile {
  return { type: element.register, count: values / valuesPerRegister(element) };
}
