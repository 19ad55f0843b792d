import { mapLanes } from '../../algebra/lanes.ts';
import { BOOL, type ScalarType } from '../../numerics/scalar-type.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { COMPARE } from '../../machine/arithmetic.ts';
import { either, select } from '../../machine/merge.ts';
import { Unknown } from '../../machine/value.ts';
import { type Compile, type InstructionSet, computing, operandsOf, qualifier, refuse, typeAt } from './action.ts';
import { flusher } from './float.ts';
import type { Registers } from './registers.ts';
import { type Instruction, type Operand, itemsOf } from './syntax.ts';
import { bitsType, join, onIntegers, onNumbers, split } from './types.ts';

const RELATIONS = {
  eq: '==',
  ne: '!=',
  lt: '<',
  le: '<=',
  gt: '>',
  ge: '>=',
  lo: '<',
  ls: '<=',
  hi: '>',
  hs: '>=',
} as const;

/** A NaN fails every test but those that end in `u`, and `nan`. */
function comparer(instruction: Instruction, type: ScalarType): (a: Scalar, b: Scalar) => Scalar {
  const name = instruction.parts[1];
  const relation = Object.entries(RELATIONS).find(([own]) => own === name || `${own}u` === name)?.[1];
  if (!relation && name !== 'num' && name !== 'nan') refuse(instruction);
  const [ordered, flush] = [relation ? COMPARE[relation] : () => Number(name === 'num'), flusher(instruction, type)];
  const unordered = Number(/u$|^nan/.test(name));
  const test = (x: number, y: number): number =>
    Number.isNaN(x) || Number.isNaN(y) ? unordered : ordered(flush(x), flush(y));
  return (a, b) =>
    a.wide || b.wide
      ? onIntegers(BOOL, [a, b], (x, y) => BigInt(ordered(x, y)))
      : new Scalar(BOOL, onNumbers([a, b], test));
}

const COMBINATIONS = {
  and: (a: number, b: number) => a & b,
  or: (a: number, b: number) => a | b,
  xor: (a: number, b: number) => a ^ b,
};

/** Gives the test of each value of a packed type, or else the test and its opposite, each combined with the last operand. */
function tester(instruction: Instruction): (r: Registers) => Scalar[] | Unknown {
  const { element, count, register } = typeAt(instruction, -1);
  const [compare, combination] = [comparer(instruction, element), qualifier(instruction, ['and', 'or', 'xor'])];
  const sources = operandsOf(instruction, combination ? 4 : 3).slice(1, combination ? 4 : 3);
  return (r) => {
    const values = r.all(sources, [register, register, BOOL]);
    if (values instanceof Unknown) return values;
    const [a, b] = values.slice(0, 2).map((value) => split(value, element, count));
    const tests = a.map((part, i) => compare(part, b[i]));
    if (count === 1)
      tests.push(
        new Scalar(
          BOOL,
          mapLanes(tests[0].data, (holds) => 1 - holds),
        ),
      );
    return combination
      ? tests.map((test) => new Scalar(BOOL, onNumbers([test, values[2]], COMBINATIONS[combination])))
      : tests;
  };
}

const setPredicates: Compile = (instruction) => {
  const [test, targets] = [tester(instruction), itemsOf(instruction.operands[0]).slice(0, 2)];
  return (r) => {
    const tests = test(r);
    targets.forEach((target, i) => r.set(target, tests instanceof Unknown ? tests : tests[i]));
  };
};

/** True is 1.0 in a float, and all ones in an integer. */
const setNumber: Compile = (instruction) => {
  const [test, { count }, result] = [tester(instruction), typeAt(instruction, 1), typeAt(instruction, 0)];
  const part = result.element.category === 'float' ? result.element : bitsType(result.register.bits / count);
  const truth = part.category === 'float' ? 1 : part.round(-1);
  const number = ({ data }: Scalar): Scalar =>
    new Scalar(
      part,
      mapLanes(data, (holds) => holds * truth),
    );
  return (r) => {
    const tests = test(r);
    r.set(instruction.operands[0], tests instanceof Unknown ? tests : join(tests.slice(0, count).map(number)));
  };
};

function choosing(
  instruction: Instruction,
  test: (r: Registers, operand: Operand) => Scalar | Unknown,
): ReturnType<Compile> {
  const [[target, first, second, condition], { register }] = [operandsOf(instruction, 4), typeAt(instruction, 0)];
  return (r) => {
    const [a, b, holds] = [r.read(first, register), r.read(second, register), test(r, condition)];
    const takers = holds instanceof Unknown ? undefined : r.m.mask.where(holds.data);
    const chosen =
      holds instanceof Unknown
        ? either(a, b, holds.cause)
        : !takers
          ? b
          : takers === r.m.mask
            ? a
            : select(takers, a, b);
    r.set(target, chosen as Scalar | Unknown);
  };
}

const selectBySign: Compile = (instruction) => {
  const { element } = typeAt(instruction, 1);
  const flush = flusher(instruction, element);
  return choosing(instruction, (r, operand) => {
    const value = r.read(operand, element);
    return value instanceof Unknown
      ? value
      : new Scalar(
          BOOL,
          mapLanes(value.data, (x) => Number(flush(x) >= 0)),
        );
  });
};

const classify: Compile = (instruction) => {
  const { element } = typeAt(instruction, 0);
  const isSubnormal = (x: number): boolean => x !== 0 && Math.abs(x) < 2 ** (element.bits === 64 ? -1022 : -126);
  const classes: Readonly<Record<string, ((x: number) => boolean) | undefined>> = {
    finite: Number.isFinite,
    infinite: (x) => Math.abs(x) === Infinity,
    number: (x) => !Number.isNaN(x),
    notanumber: Number.isNaN,
    normal: (x) => Number.isFinite(x) && !isSubnormal(x),
    subnormal: isSubnormal,
  };
  const test = classes[instruction.parts[1]] ?? refuse(instruction);
  return computing(
    instruction,
    [element],
    ([{ data }]) =>
      new Scalar(
        BOOL,
        mapLanes(data, (x) => Number(test(x))),
      ),
  );
};

export const COMPARISONS: InstructionSet = {
  setp: setPredicates,
  set: setNumber,
  selp: (instruction) => choosing(instruction, (r, operand) => r.read(operand, BOOL)),
  slct: selectBySign,
  testp: classify,
};
