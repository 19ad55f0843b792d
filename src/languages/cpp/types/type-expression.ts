import { CuteError } from '../../../algebra/error.ts';
import { CHAR, INT, ULONG, scalarType } from '../../../numerics/scalar-type.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { asType, constantOf } from '../../../cute/builtin.ts';
import { load } from '../../../machine/memory.ts';
import { UnknownOperand, drain } from '../../../machine/signals.ts';
import {
  ArrayType,
  PointerType,
  type Type,
  VOID,
  alignmentOf,
  isType,
  pointee,
  typeOf,
} from '../../../machine/type.ts';
import { Cell, type Result, Stored, Unknown, type Value } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { evaluate, evaluateNow } from '../compile/expression.ts';
import { LibraryTemplate } from '../builtins/library-template.ts';
import { PRELUDE_FILE } from '../builtins/prelude.ts';
import { findName } from '../compile/name.ts';
import { type Scope, Template } from './scope.ts';
import type { Expr } from '../syntax/ast.ts';
import { instantiate } from './template.ts';

/** The type of a result, without reading it. */
export function typeOfResult(cx: Context, result: Result): Type {
  if (result instanceof Stored) return pointee(result.pointer);
  return result instanceof Cell && result.memory ? pointee(result.memory) : typeOf(load(cx.m, result));
}

/** The operand is run, since that is how types are found here, and what it assigns is put back. */
export function typeOfUnevaluated(cx: Context, node: Expr, scope: Scope): Type {
  const { m } = cx;
  const mark = m.undoLog.begin();
  m.unevaluated++;
  try {
    const result = drain(evaluate(cx, node, scope, 'argument'));
    return isType(result) ? result : typeOfResult(cx, result);
  } finally {
    m.unevaluated--;
    for (const [cell, before] of m.undoLog.since(mark).cells) cell.value = before;
    m.undoLog.end();
  }
}

export function evaluateType(cx: Context, node: Expr, scope: Scope): Type {
  const value = node.kind === 'fundamental' ? evaluateTypeNode(cx, node, scope) : evaluateNow(cx, node, scope, 'type');
  if (value instanceof Unknown || isType(value)) return value;
  cx.at(node.span);
  try {
    return asType(value instanceof Template ? load(cx.m, instantiate(cx, value, [])) : value);
  } catch (error) {
    return cx.m.recover(error);
  }
}

/** Whether the type comes from the initialiser: `auto`, or a template with no arguments, as in `Tensor t = …`. */
export function isDeduced(cx: Context, node: Expr, scope: Scope): boolean {
  if (node.kind === 'const' || node.kind === 'reference' || node.kind === 'pointer')
    return isDeduced(cx, node.of, scope);
  if (node.kind !== 'name' || node.args) return node.kind === 'auto';
  try {
    const found = findName(cx, node, scope, 'type');
    if (!(found instanceof Template)) return found instanceof LibraryTemplate;
    // `plus` is a template in the standard library and a plain struct in CuTe, and one declaration serves both.
    return !(found.decl.span.file === PRELUDE_FILE && found.decl.template?.[0].fallback);
  } catch (error) {
    if (error instanceof CuteError) return false;
    throw error;
  }
}

export function arrayLength(cx: Context, node: Expr | undefined, scope: Scope): number {
  if (!node) return NaN;
  try {
    return constantOf(evaluateNow(cx, node, scope));
  } catch (error) {
    if (error instanceof UnknownOperand) return NaN;
    throw error;
  }
}

/** `const` and `&` are no part of a type here: declarations read them off the syntax. */
export function evaluateTypeNode(cx: Context, node: Expr, scope: Scope): Value {
  switch (node.kind) {
    case 'fundamental':
      return node.name === 'void' ? VOID : (scalarType(node.name) ?? INT);
    case 'decltype':
      return typeOfUnevaluated(cx, node.operand, scope);
    case 'const':
    case 'reference':
      return evaluateType(cx, node.of, scope);
    case 'pointer':
      return new PointerType(evaluateType(cx, node.of, scope));
    case 'array':
      return new ArrayType(evaluateType(cx, node.of, scope), arrayLength(cx, node.length, scope));
    case 'functionType':
      return VOID;
    default:
      return new Unknown('the type is deduced');
  }
}

export function measureType(cx: Context, node: Extract<Expr, { kind: 'sizeof' | 'alignof' }>, scope: Scope): Value {
  const { operand } = node;
  const type =
    operand.kind === 'string' ? new ArrayType(CHAR, operand.value.length + 1) : typeOfUnevaluated(cx, operand, scope);
  const bits = node.kind === 'sizeof' ? type.bits : alignmentOf(type);
  if (bits >= 0) return new Scalar(ULONG, Math.ceil(bits / 8), true);
  return new Unknown(
    type instanceof Unknown ? type.reason : `the size of \`${cx.textOf(node.operand.span)}\` is not known`,
    ULONG,
  );
}
