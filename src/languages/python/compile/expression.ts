import { BOOL } from '../../../numerics/scalar-type.ts';
import type { Mask } from '../../../tensor/mask.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { modest } from '../../../machine/size-limit.ts';
import { type Run, UnknownOperand, Unsupported } from '../../../machine/signals.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { assignNames, assignTo } from './assignment.ts';
import { getAttribute } from './attribute.ts';
import { eachArm, isRunTime } from './branch.ts';
import { type Keywords, call, isRun, recoverCall, startNative } from './call.ts';
import { entriesOf, known, plainItems, requireRoom, tableOf } from './collection.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { formatted } from './format.ts';
import { immediate } from './immediate.ts';
import { immediateCall, mayBeImmediate } from './immediate-call.ts';
import { finished, itemsOf, resumable, streamOf } from './iteration.ts';
import { asNumeric, oneOf, selected } from './merge.ts';
import { converted, promotedType } from './number.ts';
import { binary, compare, holds, plainBinary, plainTruth, truthOf, unary } from './operator.ts';
import { type Frame, Scope } from './scope.ts';
import { getItem } from './subscript.ts';
import type { Definition, Expr, Field, Keyword, Of } from '../syntax/ast.ts';
import { represented, stringOf } from './text.ts';
import { Closure, FALSE, List, NONE, Native, Slice, Super, Dict, flag, isFlag } from './value.ts';
import { read } from './variable.ts';

export function* evaluateAll(cx: Context, nodes: readonly Expr[], scope: Scope): Run<Value[]> {
  const values: Value[] = [];
  for (const node of nodes) {
    if (node.kind !== 'starred') values.push(immediate(cx, node, scope) ?? (yield* evaluate(cx, node, scope)));
    else {
      const whole = immediate(cx, node.value, scope) ?? (yield* evaluate(cx, node.value, scope));
      for (const item of plainItems(whole) ?? (yield* itemsOf(cx, whole))) values.push(item);
    }
  }
  return values;
}

function* orUnknown(cx: Context, run: Run<Value>): Run<Value> {
  try {
    return yield* run;
  } catch (error) {
    if (error instanceof UnknownOperand || error instanceof Unsupported) return cx.recover(error);
    throw error;
  }
}

/** One that cannot be followed must not cancel the user's call, which may print or write. */
function evaluateArgument(cx: Context, node: Expr, scope: Scope): Run<Value> {
  return scope.frame.isLibrary ? evaluate(cx, node, scope) : orUnknown(cx, evaluate(cx, node, scope));
}

function pairsOf(value: Value): (readonly [Value, Value])[] {
  const table = known(value);
  return table instanceof Dict ? [...entriesOf(table).values()] : fail('TypeError', '** needs a dict');
}

export function* evaluateKeywords(cx: Context, named: readonly Keyword[], scope: Scope): Run<Keywords> {
  const keywords = new Map<string, Value>();
  for (const { name, value: node } of named) {
    const value = immediate(cx, node, scope) ?? (yield* evaluateArgument(cx, node, scope));
    if (name !== undefined) keywords.set(name, value);
    else for (const [key, item] of pairsOf(value)) keywords.set(key as string, item);
  }
  return keywords;
}

export function* makeClosure(cx: Context, definition: Definition, scope: Scope): Run<Closure> {
  const fallbacks: (Value | undefined)[] = [];
  for (const { fallback } of definition.params)
    fallbacks.push(fallback && (immediate(cx, fallback, scope) ?? (yield* evaluate(cx, fallback, scope))));
  return new Closure(definition, scope, fallbacks);
}

/** `super()` takes its class and its object from the method that it is written in. */
function implicitSuper({ frame }: Scope): Super {
  const type = frame.closure?.scope.type;
  return type && frame.self !== undefined
    ? new Super(type, frame.self)
    : fail('RuntimeError', 'super() works only in a method');
}

function* under(cx: Context, mask: Mask, run: Run<Value>): Run<Value> {
  const before = cx.m.mask;
  cx.m.mask = mask;
  try {
    return yield* run;
  } finally {
    cx.m.mask = before;
  }
}

/** The two arms of a run-time choice have one type. */
function reconciled(cx: Context, arms: readonly Value[]): Value[] {
  const [a, b] = arms.map((arm) => asNumeric(arm, false));
  if (isTupleValue(a) && isTupleValue(b) && a.length === b.length) {
    const pairs = a.map((item, i) => (item === b[i] ? [item, item] : reconciled(cx, [item, b[i]])));
    return [0, 1].map((side) => pairs.map((pair) => pair[side]));
  }
  const [x, y] = [a, b].map((arm) => (arm instanceof Scalar || arm instanceof Unknown ? arm.type : undefined));
  return x && y ? [a, b].map((arm) => converted(cx, arm, promotedType(x, y))) : [a, b];
}

/** Runs each arm for the threads that take it. */
function* choose(cx: Context, condition: Value, arms: readonly [Run<Value>, Run<Value>], scope: Scope): Run<Value> {
  const { m } = cx;
  const lanes = yield* truthOf(cx, condition);
  const isDynamic = isRunTime(condition, scope);
  if (lanes instanceof Unknown || (isDynamic && cx.isDry)) {
    if (scope.frame.isLibrary && !isDynamic) known(condition);
    const reason = lanes instanceof Unknown ? lanes.reason : 'it is chosen at run time';
    const results = yield* eachArm(cx, reason, arms);
    const [a, b] = isDynamic ? reconciled(cx, results) : results;
    return oneOf(m.mask, a, b, reason);
  }
  const [yes, no] = [m.mask.where(lanes), m.mask.where(lanes, false)];
  if (yes && no) {
    const [a, b] = reconciled(cx, [yield* under(cx, yes, arms[0]), yield* under(cx, no, arms[1])]);
    return selected(yes, a, b);
  }
  const value = yield* arms[yes ? 0 : 1];
  return isDynamic ? asNumeric(value, false) : value;
}

function* shortCircuit(cx: Context, op: string, left: Value, right: Run<Value>, scope: Scope): Run<Value> {
  if (left instanceof Unknown && left.type === BOOL) {
    const [other] = yield* eachArm(cx, left.reason, [right]);
    return yield* binary(
      cx,
      op === 'and' ? '&' : '|',
      left,
      asNumeric(other) === other ? other : converted(cx, other, BOOL),
    );
  }
  return yield* choose(cx, left, op === 'and' ? [right, finished(left)] : [finished(left), right], scope);
}

function* chain(cx: Context, node: Of<'comparison'>, i: number, left: Value, scope: Scope): Run<Value> {
  const right = immediate(cx, node.operands[i + 1], scope) ?? (yield* evaluate(cx, node.operands[i + 1], scope));
  cx.at(scope, node.span);
  const result = yield* compare(cx, node.ops[i], left, right);
  return i + 1 === node.ops.length || result === FALSE
    ? result
    : yield* shortCircuit(cx, 'and', result, chain(cx, node, i + 1, right, scope), scope);
}

function* comprehend(cx: Context, node: Of<'comprehension'>, outer: Scope): Run<Value> {
  const scope = new Scope('function', outer.frame, outer, cx.threads);
  const first = immediate(cx, node.clauses[0].value, outer) ?? (yield* evaluate(cx, node.clauses[0].value, outer));
  const mailbox: Pick<Frame, 'yielded'> = { yielded: undefined };
  const items: Value[] = [];
  function* clause(i: number): Run<void> {
    if (i === node.clauses.length) {
      const item = immediate(cx, node.item, scope) ?? (yield* evaluate(cx, node.item, scope));
      if (node.makes === 'generator') mailbox.yielded = item;
      else items.push(item);
      return node.makes === 'generator' || cx.m.spend(1) ? yield 'tick' : undefined;
    }
    const { target, value } = node.clauses[i];
    const source = i === 0 ? first : (immediate(cx, value, scope) ?? (yield* evaluate(cx, value, scope)));
    if (!target) return (plainTruth(source) ?? (yield* holds(cx, source))) ? yield* clause(i + 1) : undefined;
    const stream = yield* streamOf(cx, source);
    for (let item = yield* stream.next(); item !== undefined; item = yield* stream.next()) {
      if (!assignNames(cx, target, item, scope)) yield* assignTo(cx, target, item, scope);
      if (i > 0 || node.clauses.length > 1) cx.m.charge(1);
      yield* clause(i + 1);
    }
  }
  if (node.makes === 'generator') return resumable((box) => ((box.frame = mailbox), clause(0)));
  yield* clause(0);
  if (node.makes === 'list') return new List(items);
  return tableOf(
    node.makes,
    items.map((item) => (node.makes === 'dict' ? (item as [Value, Value]) : [item, NONE])),
  );
}

function* interpolated(cx: Context, parts: readonly (string | Field)[], scope: Scope): Run<string> {
  let text = '';
  for (const part of parts) {
    if (typeof part === 'string') {
      text += part;
      continue;
    }
    const value = immediate(cx, part.value, scope) ?? (yield* evaluate(cx, part.value, scope));
    const shown =
      part.conversion === undefined ? value : yield* (part.conversion === 's' ? stringOf : represented)(cx, value);
    text += yield* formatted(cx, shown, yield* interpolated(cx, part.spec, scope));
    requireRoom(text.length);
  }
  return text;
}

function* handOver(cx: Context, node: Of<'yield'>, scope: Scope): Run<Value> {
  const value = node.value ? yield* evaluate(cx, node.value, scope) : NONE;
  const stream = yield* streamOf(cx, node.from ? value : [value]);
  for (let item = yield* stream.next(); item !== undefined; item = yield* stream.next()) {
    scope.frame.yielded = item;
    yield 'tick';
  }
  return NONE;
}

/** The result of a call, or the run that will give it. */
function start(cx: Context, callee: Value, args: readonly Value[], keywords?: Keywords): Value | Run<Value> {
  if (keywords?.size) return call(cx, callee, args, keywords);
  if (callee instanceof Native) return startNative(cx, callee, args);
  return (mayBeImmediate(callee) ? immediateCall(cx, callee, args) : undefined) ?? call(cx, callee, args);
}

function* evaluateCall(cx: Context, node: Of<'call'>, scope: Scope): Run<Value> {
  if (node.callee.kind === 'name' && node.callee.name === 'super' && node.args.length === 0)
    return implicitSuper(scope);
  const callee = immediate(cx, node.callee, scope) ?? (yield* evaluateCallee(cx, node.callee, scope));
  const args: Value[] = [];
  for (let i = 0; i < node.args.length; i++) {
    const arg = node.args[i];
    if (arg.kind !== 'starred') args.push(immediate(cx, arg, scope) ?? (yield* evaluateArgument(cx, arg, scope)));
    else for (const item of yield* evaluateAll(cx, [arg], scope)) args.push(item);
  }
  const keywords = node.keywords.length > 0 ? yield* evaluateKeywords(cx, node.keywords, scope) : undefined;
  if (!scope.frame.isLibrary) {
    cx.m.span = node.span;
    cx.m.steps++;
  }
  try {
    const result = start(cx, callee, args, keywords);
    return isRun(result) ? yield* result : result;
  } catch (error) {
    if (scope.frame.isLibrary) throw error;
    return recoverCall(cx, error, callee, args, keywords);
  }
}

function* tableFrom(cx: Context, node: Of<'dict'>, scope: Scope): Run<Value> {
  const pairs: (readonly [Value, Value])[] = [];
  for (const item of node.items) {
    if (item.kind === 'starred') pairs.push(...pairsOf(yield* evaluate(cx, item.value, scope)));
    else pairs.push((yield* evaluate(cx, item, scope)) as [Value, Value]);
  }
  return tableOf('dict', pairs);
}

// Starting a generator costs in proportion to its size, so each kind of expression has a small one of its own.
const EVALUATORS: { readonly [K in Expr['kind']]: (cx: Context, node: Of<K>, scope: Scope) => Run<Value> } = {
  constant: (_cx, node) => finished(node.value),
  *name(cx, node, scope) {
    yield* [];
    return read(cx, scope.find(node.name)) ?? (cx.at(scope, node.span), cx.modules.undeclared(node.name, scope));
  },
  *attribute(cx, node, scope) {
    const object = immediate(cx, node.object, scope) ?? (yield* evaluate(cx, node.object, scope));
    cx.at(scope, node.span);
    return yield* getAttribute(cx, object, node.name);
  },
  *subscript(cx, node, scope) {
    const object = immediate(cx, node.object, scope) ?? (yield* evaluate(cx, node.object, scope));
    const index = immediate(cx, node.index, scope) ?? (yield* evaluate(cx, node.index, scope));
    cx.at(scope, node.span);
    return yield* getItem(cx, object, index);
  },
  call: evaluateCall,
  *binary(cx, node, scope) {
    const left = immediate(cx, node.left, scope) ?? (yield* evaluate(cx, node.left, scope));
    const right = immediate(cx, node.right, scope) ?? (yield* evaluate(cx, node.right, scope));
    cx.at(scope, node.span);
    return plainBinary(cx, node.op, left, right) ?? (yield* binary(cx, node.op, left, right));
  },
  *unary(cx, node, scope) {
    const operand = immediate(cx, node.operand, scope) ?? (yield* evaluate(cx, node.operand, scope));
    return node.op === 'not' && isFlag(operand) ? flag(operand === FALSE) : yield* unary(cx, node.op, operand);
  },
  *boolean(cx, node, scope) {
    const left = immediate(cx, node.left, scope) ?? (yield* evaluate(cx, node.left, scope));
    const isTrue = plainTruth(left);
    if (isTrue === undefined) return yield* shortCircuit(cx, node.op, left, evaluate(cx, node.right, scope), scope);
    if (isTrue === (node.op === 'or')) return left;
    return immediate(cx, node.right, scope) ?? (yield* evaluate(cx, node.right, scope));
  },
  *comparison(cx, node, scope) {
    const first = immediate(cx, node.operands[0], scope) ?? (yield* evaluate(cx, node.operands[0], scope));
    return yield* chain(cx, node, 0, first, scope);
  },
  *conditional(cx, { condition, then, otherwise }, scope) {
    const value = immediate(cx, condition, scope) ?? (yield* evaluate(cx, condition, scope));
    const isTrue = plainTruth(value);
    if (isTrue === undefined)
      return yield* choose(cx, value, [evaluate(cx, then, scope), evaluate(cx, otherwise, scope)], scope);
    const arm = isTrue ? then : otherwise;
    return immediate(cx, arm, scope) ?? (yield* evaluate(cx, arm, scope));
  },
  *tuple(cx, node, scope) {
    return modest(yield* evaluateAll(cx, node.items, scope), 'this tuple');
  },
  *list(cx, node, scope) {
    return new List(yield* evaluateAll(cx, node.items, scope));
  },
  *set(cx, node, scope) {
    const items = yield* evaluateAll(cx, node.items, scope);
    return tableOf(
      'set',
      items.map((item) => [item, NONE]),
    );
  },
  dict: tableFrom,
  *slice(cx, node, scope) {
    const parts: Value[] = [];
    for (let i = 0; i < 3; i++) {
      const part = node.parts[i];
      parts.push(part ? (immediate(cx, part, scope) ?? (yield* evaluate(cx, part, scope))) : NONE);
    }
    return new Slice(parts);
  },
  lambda: (cx, node, scope) => makeClosure(cx, node.definition, scope),
  comprehension: comprehend,
  formatted: (cx, node, scope) => interpolated(cx, node.parts, scope),
  *named(cx, node, scope) {
    const value = yield* evaluate(cx, node.value, scope);
    yield* assignTo(cx, node.target, value, scope, node.span.endLine);
    return value;
  },
  yield: handOver,
  starred: () => fail('SyntaxError', 'a starred expression cannot stand here'),
  *unsupported(cx, node, scope) {
    yield* [];
    cx.at(scope, node.span);
    return cx.m.unknown(`${node.what} is not followed`);
  },
};

/** Nothing is evaluated until the result is run. */
export function evaluate(cx: Context, node: Expr, scope: Scope): Run<Value> {
  return EVALUATORS[node.kind](cx, node as never, scope);
}

/** A function that the paste lacks is unknown, where a missing value would become an input. */
function* evaluateCallee(cx: Context, node: Expr, scope: Scope): Run<Value> {
  if (node.kind !== 'name') return yield* evaluate(cx, node, scope);
  cx.at(scope, node.span);
  return cx.modules.undeclared(node.name, scope, true);
}
