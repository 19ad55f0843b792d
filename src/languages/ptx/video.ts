import { UINT } from '../../numerics/scalar-type.ts';
import { type Compile, type InstructionSet, allowOnly, computing, operandsOf, qualifier, refuse } from './action.ts';
import type { Instruction, Operand } from './syntax.ts';
import { onIntegers } from './types.ts';

// The video instructions work on bytes and halves of registers, which selectors such as `%1.b3` and `%2.h10` choose.

type Binary = (a: bigint, b: bigint) => bigint;

const OPERATIONS: Readonly<Record<string, Binary>> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  absdiff: (a, b) => (a < b ? b - a : a - b),
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a < b ? b : a),
  avrg: (a, b) => (a + b + BigInt(a + b >= 0n)) >> 1n,
  shl: (a, b) => a << b,
  shr: (a, b) => a >> b,
  eq: (a, b) => BigInt(a === b),
  ne: (a, b) => BigInt(a !== b),
  lt: (a, b) => BigInt(a < b),
  le: (a, b) => BigInt(a <= b),
  gt: (a, b) => BigInt(a > b),
  ge: (a, b) => BigInt(a >= b),
};
const RELATIONS = ['eq', 'ne', 'lt', 'le', 'gt', 'ge'];

const wrapped = (n: bigint, bits: number, signed: boolean): bigint =>
  (signed ? BigInt.asIntN : BigInt.asUintN)(bits, n);

function saturated(n: bigint, bits: number, signed: boolean): bigint {
  const limit = 1n << BigInt(bits - Number(signed));
  return OPERATIONS.max(signed ? -limit : 0n, OPERATIONS.min(limit - 1n, n));
}

function merged(word: bigint, part: bigint, index: number, bits: number): bigint {
  const shift = BigInt(index * bits);
  return word ^ (BigInt.asUintN(bits, (word >> shift) ^ part) << shift);
}

/** The width of the parts that an operand selects, and their indices, the lowest part of the result first. */
function selection(operand: Operand): { bits: number; indices?: number[] } {
  if (operand.kind !== 'part') return { bits: 32 };
  const [unit, ...digits] = operand.selector;
  return { bits: unit === 'b' ? 8 : 16, indices: digits.map(Number).reverse() };
}

type Formula = (a: bigint, b: bigint, c: bigint) => bigint;

/** `signs` are those of D, A and B. */
function ofOnePart(instruction: Instruction, f: Binary, signs: readonly boolean[]): Formula {
  const [d, ...sources] = instruction.operands.map(selection);
  // A Hopper GPU does not merge a part into D as the PTX manual says.
  if (d.indices) refuse(instruction);
  const second = qualifier(instruction, ['add', 'min', 'max']);
  const [saturates, clamps, wraps] = ['sat', 'clamp', 'wrap'].map((name) => instruction.parts.includes(name));
  return (a, b, c) => {
    const [x, y] = [a, b].map((word, i) => {
      const { bits, indices = [0] } = sources[i];
      return wrapped(word >> BigInt(indices[0] * bits), bits, signs[i + 1]);
    });
    const exact = f(x, clamps ? OPERATIONS.min(y, 32n) : wraps ? y & 31n : y);
    const result = saturates ? saturated(exact, 32, signs[0]) : exact;
    return second ? OPERATIONS[second](result, wrapped(c, 32, signs[0])) : result;
  };
}

/** The selectors of A and B count through the parts of both registers. */
function ofAllParts(instruction: Instruction, f: Binary, signs: readonly boolean[], count: number): Formula {
  const [bits, all] = [32 / count, Array.from({ length: count }, (_, i) => i)];
  const [written = all, left = all, right = all.map((i) => i + count)] = instruction.operands.map(
    (operand) => selection(operand).indices,
  );
  const [saturates, sums] = ['sat', 'add'].map((name) => instruction.parts.includes(name));
  return (a, b, c) => {
    const part = (index: number, signed: boolean): bigint =>
      wrapped(((b << 32n) | a) >> BigInt(index * bits), bits, signed);
    return written.reduce((word, i) => {
      const exact = f(part(left[i], signs[1]), part(right[i], signs[2]));
      return sums ? word + exact : merged(word, saturates ? saturated(exact, bits, signs[0]) : exact, i, bits);
    }, c);
  };
}

const video: Compile = (instruction) => {
  allowOnly(instruction, /^(sat|add|min|max|clamp|wrap|eq|ne|[lg][te])$/);
  const [, name, count] = /^v([a-z]+)(\d?)$/.exec(instruction.parts[0]) ?? [];
  const f = OPERATIONS[name] ?? OPERATIONS[qualifier(instruction, RELATIONS) ?? refuse(instruction)];
  // `vset` names no type for its result.
  const signs = [false, ...instruction.types.map(({ element }) => element.signed)].slice(-3);
  const whole = operandsOf(instruction, 3).map((operand) => (operand.kind === 'part' ? operand.items[0] : operand));
  const formula = count ? ofAllParts(instruction, f, signs, Number(count)) : ofOnePart(instruction, f, signs);
  return computing(
    { ...instruction, operands: whole },
    whole.slice(1).map(() => UINT),
    (values) => onIntegers(UINT, values, (a, b, c = 0n) => formula(a, b, c)),
  );
};

export const VIDEO_INSTRUCTIONS: InstructionSet = Object.fromEntries(
  ['vshl', 'vshr', 'vavrg2', 'vavrg4']
    .concat(['vadd', 'vsub', 'vabsdiff', 'vmin', 'vmax', 'vset'].flatMap((name) => [name, `${name}2`, `${name}4`]))
    .map((name) => [name, video]),
);
