import { describe, expect, test } from 'vitest';
import { FLOAT, scalarType, scalarTypeNames, signedOfBits, unsignedOfBits } from '../../src/numerics/scalar-type.ts';
import { referenceRows } from '../support/reference.ts';

const type = (name: string) => scalarType(name)!;

describe('names', () => {
  test.each([
    ['int8_t', 'signed char', 8],
    ['size_t', 'unsigned long', 64],
    ['int64_t', 'long', 64],
    ['long long', 'long long', 64],
    ['bin1_t', 'bool', 8],
    ['uint1_t', 'uint1b_t', 1],
    ['int4_t', 'int4b_t', 4],
    ['half', '__half', 16],
    ['tfloat32_t', 'tfloat32_t', 32],
    ['float_e3m2_t', 'float_e3m2_t', 6],
  ])('%s is %s, of %i bits', (alias, name, bits) => {
    expect(type(alias)).toBe(type(name));
    expect(type(alias)).toMatchObject({ name, bits });
  });

  test.each(['void', 'constructor', ''])('"%s" is no type', (name) => expect(scalarType(name)).toBeUndefined());

  test('integers by width', () => {
    const widths = Array.from({ length: 513 }, (_, bits) => bits);
    expect(widths.flatMap((bits) => unsignedOfBits(bits)?.bits ?? [])).toEqual([1, 2, 4, 6, 8, 16, 32, 64, 128, 256]);
    expect(widths.flatMap((bits) => signedOfBits(bits)?.bits ?? [])).toEqual([2, 4, 8, 16, 32, 64]);
  });
});

describe('rounding and bit patterns', () => {
  test.each([
    ['bool', 0.25, 1, 1],
    ['int', -2.9, -2, 0xfffffffe],
    ['int', 2 ** 31, -(2 ** 31), 0x80000000],
    ['unsigned int', -1, 2 ** 32 - 1, 0xffffffff],
    ['uint8_t', 2 ** 40 + 257, 1, 1],
    ['int4_t', 9, -7, 9],
    ['float', 0.1, Math.fround(0.1), 0x3dcccccd],
    ['half_t', 2049, 2048, 0x6800],
    ['half_t', 2051, 2052, 0x6802],
    ['half_t', 65519, 65504, 0x7bff],
    ['half_t', -65520, -Infinity, 0xfc00],
    ['half_t', -(2 ** -25), -0, 0x8000],
    ['half_t', 1.5 * 2 ** -24, 2 ** -23, 2],
    ['half_t', NaN, NaN, 0x7fff],
    ['bfloat16_t', 257, 256, 0x4380],
    ['tfloat32_t', -2049, -2050, 0xc5002000],
    ['float_e4m3_t', Infinity, 448, 0x7e],
    ['float_e5m2_t', -1e9, -57344, 0xfb],
    ['float_e2m1_t', 2.5, 2, 4],
    ['float_e2m1_t', NaN, 6, 7],
    ['float_ue4m3_t', -1, 1, 0x38],
    ['float_ue8m0_t', 1.01, 2, 128],
    ['float_ue8m0_t', 0, 2 ** -127, 0],
    ['float_ue8m0_t', Infinity, NaN, 0xff],
  ])('%s(%d) is %d', (name, input, rounded, bits) => {
    expect(type(name).round(input)).toBe(rounded);
    expect(type(name).encode(rounded)).toBe(bits);
    expect(type(name).decode(bits)).toBe(rounded);
  });

  test.each([
    ['long', -0.5, 0],
    ['long', -(2 ** 53), -(2 ** 53)],
    ['long', 2 ** 64 + 4096, 4096],
    ['size_t', -4096, 2 ** 64 - 4096],
    ['double', 0.1, 0.1],
  ])('%s(%d) is %d, and has no 32-bit pattern', (name, input, rounded) => {
    expect(type(name).round(input)).toBe(rounded);
    expect(() => type(name).encode(rounded)).toThrow(/64-bit/);
  });

  const narrow = [...new Set(scalarTypeNames().map(type))].filter((t) => t.bits <= 16 && t.category !== 'bool');

  test.each(narrow)('every finite pattern of $name survives decode, round and encode', (t) => {
    const usedBits = t.format ? t.format.exponentBits + t.format.mantissaBits + Number(t.signed) : t.bits;
    const patterns = Array.from({ length: 2 ** usedBits }, (_, bits) => bits);
    const finite = patterns.filter((bits) => Number.isFinite(t.decode(bits)));
    expect(finite.length).toBeGreaterThan(0.9 * patterns.length);
    expect(finite.filter((bits) => t.encode(t.round(t.decode(bits))) !== bits)).toEqual([]);
  });

  test(`floats round as CUTLASS's constructors do`, () => {
    const rows = referenceRows('numerics.jsonl').filter(
      (row) => row.round === (row.to === 'tfloat32_t' ? 'round_half_ulp_truncate' : 'round_to_nearest'),
    );
    const wrong = rows.filter((row) => {
      const { round, encode, decode } = type(row.to);
      const rounded = round(FLOAT.decode(Number(row.f32)));
      return !Object.is(rounded, FLOAT.decode(Number(row.back))) || !Object.is(decode(encode(rounded)), rounded);
    });
    expect(rows.length).toBeGreaterThan(0);
    expect(wrong).toEqual([]);
  });
});
