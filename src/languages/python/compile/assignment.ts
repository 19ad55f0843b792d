import { count } from '../../../algebra/format.ts';
import type { Run } from '../../../machine/signals.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { attributesOf, getAttribute, isPlainField, setAttribute, storeAttribute } from './attribute.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { evaluate } from './expression.ts';
import { immediate } from './immediate.ts';
import { itemsOf } from './iteration.ts';
import { binary } from './operator.ts';
import type { Scope } from './scope.ts';
import { deleteItem, getItem, setItem } from './subscript.ts';
import type { Expr, Of } from '../syntax/ast.ts';
import { List, UNBOUND } from './value.ts';
import { assign, remember, setName } from './variable.ts';

function* unpacked(cx: Context, targets: readonly Expr[], value: Value): Run<readonly Value[]> {
  if (value instanceof Unknown) return targets.map(() => new Unknown(value.reason));
  const items = yield* itemsOf(cx, value);
  const star = targets.findIndex(({ kind }) => kind === 'starred');
  const spare = items.length - targets.length;
  if (star < 0 ? spare !== 0 : spare < -1)
    fail('ValueError', `the value has ${count(items.length, 'item')}, and there are ${count(targets.length, 'name')}`);
  return star < 0 ? items : items.toSpliced(star, spare + 1, new List(items.slice(star, star + spare + 1)));
}

/** The usual assignments, to a name or from a tuple to as many names. False, with nothing done, for any other. */
export function assignNames(cx: Context, target: Expr, value: Value, scope: Scope, endLine?: number): boolean {
  if (target.kind === 'name') {
    setName(cx, scope, target.name, value);
    if (endLine !== undefined) remember(cx, scope, target.name, target.span, value, 'variable', endLine);
    return true;
  }
  return (
    target.kind === 'tuple' &&
    isTupleValue(value) &&
    value.length === target.items.length &&
    target.items.every(({ kind }) => kind === 'name') &&
    target.items.every((part, i) => assignNames(cx, part, value[i], scope, endLine))
  );
}

/** With `endLine`, the line on which the statement ends, the names are listed in the report. */
export function* assignTo(cx: Context, target: Expr, value: Value, scope: Scope, endLine?: number): Run<void> {
  if (assignNames(cx, target, value, scope, endLine)) return;
  if (target.kind === 'tuple' || target.kind === 'list') {
    const isEven =
      isTupleValue(value) &&
      value.length === target.items.length &&
      target.items.every(({ kind }) => kind !== 'starred');
    const items = isEven ? value : yield* unpacked(cx, target.items, value);
    for (let i = 0; i < items.length; i++) yield* assignTo(cx, target.items[i], items[i], scope, endLine);
  } else if (target.kind === 'starred') {
    yield* assignTo(cx, target.value, value, scope, endLine);
  } else if (target.kind === 'attribute') {
    const { object, name, span } = target;
    const owner = immediate(cx, object, scope) ?? (yield* evaluate(cx, object, scope));
    cx.at(scope, span);
    if (isPlainField(owner, name)) storeAttribute(cx, owner, name, value);
    else yield* setAttribute(cx, owner, name, value);
    if (endLine !== undefined && object.kind === 'name')
      remember(cx, scope, `${object.name}.${name}`, span, value, 'variable', endLine);
  } else if (target.kind === 'subscript') {
    const object = immediate(cx, target.object, scope) ?? (yield* evaluate(cx, target.object, scope));
    const index = immediate(cx, target.index, scope) ?? (yield* evaluate(cx, target.index, scope));
    cx.at(scope, target.span);
    yield* setItem(cx, object, index, value);
  } else {
    fail('SyntaxError', 'this cannot be assigned to');
  }
}

/** `target += value`, and so on. What leads to the target is evaluated once. */
export function* update(cx: Context, { target, op, value, span }: Of<'update'>, scope: Scope): Run<void> {
  const object =
    target.kind === 'attribute' || target.kind === 'subscript' ? yield* evaluate(cx, target.object, scope) : 0;
  const index = target.kind === 'subscript' ? yield* evaluate(cx, target.index, scope) : 0;
  cx.at(scope, target.span);
  const old = yield* target.kind === 'subscript'
    ? getItem(cx, object, index)
    : target.kind === 'attribute'
      ? getAttribute(cx, object, target.name)
      : evaluate(cx, target, scope);
  const operand = yield* evaluate(cx, value, scope);
  cx.at(scope, span);
  const result = yield* binary(cx, op, old, operand, true);
  cx.at(scope, target.span);
  if (target.kind === 'subscript') yield* setItem(cx, object, index, result);
  else if (target.kind === 'attribute') yield* setAttribute(cx, object, target.name, result);
  else yield* assignTo(cx, target, result, scope, span.endLine);
}

export function* remove(cx: Context, target: Expr, scope: Scope): Run<void> {
  if (target.kind === 'tuple') {
    for (const item of target.items) yield* remove(cx, item, scope);
  } else if (target.kind === 'subscript') {
    yield* deleteItem(cx, yield* evaluate(cx, target.object, scope), yield* evaluate(cx, target.index, scope));
  } else if (target.kind === 'name' || target.kind === 'attribute') {
    const names =
      target.kind === 'name'
        ? scope.holder(target.name)?.names
        : attributesOf(yield* evaluate(cx, target.object, scope));
    const variable = names?.get(target.name);
    if (variable) assign(cx, variable, UNBOUND);
  }
}
