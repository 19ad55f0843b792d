import { knownType, scalarType, type ScalarType } from './scalar-type.ts';

/** The Python packages that have element types of their own. `bfloat16` is the package that adds that type to NumPy. */
export const FRAMEWORKS = ['numpy', 'torch', 'cupy', 'bfloat16'] as const;
export type Framework = (typeof FRAMEWORKS)[number];

/** One element type under each of its names. */
export interface DataType {
  readonly type: ScalarType;
  /** The C++ spelling that CUTLASS's code uses. */
  readonly cpp: string;
  /** The member of `cutlass_library.DataType`, or empty. */
  readonly library: string;
  /** The class in the CuTe DSL, without `cutlass.`. */
  readonly dsl: string | undefined;
  /** Each framework's attribute names for it, the usual one first. */
  readonly frameworks: Readonly<Record<Framework, readonly string[]>>;
}

const words = (text: string): string[] => text.split(' ').filter(Boolean);

/** CuPy's types are NumPy's own objects. */
function row(cpp: string, library: string, dsl?: string, numpy = '', torch = '', bfloat16 = ''): DataType {
  const frameworks = { numpy: words(numpy), torch: words(torch), cupy: words(numpy), bfloat16: words(bfloat16) };
  return { type: knownType(cpp), cpp, library, dsl, frameworks };
}

export const DATA_TYPES: readonly DataType[] = [
  row('double', 'f64', 'Float64', 'float64 double', 'float64 double'),
  row('float', 'f32', 'Float32', 'float32 single', 'float32 float'),
  row('tfloat32_t', 'tf32', 'TFloat32'),
  row('half_t', 'f16', 'Float16', 'float16 half', 'float16 half'),
  row('bfloat16_t', 'bf16', 'BFloat16', '', 'bfloat16', 'bfloat16'),
  row('float_e4m3_t', 'e4m3', 'Float8E4M3FN', '', 'float8_e4m3fn'),
  row('float_e5m2_t', 'e5m2', 'Float8E5M2', '', 'float8_e5m2'),
  row('float_e3m2_t', 'e3m2', 'Float6E3M2FN'),
  row('float_e2m3_t', 'e2m3', 'Float6E2M3FN'),
  row('float_e2m1_t', 'e2m1', 'Float4E2M1FN'),
  row('float_ue8m0_t', 'ue8m0', 'Float8E8M0FNU', '', 'float8_e8m0fnu'),
  row('float_ue4m3_t', 'ue4m3'),
  row('int128_t', '', 'Int128'),
  row('int64_t', 's64', 'Int64', 'int64', 'int64 long'),
  row('int32_t', 's32', 'Int32', 'int32 intc', 'int32 int'),
  row('int16_t', 's16', 'Int16', 'int16 short', 'int16 short'),
  row('int8_t', 's8', 'Int8', 'int8 byte', 'int8'),
  row('int4b_t', 's4', 'Int4'),
  row('int2b_t', 's2'),
  row('uint128_t', '', 'Uint128'),
  row('uint64_t', 'u64', 'Uint64', 'uint64', 'uint64'),
  row('uint32_t', 'u32', 'Uint32', 'uint32 uintc', 'uint32'),
  row('uint16_t', 'u16', 'Uint16', 'uint16 ushort', 'uint16'),
  row('uint8_t', 'u8', 'Uint8', 'uint8 ubyte', 'uint8'),
  row('uint4b_t', 'u4'),
  row('uint2b_t', 'u2'),
  row('uint1b_t', 'b1'),
  row('bool', '', 'Boolean', 'bool_ bool', 'bool'),
];

export function dataTypeOf(type: ScalarType): DataType | undefined {
  return DATA_TYPES.find((each) => each.type === type);
}

/** `cutlass.NAME` in the CuTe DSL. */
export function dslType(name: string): ScalarType | undefined {
  return DATA_TYPES.find((each) => each.dsl === name)?.type;
}

/** `torch.NAME`, and so on. */
export function frameworkType(framework: Framework, name: string): ScalarType | undefined {
  return DATA_TYPES.find((each) => each.frameworks[framework].includes(name))?.type;
}

const MODULES: ReadonlyMap<string, Framework> = new Map([
  ...FRAMEWORKS.map((name) => [name, name] as const),
  ['np', 'numpy'],
  ['cp', 'cupy'],
]);

/** A type under any of its names: `cutlass::half_t`, `f16`, `cutlass.Float16`, `torch.half`, `np.float16`, `float16`. */
export function typeSpelled(text: string): ScalarType | undefined {
  const path = text.split(/::|\./);
  const name = path[path.length - 1];
  const framework = path.length > 1 ? MODULES.get(path[0]) : undefined;
  if (framework) return frameworkType(framework, name);
  if (!name) return undefined;
  return (
    scalarType(name) ??
    dslType(name) ??
    DATA_TYPES.find((each) => each.library === name)?.type ??
    frameworkType('torch', name)
  );
}
