import { asType, constantOf } from '../../../cute/builtin.ts';
import { load } from '../../../machine/memory.ts';
import { SubstitutionFailure, UnknownOperand } from '../../../machine/signals.ts';
import {
  ArrayType,
  CompoundType,
  FunctionType,
  PointerType,
  type ReferenceKind,
  type Type,
  VOID,
  alignmentOf,
  isConstType,
  isVolatileType,
  isScalarType,
  isType,
  pointee,
  pointerTo,
  qualified,
  referenceOf,
  typeOf,
  unqualified,
} from '../../../machine/type.ts';
import { Cell, NOTHING, type Result, Selected, Stored, Unknown, type Value, isRef } from '../../../machine/value.ts';
import { isExpiring, isReadOnly } from '../../../machine/view.ts';
import { CHAR, INT, ULONG, scalarType } from '../../../numerics/scalar-type.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { type Expr, PRELUDE_FILE } from '../syntax/ast.ts';
import type { TypeContext } from './context.ts';
import { LibraryTemplate } from './library-template.ts';
import { recordOf } from './member-lookup.ts';
import { UserRecord } from './record.ts';
import { type Scope, Template } from './scope.ts';
import { instantiate } from './template.ts';

/** Stands for a type that comes from the initialiser: `auto`, or a template with no arguments, as in `Tensor t = …`. */
export class DeducedType extends CompoundType {
  readonly name = 'auto';
  readonly bits = NaN;
  readonly alignment = 8;

  constructor(
    readonly template?: Template | LibraryTemplate,
    /** Set for `decltype(auto)`. */
    readonly isExact = false,
  ) {
    super();
  }
}

const AUTO = new DeducedType();
const EXACT_AUTO = new DeducedType(undefined, true);

/** The type of a result, without reading it. */
export function typeOfResult(cx: TypeContext, result: Result): Type {
  if (result instanceof Selected) return typeOfResult(cx, result.groups[0][1]);
  const memory = result instanceof Stored ? result.pointer : result instanceof Cell ? result.memory : undefined;
  const type = memory ? pointee(memory) : result === NOTHING ? VOID : typeOf(load(cx.m, result));
  // A bit-field has the type that it was declared with.
  return isScalarType(type) && type.underlying && !type.identity ? type.underlying : type;
}

/** Whether what a result names is const. The elements of an array say so for it. */
export function isConstResult(result: Result): boolean {
  const held = result instanceof Cell && !result.memory ? result.value : result;
  return isReadOnly(result) || (held instanceof Pointer && held.extent !== undefined && !!held.readOnly);
}

/** The type of an expression as `decltype` has it: a reference to what is const, if it names such a place. */
export function expressionType(cx: TypeContext, result: Result): Type {
  const reference = !isRef(result) ? '' : isExpiring(result) ? '&&' : '&';
  return qualified(typeOfResult(cx, result), isConstResult(result), reference);
}

/** The operand is run, since that is how types are found here, and what it assigns is put back. */
function unevaluated<T>(cx: TypeContext, body: () => T): T {
  const { m } = cx;
  const mark = m.undoLog.begin();
  m.unevaluated++;
  try {
    return body();
  } finally {
    m.unevaluated--;
    for (const [cell, before] of m.undoLog.since(mark).cells) cell.value = before;
    m.undoLog.end();
  }
}

export function typeOfUnevaluated(cx: TypeContext, node: Expr, scope: Scope): Type {
  return unevaluated(cx, () => {
    const result = cx.resultOf(node, scope, 'argument');
    return isType(result) ? unqualified(result) : typeOfResult(cx, result);
  });
}

/** How the variable or the field that an expression names was declared: as a reference, or not. */
function declaredReference(
  cx: TypeContext,
  node: Extract<Expr, { kind: 'name' | 'member' }>,
  inner: Scope,
): ReferenceKind {
  const ofField = (record: UserRecord | undefined): ReferenceKind =>
    referenceOf(record?.hasField(node.name) ? record.typeOfField(node.name) : VOID);
  if (node.kind === 'member') return node.arrow ? '' : ofField(recordOf(cx.resultOf(node.object, inner)));
  for (let scope: Scope | undefined = node.scope ? undefined : inner; scope; scope = scope.parent) {
    const at = scope.references?.lastIndexOf(node.name) ?? -1;
    if (at >= 0) return scope.references?.[at + 1] as ReferenceKind;
    if (scope.record?.hasField(node.name)) return ofField(scope.record);
    if (scope.names.has(node.name)) break;
  }
  return '';
}

function decltype(
  cx: TypeContext,
  { operand, parenthesized }: Extract<Expr, { kind: 'decltype' }>,
  scope: Scope,
): Type {
  return unevaluated(cx, () => {
    const result = cx.resultOf(operand, scope, 'argument');
    if (isType(result) || (result instanceof Unknown && !result.type)) return result;
    if (parenthesized || (operand.kind !== 'name' && operand.kind !== 'member')) return expressionType(cx, result);
    const reference = declaredReference(cx, operand, scope);
    // The const of an object is no part of how its field was declared.
    const isConst = isConstResult(result) && (operand.kind === 'name' || reference !== '');
    return qualified(typeOfResult(cx, result), isConst, reference);
  });
}

/** `plus` is a template in the standard library and a plain struct in CuTe, and one declaration serves both. */
const needsNoArguments = ({ decl }: Template): boolean =>
  decl.span.file === PRELUDE_FILE && decl.template?.[0]?.fallback !== undefined;

/** The type of a declaration, with its `const` and its reference. It may be, or hold, a `DeducedType`. */
export function declaredType(cx: TypeContext, node: Expr, scope: Scope): Type {
  const value = node.kind === 'name' ? cx.evaluate(node, scope, 'type') : evaluateTypeNode(cx, node, scope);
  if (value instanceof Unknown) return value;
  if (isType(value)) return node.isVolatile ? qualified(value, false, '', true) : value;
  if (value instanceof LibraryTemplate || (value instanceof Template && !needsNoArguments(value)))
    return new DeducedType(value);
  cx.at(node.span);
  try {
    return asType(value instanceof Template ? load(cx.m, instantiate(cx, value, [])) : value);
  } catch (error) {
    return cx.m.recover(error);
  }
}

export function deducedPart(type: Type): DeducedType | undefined {
  const bare = unqualified(type);
  return bare instanceof DeducedType ? bare : bare instanceof PointerType ? deducedPart(bare.to) : undefined;
}

export function isDeduced(cx: TypeContext, node: Expr, scope: Scope): boolean {
  if (node.kind === 'const' || node.kind === 'reference' || node.kind === 'pointer')
    return isDeduced(cx, node.of, scope);
  if (node.kind !== 'name' || node.args) return node.kind === 'auto';
  return declaredType(cx, node, scope) instanceof DeducedType;
}

/** A type where nothing deduces it, with its `const` and its reference. */
export function evaluateQualifiedType(cx: TypeContext, node: Expr, scope: Scope): Type {
  const type = declaredType(cx, node, scope);
  if (!(type instanceof DeducedType)) return type;
  try {
    if (type.template instanceof Template) return asType(load(cx.m, instantiate(cx, type.template, [])));
    return type.template ? asType(type.template) : new Unknown('the type is deduced');
  } catch (error) {
    return cx.m.recover(error);
  }
}

/** The type of the objects that a type declares, or refers to. */
export function evaluateType(cx: TypeContext, node: Expr, scope: Scope): Type {
  return unqualified(evaluateQualifiedType(cx, node, scope));
}

export function arrayLength(cx: TypeContext, node: Expr | undefined, scope: Scope): number {
  if (!node) return NaN;
  try {
    const value = cx.evaluate(node, scope);
    return constantOf(recordOf(value)?.staticBase ?? value);
  } catch (error) {
    if (error instanceof UnknownOperand) return NaN;
    throw error;
  }
}

/** As a parameter or a by-value variable has it: with no `const`, and an array as a pointer. */
export function decayed(type: Type): Type {
  const bare = unqualified(type);
  if (bare instanceof FunctionType) return new PointerType(bare);
  return bare instanceof ArrayType ? new PointerType(bare.of, isConstType(type), isVolatileType(type)) : bare;
}

export const asParameter = (type: Type): Type => (referenceOf(type) ? type : decayed(type));

export function evaluateTypeNode(cx: TypeContext, node: Expr, scope: Scope): Value {
  switch (node.kind) {
    case 'fundamental':
      return node.name === 'void' ? VOID : (scalarType(node.name) ?? INT);
    case 'auto':
      return node.exact ? EXACT_AUTO : AUTO;
    case 'decltype':
      return decltype(cx, node, scope);
    case 'const':
    case 'reference': {
      const of = declaredType(cx, node.of, scope);
      if (node.kind === 'reference' && of === VOID && cx.m.trials > 0)
        throw new SubstitutionFailure('there is no reference to void');
      return qualified(of, node.kind === 'const', node.kind === 'const' ? '' : node.rvalue ? '&&' : '&');
    }
    case 'pointer':
      return pointerTo(declaredType(cx, node.of, scope));
    case 'array': {
      const of = evaluateQualifiedType(cx, node.of, scope);
      return qualified(
        new ArrayType(unqualified(of), arrayLength(cx, node.length, scope)),
        isConstType(of),
        '',
        isVolatileType(of),
      );
    }
    case 'functionType': {
      const params = cx.templateArgs(node.params, scope).map((param) => asParameter(param as Type));
      return new FunctionType(declaredType(cx, node.returns, scope), params);
    }
    default:
      return cx.evaluate(node, scope, 'type');
  }
}

export function measureType(cx: TypeContext, node: Extract<Expr, { kind: 'sizeof' | 'alignof' }>, scope: Scope): Value {
  const { operand } = node;
  const type =
    operand.kind === 'string' ? new ArrayType(CHAR, operand.value.length + 1) : typeOfUnevaluated(cx, operand, scope);
  if (cx.m.trials > 0 && type instanceof UserRecord && !type.decl.members)
    throw new SubstitutionFailure(`\`${type.label}\` is not defined`);
  const bits = node.kind === 'sizeof' ? type.bits : alignmentOf(type);
  if (bits >= 0) return new Scalar(ULONG, Math.ceil(bits / 8), true);
  return new Unknown(
    type instanceof Unknown ? type.cause : `the size of \`${cx.textOf(node.operand.span)}\` is not known`,
    ULONG,
  );
}
