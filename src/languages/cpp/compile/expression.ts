import { CuteError } from '../../../algebra/error.ts';
import { convert } from '../../../machine/conversion.ts';
import { nullPointer } from '../../../machine/heap.ts';
import { load } from '../../../machine/memory.ts';
import type { Run } from '../../../machine/signals.ts';
import { Paused, type Step, after, atOnce, collect, finish, start } from '../../../machine/step.ts';
import { VOID } from '../../../machine/type.ts';
import { NOTHING, type Result, Unknown, type Value, boolValue } from '../../../machine/value.ts';
import { BOOL, CHAR, DOUBLE, FLOAT, INT, ULONG, scalarType } from '../../../numerics/scalar-type.ts';
import { Scalar, wideScalar } from '../../../tensor/scalar.ts';
import type { Expr, Fold } from '../syntax/ast.ts';
import { perNode } from '../syntax/walk.ts';
import { evaluateRequires } from '../types/constraint.ts';
import type { Role } from '../types/context.ts';
import { expansions } from '../types/pack.ts';
import type { Scope } from '../types/scope.ts';
import { Pack } from '../types/scope.ts';
import { evaluateQualifiedType, evaluateTypeNode, measureType } from '../types/type-expression.ts';
import { compileAssign, compileIncrement } from './assignment.ts';
import { compileCall, makeClosure } from './call.ts';
import { type Code, Operand, leaf, nullary, unary } from './code.ts';
import { requireConstant } from './constant.ts';
import { castTo, evaluateBraces, evaluateDelete, evaluateNew } from './construction.ts';
import type { Context } from './context.ts';
import { evaluateLaunch } from './launch.ts';
import { noteTemporary } from './lifetime.ts';
import { compileConditional, compileLogical, conditionOf, shortCircuit } from './logic.ts';
import { compileIndex, compileMember } from './member.ts';
import { lookUp, selfOf } from './name.ts';
import { type Of, addressOf, applyBinary, compileBinary, compileUnary } from './operator.ts';
import { compileName } from './slots.ts';

function literal(node: Of<'integer' | 'float' | 'char' | 'string' | 'bool' | 'nullptr'>): Value {
  switch (node.kind) {
    case 'integer':
      return node.userSuffix === '_c'
        ? Number(node.value)
        : wideScalar(scalarType(node.type) ?? INT, [node.value], true);
    case 'float': {
      const suffixed = { _hf: 'half_t', _bf16: 'bfloat16_t', _tf32: 'tfloat32_t' }[node.userSuffix ?? ''];
      const type = scalarType(suffixed ?? '') ?? (node.type === 'float' ? FLOAT : DOUBLE);
      return new Scalar(type, type.round(node.value), true);
    }
    case 'char':
      return new Scalar(CHAR, CHAR.round(node.value), true);
    case 'string':
      return node.value;
    case 'bool':
      return boolValue(node.value, true);
    case 'nullptr':
      return nullPointer(VOID);
  }
}

/** `48_KB` is a call of the program's own `operator""_KB`. */
function compileUserLiteral({ userSuffix = '', ...plain }: Of<'integer' | 'float'>): Code {
  const { span } = plain;
  const arg: Expr = plain.kind === 'integer' ? { ...plain, type: 'unsigned long long' } : plain;
  return compileCall({
    kind: 'call',
    span,
    callee: { kind: 'name', span, name: `operator""${userSuffix}` },
    args: [arg],
  });
}

export function compile(node: Expr, role: Role = 'value'): Code {
  if ((node.kind === 'integer' || node.kind === 'float') && !/^(_c|_hf|_bf16|_tf32|)$/.test(node.userSuffix ?? ''))
    return compileUserLiteral(node);
  switch (node.kind) {
    case 'integer':
    case 'float':
    case 'char':
    case 'string':
    case 'bool':
    case 'nullptr': {
      const value = literal(node);
      return leaf(new Operand<Result>(undefined, value), () => value);
    }
    case 'name':
      return compileName(node, role);
    case 'binary':
      return node.op === '&&' || node.op === '||' ? compileLogical(node) : compileBinary(node);
    case 'call':
      return compileCall(node);
    case 'member':
      return compileMember(node, role);
    case 'index':
      return compileIndex(node);
    case 'assign':
      return compileAssign(node);
    case 'increment':
      return compileIncrement(node);
    case 'unary':
      return compileUnary(node);
    case 'conditional':
      return compileConditional(node);
    case 'lambda':
      return nullary((cx, scope) => makeClosure(cx, node, scope));
    case 'braces':
      return nullary((cx, scope) =>
        after(start(evaluateBraces(cx, node, scope)), (result) => noteTemporary(cx, result)),
      );
    case 'cast':
      return unary(compile(node.operand), (cx, scope, operand) => {
        const type = evaluateQualifiedType(cx, node.type, scope);
        cx.at(node.span);
        return castTo(cx, type, operand, node.reinterprets);
      });
    case 'refused':
      return (cx) => (cx.at(node.span), cx.m.unknown(`${node.what} is not followed`));
    case 'requires':
      return nullary((cx, scope) => evaluateRequires(cx, node, scope));
    case 'new':
      return nullary((cx, scope) => start(evaluateNew(cx, node, scope)));
    case 'launch':
      return nullary((cx, scope) => start(evaluateLaunch(cx, node, scope)));
    case 'fold':
      return nullary((cx, scope) => start(evaluateFold(cx, node, scope)));
    case 'sizeof':
    case 'alignof':
      return nullary((cx, scope) => measureType(cx, node, scope));
    case 'packSize':
      return (cx, scope) => {
        const pack = lookUp(cx, scope, node.name);
        return pack instanceof Pack
          ? new Scalar(ULONG, pack.items.length, true)
          : new Unknown(`\`${node.name}\` is not a pack`);
      };
    case 'this':
      return (cx, scope) => addressOf(cx, selfOf(scope) ?? new Unknown('`this` is used outside a method'));
    case 'delete':
      return nullary((cx, scope) => start(evaluateDelete(cx, node.operand, scope)));
    case 'throw':
      return (cx) => {
        cx.at(node.span);
        return cx.m.uncertainty === undefined ? cx.m.halt('the program throws an exception here') : NOTHING;
      };
    case 'expand':
      return nullary((cx) => {
        cx.at(node.span);
        throw new CuteError('a pack can only be expanded in a list');
      });
    default:
      return nullary((cx, scope) => evaluateTypeNode(cx, node, scope));
  }
}

const compiledAs = (role: Role): ((node: Expr) => Code) => perNode((node: Expr) => compile(node, role));
const COMPILED = {
  value: compiledAs('value'),
  callee: compiledAs('callee'),
  type: compiledAs('type'),
  argument: compiledAs('argument'),
};

/** Runs an expression that no other code holds compiled. */
export function runExpression(cx: Context, node: Expr, scope: Scope, role: Role = 'value'): Step<Result> {
  return COMPILED[role](node)(cx, scope);
}

export function* evaluate(cx: Context, node: Expr, scope: Scope, role: Role = 'value'): Run<Result> {
  const step = runExpression(cx, node, scope, role);
  return step instanceof Paused ? yield* step.rest : step;
}

/** For types and constants. */
export function evaluateNow(cx: Context, node: Expr, scope: Scope, role: Role = 'value'): Value {
  return load(cx.m, atOnce(runExpression(cx, node, scope, role)));
}

/** Runs a list of expressions, and expands its packs. */
export function runList(cx: Context, nodes: readonly Expr[], scope: Scope, role: Role = 'value'): Step<Result[]> {
  const compiled = COMPILED[role];
  if (!nodes.some(({ kind }) => kind === 'expand')) return collect(nodes.length, (i) => compiled(nodes[i])(cx, scope));
  const items = nodes.flatMap((node): (readonly [Expr, Scope])[] =>
    node.kind === 'expand' ? expansions(node.pattern, scope).map((inner) => [node.pattern, inner]) : [[node, scope]],
  );
  return collect(items.length, (i) => compiled(items[i][0])(cx, items[i][1]));
}

export function compileList(nodes: readonly Expr[]): Code<Result[]> {
  if (nodes.some(({ kind }) => kind === 'expand')) return (cx, scope) => runList(cx, nodes, scope);
  const items = nodes.map((node) => compile(node));
  return (cx, scope) => collect(items.length, (i) => items[i](cx, scope));
}

export function* evaluateList(cx: Context, nodes: readonly Expr[], scope: Scope, role: Role = 'value'): Run<Result[]> {
  const step = runList(cx, nodes, scope, role);
  return step instanceof Paused ? yield* step.rest : step;
}

export function evaluateTemplateArgs(cx: Context, nodes: readonly Expr[], scope: Scope): Value[] {
  const args = atOnce(runList(cx, nodes, scope, 'argument')).map((arg) => load(cx.m, arg));
  if (args.length === nodes.length)
    nodes.forEach((node, i) => requireConstant(cx, node, args[i], scope, 'a template argument'));
  return args;
}

function* evaluateFold(cx: Context, { op, side, pattern, init }: Fold, scope: Scope): Run<Result> {
  const terms: (readonly [Expr, Scope])[] = expansions(pattern, scope).map((inner) => [pattern, inner]);
  if (init) terms.splice(side === 'left' ? 0 : terms.length, 0, [init, scope]);
  if (op === '&&' || op === '||') {
    const codes = terms.map(
      ([term, inner]): Code<Value> =>
        () =>
          conditionOf(term)(cx, inner),
    );
    const empty: Code<Value> = () => boolValue(op === '&&', true);
    const whole = codes.reduceRight((rest, first) => shortCircuit(op === '||', first, rest), empty);
    return convert(cx.m, yield* finish(whole(cx, scope)), BOOL);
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
