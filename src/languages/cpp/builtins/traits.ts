import { CuteError } from '../../../algebra/error.ts';
import { Basis, hasUnderscore } from '../../../algebra/int-tuple.ts';
import type { Int } from '../../../algebra/int.ts';
import { ComposedLayout, type Tiler, isLayout } from '../../../algebra/layout.ts';
import { cosize, depth, rank, size } from '../../../algebra/measure.ts';
import { ENUMERATIONS } from '../../../atoms/catalogue/enumeration.ts';
import { asIntTuple, asType, constantOf } from '../../../cute/builtin.ts';
import { FragmentType } from '../../../cute/fragment-type.ts';
import { commonType } from '../../../machine/arithmetic.ts';
import { load } from '../../../machine/memory.ts';
import { SubstitutionFailure, UnknownOperand, Unsupported } from '../../../machine/signals.ts';
import { toTerm } from '../../../machine/terms.ts';
import {
  ArrayType,
  FunctionType,
  PointerType,
  type Type,
  VOID,
  ValueType,
  alignmentOf,
  isConstType,
  isScalarType,
  isStaticType,
  pointerTo,
  qualified,
  referenceOf,
  sameType,
  typeOf,
  unqualified,
  withoutReference,
} from '../../../machine/type.ts';
import { Entity, Unknown, type Value, intValue, isTupleValue } from '../../../machine/value.ts';
import {
  BOOL,
  DOUBLE,
  FLOAT,
  INT,
  type ScalarType,
  signedOfBits,
  unsignedOfBits,
} from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { copiesPlainly } from '../compile/aggregate.ts';
import { type Context, contextOf } from '../compile/context.ts';
import { unevaluatedResult } from '../compile/function.ts';
import { runsCodeToEnd } from '../compile/lifetime.ts';
import { ELLIPSIS, NONE, rankOf } from '../types/conversion-rank.ts';
import { LibraryTemplate, argument, exampleOf } from '../types/library-template.ts';
import { recordOf } from '../types/member-lookup.ts';
import { UserRecord } from '../types/record.ts';
import { argumentKey, resolved } from '../types/scope.ts';
import { trial } from '../types/template.ts';
import { decayed } from '../types/type-expression.ts';
import { headerName } from './prelude.ts';
import { anyLayoutOf } from './types.ts';

/** A trait whose result is a type: `::type` gives it. A failed `enable_if` has none. */
export class TypeTrait extends Entity {
  constructor(readonly type: Value | undefined) {
    super('trait');
  }

  override get identity(): string {
    return `trait<${this.type === undefined ? '' : argumentKey(this.type)}>`;
  }
}

type Rule<T> = (args: readonly Value[], cx: Context) => T;

const type = (args: readonly Value[], i = 0): Type => asType(argument(args, i));
/** With its `const` and its reference. */
const whole = (args: readonly Value[], i = 0): Type => (type(args, i), args[i] as Type);
const number = (args: readonly Value[], i = 0): number =>
  constantOf(recordOf(argument(args, i))?.staticBase ?? args[i]);

/** The `::value` of a trait, which may be a struct of the program. */
function holds(trait: Value, cx: Context): boolean {
  const bare = asType(trait);
  const value = bare instanceof UserRecord ? (bare.member('value') ?? bare.gap) : bare;
  if (value === undefined) throw new SubstitutionFailure(`\`${bare.name}\` has no member \`value\``);
  return constantOf(load(cx.m, resolved(value))) !== 0;
}

/** The standard's questions about a kind of type say no to a reference. */
const kind =
  (test: (type: Type) => boolean): Rule<boolean> =>
  (args) =>
    !referenceOf(whole(args)) && test(type(args));

function converts(args: readonly Value[], cx: Context): boolean {
  if (type(args) === VOID || type(args, 1) === VOID) return type(args) === type(args, 1);
  const from = unevaluatedResult(cx, qualified(whole(args), false, '&&'));
  return (trial(cx, () => rankOf(cx, whole(args, 1), from)) ?? NONE) < ELLIPSIS - 0.5;
}

const isTrivial: Rule<boolean> = (args) => copiesPlainly(type(args)) && !runsCodeToEnd(type(args));

function example(args: readonly Value[]): Value | undefined {
  const first = type(args);
  return first instanceof ValueType ? first.example : undefined;
}

function scalar(args: readonly Value[]): ScalarType | undefined {
  const first = type(args);
  return isScalarType(first) && !referenceOf(args[0]) ? first : undefined;
}

/** CUTLASS's and CUDA's number types are classes, and so are enums to these traits. */
function isBuiltInNumber(args: readonly Value[]): boolean {
  return !scalar(args)?.identity && !/_t$|^__|^enum /.test(scalar(args)?.name ?? '_t');
}

const isBuiltInInteger = (args: readonly Value[]): boolean =>
  isBuiltInNumber(args) && scalar(args)?.category !== 'float';

function tagOf(args: readonly Value[]): string | undefined {
  const engine = type(args);
  const isEngine = engine instanceof UserRecord && engine.isLibrary && engine.decl.name === 'ViewEngine';
  const value = example(isEngine ? engine.args : args);
  const iterator = value instanceof Tensor ? value.iterator : value;
  return iterator instanceof Pointer ? iterator.tag : undefined;
}

function shaped(args: readonly Value[], cx: Context): Tiler {
  const given = exampleOf(cx, argument(args, 0));
  const value = recordOf(given)?.staticBase ?? given;
  return toTerm(cx.m, value instanceof Tensor ? value.layout : value) as Tiler;
}

function tupleSize(args: readonly Value[], cx: Context): number {
  const [record, items] = [type(args), example(args)];
  if (record instanceof UserRecord && record.staticBase === undefined)
    return record.fields[0]?.type instanceof ArrayType ? record.fields[0].type.length : record.fields.length;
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

const extentOf = (array: Type, depth: number): number =>
  !(array instanceof ArrayType) ? 0 : depth === 0 ? array.length : extentOf(array.of, depth - 1);

const PREDICATES: Readonly<Record<string, Rule<boolean>>> = {
  is_same: (args) => sameType(whole(args), whole(args, 1)),
  is_any_of: (args) => args.slice(1).some((_other, i) => sameType(whole(args), whole(args, i + 1))),
  is_base_of(args, cx) {
    const [base, derived] = [type(args), type(args, 1)];
    if (derived instanceof FragmentType) return base === derived || base === headerName(cx, ...derived.base);
    const among = (record: Type): boolean =>
      sameType(record, base) || (record instanceof UserRecord && record.bases.some((each) => among(asType(each))));
    return !isScalarType(base) && among(derived);
  },
  is_convertible: converts,
  is_const: (args) => isConstType(whole(args)) && !referenceOf(args[0]),
  is_reference: (args) => referenceOf(whole(args)) !== '',
  is_lvalue_reference: (args) => referenceOf(whole(args)) === '&',
  is_rvalue_reference: (args) => referenceOf(whole(args)) === '&&',
  is_void: kind((each) => each === VOID),
  is_array: kind((each) => each instanceof ArrayType),
  is_function: kind((each) => each instanceof FunctionType),
  is_enum: kind((each) => isScalarType(each) && (each.identity !== undefined || ENUMERATIONS.has(each.name))),
  is_union: kind((each) => each instanceof UserRecord && each.decl.union),
  is_class: kind((each) =>
    each instanceof UserRecord
      ? !each.decl.union
      : each instanceof ValueType || (isScalarType(each) && /_t$|^__/.test(each.name)),
  ),
  is_polymorphic: kind((each) => each instanceof UserRecord && each.hasVirtuals),
  is_trivially_copyable: isTrivial,
  is_trivially_destructible: (args) => !runsCodeToEnd(type(args)),
  is_scaled_basis: (args) => example(args) instanceof Basis,
  is_pointer: kind((each) => each instanceof PointerType),
  is_integral: (args) => typeof example(args) === 'number' || isBuiltInInteger(args),
  is_std_integral: isBuiltInInteger,
  'std::is_integral': isBuiltInInteger,
  is_floating_point: kind((each) => each === FLOAT || each === DOUBLE),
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
  conjunction: (args, cx) => args.every((arg) => holds(arg, cx)),
  disjunction: (args, cx) => args.some((arg) => holds(arg, cx)),
  negation: (args, cx) => !holds(argument(args, 0), cx),
};

const MEASURES: Readonly<Record<string, Rule<number>>> = {
  // CUTLASS's one-bit type is bool itself.
  sizeof_bits: (args) =>
    known(type(args) === VOID ? 0 : type(args) === BOOL ? 1 : type(args).bits, 'the size of the type'),
  sizeof_bytes: (args) => known(Math.ceil(type(args).bits / 8), 'the size of the type'),
  alignment_of: (args) => known(alignmentOf(type(args)) / 8, 'the alignment of the type'),
  tuple_size: tupleSize,
  extent: (args) => extentOf(type(args), args.length > 1 ? number(args, 1) : 0),
};

/** These exist only with `_v`: the plain names are functions. */
const VARIABLES: Readonly<Record<string, Rule<number>>> = {
  rank: MEASURES.tuple_size,
  depth: (args, cx) => depth(shaped(args, cx)),
  size: (args, cx) => known(size(shaped(args, cx)), 'the size'),
  cosize: (args, cx) => known(cosize(anyLayoutOf(cx, argument(args, 0))), 'the cosize'),
};

/** These pass an unknown type on. */
const given = (args: readonly Value[]): Type => argument(args, 0) as Type;
const withoutConst = (args: readonly Value[]): Value => (referenceOf(given(args)) ? args[0] : unqualified(args[0]));

function commonTypeOf(a: Type, b: Type): Type {
  if (sameType(a, b)) return a;
  const [x, y] = [a, b].map((each) => (each instanceof ValueType && typeof each.example === 'number' ? INT : each));
  if (isScalarType(x) && isScalarType(y)) return commonType(x, y);
  throw new Unsupported(`the common type of ${a.name} and ${b.name} is not modelled`);
}

const TRANSFORMS: Readonly<Record<string, Rule<Value | undefined>>> = {
  conditional: (args) => argument(args, number(args) ? 1 : 2),
  enable_if: (args) => (number(args) ? (args[1] ?? VOID) : undefined),
  void: (args) => args.find((arg) => arg instanceof Unknown) ?? VOID,
  remove_pointer(args) {
    const pointer = withoutConst(args);
    return pointer instanceof PointerType ? qualified(pointer.to, pointer.readOnly) : args[0];
  },
  remove_extent(args) {
    const array = unqualified(given(args));
    return array instanceof ArrayType && !referenceOf(args[0]) ? qualified(array.of, isConstType(args[0])) : args[0];
  },
  add_pointer: (args) => pointerTo(whole(args)),
  add_const: (args) => qualified(given(args), true),
  add_lvalue_reference: (args) => qualified(given(args), false, '&'),
  add_rvalue_reference: (args) => qualified(given(args), false, '&&'),
  remove_const: withoutConst,
  remove_cv: withoutConst,
  remove_reference: (args) => withoutReference(given(args)),
  remove_cvref: (args) => unqualified(given(args)),
  decay: (args) => decayed(given(args)),
  remove_volatile: given,
  type_identity: given,
  underlying_type: (args) =>
    scalar(args)?.underlying ?? integerOf(type(args).bits, scalar(args)?.signed ? signedOfBits : unsignedOfBits),
  make_unsigned: (args) => integerOf(type(args).bits, unsignedOfBits),
  make_signed: (args) => integerOf(type(args).bits, signedOfBits),
  common_type: (args) => args.map((_arg, i) => decayed(whole(args, i))).reduce(commonTypeOf),
  tuple_element: (args, cx) => {
    const tuple = exampleOf(cx, argument(args, 1));
    const item = isTupleValue(tuple) ? tuple[number(args)] : undefined;
    return item === undefined ? undefined : typeOf(item);
  },
  uint_bit: (args) => integerOf(number(args), unsignedOfBits),
  uint_byte: (args) => integerOf(8 * number(args), unsignedOfBits),
  int_bit: (args) => integerOf(number(args), signedOfBits),
  int_byte: (args) => integerOf(8 * number(args), signedOfBits),
};

export function typeOfTrait(result: Value | undefined): Value {
  if (result === undefined) throw new SubstitutionFailure('the condition does not hold, so there is no such type');
  return result;
}

function trait(name: string, make: Rule<Value>): LibraryTemplate {
  return new LibraryTemplate(`${name}<…>`, 'A type trait, as in the standard library or CuTe.', {
    make: (cx, args) => make(args, contextOf(cx.m)),
    keepsQualifiers: true,
    ...(name.startsWith('conditional') && { uses: (first) => (number([first]) ? 1 : 2) }),
  });
}

export const libraryTraits: readonly LibraryTemplate[] = [
  ...Object.entries(PREDICATES).flatMap(([name, test]) => [
    trait(name, (args, cx) => new ValueType(Number(test(args, cx)), BOOL)),
    trait(`${name}_v`, (args, cx) => new Scalar(BOOL, Number(test(args, cx)), true)),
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
