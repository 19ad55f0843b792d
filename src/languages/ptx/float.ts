import { type Rounding, isArithmetic, roundTo, roundedOperation } from '../../numerics/rounding.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { type Compile, type InstructionSet, allowOnly, computing, refuse, typeAt } from './action.ts';
import { integerArithmetic } from './integer.ts';
import type { Instruction } from './syntax.ts';
import { join, onNumbers, split } from './types.ts';

// Floating-point instructions, on one value or on a packed pair. The `.approx` forms are worked out in full precision, so
// their last bits may differ from a GPU's.

const ROUNDINGS = { rn: 'rn', rz: 'rz', rm: 'rd', rp: 'ru' } as const;

/** `suffix` is `i` for the roundings to a whole number. */
export function roundingOf({ parts }: Instruction, suffix = ''): Rounding | undefined {
  return Object.entries(ROUNDINGS).find(([name]) => parts.includes(name + suffix))?.[1];
}

/** What `.ftz` does to a subnormal. */
export function flusher({ parts }: Instruction, { format }: ScalarType): (x: number) => number {
  if (!parts.includes('ftz') || !format) return (x) => x;
  const leastNormal = 2 ** (2 - 2 ** (format.exponentBits - 1));
  return (x) => (Math.abs(x) < leastNormal ? x * 0 : x);
}

/** What `.sat` and `.relu` do to a result. */
export function clamper({ parts }: Instruction): (x: number) => number {
  if (parts.includes('sat')) return (x) => Math.min(1, Math.max(0, x)) || 0;
  return parts.includes('relu') ? (x) => Math.max(0, x) : (x) => x;
}

type Formula = (...operands: number[]) => number;

const isNegative = (x: number): boolean => x < 0 || Object.is(x, -0);

/** `min` and `max` pass over a NaN, unless they have `.NaN`. */
function extreme({ parts }: Instruction, pick: (a: number, b: number) => number): Formula {
  const [keepsNan, isAbsolute, takesSigns] = ['NaN', 'abs', 'xorsign'].map((name) => parts.includes(name));
  return (...given) => {
    const all = isAbsolute ? given.map(Math.abs) : given;
    const found = all.reduce((a, b) =>
      keepsNan ? pick(a, b) : Number.isNaN(a) ? b : Number.isNaN(b) ? a : pick(a, b),
    );
    return takesSigns && isNegative(given[0]) !== isNegative(given[1]) ? -found : found;
  };
}

const FUNCTIONS: Readonly<Record<string, Formula>> = {
  abs: Math.abs,
  neg: (a) => -a,
  copysign: (sign, a) => (isNegative(sign) ? -Math.abs(a) : Math.abs(a)),
  rsqrt: (a) => 1 / Math.sqrt(a),
  sin: Math.sin,
  cos: Math.cos,
  lg2: Math.log2,
  ex2: (a) => 2 ** a,
  tanh: Math.tanh,
};

/** With the number of its operands. */
function formulaOf(instruction: Instruction, type: ScalarType): readonly [number, Formula] {
  const [name] = instruction.parts;
  const rounding = roundingOf(instruction) ?? 'rn';
  const operation = name === 'mad' ? 'fma' : name;
  if (isArithmetic(operation)) return roundedOperation(type, operation, rounding);
  if (name === 'min' || name === 'max')
    return [Math.min(3, Math.max(2, instruction.operands.length - 1)), extreme(instruction, Math[name])];
  const f = FUNCTIONS[name];
  return [f.length, (a, b) => roundTo(type, f(a, b), rounding)];
}

const arithmetic: Compile = (instruction) => {
  const { element, count } = typeAt(instruction, 0);
  if (element.category !== 'float') return integerArithmetic(instruction);
  allowOnly(instruction, /^(r[nzmp]|ftz|sat|relu|approx|full|NaN|abs|xorsign)$/);
  const [[arity, formula], flush, clamp] = [
    formulaOf(instruction, element),
    flusher(instruction, element),
    clamper(instruction),
  ];
  const each: Formula = (...operands) => clamp(flush(formula(...operands.map(flush))));
  // In `add.f32.bf16` and `fma.f32.f16`, all operands but the last have the second type.
  const narrow = instruction.types.at(1);
  if (narrow && (count > 1 || arity < 2)) refuse(instruction);
  const types = Array.from({ length: arity }, (_, i) => (narrow && i < arity - 1 ? narrow : typeAt(instruction, 0)));
  return computing(
    instruction,
    types.map((type) => type.register),
    (values) => {
      const pieces = values.map((value, i) => split(value, types[i].element, count));
      return join(
        Array.from(
          { length: count },
          (_, i) =>
            new Scalar(
              element,
              onNumbers(
                pieces.map((piece) => piece[i]),
                each,
              ),
            ),
        ),
      );
    },
  );
};

/** Those that also take integers pass them on. */
export const FLOAT_INSTRUCTIONS: InstructionSet = Object.fromEntries(
  [...Object.keys(FUNCTIONS), 'add', 'sub', 'mul', 'div', 'rcp', 'sqrt', 'fma', 'mad', 'min', 'max'].map((name) => [
    name,
    arithmetic,
  ]),
);
