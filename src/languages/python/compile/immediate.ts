import { modest } from '../../../machine/size-limit.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { plainAttribute } from './attribute.ts';
import { keyOf, plainEntries, plainItems } from './collection.ts';
import type { Context } from './context.ts';
import { bindAll, immediateCall, mayBeImmediate } from './immediate-call.ts';
import { plainArithmetic } from './number.ts';
import { plainTruth } from './operator.ts';
import { Scope } from './scope.ts';
import type { Expr, Of } from '../syntax/ast.ts';
import { Closure, List, flag } from './value.ts';
import { read } from './variable.ts';

// Starting a generator costs several times what a step of the interpreter does. So an expression is first tried here,
// with plain calls. Nothing here may change what the program can see: giving up must leave no trace.

/** These cannot fail on two integers. */
const SAFE_OPERATORS = new Set(['+', '-', '*', '==', '!=', '<', '>', '<=', '>=']);

/** A longer sequence is left to the interpreter, which counts its steps. */
const MOST_ITEMS = 32;

const isWord = (value: Value): boolean => typeof value !== 'object';

function isAmong(item: Value, whole: Value): boolean | undefined {
  if (!isWord(item)) return undefined;
  if (typeof whole === 'string') return typeof item === 'string' ? whole.includes(item) : undefined;
  const items = plainItems(whole);
  return items ? (items.every(isWord) ? items.includes(item) : undefined) : plainEntries(whole)?.has(keyOf(item));
}

function areEqual(a: Value, b: Value): boolean | undefined {
  if (isWord(a) && isWord(b)) return a === b;
  if (!isTupleValue(a) || !isTupleValue(b) || !a.every(isWord) || !b.every(isWord)) return undefined;
  return a.length === b.length && a.every((item, i) => item === b[i]);
}

function operated(op: string, a: Value, b: Value): Value | undefined {
  if (op === 'is' || op === 'is not') return flag((a === b) === (op === 'is'));
  if (typeof a === 'number' && typeof b === 'number')
    return SAFE_OPERATORS.has(op) || (b !== 0 && (op === '//' || op === '%')) ? plainArithmetic(op, a, b) : undefined;
  if (op === '+' && isTupleValue(a) && isTupleValue(b))
    return a.length + b.length <= MOST_ITEMS ? [...a, ...b] : undefined;
  if (op === '*' && isTupleValue(a) && a.length === 1 && typeof b === 'number')
    return b <= MOST_ITEMS ? Array.from({ length: b }, () => a[0]) : undefined;
  const holds =
    op === '==' || op === '!=' ? areEqual(a, b) : op === 'in' || op === 'not in' ? isAmong(a, b) : undefined;
  return holds === undefined ? undefined : flag(holds === (op === '==' || op === 'in'));
}

function operation(cx: Context, op: string, left: Expr, right: Expr, scope: Scope): Value | undefined {
  const a = immediate(cx, left, scope);
  const b = a === undefined || a instanceof Unknown ? undefined : immediate(cx, right, scope);
  return a === undefined || b === undefined || b instanceof Unknown ? undefined : operated(op, a, b);
}

function itemOf(cx: Context, node: Of<'subscript'>, scope: Scope): Value | undefined {
  const object = immediate(cx, node.object, scope);
  const whole = object === undefined ? undefined : (plainItems(object) ?? plainEntries(object));
  const index = whole && immediate(cx, node.index, scope);
  if (whole instanceof Map) return index !== undefined && isWord(index) ? whole.get(keyOf(index))?.[1] : undefined;
  return typeof index === 'number' ? whole?.at(index) : undefined;
}

function called(cx: Context, node: Of<'call'>, scope: Scope): Value | undefined {
  const callee = scope.frame.isLibrary && node.keywords.length === 0 ? immediate(cx, node.callee, scope) : undefined;
  if (callee === undefined || !mayBeImmediate(callee)) return undefined;
  const args = immediates(cx, node.args, scope);
  return args && immediateCall(cx, callee, args);
}

/** What a comprehension goes over. The iterators of `zip` and `enumerate` are never made, so none is left half used. */
function rowsOf(cx: Context, node: Expr, scope: Scope): readonly Value[] | undefined {
  const name = node.kind === 'call' && node.callee.kind === 'name' && node.keywords.length === 0 && node.callee.name;
  const isPairing = node.kind === 'call' && (name === 'zip' || (name === 'enumerate' && node.args.length === 1));
  const lists = immediates(cx, isPairing ? node.args : [node], scope)?.map(plainItems);
  if (!lists?.every((list) => list !== undefined) || !(lists[0]?.length <= MOST_ITEMS)) return undefined;
  if (!isPairing) return lists[0];
  if (name === 'enumerate') return lists[0].map((item, i) => [i, item]);
  return lists[0].slice(0, Math.min(...lists.map(({ length }) => length))).map((_, i) => lists.map((list) => list[i]));
}

function listed(cx: Context, { makes, item, clauses }: Of<'comprehension'>, outer: Scope): Value | undefined {
  const [{ target, value }, test] = clauses;
  if (makes !== 'list' || !outer.frame.isLibrary || clauses.length > 2 || test?.target) return undefined;
  const rows = rowsOf(cx, value, outer);
  if (!rows || !target) return undefined;
  const scope = new Scope('function', outer.frame, outer, cx.threads);
  const items: Value[] = [];
  for (const row of rows) {
    const isWanted = bindAll(scope, target, row) ? !test || plainTruth(immediate(cx, test.value, scope)) : undefined;
    const made = isWanted ? immediate(cx, item, scope) : undefined;
    if (made !== undefined) items.push(made);
    else if (isWanted !== false) return undefined;
  }
  return new List(items);
}

/** The value of an expression that cannot pause and changes nothing. Undefined for any other, which is then evaluated from the start. */
export function immediate(cx: Context, node: Expr, scope: Scope): Value | undefined {
  switch (node.kind) {
    case 'name':
      return read(cx, scope.find(node.name));
    case 'constant':
      return node.value;
    case 'call':
      return called(cx, node, scope);
    case 'attribute': {
      const object = immediate(cx, node.object, scope);
      return object === undefined ? undefined : plainAttribute(cx, object, node.name);
    }
    case 'subscript':
      return itemOf(cx, node, scope);
    case 'tuple': {
      const items = immediates(cx, node.items, scope);
      if (!items?.some(isTupleValue)) return items;
      return scope.frame.isLibrary ? modest(items, 'this tuple') : undefined;
    }
    case 'list': {
      const items = immediates(cx, node.items, scope);
      return items && new List(items);
    }
    case 'binary':
      return operation(cx, node.op, node.left, node.right, scope);
    case 'comparison':
      return node.ops.length === 1 ? operation(cx, node.ops[0], node.operands[0], node.operands[1], scope) : undefined;
    case 'unary': {
      const operand = immediate(cx, node.operand, scope);
      if (node.op === '-' && typeof operand === 'number') return 0 - operand;
      const holds = node.op === 'not' ? plainTruth(operand) : undefined;
      return holds === undefined ? undefined : flag(!holds);
    }
    case 'boolean': {
      const left = immediate(cx, node.left, scope);
      const holds = plainTruth(left);
      if (holds === undefined) return undefined;
      return holds === (node.op === 'or') ? left : immediate(cx, node.right, scope);
    }
    case 'conditional': {
      const holds = plainTruth(immediate(cx, node.condition, scope));
      return holds === undefined ? undefined : immediate(cx, holds ? node.then : node.otherwise, scope);
    }
    case 'comprehension':
      return listed(cx, node, scope);
    case 'lambda':
      return plainClosure(cx, node.definition, scope);
    default:
      return undefined;
  }
}

export function plainClosure(cx: Context, definition: Closure['definition'], scope: Scope): Closure | undefined {
  const { params } = definition;
  const fallbacks = params.map(({ fallback }) => fallback && immediate(cx, fallback, scope));
  const isWhole = params.every(({ fallback }, i) => !fallback || fallbacks[i] !== undefined);
  return isWhole ? new Closure(definition, scope, fallbacks) : undefined;
}

function immediates(cx: Context, nodes: readonly Expr[], scope: Scope): Value[] | undefined {
  const values: Value[] = [];
  for (const node of nodes) {
    const value = immediate(cx, node.kind === 'starred' ? node.value : node, scope);
    if (value === undefined) return undefined;
    const items = node.kind === 'starred' ? plainItems(value) : undefined;
    if (node.kind !== 'starred') values.push(value);
    else if (items && items.length <= MOST_ITEMS) values.push(...items);
    else return undefined;
  }
  return values;
}
