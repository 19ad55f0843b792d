import { placeholder, truth } from '../../../machine/conversion.ts';
import { type Type, isConstType, referenceOf, unqualified } from '../../../machine/type.ts';
import { Cell, type Result, Unknown, type Value, boolValue } from '../../../machine/value.ts';
import { BOOL } from '../../../numerics/scalar-type.ts';
import type { Expr, Param, Requires } from '../syntax/ast.ts';
import type { TypeContext } from './context.ts';
import { expansions } from './pack.ts';
import { Pack, Scope, Template } from './scope.ts';
import { trial } from './template.ts';
import { evaluateQualifiedType, typeOfUnevaluated } from './type-expression.ts';

// C++20's constraints. A part of one that is ill-formed is false, and no error.

type Answer = boolean | Unknown;

function holds(cx: TypeContext, condition: Expr, scope: Scope): Answer {
  if (condition.kind === 'binary' && (condition.op === '&&' || condition.op === '||')) {
    const settles = condition.op === '||';
    const left = holds(cx, condition.left, scope);
    const right = left === settles ? left : holds(cx, condition.right, scope);
    return left instanceof Unknown && right !== settles ? left : right;
  }
  const answer = trial(cx, () => truth(cx.m, cx.conditionOf(condition, scope)));
  return answer instanceof Unknown ? answer : !!answer;
}

function all<T>(items: readonly T[], ask: (item: T) => Answer): Answer {
  let doubt: Unknown | undefined;
  for (const item of items) {
    const answer = ask(item);
    if (answer === false) return false;
    if (answer !== true) doubt ??= answer;
  }
  return doubt ?? true;
}

export function satisfied(cx: TypeContext, constraints: readonly Expr[] | undefined, scope: Scope): Answer {
  return !constraints || all(constraints, (each) => holds(cx, each, scope));
}

/** How many conditions it asks for, with its concepts spelled out. Of two that hold, the compiler takes the stricter. */
export function strictness(cx: TypeContext, constraints: readonly Expr[] | undefined, scope: Scope): number {
  const weigh = (node: Expr): number => {
    if (node.kind === 'binary' && node.op === '&&') return weigh(node.left) + weigh(node.right);
    if (node.kind === 'binary' && node.op === '||') return Math.min(weigh(node.left), weigh(node.right)) / 2;
    const found = node.kind === 'name' && node.args ? trial(cx, () => cx.findName(node, scope, 'type')) : undefined;
    const isConcept = found instanceof Template && found.decl.kind === 'variable' && found.decl.concept;
    return isConcept && found.decl.kind === 'variable' ? strictness(cx, found.decl.init?.args, found.scope) : 1;
  };
  return (constraints ?? []).reduce((sum, each) => sum + weigh(each), 0);
}

/** A variable of that type, whose value nothing may ask for. */
export function standIn(cx: TypeContext, type: Type): Cell {
  const value = placeholder(cx.m, unqualified(type), 'it stands for any value of its type');
  return new Cell('', value, cx.m.mask.count, isConstType(type));
}

/** A scope in which each parameter names a variable of its type. */
function withParameters(cx: TypeContext, params: readonly Param[], outer: Scope): Scope {
  const scope = new Scope(outer);
  for (const { name, type, pack } of params) {
    const types = (pack ? expansions(type, scope) : [scope]).map((each) => evaluateQualifiedType(cx, type, each));
    const places: Result[] = types.map((each) => standIn(cx, each));
    if (name === undefined) continue;
    scope.with(name, pack ? new Pack(places) : places[0]);
    if (!pack && referenceOf(types[0])) (scope.references ??= []).push(name, referenceOf(types[0]));
  }
  return scope;
}

export function evaluateRequires(cx: TypeContext, { params, requirements }: Requires, outer: Scope): Value {
  const answer = trial(cx, () => {
    const scope = withParameters(cx, params, outer);
    return all(requirements, ({ formed, holds: condition }) => {
      const type = formed && typeOfUnevaluated(cx, formed, scope);
      return type instanceof Unknown ? type : !condition || holds(cx, condition, scope);
    });
  });
  return answer instanceof Unknown ? new Unknown(answer.cause, BOOL) : boolValue(answer ?? false, true);
}
