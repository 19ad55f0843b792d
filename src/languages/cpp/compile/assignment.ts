import { CuteError } from '../../../algebra/error.ts';
import type { IntTuple } from '../../../algebra/int-tuple.ts';
import { Layout } from '../../../algebra/layout.ts';
import { modeOf, replaceTree } from '../../../algebra/tree.ts';
import { MmaAtom } from '../../../atoms/tiled-mma.ts';
import { asIntTuple, constantOf } from '../../../cute/builtin.ts';
import { OPERATORS, type Operator } from '../../../machine/arithmetic.ts';
import { asScalar, convert, truth } from '../../../machine/conversion.ts';
import { load, store, storeToUnknown } from '../../../machine/memory.ts';
import { forgotten } from '../../../machine/merge.ts';
import { operate } from '../../../machine/operators.ts';
import { printed } from '../../../machine/printed.ts';
import { type Run, drain } from '../../../machine/signals.ts';
import { type Step, finish, start } from '../../../machine/step.ts';
import { describeKind } from '../../../machine/summary.ts';
import { ArrayType, type Type, typeOf } from '../../../machine/type.ts';
import {
  Cell,
  type Ref,
  type Result,
  Unknown,
  type Value,
  intValue,
  isRef,
  plainNumber,
} from '../../../machine/value.ts';
import { requalified, viewAs } from '../../../machine/view.ts';
import { CHAR } from '../../../numerics/scalar-type.ts';
import { Pointer, isIterator } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { Expr } from '../syntax/ast.ts';
import { isPure } from '../syntax/walk.ts';
import { recordOf } from '../types/member-lookup.ts';
import { UserRecord } from '../types/record.ts';
import { InitList, type Scope } from '../types/scope.ts';
import { elementsOf, runsCodeToAssign } from './aggregate.ts';
import { type Code, binary, unary } from './code.ts';
import { requireSameStaticParts } from './constant.ts';
import { assignRecord, builtInValue, initialize } from './construction.ts';
import type { Context } from './context.ts';
import { compile, evaluate, evaluateNow, evaluateTemplateArgs } from './expression.ts';
import { fieldOf } from './member.ts';
import { type Of, applyBinary, overloaded } from './operator.ts';

function assignTo(cx: Context, target: Result, value: Value, node: Expr): void {
  if (target instanceof Cell && !target.constant && target.value instanceof Scalar) return store(cx.m, target, value);
  if (target instanceof Unknown) return storeToUnknown(cx.m, target);
  if (!isRef(target) || (target instanceof Cell && target.constant)) {
    throw new CuteError(`\`${cx.textOf(node.span)}\` is not a variable, so it cannot be assigned`);
  }
  if (target instanceof Cell && !(target.value instanceof Scalar)) requireSameStaticParts(cx, target.value, value);
  store(cx.m, target, value);
}

/** A string is one value here, so `s[i] = c` assigns the whole of it. */
function* assignCharacter(cx: Context, node: Of<'index'>, given: Result, scope: Scope): Run<Result> {
  const { m } = cx;
  const whole = yield* evaluate(cx, node.object, scope);
  const [text, character] = [load(m, whole), convert(m, load(m, given), CHAR)];
  const at = isPure(node) ? asScalar(evaluateNow(cx, node.index, scope))?.data : undefined;
  const changed =
    typeof text === 'string' && typeof at === 'number' && character instanceof Scalar
      ? text.slice(0, at) + printed(character, m.mask.first) + text.slice(at + 1)
      : m.unknown('this change to a string is not followed');
  assignTo(cx, whole, changed, node.object);
  return character;
}

/** The `x` of `x.name()`. */
function receiverOf(node: Expr, name: string): Expr | undefined {
  const member = node.kind === 'call' && node.args.length === 0 ? node.callee : undefined;
  return member?.kind === 'member' && member.name === name && !member.arrow ? member.object : undefined;
}

/** `mma.accumulate_ = x` is the one way in which a program changes an atom. */
function* setAccumulate(cx: Context, { target }: Of<'assign'>, given: Result, scope: Scope): Run<boolean> {
  if (target.kind !== 'member' || target.name !== 'accumulate_' || target.arrow || !isPure(target)) return false;
  const { m } = cx;
  const owner = yield* evaluate(cx, target.object, scope);
  const mma = recordOf(owner) ? undefined : load(m, owner);
  if (!isRef(owner) || !(mma instanceof MmaAtom)) return false;
  const holds = truth(m, load(m, given));
  store(m, owner, mma.with({ accumulate: holds instanceof Unknown ? NaN : holds }));
  return true;
}

/** `t.data() = t.data() + n` is how kernels step a view from one tile to the next. */
function* moveTensor(cx: Context, node: Of<'assign'>, owner: Ref, given: Result, scope: Scope): Run<Result> {
  const { m } = cx;
  const tensor = load(m, owner);
  cx.at(node.span);
  if (tensor instanceof Unknown) return tensor;
  if (!(tensor instanceof Tensor) || tensor.owns)
    throw new CuteError(
      `only a view can be moved, and this is ${describeKind(tensor)}. Make a new tensor over its data()`,
    );
  const { iterator, layout } = tensor;
  const old = node.op && receiverOf(node.target, 'get') ? yield* evaluate(cx, node.target, scope) : iterator;
  const changed = load(m, node.op ? yield* applyBinary(cx, node.op, old, given, scope) : given);
  const start =
    iterator instanceof Pointer && iterator.tag === 'tmem' ? convert(m, changed, typeOf(iterator)) : changed;
  if (start instanceof Unknown) store(m, owner, forgotten(tensor, start.cause));
  else if (!isIterator(start))
    throw new CuteError(`a tensor's data() is a pointer or an iterator, and got ${describeKind(start)}`);
  else {
    const keepsTag = start instanceof Pointer && iterator instanceof Pointer;
    store(m, owner, new Tensor(keepsTag ? start.with({ tag: iterator.tag }) : start, layout));
  }
  return start;
}

interface LayoutPart {
  readonly variable: Cell;
  readonly side?: 'shape' | 'stride';
  readonly path: readonly number[];
}

/** What `stride<1>(layout)` or `get<0>(layout.shape())` refers to. */
function modeOfVariable(cx: Context, node: Expr, scope: Scope): LayoutPart | undefined {
  if (node.kind !== 'call') {
    const variable = isPure(node) ? drain(evaluate(cx, node, scope)) : undefined;
    return variable instanceof Cell && variable.value instanceof Layout ? { variable, path: [] } : undefined;
  }
  const { callee, args } = node;
  if (callee.kind !== 'name' && callee.kind !== 'member') return undefined;
  const { name } = callee;
  const whole = callee.kind === 'member' ? callee.object : args.at(0);
  const outer = whole && modeOfVariable(cx, whole, scope);
  if (!outer) return undefined;
  const side = name === 'get' ? outer.side : !outer.side && (name === 'shape' || name === 'stride') ? name : undefined;
  const indices = evaluateTemplateArgs(cx, callee.args ?? [], scope).map(constantOf);
  return side && { variable: outer.variable, side, path: [...outer.path, ...indices] };
}

function assignMode(cx: Context, { variable, side, path }: LayoutPart, old: Value, given: Value): Value {
  const { m } = cx;
  requireSameStaticParts(cx, old, given);
  const value = convert(m, given, typeOf(old));
  const replaced = (tree: IntTuple, steps: readonly number[]): IntTuple =>
    steps.length === 0
      ? asIntTuple(m, value)
      : replaceTree(tree, steps[0], replaced(modeOf(tree, steps[0]), steps.slice(1)));
  const { shape, stride } = variable.value as Layout;
  const changed = replaced(side === 'shape' ? shape : stride, path);
  store(m, variable, side === 'shape' ? new Layout(changed, stride) : new Layout(shape, changed));
  return value;
}

/** The targets that are no place of their own: an atom's switch and a tensor's pointer. */
function hasSpecialTarget({ target }: Of<'assign'>): boolean {
  return (
    (target.kind === 'member' && target.name === 'accumulate_') ||
    receiverOf(receiverOf(target, 'get') ?? target, 'data') !== undefined
  );
}

function* assignSpecial(cx: Context, node: Of<'assign'>, given: Result, scope: Scope): Run<Result> {
  if (yield* setAccumulate(cx, node, given, scope)) return given;
  // `t.data().get()` is the address of a tensor in tensor memory.
  const tensor = receiverOf(receiverOf(node.target, 'get') ?? node.target, 'data');
  const owner = tensor && (yield* evaluate(cx, tensor, scope));
  if (owner !== undefined && isRef(owner) && !recordOf(owner)) return yield* moveTensor(cx, node, owner, given, scope);
  return yield* finish(assignInto(cx, node, node.op, yield* evaluate(cx, node.target, scope), given, scope));
}

/** The right side is read before the left is worked out. A struct stays in its place, for its `operator=`. */
function compileSource(node: Expr): Code {
  const code = compile(node);
  if (node.kind === 'binary' || node.kind === 'integer' || node.kind === 'float') return code;
  return unary(code, (cx, _scope, given) => {
    cx.at(node.span);
    return recordOf(given) ? given : load(cx.m, given);
  });
}

export function compileAssign(node: Of<'assign'>): Code {
  const source = compileSource(node.value);
  const op = OPERATORS.find((known) => known === node.op);
  return hasSpecialTarget(node)
    ? unary(source, (cx, scope, given) => start(assignSpecial(cx, node, given, scope)))
    : binary(source, compile(node.target), (cx, scope, given, target) =>
        assignInto(cx, node, op, target, given, scope),
      );
}

function assignInto(
  cx: Context,
  node: Of<'assign'>,
  op: Operator | undefined,
  target: Result,
  given: Result,
  scope: Scope,
): Step<Result> {
  const { m } = cx;
  cx.at(node.target.span);
  const held = target instanceof Cell ? plainNumber(target) : undefined;
  const isNumber = given instanceof Scalar || (given instanceof Unknown && given.type);
  if (!isNumber || !(held || (isRef(target) && !recordOf(target))))
    return start(assignObject(cx, node, target, given, scope));
  assignTo(cx, target, op ? operate(m, op, held ?? load(m, target), given) : given, node.target);
  return target;
}

/** An assignment to or from something other than a number. */
function* assignObject(cx: Context, node: Of<'assign'>, target: Result, plain: Result, scope: Scope): Run<Result> {
  const { m } = cx;
  const mode = isRef(target) ? undefined : modeOfVariable(cx, node.target, scope);
  if (mode) {
    const value = load(m, node.op ? yield* applyBinary(cx, node.op, target, plain, scope) : plain);
    return assignMode(cx, mode, load(m, target), value);
  }
  if (!isRef(target) && node.target.kind === 'index' && target instanceof Scalar && target.type === CHAR)
    return yield* assignCharacter(
      cx,
      node.target,
      yield* node.op ? applyBinary(cx, node.op, target, plain, scope) : builtInValue(cx, plain),
      scope,
    );
  if (recordOf(target) || recordOf(plain) || plain instanceof InitList) {
    const own = yield* overloaded(cx, `${node.op ?? ''}=`, [target, plain], scope);
    if (own !== undefined) return own;
    const record = recordOf(target);
    if (!node.op && record && isRef(target) && runsCodeToAssign(record)) {
      const source = recordOf(plain)?.derivesFrom(record) ? plain : yield* initialize(cx, record, plain);
      return (yield* assignMembers(cx, record, target, source, scope), target);
    }
    if (!node.op) {
      assignTo(cx, target, yield* assignRecord(cx, target, plain, node.value.span), node.target);
      return target;
    }
  }
  const value = node.op ? yield* applyBinary(cx, node.op, target, plain, scope) : plain;
  cx.at(node.target.span);
  assignTo(cx, target, load(m, value), node.target);
  return target;
}

/** The assignment that the compiler writes: each base and each field is assigned in its own way. */
function* assignMembers(cx: Context, type: Type, target: Result, given: Result, scope: Scope): Run<void> {
  const { m } = cx;
  const source = isRef(given) ? given : requalified(new Cell('a temporary', given, m.mask.count), false, true);
  if (!isRef(target)) return;
  if (!runsCodeToAssign(type)) return store(m, target, load(m, source));
  if (type instanceof ArrayType) {
    const [to, from] = [target, source].map((array) => elementsOf(load(m, array) as Pointer));
    for (const [i, element] of to.entries()) yield* assignMembers(cx, type.of, element, from[i], scope);
  } else if (type instanceof UserRecord) {
    const [to, from] = [target, source].map((object) => viewAs(object, type) ?? object);
    if ((yield* overloaded(cx, '=', [to, from], scope)) !== undefined) return;
    for (const parent of type.parents) yield* assignMembers(cx, parent, to, from, scope);
    for (const { name, type: own, owner } of type.fields)
      if (owner === type) yield* assignMembers(cx, own, fieldOf(cx, to, name), fieldOf(cx, from, name), scope);
  }
}

const ONE = intValue(1);

export function compileIncrement({ op: sign, operand, prefix, span }: Of<'increment'>): Code {
  const op = sign === '+' ? '+' : '-';
  const onBuiltIn = (cx: Context, target: Result, before = load(cx.m, target)): Result => {
    assignTo(cx, target, operate(cx.m, op, before, ONE), operand);
    return prefix ? target : before;
  };
  function* onRecord(cx: Context, scope: Scope, target: Result): Run<Result> {
    return (yield* overloaded(cx, op + op, prefix ? [target] : [target, intValue(0)], scope)) ?? onBuiltIn(cx, target);
  }
  return unary(compile(operand), (cx, scope, target) => {
    cx.at(span);
    const held = plainNumber(target);
    return !held && recordOf(target) ? start(onRecord(cx, scope, target)) : onBuiltIn(cx, target, held);
  });
}
