import { type ScalarType, scalarType } from '../numerics/scalar-type.ts';

/** CUTLASS's short names for element types, and the C++ type that each stands for. */
const SPELLINGS = {
  f32: 'float',
  f16: 'half_t',
  bf16: 'bfloat16_t',
  tf32: 'tfloat32_t',
  f64: 'double',
  e4m3: 'float_e4m3_t',
  e5m2: 'float_e5m2_t',
  s8: 'int8_t',
  u8: 'uint8_t',
  s32: 'int32_t',
} as const;

export type ElementName = keyof typeof SPELLINGS;

export const ELEMENT_NAMES = Object.keys(SPELLINGS) as ElementName[];

/** The type's name in `namespace cute`. */
export function elementSpelling(name: ElementName): string {
  return SPELLINGS[name];
}

export function elementType(name: ElementName): ScalarType {
  return scalarType(SPELLINGS[name])!;
}

const CUDA_TYPES: Readonly<Record<string, ElementName>> = {
  __half: 'f16',
  __nv_bfloat16: 'bf16',
  __nv_fp8_e4m3: 'e4m3',
  __nv_fp8_e5m2: 'e5m2',
};

export function elementName(type: { readonly name: string }): ElementName | undefined {
  return ELEMENT_NAMES.find((name) => elementType(name).name === type.name) ?? CUDA_TYPES[type.name];
}
