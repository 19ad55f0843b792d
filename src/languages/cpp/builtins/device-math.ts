import { collapse, laneOf, mapLanes } from '../../../algebra/lanes.ts';
import { REAL_FUNCTIONS } from '../../../numerics/real-functions.ts';
import { rangeOf } from '../../../numerics/round-style.ts';
import {
  type Rounding,
  TO_WHOLE,
  fusedMultiplyAdd,
  isArithmetic,
  roundTo,
  roundedOperation,
} from '../../../numerics/rounding.ts';
import { BOOL, DOUBLE, FLOAT, INT, LONG, type ScalarType, knownType } from '../../../numerics/scalar-type.ts';
import { Scalar, convertScalar, wideScalar } from '../../../tensor/scalar.ts';
import { asScalar } from '../../../machine/conversion.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import type { Call } from '../../../cute/builtin.ts';

// CUDA's functions of floating-point numbers. Their names are regular, so each family is one pattern. The approximate
// ones, such as `__expf`, give the rounded exact value, which a GPU misses by a few units in the last place.

export type Intrinsic = (c: Call) => Value;
export type Family = readonly [RegExp, (...parts: string[]) => Intrinsic | undefined];

const LONG_LONG = knownType('long long');

/** The types, as the names of intrinsics spell them. */
const TYPES: Readonly<Record<string, ScalarType>> = {
  ...Object.fromEntries(['float', 'double', 'half', 'int', 'uint', 'short', 'ushort'].map((n) => [n, knownType(n)])),
  bfloat16: knownType('nv_bfloat16'),
  char: knownType('signed char'),
  uchar: knownType('unsigned char'),
  ll: LONG_LONG,
  longlong: LONG_LONG,
  ull: knownType('unsigned long long'),
};
const TYPE = `(${Object.keys(TYPES).join('|')})`;

/** Converts the arguments to the types of the parameters. An unknown one makes the result unknown. */
export function typed(result: ScalarType, params: readonly ScalarType[], f: (...args: Scalar[]) => Scalar): Intrinsic {
  return (c) => {
    const unknown = c.args.find((arg) => arg instanceof Unknown);
    if (unknown) return new Unknown(unknown.cause, result);
    if (result.bits === 16) c.m.probe?.rounded?.(result);
    return f(...params.map((type, i) => convertScalar(c.scalar(i), type)));
  };
}

type Real = (x: number, y: number, z: number) => number;

/** `f` rounds its own result. */
function lanewise(result: ScalarType, params: readonly ScalarType[], f: Real): Intrinsic {
  return typed(result, params, (x, y = x, z = x) => {
    const at = (lane: number): number => f(laneOf(x.data, lane), laneOf(y.data, lane), laneOf(z.data, lane));
    const values = new Float64Array(Math.max(x.lanes, y.lanes, z.lanes));
    for (let lane = 0; lane < values.length; lane++) values[lane] = at(lane);
    return new Scalar(result, collapse(values));
  });
}

const alike = (type: ScalarType, count: number): ScalarType[] => Array<ScalarType>(count).fill(type);

const rounded = (type: ScalarType, f: Real): Intrinsic =>
  lanewise(type, alike(type, f.length), (x, y, z) => roundTo(type, f(x, y, z)));

/** Picks the overload for the type of the first argument that passes the test. */
function overloaded(test: (type: ScalarType) => boolean, otherwise: ScalarType, make: (type: ScalarType) => Intrinsic) {
  return (c: Call): Value => {
    const types = c.args.flatMap((arg) => (arg instanceof Unknown ? arg.type : asScalar(arg)?.type) ?? []);
    return make(types.find(test) ?? otherwise)(c);
  };
}

const ofHalves = (make: (type: ScalarType) => Intrinsic): Intrinsic =>
  overloaded(({ category, bits }) => category === 'float' && bits === 16, TYPES.half, make);

/** Unlike a cast, these saturate at the range of a narrow integer too. */
function toInteger(from: ScalarType, to: ScalarType, whole: (x: number) => number): Intrinsic {
  const [least, greatest] = rangeOf(to);
  const held = (x: number): number => Math.min(Math.max(whole(x), least), greatest);
  return typed(to, [from], ({ data }) => convertScalar(new Scalar(from, mapLanes(data, held)), to));
}

function conversion(source: string, target: string, mode = 'rn'): Intrinsic | undefined {
  const [from, to, rounding] = [TYPES[source], TYPES[target], mode as Rounding];
  // `__half2half2` and `__bfloat162bfloat162` make pairs.
  if (from === to) return undefined;
  if (to.category !== 'float') return toInteger(from, to, TO_WHOLE[rounding]);
  return typed(to, [from], (x) => {
    const error = (lane: number): number => (x.wide ? Number(x.exact(lane) - BigInt(laneOf(x.data, lane))) : 0);
    const values = Float64Array.from({ length: x.lanes }, (_, i) => roundTo(to, laneOf(x.data, i), rounding, error(i)));
    return new Scalar(to, collapse(values));
  });
}

const scratch = new DataView(new ArrayBuffer(8));

function reinterpretation(source: string, target: string): Intrinsic | undefined {
  const [from, to] = [TYPES[source], TYPES[target]];
  if (from.bits !== to.bits) return undefined;
  if (from.bits <= 32) return lanewise(to, [from], (x) => to.decode(from.encode(x)));
  const bitsOf = (x: number): bigint => (scratch.setFloat64(0, x), scratch.getBigInt64(0));
  const doubleOf = (bits: bigint): number => (scratch.setBigInt64(0, bits), scratch.getFloat64(0));
  return typed(to, [from], (x) => {
    const lanes = Array.from({ length: x.lanes }, (_, lane) => lane);
    if (from === DOUBLE)
      return wideScalar(
        to,
        lanes.map((lane) => bitsOf(laneOf(x.data, lane))),
      );
    return new Scalar(to, collapse(Float64Array.from(lanes, (lane) => doubleOf(x.exact(lane)))));
  });
}

const OPERATIONS: Readonly<Record<string, Real>> = {
  ...REAL_FUNCTIONS,
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  div: (x, y) => x / y,
  rcp: (x) => 1 / x,
  neg: (x) => -x,
  abs: Math.abs,
  min: REAL_FUNCTIONS.fmin,
  max: REAL_FUNCTIONS.fmax,
  min_nan: Math.min,
  max_nan: Math.max,
};

function directed(type: ScalarType, operation: string, mode: string): Intrinsic {
  if (!isArithmetic(operation)) return rounded(type, OPERATIONS[operation]);
  const [arity, f] = roundedOperation(type, operation, mode as Rounding);
  return lanewise(type, alike(type, arity), f);
}

const saturated = (x: number): number => (x > 0 ? Math.min(x, 1) : 0);
const CLAMPS: Readonly<Record<string, (x: number) => number>> = { _sat: saturated, _relu: (x) => Math.max(x, 0) };

function halfArithmetic(operation: string, suffix = ''): Intrinsic {
  const clamp = CLAMPS[suffix] ?? ((x: number): number => x);
  const f = OPERATIONS[operation];
  return ofHalves((type) =>
    operation === 'fma'
      ? lanewise(type, alike(type, 3), (x, y, z) => clamp(fusedMultiplyAdd(type, x, y, z)))
      : lanewise(type, alike(type, f.length), (x, y, z) => clamp(roundTo(type, f(x, y, z)))),
  );
}

/** On integers, `__hadd` is their mean. */
function halfSum(c: Call): Value {
  const areIntegers = c.args.every((arg) => asScalar(arg)?.type.category === 'integer');
  return (areIntegers ? lanewise(INT, [INT, INT], (x, y) => Math.floor((x + y) / 2)) : halfArithmetic('add'))(c);
}

export const COMPARISONS: Readonly<Record<string, (x: number, y: number) => boolean>> = {
  eq: (x, y) => x === y,
  ne: (x, y) => x < y || x > y,
  lt: (x, y) => x < y,
  le: (x, y) => x <= y,
  gt: (x, y) => x > y,
  ge: (x, y) => x >= y,
};

function halfComparison(relation: string, unordered: string): Intrinsic {
  const holds = (x: number, y: number): number =>
    Number(Number.isNaN(x) || Number.isNaN(y) ? unordered !== '' : COMPARISONS[relation](x, y));
  return ofHalves((type) => lanewise(BOOL, [type, type], holds));
}

/** `__to_fp8<T>(x, saturates)`: the bits of a float in an 8-bit format. */
function toEightBits(c: Call): Value {
  const type = c.type(0) as ScalarType;
  const [, largest] = rangeOf(type);
  const bits = (x: number, saturates: number): number => {
    const near = roundTo(type, x);
    if (Math.abs(near) !== Infinity) return type.encode(near);
    return type.encode(saturates ? Math.sign(near) * largest : type.format?.specials === 'ieee' ? near : NaN);
  };
  return lanewise(TYPES.uchar, [DOUBLE, INT], bits)(c);
}

const needsDouble = (type: ScalarType): boolean => type === DOUBLE || type.category !== 'float';
const signBit = (x: number): number => Number(x < 0 || Object.is(x, -0));

export const floatFamilies: readonly Family[] = [
  [new RegExp(`^__${TYPE}2${TYPE}(?:_(r[nzud]))?$`), conversion],
  [new RegExp(`^__${TYPE}_as_${TYPE}$`), reinterpretation],
  [/^__f(add|sub|mul|div|rcp|r?sqrt)_(r[nzud])$/, (operation, mode) => directed(FLOAT, operation, mode)],
  [/^__d(add|sub|mul|div|rcp|sqrt)_(r[nzud])$/, (operation, mode) => directed(DOUBLE, operation, mode)],
  [/^__fma(f?)(?:_ieee)?_(r[nzud])$/, (single, mode) => directed(single ? FLOAT : DOUBLE, 'fma', mode)],
  [/^fmaf$/, () => directed(FLOAT, 'fma', 'rn')],
  [/^fma$/, () => overloaded(needsDouble, FLOAT, (type) => directed(type === FLOAT ? FLOAT : DOUBLE, 'fma', 'rn'))],
  [/^__(exp|exp2|exp10|log|log2|log10|sin|cos|tan|tanh|pow)f$/, (name) => rounded(FLOAT, OPERATIONS[name])],
  [/^(?:__)?fdividef$/, () => rounded(FLOAT, OPERATIONS.div)],
  [/^fdivide$/, () => rounded(DOUBLE, OPERATIONS.div)],
  [/^__saturatef$/, () => rounded(FLOAT, saturated)],
  [
    /^(ll?)(rint|round)(f?)$/,
    (width, name, single) =>
      toInteger(single ? FLOAT : DOUBLE, width === 'l' ? LONG : LONG_LONG, (x) => REAL_FUNCTIONS[name](x, x)),
  ],
  [/^(?:__)?signbitf?$/, () => lanewise(BOOL, [DOUBLE], signBit)],
  [/^__(?:isnan[fd]?|hisnan)$/, () => lanewise(BOOL, [DOUBLE], (x) => Number(Number.isNaN(x)))],
  [/^__isinff?$/, () => lanewise(BOOL, [DOUBLE], (x) => Number(Math.abs(x) === Infinity))],
  [/^__(?:is)?finite[fd]?$/, () => lanewise(BOOL, [DOUBLE], (x) => Number(Number.isFinite(x)))],
  [/^__hisinf$/, () => lanewise(INT, [DOUBLE], (x) => (Math.abs(x) === Infinity ? Math.sign(x) : 0))],
  [/^__hadd$/, () => halfSum],
  [/^__h(add|sub|mul|div|fma|neg|abs|(?:min|max)(?:_nan)?)(_rn|_sat|_relu)?$/, halfArithmetic],
  [/^h(ceil|floor|trunc|rint|r?sqrt|rcp|sin|cos|tanh|exp(?:2|10)?|log(?:2|10)?)(?:_approx)?$/, halfArithmetic],
  [/^__h(eq|ne|[lg][te])(u?)$/, halfComparison],
  [/^__to_fp8$/, () => toEightBits],
];
