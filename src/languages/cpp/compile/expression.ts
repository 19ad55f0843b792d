import { CuteError } from '../../../algebra/error.ts';
import { CHAR, DOUBLE, FLOAT, INT, ULONG, scalarType } from '../../../numerics/scalar-type.ts';
import { Scalar, wideScalar } from '../../../tensor/scalar.ts';
import { calculate } from '../../../machine/arithmetic.ts';
import { truth } from '../../../machine/conversion.ts';
import { nullPointer } from '../../../machine/heap.ts';
import { load } from '../../../machine/memory.ts';
import { type Run, drain } from '../../../machine/signals.ts';
import { VOID } from '../../../machine/type.ts';
import { NOTHING, type Result, Unknown, type Value, boolValue, plainNumber } from '../../../machine/value.ts';
import { evaluateAssign, evaluateIncrement } from './assignment.ts';
import { evaluateCall, makeClosure } from './call.ts';
import { requireConstant } from '../types/constant.ts';
import { evaluateBraces, evaluateCast, evaluateNew } from '../types/construction.ts';
import type { Context } from './context.ts';
import { evaluateLaunch } from './launch.ts';
import { evaluateCondition, evaluateConditional, evaluateLogical } from './logic.ts';
import { evaluateIndex, evaluateMember } from './member.ts';
import { type Role, evaluateName, lookUp, selfOf } from './name.ts';
import { type Of, addressOf, applyBinary, evaluateUnary } from './operator.ts';
import { Pack, Scope } from '../types/scope.ts';
import type { Expr, Fold } from '../syntax/ast.ts';
import { evaluateTypeNode, measureType } from '../types/type-expression.ts';
import { perNode, walk } from '../syntax/walk.ts';

const literal = perNode((node: Extract<Expr, { kind: 'integer' | 'float' }>): Value => {
  if (node.kind === 'integer') {
    return node.userSuffix === '_c' ? Number(node.value) : wideScalar(scalarType(node.type) ?? INT, [node.value], true);
  }
  const suffixed = { _hf: 'half_t', _bf16: 'bfloat16_t', _tf32: 'tfloat32_t' }[node.userSuffix ?? ''];
  const type = scalarType(suffixed ?? '') ?? (node.type === 'float' ? FLOAT : DOUBLE);
  return new Scalar(type, type.round(node.value), true);
});

function numberOf(cx: Context, node: Expr, scope: Scope): Scalar | undefined {
  const isPlain = node.kind === 'name' && !node.scope && !node.args && !node.global;
  const found = isPlain
    ? lookUp(cx, scope, node.name)
    : node.kind === 'integer'
      ? literal(node)
      : node.kind === 'binary'
        ? arithmetic(cx, node, scope)
        : undefined;
  return found === undefined ? undefined : plainNumber(found);
}

/** Of literals and of variables that hold numbers, which is most indexing. */
function arithmetic(cx: Context, { op, left, right, span }: Of<'binary'>, scope: Scope): Result | undefined {
  if (op === '&&' || op === '||' || op === ',') return undefined;
  const a = numberOf(cx, left, scope);
  const b = a && numberOf(cx, right, scope);
  if (!a || !b) return undefined;
  cx.at(span);
  try {
    return calculate(cx.m, op, a, b);
  } catch (error) {
    return cx.m.recover(error);
  }
}

/** The expressions that cannot pause. They are most of a program, and need no generator. */
export function immediate(cx: Context, node: Expr, scope: Scope, role: Role = 'value'): Result | undefined {
  switch (node.kind) {
    case 'name':
      return evaluateName(cx, node, scope, role);
    case 'integer':
    case 'float':
      return literal(node);
    case 'char':
      return new Scalar(CHAR, CHAR.round(node.value), true);
    case 'string':
      return node.value;
    case 'bool':
      return boolValue(node.value, true);
    case 'nullptr':
      return nullPointer(VOID);
    case 'lambda':
      return makeClosure(cx, node, scope);
    case 'binary':
      return arithmetic(cx, node, scope);
    default:
      return undefined;
  }
}

/** A refusal becomes a diagnostic at the innermost expression, and an unknown value. */
export function* evaluate(cx: Context, node: Expr, scope: Scope, role: Role = 'value'): Run<Result> {
  const { m } = cx;
  try {
    switch (node.kind) {
      case 'binary': {
        if (node.op === '&&' || node.op === '||') return yield* evaluateLogical(cx, node, scope);
        const left = immediate(cx, node.left, scope) ?? (yield* evaluate(cx, node.left, scope));
        const right = immediate(cx, node.right, scope) ?? (yield* evaluate(cx, node.right, scope));
        cx.at(node.span);
        const a = plainNumber(left);
        const b = a && plainNumber(right);
        if (a && b && node.op !== ',') return calculate(m, node.op, a, b);
        return yield* applyBinary(cx, node.op, left, right, scope);
      }
      case 'call':
        return yield* evaluateCall(cx, node, scope);
      case 'member':
        return yield* evaluateMember(cx, node, scope, role);
      case 'index':
        return yield* evaluateIndex(cx, node, scope);
      case 'assign':
        return yield* evaluateAssign(cx, node, scope);
      case 'increment':
        return yield* evaluateIncrement(cx, node, scope);
      case 'unary':
        return yield* evaluateUnary(cx, node, scope);
      case 'conditional':
        return yield* evaluateConditional(cx, node, scope);
      case 'braces':
        return yield* evaluateBraces(cx, node, scope);
      case 'cast':
        return yield* evaluateCast(cx, node, scope);
      case 'new':
        return yield* evaluateNew(cx, node, scope);
      case 'launch':
        return yield* evaluateLaunch(cx, node, scope);
      case 'fold':
        return yield* evaluateFold(cx, node, scope);
      case 'sizeof':
      case 'alignof':
        return measureType(cx, node, scope);
      case 'packSize': {
        const pack = lookUp(cx, scope, node.name);
        return pack instanceof Pack
          ? new Scalar(ULONG, pack.items.length, true)
          : new Unknown(`\`${node.name}\` is not a pack`);
      }
      case 'this':
        return addressOf(cx, selfOf(scope) ?? new Unknown('`this` is used outside a method'));
      case 'delete':
        return NOTHING;
      case 'throw':
        cx.at(node.span);
        return m.uncertainty === undefined ? m.halt('the program throws an exception here') : NOTHING;
      case 'expand':
        cx.at(node.span);
        throw new CuteError('a pack can only be expanded in a list');
      default:
        return immediate(cx, node, scope, role) ?? evaluateTypeNode(cx, node, scope);
    }
  } catch (error) {
    return m.recover(error);
  }
}

/** Reads the result, at the expression's own place in the source. */
export function* evaluateValue(cx: Context, node: Expr, scope: Scope): Run<Value> {
  const result = immediate(cx, node, scope) ?? (yield* evaluate(cx, node, scope));
  cx.at(node.span);
  return load(cx.m, result);
}

/** For types and constants. */
export function evaluateNow(cx: Context, node: Expr, scope: Scope, role: Role = 'value'): Value {
  return load(cx.m, immediate(cx, node, scope, role) ?? drain(evaluate(cx, node, scope, role)));
}

/** The names that a pattern expands over, if they are packs: those inside an inner expansion are not its own. */
const ownNames = perNode((pattern: Expr): readonly string[] => {
  const names = new Set<string>();
  walk(pattern, (node) => {
    if (node.kind === 'name' && !node.scope) names.add(node.name);
    return node.kind !== 'expand' && node.kind !== 'fold';
  });
  return [...names];
});

/** One scope for each element of the packs in the pattern. */
function expansions(cx: Context, pattern: Expr, scope: Scope): Scope[] {
  const packs = ownNames(pattern).flatMap((name) => {
    const found = lookUp(cx, scope, name);
    return found instanceof Pack ? [[name, found.items] as const] : [];
  });
  if (packs.length === 0) return [scope];
  const length = Math.min(...packs.map(([, items]) => items.length));
  return Array.from({ length }, (_, i) =>
    packs.reduce((inner, [name, items]) => inner.with(name, items[i]), new Scope(scope)),
  );
}

export function* evaluateList(cx: Context, nodes: readonly Expr[], scope: Scope, role: Role = 'value'): Run<Result[]> {
  const results: Result[] = [];
  for (const node of nodes) {
    if (node.kind !== 'expand')
      results.push(immediate(cx, node, scope, role) ?? (yield* evaluate(cx, node, scope, role)));
    else
      for (const inner of expansions(cx, node.pattern, scope))
        results.push(yield* evaluate(cx, node.pattern, inner, role));
  }
  return results;
}

export function evaluateTemplateArgs(cx: Context, nodes: readonly Expr[], scope: Scope): Value[] {
  const args = drain(evaluateList(cx, nodes, scope, 'argument')).map((arg) => load(cx.m, arg));
  if (args.length === nodes.length)
    nodes.forEach((node, i) => requireConstant(cx, node, args[i], scope, 'a template argument'));
  return args;
}

function* evaluateFold(cx: Context, { op, side, pattern, init }: Fold, scope: Scope): Run<Result> {
  const terms: (readonly [Expr, Scope])[] = expansions(cx, pattern, scope).map((inner) => [pattern, inner]);
  if (init) terms.splice(side === 'left' ? 0 : terms.length, 0, [init, scope]);
  if (op === '&&' || op === '||') {
    for (const [term, inner] of terms) {
      const data = truth(cx.m, yield* evaluateCondition(cx, term, inner));
      if (data instanceof Unknown) return data;
      if (typeof data !== 'number')
        return new Unknown('a fold over values that differ between threads is not followed');
      if (data === Number(op === '||')) return boolValue(op === '||', true);
    }
    return boolValue(op === '&&', true);
  }
  const values: Result[] = [];
  for (const [term, inner] of terms) values.push(yield* evaluate(cx, term, inner));
  if (op === ',') return values.at(-1) ?? NOTHING;
  if (side === 'right') values.reverse();
  let total = values[0] ?? NOTHING;
  for (const value of values.slice(1))
    total = yield* side === 'left'
      ? applyBinary(cx, op, total, value, scope)
      : applyBinary(cx, op, value, total, scope);
  return total;
}
