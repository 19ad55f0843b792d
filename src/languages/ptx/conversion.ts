import { laneOf, mapLanes } from '../../algebra/lanes.ts';
import { rangeOf } from '../../numerics/round-style.ts';
import { TO_WHOLE, roundTo } from '../../numerics/rounding.ts';
import { FLOAT, INT, type ScalarType, UINT } from '../../numerics/scalar-type.ts';
import { Scalar, convertScalar, wideScalar } from '../../tensor/scalar.ts';
import { type Compile, type InstructionSet, allowOnly, computing, typeAt } from './action.ts';
import { clamper, flusher, roundingOf } from './float.ts';
import { clamped } from './integer.ts';
import type { Instruction } from './syntax.ts';
import { join, onIntegers, split } from './types.ts';

type Conversion = (value: Scalar) => Scalar;

/** UE8M0 holds powers of two alone, and has no zero. */
function toPowerOfTwo(x: number, roundsUp: boolean): number {
  const magnitude = Math.abs(x);
  const below = 2 ** Math.floor(Math.log2(magnitude));
  return Math.max(2 ** -127, roundsUp && below < magnitude ? 2 * below : below);
}

/** `error` is what the double `x` lacks of a 64-bit integer. */
function narrower(instruction: Instruction, to: ScalarType): (x: number, error: number) => number {
  const [rounding, whole, clamp] = [roundingOf(instruction), roundingOf(instruction, 'i'), clamper(instruction)];
  const [isAway, isFinite] = ['rna', 'satfinite'].map((name) => instruction.parts.includes(name));
  const largest = isFinite ? rangeOf(to)[1] : Infinity;
  const flush = flusher(instruction, FLOAT);
  const round = (x: number, error: number): number =>
    to.format?.mantissaBits === 0 ? toPowerOfTwo(x, rounding === 'ru') : roundTo(to, x, rounding, isAway ? x : error);
  return (x, error) => {
    const rounded = flush(round(whole ? TO_WHOLE[whole](x) : x, error));
    // A format without a NaN gives its largest value.
    if (Number.isNaN(rounded) && to.format?.specials === 'none') return largest;
    return clamp(Math.max(-largest, Math.min(largest, rounded)));
  };
}

/** It saturates. A NaN gives 0, or the top bit alone if either type has 64 bits. */
function floatToInteger(instruction: Instruction, to: ScalarType, from: ScalarType): Conversion {
  const [whole, flush] = [TO_WHOLE[roundingOf(instruction, 'i') ?? 'rz'], flusher(instruction, from)];
  const ofNan = to.bits === 64 || from.bits === 64 ? 1n << BigInt(to.bits - 1) : 0n;
  const integer = (x: number): bigint =>
    Number.isNaN(x) ? ofNan : clamped(BigInt(Math.max(-(2 ** 64), Math.min(2 ** 64, whole(flush(x))))), to);
  return ({ data, lanes }) =>
    wideScalar(
      to,
      Array.from({ length: lanes }, (_, lane) => integer(laneOf(data, lane))),
    );
}

function converter(instruction: Instruction, to: ScalarType, from: ScalarType): Conversion {
  if (to.category !== 'float') {
    if (from.category === 'float') return floatToInteger(instruction, to, from);
    const saturates = instruction.parts.includes('sat');
    return (value) => (saturates ? onIntegers(to, [value], (n) => clamped(n, to)) : convertScalar(value, to));
  }
  const [narrow, flush] = [narrower(instruction, to), from === FLOAT ? flusher(instruction, from) : Number];
  return ({ data, wide }) => {
    const at = (x: number, lane = 0): number =>
      narrow(flush(x), wide ? Number(wide[lane % wide.length] - BigInt(x)) : 0);
    return new Scalar(to, wide && typeof data !== 'number' ? data.map(at) : mapLanes(data, at));
  };
}

/** A pair that is made from two sources has the first in its upper half. */
const convert: Compile = (instruction) => {
  allowOnly(instruction, /^(r[nzmp]i?|rna|ftz|sat|satfinite|relu)$/);
  const [to, from] = [typeAt(instruction, 0), typeAt(instruction, 1)];
  const conversion = converter(instruction, to.element, from.element);
  const types = new Array<ScalarType>(Math.ceil(to.count / from.count)).fill(from.register);
  return computing(
    instruction,
    types,
    (values) => join(values.toReversed().flatMap((value) => split(value, from.element, from.count).map(conversion))),
    to.element.category === 'integer' && !instruction.parts.includes('sat') ? (_m, [value]) => value : undefined,
  );
};

/** Saturates two integers into the low bits. Those of a third operand move up to make room. */
const pack: Compile = (instruction) => {
  const { element } = typeAt(instruction, 0);
  const field = (n: bigint): bigint => BigInt.asUintN(element.bits, clamped(n, element));
  const bits = BigInt(element.bits);
  return computing(instruction, element.bits < 16 ? [INT, INT, UINT] : [INT, INT], (values) =>
    onIntegers(UINT, values, (a, b, rest = 0n) => (((rest << bits) | field(a)) << bits) | field(b)),
  );
};

export const CONVERSIONS: InstructionSet = { cvt: convert, 'cvt.pack': pack };
