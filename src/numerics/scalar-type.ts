import { type Codec, integerCodec, wideCodec } from './codec.ts';
import { type FloatFormat, floatCodec, SINGLE_CODEC } from './float-format.ts';

/** An element type. There is one object for each, so `===` is `std::is_same`. */
export interface ScalarType extends Codec {
  readonly kind: 'scalar';
  /** The C++ spelling, without a namespace. */
  readonly name: string;
  /** `cute::sizeof_bits`. */
  readonly bits: number;
  readonly category: 'bool' | 'integer' | 'float';
  readonly signed: boolean;
  /** The fields of a float that is no wider than `float`. */
  readonly format: FloatFormat | undefined;
  /** Of an enum or a bit-field: the integer type that holds it. */
  readonly underlying?: ScalarType;
  /** Of an enum, whose name does not tell it from others. */
  readonly identity?: string;
}

const types = new Map<string, ScalarType>();

function scalar(
  name: string,
  bits: number,
  category: ScalarType['category'],
  signed: boolean,
  codec: Codec,
  format?: FloatFormat,
): ScalarType {
  return {
    kind: 'scalar',
    name,
    bits,
    category,
    signed,
    format,
    round: codec.round,
    encode: codec.encode,
    decode: codec.decode,
    underlying: undefined,
    identity: undefined,
  };
}

function define(type: ScalarType, ...aliases: string[]): ScalarType {
  for (const name of [type.name, ...aliases]) types.set(name, type);
  return type;
}

function signed(bits: number, name: string, ...aliases: string[]): ScalarType {
  return define(scalar(name, bits, 'integer', true, integerCodec(bits, true)), ...aliases);
}

function unsigned(bits: number, name: string, ...aliases: string[]): ScalarType {
  return define(scalar(name, bits, 'integer', false, integerCodec(bits, false)), ...aliases);
}

function float(bits: number, format: FloatFormat, name: string, ...aliases: string[]): ScalarType {
  return define(scalar(name, bits, 'float', format.signed, floatCodec(format), format), ...aliases);
}

function ieee(exponentBits: number, mantissaBits: number): FloatFormat {
  return { exponentBits, mantissaBits, signed: true, specials: 'ieee', rounding: 'even', saturates: false };
}

function saturating(exponentBits: number, mantissaBits: number, specials: FloatFormat['specials']): FloatFormat {
  return { ...ieee(exponentBits, mantissaBits), specials, saturates: true };
}

const truth = (value: number): number => (value === 0 ? 0 : 1);

// CUTLASS's bin1_t is plain bool, eight bits wide; the one-bit type is uint1b_t.
export const BOOL = define(scalar('bool', 8, 'bool', false, { round: truth, encode: truth, decode: truth }), 'bin1_t');

// The data model is that of x86-64 Linux: char is signed, and long is 64 bits wide.
export const CHAR = signed(8, 'char');
signed(8, 'signed char', 'int8_t', 'int_least8_t', 'int_fast8_t');
unsigned(8, 'unsigned char', 'uint8_t', 'uint_least8_t', 'uint_fast8_t');
signed(16, 'short', 'int16_t', 'int_least16_t');
unsigned(16, 'unsigned short', 'uint16_t', 'uint_least16_t', 'ushort');
export const INT = signed(32, 'int', 'int32_t', 'int_least32_t');
export const UINT = unsigned(32, 'unsigned int', 'uint32_t', 'uint_least32_t', 'uint');
export const LONG = signed(64, 'long', 'int64_t', 'int_least64_t', 'intmax_t', 'intptr_t', 'ptrdiff_t', 'ssize_t');
export const ULONG = unsigned(
  64,
  'unsigned long',
  'uint64_t',
  'uint_least64_t',
  'uintmax_t',
  'uintptr_t',
  'size_t',
  'ulong',
);
define(LONG, 'int_fast16_t', 'int_fast32_t', 'int_fast64_t');
define(ULONG, 'uint_fast16_t', 'uint_fast32_t', 'uint_fast64_t');
signed(64, 'long long');
unsigned(64, 'unsigned long long');
signed(128, 'int128_t', '__int128_t', '__int128');
unsigned(128, 'uint128_t');
unsigned(256, 'uint256_t');

unsigned(1, 'uint1b_t', 'uint1_t');
for (const bits of [2, 4, 6]) {
  signed(bits, `int${bits}b_t`, `int${bits}_t`);
  unsigned(bits, `uint${bits}b_t`, `uint${bits}_t`);
}

export const FLOAT = define(scalar('float', 32, 'float', true, SINGLE_CODEC, ieee(8, 23)));
export const DOUBLE = define(scalar('double', 64, 'float', true, wideCodec(64, Number)));
export const HALF = float(16, ieee(5, 10), 'half_t');
export const BFLOAT = float(16, ieee(8, 7), 'bfloat16_t');
export const TFLOAT = float(32, { ...ieee(8, 10), rounding: 'away', padding: 13 }, 'tfloat32_t');
float(8, saturating(4, 3, 'nan'), 'float_e4m3_t');
float(8, saturating(5, 2, 'ieee'), 'float_e5m2_t');
float(6, saturating(2, 3, 'none'), 'float_e2m3_t');
float(6, saturating(3, 2, 'none'), 'float_e3m2_t');
float(4, saturating(2, 1, 'none'), 'float_e2m1_t');
float(8, { ...saturating(4, 3, 'nan'), signed: false }, 'float_ue4m3_t');
float(8, { ...saturating(8, 0, 'nan'), signed: false, rounding: 'up' }, 'float_ue8m0_t');

// These hold the same numbers. Their names tell TMA and tcgen05 that shared memory pads each value to a byte.
float(4, saturating(2, 1, 'none'), 'float_e2m1_unpacksmem_t');
for (const [name, format] of [
  ['e2m3', saturating(2, 3, 'none')],
  ['e3m2', saturating(3, 2, 'none')],
] as const) {
  float(6, format, `float_${name}_unpacksmem_t`);
  float(8, format, `float_${name}_unpack8bits_t`);
}

// A type-erased float gets its format from an instruction descriptor at run time, so its value is its bit pattern.
for (const bits of [4, 6, 8]) unsigned(bits, `type_erased_dynamic_float${bits}_t`);
for (const bits of [4, 6]) unsigned(bits, `type_erased_dynamic_float${bits}_unpacksmem_t`);

// CUDA's own types have the same formats as CUTLASS's, but are other types to the compiler.
float(16, ieee(5, 10), '__half', 'half');
float(16, ieee(8, 7), '__nv_bfloat16', 'nv_bfloat16');
float(8, saturating(4, 3, 'nan'), '__nv_fp8_e4m3');
float(8, saturating(5, 2, 'ieee'), '__nv_fp8_e5m2');

const names: readonly string[] = [...types.keys()];

export function scalarType(name: string): ScalarType | undefined {
  return types.get(name);
}

/** For a name that the source spells out, where a miss is a bug. */
export function knownType(name: string): ScalarType {
  const type = types.get(name);
  if (!type) throw new RangeError(`There is no element type ${name}.`);
  return type;
}

/** Every name that `scalarType` takes, aliases included. */
export function scalarTypeNames(): readonly string[] {
  return names;
}

/** `cute::uint_bit_t`. */
export function unsignedOfBits(bits: number): ScalarType | undefined {
  return types.get(`uint${bits}_t`);
}

/** `cute::int_bit_t`, which has no 6-bit and no 128-bit case. */
export function signedOfBits(bits: number): ScalarType | undefined {
  return bits === 6 || bits === 128 ? undefined : types.get(`int${bits}_t`);
}
