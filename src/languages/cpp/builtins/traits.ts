import { CuteError } from '../../../algebra/error.ts';
import type { Int } from '../../../algebra/int.ts';
import { Basis, hasUnderscore } from '../../../algebra/int-tuple.ts';
import { ComposedLayout, type Tiler, isLayout } from '../../../algebra/layout.ts';
import { cosize, depth, rank, size } from '../../../algebra/measure.ts';
import { BOOL, INT, type ScalarType, signedOfBits, unsignedOfBits } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { commonType } from '../../../machine/arithmetic.ts';
import { asIntTuple, asType, constantOf } from '../../../cute/builtin.ts';
import { SubstitutionFailure, UnknownOperand } from '../../../machine/signals.ts';
import { toTerm } from '../../../machine/terms.ts';
import {
  ArrayType,
  PointerType,
  type Type,
  VOID,
  ValueType,
  alignmentOf,
  isScalarType,
  isStaticType,
  sameType,
  typeOf,
} from '../../../machine/type.ts';
import { Entity, type Value, intValue, isTupleValue } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { enumeratorsOf } from '../types/declaration.ts';
import { UserRecord } from '../types/record.ts';
import { LibraryTemplate, argument, exampleOf } from './library-template.ts';
import { anyLayoutOf } from './types.ts';

/** A trait whose result is a type: `::type` gives it. A failed `enable_if` has none. */
export class TypeTrait extends Entity {
  constructor(readonly type: Value | undefined) {
    super('trait');
  }
}

type Rule<T> = (args: readonly Value[], cx: Context) => T;

const type = (args: readonly Value[], i = 0): Type => asType(argument(args, i));
const number = (args: readonly Value[], i = 0): number => constantOf(argument(args, i));

function example(args: readonly Value[]): Value | undefined {
  const first = type(args);
  return first instanceof ValueType ? first.example : undefined;
}

function scalar(args: readonly Value[]): ScalarType | undefined {
  const first = type(args);
  return isScalarType(first) ? first : undefined;
}

/** CUTLASS's and CUDA's number types are classes, and so are enums to these traits. */
function isBuiltInNumber(args: readonly Value[]): boolean {
  return !/_t$|^__|^enum /.test(scalar(args)?.name ?? '_t');
}

const isBuiltInInteger = (args: readonly Value[]): boolean =>
  isBuiltInNumber(args) && scalar(args)?.category !== 'float';

function tagOf(args: readonly Value[]): string | undefined {
  const value = example(args);
  const iterator = value instanceof Tensor ? value.iterator : value;
  return iterator instanceof Pointer ? iterator.tag : undefined;
}

function shaped(args: readonly Value[], cx: Context): Tiler {
  const value = exampleOf(cx, argument(args, 0));
  return toTerm(cx.m, value instanceof Tensor ? value.layout : value) as Tiler;
}

function tupleSize(args: readonly Value[], cx: Context): number {
  const [whole, items] = [type(args), example(args)];
  if (whole instanceof UserRecord)
    return whole.fields[0]?.type instanceof ArrayType ? whole.fields[0].type.length : whole.fields.length;
  return items !== undefined && isTupleValue(items) ? items.length : rank(shaped(args, cx));
}

function known(n: Int, what: string): number {
  if (typeof n !== 'number') throw new CuteError(`${what} is not known at compile time. Make the layout static`);
  if (Number.isNaN(n)) throw new UnknownOperand(`${what} is not known`);
  return n;
}

function integerOf(bits: number, find: (bits: number) => ScalarType | undefined): ScalarType {
  const found = find(bits);
  if (!found) throw new CuteError(`there is no integer type of ${bits} bits. Use a power of two up to 128`);
  return found;
}

const PREDICATES: Readonly<Record<string, Rule<boolean>>> = {
  is_same: (args) => sameType(type(args), type(args, 1)),
  is_any_of: (args) => args.slice(1).some((other) => sameType(type(args), asType(other))),
  is_base_of: (args) => args[1] instanceof UserRecord && args[1].derivesFrom(type(args)),
  is_void: (args) => type(args) === VOID,
  is_array: (args) => type(args) instanceof ArrayType,
  is_enum: (args) => enumeratorsOf(type(args)) !== undefined,
  is_class: (args) => type(args) instanceof UserRecord || type(args) instanceof ValueType,
  is_scaled_basis: (args) => example(args) instanceof Basis,
  is_pointer: (args) => type(args) instanceof PointerType,
  is_integral: (args) => typeof example(args) === 'number' || isBuiltInInteger(args),
  is_std_integral: isBuiltInInteger,
  'std::is_integral': isBuiltInInteger,
  is_floating_point: (args) => ['float', 'double'].includes(type(args).name),
  is_arithmetic: (args) => isBuiltInNumber(args),
  is_signed: (args) => scalar(args)?.signed ?? false,
  is_unsigned: (args) => scalar(args)?.signed === false,
  is_static: (args) => isStaticType(type(args)),
  is_empty: (args) => isStaticType(type(args)),
  is_constant: (args) => example(args.slice(1)) === number(args),
  is_tuple: (args) => isTupleValue(example(args) ?? 0),
  is_layout: (args) => isLayout(example(args)),
  is_composed_layout: (args) => example(args) instanceof ComposedLayout,
  is_tensor: (args) => example(args) instanceof Tensor,
  is_underscore: (args) => type(args).name === '_',
  has_underscore: (args, cx) => hasUnderscore(asIntTuple(cx.m, exampleOf(cx, argument(args, 0)))),
  is_gmem: (args) => tagOf(args) === 'gmem',
  is_smem: (args) => tagOf(args) === 'smem',
  is_tmem: (args) => tagOf(args) === 'tmem',
  is_rmem: (args) => (tagOf(args) ?? 'rmem') === 'rmem',
  conjunction: (args) => args.every((arg) => constantOf(arg) !== 0),
  disjunction: (args) => args.some((arg) => constantOf(arg) !== 0),
  negation: (args) => number(args) === 0,
};

const MEASURES: Readonly<Record<string, Rule<number>>> = {
  // CUTLASS's one-bit type is bool itself.
  sizeof_bits: (args) =>
    known(type(args) === VOID ? 0 : type(args) === BOOL ? 1 : type(args).bits, 'the size of the type'),
  sizeof_bytes: (args) => known(Math.ceil(type(args).bits / 8), 'the size of the type'),
  alignment_of: (args) => known(alignmentOf(type(args)) / 8, 'the alignment of the type'),
  tuple_size: tupleSize,
  extent: (args) => (args[0] instanceof ArrayType ? args[0].length : 0),
};

/** These exist only with `_v`: the plain names are functions. */
const VARIABLES: Readonly<Record<string, Rule<number>>> = {
  rank: MEASURES.tuple_size,
  depth: (args, cx) => depth(shaped(args, cx)),
  size: (args, cx) => known(size(shaped(args, cx)), 'the size'),
  cosize: (args, cx) => known(cosize(anyLayoutOf(cx, argument(args, 0))), 'the cosize'),
};

const unchanged: Rule<Value> = (args) => argument(args, 0);

const TRANSFORMS: Readonly<Record<string, Rule<Value | undefined>>> = {
  conditional: (args) => argument(args, number(args) ? 1 : 2),
  enable_if: (args) => (number(args) ? (args[1] ?? VOID) : undefined),
  void: () => VOID,
  remove_pointer: (args) => (args[0] instanceof PointerType ? args[0].to : args[0]),
  remove_extent: (args) => (args[0] instanceof ArrayType ? args[0].of : args[0]),
  add_pointer: (args) => new PointerType(type(args)),
  underlying_type: (args) => integerOf(type(args).bits, scalar(args)?.signed ? signedOfBits : unsignedOfBits),
  make_unsigned: (args) => integerOf(type(args).bits, unsignedOfBits),
  make_signed: (args) => integerOf(type(args).bits, signedOfBits),
  common_type: (args) =>
    sameType(type(args), type(args, 1)) ? args[0] : commonType(scalar(args) ?? INT, scalar(args.slice(1)) ?? INT),
  tuple_element: (args, cx) => {
    const whole = exampleOf(cx, argument(args, 1));
    const item = isTupleValue(whole) ? whole[number(args)] : undefined;
    return item === undefined ? undefined : typeOf(item);
  },
  uint_bit: (args) => integerOf(number(args), unsignedOfBits),
  uint_byte: (args) => integerOf(8 * number(args), unsignedOfBits),
  int_bit: (args) => integerOf(number(args), signedOfBits),
  int_byte: (args) => integerOf(8 * number(args), signedOfBits),
  ...Object.fromEntries(
    ['remove_cv', 'remove_const', 'remove_reference', 'remove_cvref', 'add_const', 'decay', 'type_identity'].map(
      (name) => [name, unchanged],
    ),
  ),
};

export function typeOfTrait(result: Value | undefined): Value {
  if (result === undefined) throw new SubstitutionFailure('the condition does not hold, so there is no such type');
  return result;
}

function trait(name: string, make: Rule<Value>): LibraryTemplate {
  return new LibraryTemplate(`${name}<…>`, 'A type trait, as in the standard library or CuTe.', {
    make: (cx, args) => make(args, cx),
  });
}

export const libraryTraits: readonly LibraryTemplate[] = [
  ...Object.entries(PREDICATES).flatMap(([name, holds]) => [
    trait(name, (args, cx) => new ValueType(Number(holds(args, cx)))),
    trait(`${name}_v`, (args, cx) => new Scalar(BOOL, Number(holds(args, cx)), true)),
  ]),
  ...Object.entries(MEASURES).map(([name, measure]) => trait(name, (args, cx) => new ValueType(measure(args, cx)))),
  ...Object.entries({ ...MEASURES, ...VARIABLES }).map(([name, measure]) =>
    trait(`${name}_v`, (args, cx) => intValue(measure(args, cx), true)),
  ),
  ...Object.entries(TRANSFORMS).flatMap(([name, transform]) => [
    ...(name === 'void' ? [] : [trait(name, (args, cx) => new ValueType(new TypeTrait(transform(args, cx))))]),
    trait(`${name}_t`, (args, cx) => typeOfTrait(transform(args, cx))),
  ]),
];
