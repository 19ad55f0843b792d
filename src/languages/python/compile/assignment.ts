import { count } from '../../../algebra/format.ts';
import { type Paused, type Step, after } from '../../../machine/step.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import type { Expr, Of } from '../syntax/ast.ts';
import { deleteAttribute, getAttribute, setAttribute } from './attribute.ts';
import { type Code, type Next, allOf, withBoth, withValue } from './code.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { compileExpression, compileItems } from './expression.ts';
import { itemsOf } from './iteration.ts';
import { compileName, setterOf } from './name.ts';
import { binary } from './operator.ts';
import type { Scope } from './scope.ts';
import { deleteItem, getItem, setItem } from './subscript.ts';
import type { Symbols } from './symbols.ts';
import { List, UNBOUND } from './value.ts';
import { remember } from './variable.ts';

/** A compiled target of an assignment. */
export type Store = Next<Value, void>;

function fitted(items: readonly Value[], names: number, star: number): readonly Value[] {
  const spare = items.length - names;
  if (star < 0 ? spare !== 0 : spare < -1)
    fail('ValueError', `the value has ${count(items.length, 'item')}, and there are ${count(names, 'name')}`);
  return star < 0 ? items : items.toSpliced(star, spare + 1, new List(items.slice(star, star + spare + 1)));
}

function compileUnpacking(symbols: Symbols, targets: readonly Expr[], endLine?: number): Store {
  const stores = targets.map((target) => compileTarget(symbols, target, endLine));
  const star = targets.findIndex(({ kind }) => kind === 'starred');
  const resume = (cx: Context, scope: Scope, step: Paused<unknown>, items: readonly Value[], at: number): Step<void> =>
    after(step, () => storeFrom(cx, scope, items, at + 1));
  const storeFrom = (cx: Context, scope: Scope, items: readonly Value[], first: number): Step<void> => {
    for (let i = first; i < stores.length; i++) {
      const step = stores[i](cx, scope, items[i]);
      if (step) return resume(cx, scope, step, items, i);
    }
  };
  const unpack: Store = (cx, scope, value) =>
    after(value instanceof Unknown ? stores.map(() => new Unknown(value.cause)) : itemsOf(cx, value), (items) =>
      storeFrom(cx, scope, value instanceof Unknown ? items : fitted(items, stores.length, star), 0),
    );
  return (cx, scope, value) =>
    isTupleValue(value) ? storeFrom(cx, scope, fitted(value, stores.length, star), 0) : unpack(cx, scope, value);
}

/** With `endLine`, the line on which the statement ends, the user's names are listed in the report. */
export function compileTarget(symbols: Symbols, target: Expr, endLine?: number): Store {
  const { span } = target;
  const isListed = endLine !== undefined && !symbols.isLibrary;
  switch (target.kind) {
    case 'name': {
      const set = setterOf(symbols, target.name);
      if (!isListed) return set;
      return (cx, scope, value) => {
        set(cx, scope, value);
        remember(cx, scope, target.name, span, value, 'variable', endLine);
      };
    }
    case 'tuple':
    case 'list':
      return compileUnpacking(symbols, target.items, endLine);
    case 'starred':
      return compileTarget(symbols, target.value, endLine);
    case 'attribute': {
      const object = compileExpression(symbols, target.object);
      const label = isListed && target.object.kind === 'name' ? `${target.object.name}.${target.name}` : undefined;
      return (cx, scope, value) =>
        after(object(cx, scope), (owner) => {
          cx.at(scope, span);
          const step = setAttribute(cx, owner, target.name, value);
          return label === undefined
            ? step
            : after(step, () => remember(cx, scope, label, span, value, 'variable', endLine));
        });
    }
    case 'subscript': {
      const place = compileItems(symbols, [target.object, target.index]);
      return (cx, scope, value) =>
        after(place(cx, scope), ([object, index]) => (cx.at(scope, span), setItem(cx, object, index, value)));
    }
    default:
      return () => fail('SyntaxError', 'this cannot be assigned to');
  }
}

/** `target += value`, and so on. What leads to the target is evaluated once. */
export function compileUpdate(symbols: Symbols, { target, op, value, span }: Of<'update'>): Code<void> {
  const operand = compileExpression(symbols, value);
  const combine = (cx: Context, scope: Scope, a: Value, b: Value): Step<Value> => (
    cx.at(scope, span),
    binary(cx, op, a, b, true)
  );
  if (target.kind !== 'attribute' && target.kind !== 'subscript')
    return withValue(
      withBoth(compileExpression(symbols, target), operand, combine),
      compileTarget(symbols, target, span.endLine),
    );
  const [get, set] =
    target.kind === 'subscript'
      ? [getItem, setItem]
      : ([getAttribute, setAttribute] as [typeof getItem, typeof setItem]);
  const part: Code = target.kind === 'subscript' ? compileExpression(symbols, target.index) : () => target.name;
  return withBoth(compileExpression(symbols, target.object), part, (cx, scope, object, key) => {
    cx.at(scope, target.span);
    const result = after(get(cx, object, key), (a) => after(operand(cx, scope), (b) => combine(cx, scope, a, b)));
    return after(result, (own) => (cx.at(scope, target.span), set(cx, object, key, own)));
  });
}

export function compileDeletion(symbols: Symbols, target: Expr): Code<unknown> {
  switch (target.kind) {
    case 'tuple':
    case 'list':
      return allOf(target.items.map((item) => compileDeletion(symbols, item)));
    case 'subscript':
      return withValue(compileItems(symbols, [target.object, target.index]), (cx, _scope, [object, index]) =>
        deleteItem(cx, object, index),
      );
    case 'attribute':
      return withValue(compileExpression(symbols, target.object), (cx, _scope, object) =>
        deleteAttribute(cx, object, target.name),
      );
    case 'name': {
      const set = setterOf(symbols, target.name);
      return withValue(compileName(symbols, target), (cx, scope) => set(cx, scope, UNBOUND));
    }
    default:
      return () => fail('SyntaxError', 'this cannot be deleted');
  }
}
