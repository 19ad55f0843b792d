import { Unknown, type Value, isTupleValue } from '../runtime/value.ts';
import { plainAttribute } from './attribute.ts';
import type { Context } from './context.ts';
import { plainArithmetic } from './number.ts';
import type { Scope } from './scope.ts';
import type { Expr, Of } from './syntax/ast.ts';
import { FALSE, Native, TRUE, flag, isFlag } from './value.ts';
import { read } from './variable.ts';

/** These cannot fail on two integers. */
const SAFE_OPERATORS = new Set(['+', '-', '*', '==', '!=', '<', '>', '<=', '>=']);

function operated(cx: Context, op: string, left: Expr, right: Expr, scope: Scope): Value | undefined {
  const a = immediate(cx, left, scope);
  const b = a === undefined || a instanceof Unknown ? undefined : immediate(cx, right, scope);
  if (b === undefined || b instanceof Unknown) return undefined;
  if (op === 'is' || op === 'is not') return flag((a === b) === (op === 'is'));
  if (typeof a === 'string' && typeof b === 'string')
    return op === '==' || op === '!=' ? flag((a === b) === (op === '==')) : undefined;
  return typeof a === 'number' && typeof b === 'number' && SAFE_OPERATORS.has(op)
    ? plainArithmetic(op, a, b)
    : undefined;
}

function queried(cx: Context, node: Of<'call'>, scope: Scope): Value | undefined {
  const isPlain = scope.frame.isLibrary && node.callee.kind === 'name' && node.keywords.length === 0;
  const callee = isPlain ? immediate(cx, node.callee, scope) : undefined;
  const args = callee instanceof Native && callee.isQuery ? immediates(cx, node.args, scope) : undefined;
  return args && ((callee as Native).body(cx, ...args) as Value);
}

/**
 * The value of an expression that calls no Python and changes nothing, so that most operands need no generator.
 * Undefined for any other, which can then be evaluated from the start.
 */
export function immediate(cx: Context, node: Expr, scope: Scope): Value | undefined {
  switch (node.kind) {
    case 'constant':
      return node.value;
    case 'name':
      return read(cx, scope.find(node.name));
    case 'attribute': {
      const object = immediate(cx, node.object, scope);
      return object === undefined ? undefined : plainAttribute(cx, object, node.name);
    }
    case 'subscript': {
      const object = immediate(cx, node.object, scope);
      if (object === undefined || !isTupleValue(object)) return undefined;
      const index = immediate(cx, node.index, scope);
      return typeof index === 'number' ? object.at(index) : undefined;
    }
    case 'tuple': {
      // One that nests has its size checked.
      const items = immediates(cx, node.items, scope);
      return items?.some(isTupleValue) ? undefined : items;
    }
    case 'binary':
      return operated(cx, node.op, node.left, node.right, scope);
    case 'comparison':
      return node.ops.length === 1 ? operated(cx, node.ops[0], node.operands[0], node.operands[1], scope) : undefined;
    case 'unary': {
      const operand = immediate(cx, node.operand, scope);
      if (node.op === '-' && typeof operand === 'number') return 0 - operand;
      return node.op === 'not' && isFlag(operand) ? flag(operand === FALSE) : undefined;
    }
    case 'boolean': {
      const left = immediate(cx, node.left, scope);
      if (!isFlag(left)) return undefined;
      return (left === TRUE) === (node.op === 'or') ? left : immediate(cx, node.right, scope);
    }
    case 'call':
      return queried(cx, node, scope);
    default:
      return undefined;
  }
}

export function immediates(cx: Context, nodes: readonly Expr[], scope: Scope): Value[] | undefined {
  const values: Value[] = [];
  for (const node of nodes) {
    const value = immediate(cx, node, scope);
    if (value === undefined) return undefined;
    values.push(value);
  }
  return values;
}
