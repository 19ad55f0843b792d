import { type Value, isTupleValue } from '../../../machine/value.ts';
import { bindArguments, isRun, scopeFor, startNative } from './call.ts';
import type { Context } from './context.ts';
import { immediate, plainClosure } from './immediate.ts';
import { plainTruth } from './operator.ts';
import type { Scope } from './scope.ts';
import type { Expr, Statement } from '../syntax/ast.ts';
import { Bound, Class, Closure, Instance, NONE, Native, UNBOUND } from './value.ts';

// Most calls inside the library only look at their arguments: checks that pass, properties and small conversions.

/** A function that has given up this many times in a row is not tried again. */
const MOST_MISSES = 2;

export function mayBeImmediate(callee: Value): boolean {
  if (callee instanceof Native) return callee.isQuery;
  if (callee instanceof Bound) return mayBeImmediate(callee.method);
  if (callee instanceof Class) return !callee.meta && mayBeImmediate(callee.find('__new__') ?? NONE);
  if (!(callee instanceof Closure)) return false;
  const { misses, decoration, definition, scope } = callee;
  return misses < MOST_MISSES && scope.frame.isLibrary && !scope.frame.isJit && !decoration && !definition.isGenerator;
}

/** Binds a name, or a tuple of them, in a scope that nothing else has seen yet. False for any other assignment. */
export function bindAll(scope: Scope, target: Expr, value: Value): boolean {
  if (target.kind === 'name') return (scope.declare(target.name, value), true);
  if (target.kind !== 'tuple' || !isTupleValue(value) || value.length !== target.items.length) return false;
  return target.items.every((part, i) => bindAll(scope, part, value[i]));
}

/** What the statements return: `UNBOUND` if they run to their end, and undefined if one of them is not immediate. */
function resultOf(cx: Context, statements: readonly Statement[], scope: Scope): Value | undefined {
  for (const node of statements) {
    if (node.kind === 'return') return node.value ? immediate(cx, node.value, scope) : NONE;
    if (node.kind === 'if') {
      const holds = plainTruth(immediate(cx, node.condition, scope));
      const result = holds === undefined ? undefined : resultOf(cx, holds ? node.body : node.otherwise, scope);
      if (result !== UNBOUND) return result;
    } else if (node.kind === 'assign') {
      const value = node.value && immediate(cx, node.value, scope);
      if (value === undefined || !node.targets.every((target) => bindAll(scope, target, value))) return undefined;
    } else if (node.kind === 'def') {
      const closure = node.decorators.length === 0 ? plainClosure(cx, node.definition, scope) : undefined;
      if (!closure) return undefined;
      scope.declare(closure.name, closure);
    } else if (node.kind === 'expression' ? immediate(cx, node.value, scope) === undefined : node.kind !== 'pass') {
      return undefined;
    }
  }
  return UNBOUND;
}

/** For a callee that `mayBeImmediate`: its result, if the call changes nothing and cannot pause. */
export function immediateCall(cx: Context, callee: Value, args: readonly Value[]): Value | undefined {
  if (callee instanceof Bound) return immediateCall(cx, callee.method, [callee.self, ...args]);
  if (callee instanceof Class) {
    const made = immediateCall(cx, callee.find('__new__') ?? NONE, [callee, ...args]);
    return made instanceof Instance ? undefined : made;
  }
  if (callee instanceof Native) {
    const result = startNative(cx, callee, args);
    return isRun(result) ? undefined : result;
  }
  if (!(callee instanceof Closure)) return undefined;
  const result = resultOf(cx, callee.definition.body, scopeFor(cx, callee, bindArguments(callee, args)));
  callee.misses = result === undefined ? callee.misses + 1 : 0;
  return result === UNBOUND ? NONE : result;
}
