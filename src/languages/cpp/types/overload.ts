import { CuteError } from '../../../algebra/error.ts';
import { count } from '../../../algebra/format.ts';
import { DOUBLE, FLOAT } from '../../../numerics/scalar-type.ts';
import { promoted } from '../../../machine/arithmetic.ts';
import {
  ArrayType,
  C_STRING,
  PointerType,
  type Type,
  VOID,
  ValueType,
  isScalarType,
  sameType,
  typeOf,
} from '../../../machine/type.ts';
import { Cell, Entity, NOTHING, type Result, Unknown, isRef, isTupleValue } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { Deduction, specificity } from './deduction.ts';
import { evaluateTemplateArgs } from '../compile/expression.ts';
import { UserRecord } from './record.ts';
import { type Candidate, InitList, type Overloads, Pack, Scope } from './scope.ts';
import type { Expr, FunctionDecl } from '../syntax/ast.ts';
import { argumentKey, trial } from './template.ts';
import { evaluateType, isDeduced, typeOfResult } from './type-expression.ts';
import { bareType, isReference, mentionedNames, perNode } from '../syntax/walk.ts';

/** A function, and a scope that holds its template arguments. */
export interface Match {
  readonly decl: FunctionDecl;
  readonly scope: Scope;
}

const NO_CONVERSION = Infinity;

/** 0 for an exact fit, and more the further the conversion goes. */
function distance(to: Type, from: Type): number {
  if (to instanceof Unknown || from instanceof Unknown) return 1;
  if (sameType(to, from)) return 0;
  const example = from instanceof ValueType ? from.example : undefined;
  if (example instanceof InitList)
    return to instanceof ArrayType ? 1 : isScalarType(to) && example.items.length > 1 ? NO_CONVERSION : 2;
  if (from === C_STRING && to instanceof ValueType && typeof to.example === 'string') return 1;
  if (from instanceof UserRecord && from.derivesFrom(to)) return 2;
  if (to instanceof UserRecord) {
    const converts = to.constructors?.candidates.some(
      ({ decl }) =>
        decl.params.length > 0 &&
        decl.params.slice(1).every((param) => param.fallback) &&
        bareType(decl.params[0].type).kind !== 'array',
    );
    return converts ? 8 : NO_CONVERSION;
  }
  if (from instanceof UserRecord && from.staticBase !== undefined) return 2 + distance(to, typeOf(from.staticBase));
  if (from instanceof UserRecord) return from.member('conversion') === undefined ? NO_CONVERSION : 8;
  if (isScalarType(to)) {
    if (isScalarType(from) && [to, from].some(({ name }) => name.startsWith('enum '))) return NO_CONVERSION;
    if (isScalarType(from) && (to === promoted(from) || (to === DOUBLE && from === FLOAT))) return 1.5;
    if (isScalarType(from))
      return (from.category === 'float') !== (to.category === 'float')
        ? 4
        : to.bits >= from.bits && from.signed === to.signed
          ? 2
          : 3;
    return typeof example === 'number' ? (to.name === 'int' ? 5 : 6) : to.category === 'bool' ? 6 : NO_CONVERSION;
  }
  const [target, source] = [to, from].map((type) =>
    type instanceof PointerType ? type.to : type instanceof ArrayType ? type.of : undefined,
  );
  if (target && source)
    return target === VOID || source === VOID
      ? 3
      : Math.min(
          distance(target, source) < 2 ? 0 : NO_CONVERSION,
          source instanceof UserRecord ? distance(target, source) : NO_CONVERSION,
        );
  if (target) return isScalarType(from) || example instanceof Entity ? 7 : NO_CONVERSION;
  return to instanceof ValueType && example !== undefined && isTupleValue(to.example) && isTupleValue(example)
    ? 4
    : NO_CONVERSION;
}

function arityProblem({ params, variadic }: FunctionDecl, given: number): string | undefined {
  const least = params.filter((param) => !param.fallback && !param.pack).length;
  const most = variadic || params.some((param) => param.pack) ? Infinity : params.length;
  return given >= least && given <= most
    ? undefined
    : `it takes ${least === most ? '' : 'at least '}${count(least, 'argument')}, and got ${given}`;
}

/** Throws a CuteError that says why the function does not take these arguments. */
function deduce(cx: Context, { decl, scope }: Candidate, set: Overloads, types: readonly Type[]): Match {
  const problem = arityProblem(decl, types.length);
  if (problem) throw new CuteError(problem);
  if (decl.specializes) {
    const spelled = evaluateTemplateArgs(cx, decl.specializes, scope);
    if (set.templateArgs.some((arg, i) => i >= spelled.length || argumentKey(arg) !== argumentKey(spelled[i])))
      throw new CuteError('it is for other template arguments');
    return { decl, scope };
  }
  if (!decl.template && set.templateArgs.length === 0) return { decl, scope };
  const deduction = new Deduction(cx, decl.template ?? [], scope);
  if (!deduction.supply(set.templateArgs))
    throw new CuteError(
      `it takes ${count(decl.template?.length ?? 0, 'template argument')}, and got ${set.templateArgs.length}`,
    );
  decl.params.forEach((param, i) => {
    const actuals = types
      .slice(i, param.pack ? undefined : i + 1)
      .map((type) => (type instanceof ArrayType && !isReference(param.type) ? new PointerType(type.of) : type));
    const isList = actuals[0] instanceof ValueType && actuals[0].example instanceof InitList;
    if (
      isList ||
      (param.pack
        ? deduction.unifyPack(param.type, actuals)
        : actuals.length === 0 || deduction.unify(param.type, actuals[0]))
    )
      return;
    throw new CuteError(
      `argument ${i + 1} has the type ${actuals[0].name}, which does not fit \`${cx.textOf(param.type.span)}\``,
    );
  });
  const missing = deduction.finish();
  if (missing) throw new CuteError(`the template argument \`${missing.name ?? ''}\` is neither given nor deduced`);
  return { decl, scope: deduction.scope };
}

const rankOf = perNode((decl: FunctionDecl): number =>
  decl.template?.length
    ? specificity(
        decl.params.map((param) => param.type),
        decl.template,
      )
    : 1e6,
);

/** Settles a tie between `T&`, `T const&` and `T&&`. It is less than any conversion costs. */
function bindingCost(type: Expr, arg: Result): number {
  if (type.kind !== 'reference') return 0;
  const isWritable = isRef(arg) && !(arg instanceof Cell && arg.constant);
  const suits = type.rvalue ? !isRef(arg) : type.of.kind === 'const' ? isRef(arg) && !isWritable : isWritable;
  return suits ? 0 : type.of.kind === 'const' ? 0.001 : 0.002;
}

const mayFail = perNode(
  (returns: Expr): boolean =>
    returns.kind === 'decltype' || [...mentionedNames(returns)].some((name) => name.startsWith('enable_if')),
);

/** A template whose return type cannot be formed does not take part. */
function checkReturnType(cx: Context, { decl, scope }: Match, args: readonly Result[]): void {
  if (!decl.returns || !decl.template || !mayFail(decl.returns)) return;
  const withParams = new Scope(scope);
  decl.params.forEach(
    ({ name, pack }, i) =>
      name !== undefined && withParams.with(name, pack ? new Pack(args.slice(i)) : (args[i] ?? NOTHING)),
  );
  evaluateType(cx, decl.returns, withParams);
}

/** The best of the functions that take these arguments, as the compiler would pick it. */
export function findMatch(cx: Context, set: Overloads, args: readonly Result[]): Match | undefined {
  const types = args.map((arg) => typeOfResult(cx, arg));
  const defined = set.candidates.filter(({ decl }) => decl.body);
  const viable = (defined.length > 0 ? defined : set.candidates).flatMap((candidate) => {
    if (arityProblem(candidate.decl, args.length)) return [];
    const scored = trial(cx, () => {
      const match = deduce(cx, candidate, set, types);
      const { decl, scope } = match;
      checkReturnType(cx, match, args);
      const costs = decl.params
        .slice(0, types.length)
        .map((param, i) =>
          param.pack
            ? 0
            : bindingCost(param.type, args[i]) +
              (isDeduced(cx, param.type, scope) ? 0 : distance(evaluateType(cx, param.type, scope), types[i])),
        );
      return { match, cost: costs.reduce((a, b) => a + b, decl.variadic ? 9 : 0) };
    });
    return scored && scored.cost < NO_CONVERSION ? [scored] : [];
  });
  return viable.sort(
    (a, b) => Math.round(2 * (a.cost - b.cost)) || rankOf(b.match.decl) - rankOf(a.match.decl) || a.cost - b.cost,
  )[0]?.match;
}

/** With one function there is nothing to choose, and its own complaint is the better message. */
export function requireMatch(cx: Context, set: Overloads, args: readonly Result[]): Match {
  const types = args.map((arg) => typeOfResult(cx, arg));
  const { span } = cx.m;
  let match: Match | undefined;
  try {
    match = set.candidates.length === 1 ? deduce(cx, set.candidates[0], set, types) : findMatch(cx, set, args);
  } finally {
    cx.m.span = span;
  }
  if (match) return match;
  throw new CuteError(
    `none of its ${set.candidates.length} overloads takes (${types.map((type) => type.name).join(', ')})`,
  );
}
