import { promoted } from '../../../machine/arithmetic.ts';
import {
  ArrayType,
  C_STRING,
  FunctionType,
  PointerType,
  type Type,
  VOID,
  ValueType,
  isConstType,
  isScalarType,
  referenceOf,
  sameType,
  similarTypes,
  typeOf,
  unqualified,
} from '../../../machine/type.ts';
import { Entity, type Result, Unknown, isTupleValue } from '../../../machine/value.ts';
import { DOUBLE, FLOAT } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { bareType } from '../syntax/walk.ts';
import { standIn } from './constraint.ts';
import type { TypeContext } from './context.ts';
import { Deduction } from './deduction.ts';
import { methodOf } from './member-lookup.ts';
import { type Match, findMatch, functionTypeOf } from './overload.ts';
import { UserRecord } from './record.ts';
import { InitList, Overloads } from './scope.ts';
import { trial } from './template.ts';
import { decayed, declaredType, deducedPart, expressionType } from './type-expression.ts';

// How well an argument fits a parameter. The whole part of a rank is the standard's, and its fraction orders the
// conversions of one kind.

const EXACT = 0;
const ADDS_CONST = 0.1;
const PROMOTION = 1;
const CONVERSION = 2;
const USER_DEFINED = 3;
export const ELLIPSIS = 4;
/** The compiler would refuse it for a `const` or a value category. Those are not known well enough here to refuse a call. */
export const ILL_FORMED = 5;
export const NONE = Infinity;

const depthOf = (derived: UserRecord, base: Type): number =>
  derived === base ? 0 : 1 + Math.min(...derived.parents.map((parent) => depthOf(parent, base)));

const toBase = (derived: UserRecord, base: Type): number => CONVERSION + depthOf(derived, base) / 1000;

function betweenNumbers(to: Type, from: Type): number {
  if (!isScalarType(to)) return NONE;
  if (!isScalarType(from)) {
    if (from instanceof ValueType && typeof from.example === 'number')
      return (
        USER_DEFINED +
        (to === (from.valueType ?? to) && /^(int|bool)$/.test(to.name) ? 0 : 0.1) +
        (to.name === 'int' ? 0 : 0.05)
      );
    const isAddress =
      from instanceof PointerType ||
      from instanceof ArrayType ||
      (from instanceof ValueType && from.example instanceof Entity);
    return to.category === 'bool' && isAddress ? CONVERSION + 0.5 : NONE;
  }
  if (to.identity || [to, from].some(({ name }) => name.startsWith('enum '))) return NONE;
  if (to === promoted(from) || to === from.underlying || (to === DOUBLE && from === FLOAT)) return PROMOTION;
  if ((from.category === 'float') !== (to.category === 'float')) return CONVERSION + 0.3;
  return CONVERSION + (to.bits >= from.bits && from.signed === to.signed ? 0.1 : 0.2);
}

function toPointer(cx: TypeContext, to: PointerType, given: Type): number {
  const from = decayed(given);
  if (from instanceof ValueType && from.example instanceof Entity) {
    const own = to.to instanceof FunctionType ? functionTypeOf(cx, from.example) : undefined;
    return own ? (sameType(own, to.to) ? EXACT : CONVERSION + 0.6) : sameType(to.to, from) ? EXACT : CONVERSION + 0.5;
  }
  // Any integer is taken for the literal 0.
  if (!(from instanceof PointerType)) return isScalarType(from) && from.category === 'integer' ? ELLIPSIS - 0.1 : NONE;
  const rank =
    to.to instanceof Unknown || from.to instanceof Unknown || similarTypes(to.to, from.to)
      ? EXACT
      : from.to instanceof UserRecord && from.to.derivesFrom(to.to)
        ? toBase(from.to, to.to)
        : to.to === VOID || from.to === VOID
          ? CONVERSION + 0.3
          : NONE;
  return from.readOnly && !to.readOnly
    ? Math.max(rank, ILL_FORMED)
    : to.readOnly && !from.readOnly
      ? rank + (rank === EXACT ? ADDS_CONST : 0.0001)
      : rank;
}

function fromList(cx: TypeContext, to: Type, { items }: InitList): number {
  const worst = (types: readonly Type[]): number =>
    Math.max(EXACT, ...items.map((item, i) => rankOf(cx, types[Math.min(i, types.length - 1)], item)));
  if (to instanceof ArrayType) return items.length > to.length ? NONE : Math.min(worst([to.of]), USER_DEFINED);
  if (isScalarType(to) || to instanceof PointerType) return items.length > 1 ? NONE : worst([to]);
  if (!(to instanceof UserRecord)) return USER_DEFINED + 0.1;
  const { constructors } = to;
  const isCopy = items.length === 1 && rankOf(cx, to, items[0], false) < NONE;
  const fits =
    isCopy ||
    !constructors ||
    items.length === 0 ||
    findMatch(cx, constructors, items) ||
    findMatch(cx, constructors, [new InitList(items)], true);
  return fits ? USER_DEFINED : NONE;
}

/** The structs whose constructors are being tried. A copy constructor would try them again without end. */
const converting = new Set<UserRecord>();

function converter(cx: TypeContext, to: UserRecord, constructors: Overloads, arg: Result): Match | undefined {
  if (converting.has(to)) return undefined;
  converting.add(to);
  try {
    return findMatch(cx, constructors, [arg], !to.isLibrary);
  } finally {
    converting.delete(to);
  }
}

function byValue(cx: TypeContext, to: Type, given: Type, arg: Result, mayConvert: boolean): number {
  const from = unqualified(given);
  if (to instanceof Unknown || from instanceof Unknown) return EXACT + 0.5;
  if (to instanceof PointerType && !(from instanceof UserRecord) && !(arg instanceof InitList))
    return toPointer(cx, to, given);
  if (sameType(to, from)) return EXACT;
  if (arg instanceof InitList) return fromList(cx, to, arg);
  if (from instanceof UserRecord) {
    if (from.derivesFrom(to)) return toBase(from, to);
    const { staticBase } = from;
    const asBase =
      staticBase === undefined || to instanceof UserRecord
        ? NONE
        : byValue(cx, to, typeOf(staticBase), staticBase, mayConvert);
    if (asBase < NONE) return Math.max(asBase, CONVERSION);
    if (mayConvert && conversionFor(cx, arg, to, false)) return USER_DEFINED;
    if (from.gap && !from.isLibrary) return USER_DEFINED + 0.5;
  }
  if (to instanceof UserRecord) {
    // The built-in headers count on one conversion more than the compiler allows.
    const match = mayConvert && to.constructors && converter(cx, to, to.constructors, arg);
    return match && !match.decl.specifiers.includes('explicit') ? USER_DEFINED + (to.isLibrary ? 0.2 : 0) : NONE;
  }
  if (to instanceof ArrayType)
    return from instanceof ArrayType && similarTypes(to.of, from.of) && !(Math.abs(to.length - from.length) > 0)
      ? EXACT
      : from instanceof PointerType
        ? ILL_FORMED
        : NONE;
  if (!(to instanceof ValueType)) return betweenNumbers(to, from);
  if (typeof to.example === 'string') return similarTypes(decayed(from), C_STRING) ? EXACT + 0.2 : NONE;
  if (to.example instanceof Overloads || to.example instanceof Pointer)
    return to.example instanceof Pointer && !isScalarType(from) && !(from instanceof UserRecord) ? ILL_FORMED : NONE;
  if (!(from instanceof ValueType)) return NONE;
  if (isTupleValue(to.example) && isTupleValue(from.example)) {
    const items = from.example;
    const fits =
      items.length === to.example.length && to.example.every((item, i) => rankOf(cx, typeOf(item), items[i]) < NONE);
    return fits ? USER_DEFINED : NONE;
  }
  return to.name === from.name ? ILL_FORMED : NONE;
}

/** `mayConvert` is false where a user-defined conversion has been spent. */
export function rankOf(
  cx: TypeContext,
  param: Type,
  arg: Result,
  mayConvert = true,
  given = expressionType(cx, arg),
): number {
  if (deducedPart(param))
    return unqualified(param) instanceof PointerType &&
      !(decayed(given) instanceof PointerType) &&
      !(unqualified(given) instanceof Unknown)
      ? NONE
      : EXACT;
  const reference = referenceOf(param);
  const to = unqualified(param);
  const rank = byValue(cx, reference || arg instanceof InitList ? to : decayed(param), given, arg, mayConvert);
  if (!reference || rank === NONE || unqualified(given) instanceof Unknown) return rank;
  const from = unqualified(given);
  const isDirect = rank < PROMOTION || (from instanceof UserRecord && from.derivesFrom(to));
  const isLvalue = referenceOf(given) === '&';
  const dropsConst = isDirect && isConstType(given) && !isConstType(param);
  const binds = reference === '&&' ? !(isDirect && isLvalue) : isConstType(param) || (isDirect && isLvalue);
  return binds && !dropsConst ? rank : ILL_FORMED + rank / 10;
}

/** Settles a tie between two references: an rvalue prefers `&&`, and then less `const` is better. */
export function bindingCost(param: Type, given: Type): number | undefined {
  const reference = referenceOf(param);
  if (!reference) return undefined;
  const forwards = deducedPart(param) !== undefined && reference === '&&';
  const addsConst = isConstType(param) && !isConstType(given);
  return (referenceOf(given) !== '&' && reference === '&' && !forwards ? 2 : 0) + Number(addsConst);
}

/** The conversion operator of an object that gives `wanted`, or with no type any number or pointer. */
export function conversionFor(
  cx: TypeContext,
  object: Result,
  wanted: Type | undefined,
  mayBeExplicit: boolean,
): Match | undefined {
  const ranked = (methodOf(object, 'conversion')?.candidates ?? []).flatMap((candidate) => {
    const { decl, scope } = candidate;
    const isExplicit = decl.specifiers.includes('explicit');
    if (!decl.returns || (isExplicit && !mayBeExplicit) || (decl.template && !wanted)) return [];
    const { returns } = decl;
    const found = trial(cx, () => {
      const deduction = decl.template && new Deduction(cx, decl.template, scope);
      if (deduction && (!deduction.unify(bareType(returns), wanted as Type) || deduction.finish())) return undefined;
      const match = deduction ? { decl, scope: deduction.scope } : candidate;
      const type = declaredType(cx, returns, match.scope);
      const rank =
        wanted && !deducedPart(type)
          ? rankOf(cx, wanted, standIn(cx, type), false)
          : Number(unqualified(type) instanceof UserRecord);
      return { match, rank: rank + (isExplicit && rank > 0 ? 10 : 0) + (deduction ? 0.01 : 0) };
    });
    return found && found.rank < NONE ? [found] : [];
  });
  return ranked.sort((a, b) => a.rank - b.rank)[0]?.match;
}
