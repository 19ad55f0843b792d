import type { Operator } from '../../machine/arithmetic.ts';
import type { Machine } from '../../machine/machine.ts';
import { operate } from '../../machine/operators.ts';
import { Unknown, type Value } from '../../machine/value.ts';
import { BOOL, INT, type ScalarType, UINT, knownType } from '../../numerics/scalar-type.ts';
import type { Scalar } from '../../tensor/scalar.ts';
import {
  type Compile,
  type InstructionSet,
  allowOnly,
  computing,
  operandsOf,
  qualifier,
  refuse,
  typeAt,
} from './action.ts';
import { type Instruction, type Operand, itemsOf } from './syntax.ts';
import { bitsType, join, onIntegers, split } from './types.ts';

// Integer, logic and bit instructions. Each is worked out exactly, and its result wraps into its type.

type Formula = (...operands: bigint[]) => bigint;

/** What a formula may depend on. */
interface Form {
  readonly bits: bigint;
  readonly signed: boolean;
  has(qualifier: string): boolean;
}

const least = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const greatest = (a: bigint, b: bigint): bigint => (a > b ? a : b);
const ones = (count: bigint): bigint => (1n << count) - 1n;
const lengthOf = (n: bigint): bigint => BigInt(n === 0n ? 0 : n.toString(2).length);

function extended(n: bigint, bits: bigint, signed: boolean): bigint {
  return signed ? BigInt.asIntN(Number(bits), n) : n & ones(bits);
}

export function clamped(n: bigint, { bits, signed }: ScalarType): bigint {
  const largest = ones(BigInt(signed ? bits - 1 : bits));
  return least(largest, greatest(signed ? -largest - 1n : 0n, n));
}

function product({ bits, has }: Form): Formula {
  return (a, b) => (has('hi') ? (a * b) >> bits : a * b);
}

function product24({ signed, has }: Form): Formula {
  return (a, b) => (extended(a, 24n, signed) * extended(b, 24n, signed)) >> (has('hi') ? 16n : 0n);
}

/** For each value of the selector's two low bits, the bytes that a mode picks, as the plain form's selector. */
const PERMUTATIONS = {
  f4e: [0x3210, 0x4321, 0x5432, 0x6543],
  b4e: [0x5670, 0x6701, 0x7012, 0x0123],
  rc8: [0x0000, 0x1111, 0x2222, 0x3333],
  ecl: [0x3210, 0x3211, 0x3222, 0x3333],
  ecr: [0x0000, 0x1110, 0x2210, 0x3210],
  rc16: [0x1010, 0x3232, 0x1010, 0x3232],
};

/** Each nibble of the selector picks one of eight bytes. With its top bit set, it spreads that byte's sign. */
function permutation({ has }: Form): Formula {
  const selectors = Object.entries(PERMUTATIONS).find(([mode]) => has(mode))?.[1];
  return (a, b, c) => {
    const selector = selectors ? BigInt(selectors[Number(c & 3n)]) : c;
    return [3n, 2n, 1n, 0n].reduce((word, i) => {
      const nibble = selector >> (4n * i);
      const byte = (((b << 32n) | a) >> (8n * (nibble & 7n))) & 255n;
      return (word << 8n) | (nibble & 8n ? (byte >> 7n) * 255n : byte);
    }, 0n);
  };
}

function truthTable(a: bigint, b: bigint, c: bigint, table: bigint): bigint {
  let result = 0n;
  for (let row = 0n; row < 8n; row++)
    if ((table >> row) & 1n) result |= (row & 4n ? a : ~a) & (row & 2n ? b : ~b) & (row & 1n ? c : ~c);
  return result;
}

/** The position of the `offset`th set bit from `base` on, downward if that is negative. */
export function nthSetBit(mask: bigint, base: bigint, offset: bigint): bigint {
  const step = offset < 0n ? -1n : 1n;
  if (offset === 0n) return (mask >> base) & 1n ? base : -1n;
  for (let [at, left] = [base, offset * step]; at >= 0n && at < 32n; at += step)
    if ((left -= (mask >> at) & 1n) === 0n) return at;
  return -1n;
}

const shiftCount = ({ has }: Form, n: bigint): bigint => (has('clamp') ? least(n, 32n) : n & 31n);

/** The types of the result and then of the sources: `t` for the instruction's own, `w` that or its wide form, `u` for `.u32`, `s` for `.s32`. */
const FORMULAS: Readonly<Record<string, readonly [types: string, make: (form: Form) => Formula]>> = {
  add: ['ttt', () => (a, b) => a + b],
  sub: ['ttt', () => (a, b) => a - b],
  mul: ['wtt', product],
  mad: ['wttw', (form) => (a, b, c) => product(form)(a, b) + c],
  mul24: ['ttt', product24],
  mad24: ['tttt', (form) => (a, b, c) => product24(form)(a, b) + c],
  sad: ['tttt', () => (a, b, c) => greatest(a, b) - least(a, b) + c],
  div: ['ttt', () => (a, b) => (b === 0n ? -1n : a / b)],
  rem: ['ttt', () => (a, b) => (b === 0n ? -1n : a % b)],
  abs: ['tt', () => (a) => greatest(a, -a)],
  neg: ['tt', () => (a) => -a],
  min: ['ttt', () => least],
  max: ['ttt', () => greatest],
  and: ['ttt', () => (a, b) => a & b],
  or: ['ttt', () => (a, b) => a | b],
  xor: ['ttt', () => (a, b) => a ^ b],
  not: ['tt', (form) => (a) => (form.has('pred') ? a ^ 1n : ~a)],
  cnot: ['tt', () => (a) => BigInt(a === 0n)],
  lop3: ['ttttu', () => truthTable],
  prmt: ['tttt', permutation],
  shl: ['ttu', (form) => (a, n) => a << least(n, form.bits)],
  shr: ['ttu', (form) => (a, n) => a >> least(n, form.bits)],
  shf: [
    'tttu',
    (form) => (low, high, n) =>
      ((high << 32n) | low) >> (form.has('l') ? 32n - shiftCount(form, n) : shiftCount(form, n)),
  ],
  popc: ['ut', () => (a) => BigInt(a.toString(2).replaceAll('0', '').length)],
  clz: ['ut', (form) => (a) => form.bits - lengthOf(a)],
  bfind: [
    'ut',
    ({ bits, has }) =>
      (a) => {
        const length = lengthOf(greatest(a, ~a));
        return has('shiftamt') && length > 0n ? bits - length : length - 1n;
      },
  ],
  brev: ['tt', (form) => (a) => BigInt(`0b${[...a.toString(2).padStart(Number(form.bits), '0')].reverse().join('')}`)],
  bfe: ['ttuu', (form) => (a, from, count) => extended(a >> (from & 255n), count & 255n, form.signed)],
  bfi: ['tttuu', () => (a, b, from, count) => b ^ ((b ^ (a << (from & 255n))) & (ones(count & 255n) << (from & 255n)))],
  fns: ['ttus', () => nthSetBit],
  szext: ['ttu', (form) => (a, n) => extended(a, shiftCount(form, n), form.signed)],
  bmsk: ['tuu', (form) => (from, count) => ones(shiftCount(form, count)) << shiftCount(form, from)],
};

const QUALIFIERS = /^(lo|hi|wide|sat|relu|l|r|clamp|wrap|shiftamt|f4e|b4e|rc8|ecl|ecr|rc16)$/;

function formOf({ parts }: Instruction, { bits, signed }: ScalarType): Form {
  return { bits: BigInt(bits), signed, has: (name) => parts.includes(name) };
}

const CARRY = { name: '%carry', type: BOOL, isLocal: false };

/** `add.cc`, `addc` and their kin keep a carry between instructions. */
const withCarry: Compile = (instruction) => {
  const { parts, operands } = instruction;
  const { element } = typeAt(instruction, 0);
  const [form, word] = [formOf(instruction, element), bitsType(element.bits)];
  const flag: Operand = { kind: 'name', name: CARRY.name };
  const sources = [...operands.slice(1), ...(parts[0].endsWith('c') ? [flag] : [])];
  if (operands.length !== (parts[0].startsWith('mad') ? 4 : 3)) refuse(instruction);
  const total: Formula = (a, b, ...rest) => {
    const terms = parts[0].startsWith('mad') ? [product(form)(a, b), ...rest] : [a, b, ...rest];
    return terms.map((n) => n & ones(form.bits)).reduce((sum, n) => (parts[0].startsWith('sub') ? sum - n : sum + n));
  };
  return (r) => {
    r.declare(CARRY);
    const values = r.all(
      sources,
      sources.map(() => element),
    );
    r.set(operands[0], values instanceof Unknown ? values : onIntegers(word, values, total));
    const carry: Formula = (...all) => (total(...all) >> form.bits) & 1n;
    if (form.has('cc')) r.set(flag, values instanceof Unknown ? values : onIntegers(BOOL, values, carry));
  };
};

const OPERATORS = new Map<string, Operator>(
  Object.entries({
    add: '+',
    sub: '-',
    mul: '*',
    mad: '*',
    and: '&',
    or: '|',
    xor: '^',
    shl: '<<',
    shr: '>>',
  } as const),
);

/** The machine's operators keep what is known of an unknown address. */
function asOperators(name: string): ((m: Machine, values: readonly Value[]) => Value) | undefined {
  const operator = OPERATORS.get(name);
  return (
    operator &&
    ((m, [a, b, ...addends]) => addends.reduce((sum, c) => operate(m, '+', sum, c), operate(m, operator, a, b)))
  );
}

export const integerArithmetic: Compile = (instruction) => {
  const { parts } = instruction;
  if (parts.includes('cc')) return withCarry(instruction);
  allowOnly(instruction, QUALIFIERS);
  const { element, count, register } = typeAt(instruction, 0);
  const [letters, make] = FORMULAS[parts[0]] ?? refuse(instruction);
  const wide = parts.includes('wide') ? knownType(`${element.signed ? '' : 'u'}int${2 * element.bits}_t`) : element;
  const [result, ...types] = [...letters].map((letter) => ({ u: UINT, s: INT, w: wide })[letter] ?? element);
  const [plain, ending] = [make(formOf(instruction, element)), qualifier(instruction, ['sat', 'relu'])];
  const formula: Formula = !ending
    ? plain
    : (...all) => (ending === 'sat' ? clamped(plain(...all), result) : greatest(0n, plain(...all)));
  return computing(
    instruction,
    count > 1 ? types.map(() => register) : types,
    (values) => {
      const pieces = values.map((value, i) => split(value, types[i], count));
      return join(
        Array.from({ length: count }, (_, i) =>
          onIntegers(
            result,
            pieces.map((piece) => piece[i]),
            formula,
          ),
        ),
      );
    },
    count === 1 && !ending && !parts.includes('hi') && element !== BOOL ? asOperators(parts[0]) : undefined,
  );
};

/** `lop3.and` and `lop3.or` also combine a predicate with whether their result is not zero. */
const logicWithPredicate: Compile = (instruction) => {
  const [results, ...sources] = operandsOf(instruction, 6);
  const [[target, flag = refuse(instruction)], isAnd] = [itemsOf(results), instruction.parts[1] === 'and'];
  const holds: Formula = (a, b, c, table, other) =>
    isAnd === (other === 0n) ? other : BigInt(BigInt.asUintN(32, truthTable(a, b, c, table)) !== 0n);
  return (r) => {
    const values = r.all(sources, [UINT, UINT, UINT, UINT, BOOL]);
    r.set(target, values instanceof Unknown ? values : onIntegers(UINT, values, truthTable));
    r.set(flag, values instanceof Unknown ? values : onIntegers(BOOL, values, holds));
  };
};

/** `dp4a` multiplies four bytes by four, and `dp2a` two halves by two of four bytes. */
const dotProduct: Compile = (instruction) => {
  const [left, right] = [0, 1].map((i) => typeAt(instruction, i).element.signed);
  const [count, first] = [instruction.parts[0] === 'dp4a' ? 4n : 2n, instruction.parts.includes('hi') ? 2n : 0n];
  const formula: Formula = (a, b, c) => {
    let sum = c;
    for (let i = 0n; i < count; i++)
      sum += extended(a >> ((32n / count) * i), 32n / count, left) * extended(b >> (8n * (first + i)), 8n, right);
    return sum;
  };
  return computing(instruction, [UINT, UINT, UINT], (values): Scalar => onIntegers(INT, values, formula));
};

export const INTEGER_INSTRUCTIONS: InstructionSet = {
  ...Object.fromEntries(Object.keys(FORMULAS).map((name) => [name, integerArithmetic])),
  'lop3.and': logicWithPredicate,
  'lop3.or': logicWithPredicate,
  addc: withCarry,
  subc: withCarry,
  madc: withCarry,
  dp4a: dotProduct,
  dp2a: dotProduct,
};
