import { INT, LONG, type ScalarType, UINT, knownType } from '../../../numerics/scalar-type.ts';
import { Scalar, wideScalar } from '../../../tensor/scalar.ts';
import { nthSetBit } from '../../ptx/integer.ts';
import { COMPARISONS, type Family, type Intrinsic, typed } from './device-math.ts';

// CUDA's and GCC's functions of integers.

const [LL, ULL] = [knownType('long long'), knownType('unsigned long long')];

type Exact = (x: bigint, y: bigint, z: bigint) => bigint | number;

/** The result wraps into its type. */
function exact(result: ScalarType, params: readonly ScalarType[], f: Exact): Intrinsic {
  return typed(result, params, (x, y = x, z = x) => {
    const length = Math.max(x.lanes, y.lanes, z.lanes);
    const values = Array.from({ length }, (_, lane) => BigInt(f(x.exact(lane), y.exact(lane), z.exact(lane))));
    return wideScalar(result, values, x.constant && y.constant && z.constant);
  });
}

const digits = (x: bigint, bits: number): string => x.toString(2).padStart(bits, '0');
const trailingZeros = (x: bigint, bits: number): number => bits - 1 - digits(x, bits).lastIndexOf('1');
const magnitude = (x: bigint): bigint => (x < 0n ? -x : x);

const COUNTS: Readonly<Record<string, (x: bigint, bits: number) => number>> = {
  popc: (x) => x.toString(2).replaceAll('0', '').length,
  clz: (x, bits) => `${digits(x, bits)}1`.indexOf('1'),
  ctz: trailingZeros,
  ffs: (x, bits) => (x === 0n ? 0 : trailingZeros(x, bits) + 1),
};

function count(name: string, long: string): Intrinsic {
  const type = long ? ULL : UINT;
  return exact(INT, [type], (x) => COUNTS[name](x, type.bits));
}

const reversal = (type: ScalarType): Intrinsic =>
  exact(type, [type], (x) => BigInt(`0b${[...digits(x, type.bits)].reverse().join('')}`));

function permutation(x: bigint, y: bigint, selector: bigint): bigint {
  const byte = (i: bigint): bigint => ((((y << 32n) | x) >> (8n * ((selector >> (4n * i)) & 7n))) & 255n) << (8n * i);
  return byte(0n) | byte(1n) | byte(2n) | byte(3n);
}

function funnelShift(direction: string, clamps: string): Intrinsic {
  return exact(UINT, [UINT, UINT, UINT], (low, high, shift) => {
    const by = clamps ? (shift < 32n ? shift : 32n) : shift & 31n;
    return ((high << 32n) | low) >> (direction === 'l' ? 32n - by : by);
  });
}

/** The `count` parts of a word, lowest first. */
function partsOf(word: bigint, count: number, signed: boolean): number[] {
  const bits = 32 / count;
  const cut = signed ? BigInt.asIntN : BigInt.asUintN;
  return Array.from({ length: count }, (_, i) => Number(cut(bits, word >> BigInt(i * bits))));
}

/** `__dp4a` and `__dp2a_lo`, which are signed unless they are given an unsigned word. */
function dotProduct(count: number, first: number): Intrinsic {
  return (c) => {
    const type = c.args[0] instanceof Scalar && !c.args[0].type.signed ? UINT : INT;
    return exact(type, [type, type, type], (a, b, sum) => {
      const bytes = partsOf(b, 4, type.signed).slice(first);
      return partsOf(a, count, type.signed).reduce((total, part, i) => total + part * bytes[i], Number(sum));
    })(c);
  };
}

const ON_PARTS: Readonly<Record<string, (x: number, y: number) => number>> = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  neg: (x) => -x,
  abs: Math.abs,
  absdiff: (x, y) => Math.abs(x - y),
  avg: (x, y) => (x + y + Number(x + y >= 0)) >> 1,
  hadd: (x, y) => (x + y) >> 1,
  min: Math.min,
  max: Math.max,
  ...Object.fromEntries(
    Object.entries(COMPARISONS).flatMap(([name, holds]) => [
      [`cmp${name}`, (x: number, y: number) => -holds(x, y)],
      [`set${name}`, (x: number, y: number) => Number(holds(x, y))],
    ]),
  ),
};

/** `__vaddss4` and its kin work on the halves or the bytes of a word. A second `s` saturates. */
function onParts(operation: string, sign: string, saturates: string, parts: string): Intrinsic {
  const [f, count] = [ON_PARTS[operation === 'sad' ? 'absdiff' : operation], Number(parts)];
  const [signed, bits] = [sign !== 'u', 32 / count];
  const least = signed ? -(2 ** (bits - 1)) : 0;
  return exact(UINT, Array<ScalarType>(f.length).fill(UINT), (a, b) => {
    const others = partsOf(b, count, signed);
    const results = partsOf(a, count, signed).map((x, i) => f(x, others[i]));
    if (operation === 'sad') return results.reduce((sum, x) => sum + x);
    const clamp = (x: number): number => (saturates ? Math.min(Math.max(x, least), least + 2 ** bits - 1) : x);
    return results.reduce((word, x, i) => word | ((clamp(x) & (2 ** bits - 1)) << (i * bits)), 0);
  });
}

/** A function of two signed integers, or of two unsigned ones if its name has a `u`. */
function binary(f: (x: bigint, y: bigint, signed: boolean) => bigint, types = [INT, UINT]): Family[1] {
  return (unsigned) => {
    const type = types[unsigned ? 1 : 0];
    return exact(type, [type, type], (x, y) => f(x, y, type.signed));
  };
}

const low24 = (x: bigint, signed: boolean): bigint => (signed ? BigInt.asIntN : BigInt.asUintN)(24, x);
const [smaller, larger] = [(x: bigint, y: bigint) => (x < y ? x : y), (x: bigint, y: bigint) => (x < y ? y : x)];

export const integerFamilies: readonly Family[] = [
  [/^__(popc|clz|ffs)(ll|)$/, count],
  [/^__builtin_(popc|clz|ctz|ffs)(?:ount)?(l*)$/, count],
  [/^__brev(ll|)$/, (long) => reversal(long ? ULL : UINT)],
  [/^__byte_perm$/, () => exact(UINT, [UINT, UINT, UINT], permutation)],
  [/^__fns$/, () => exact(UINT, [UINT, UINT, INT], nthSetBit)],
  [/^__funnelshift_([lr])(c?)$/, funnelShift],
  [/^__dp4a$/, () => dotProduct(4, 0)],
  [/^__dp2a_(lo|hi)$/, (half) => dotProduct(2, half === 'lo' ? 0 : 2)],
  [/^__v(absdiff|add|sub|neg|abs|avg|hadd|min|max|sad|(?:cmp|set)(?:eq|ne|[lg][te]))([su]?)(s?)([24])$/, onParts],
  [/^__(u?)mulhi$/, binary((x, y) => (x * y) >> 32n)],
  [/^__(u?)mul64hi$/, binary((x, y) => (x * y) >> 64n, [LL, ULL])],
  [/^__(u?)mul24$/, binary((x, y, signed) => low24(x, signed) * low24(y, signed))],
  [/^__(u)hadd$/, binary((x, y) => (x + y) >> 1n)],
  [/^__(u?)rhadd$/, binary((x, y) => (x + y + 1n) >> 1n)],
  [/^(u)min$/, binary(smaller)],
  [/^(u)max$/, binary(larger)],
  [/^(u?)llmin$/, binary(smaller, [LL, ULL])],
  [/^(u?)llmax$/, binary(larger, [LL, ULL])],
  [/^__(u?)sad$/, (u) => exact(UINT, u ? [UINT, UINT, UINT] : [INT, INT, UINT], (x, y, z) => magnitude(x - y) + z)],
  [/^(ll?)abs$/, (width) => exact(width === 'l' ? LONG : LL, [LL], magnitude)],
];
