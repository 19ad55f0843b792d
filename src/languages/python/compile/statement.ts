import { CuteError } from '../../../algebra/error.ts';
import { union } from '../../../tensor/mask.ts';
import type { Run } from '../../../machine/signals.ts';
import { summarize } from '../../../machine/summary.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { assignNames, assignTo, remove, update } from './assignment.ts';
import { callSpecial, typeName } from './attribute.ts';
import { branchOn, evaluateCondition, isRunTime, libraryCondition } from './branch.ts';
import { call, callFromUser } from './call.ts';
import { classOfError, defineClass, instantiate } from './class.ts';
import type { Context } from './context.ts';
import { Raised, fail } from './error.ts';
import { evaluate, makeClosure } from './expression.ts';
import { immediate, plainClosure } from './immediate.ts';
import { executeLoop } from './loop.ts';
import { selected } from './merge.ts';
import { plainTruth, truthOf } from './operator.ts';
import type { Scope } from './scope.ts';
import { namesIn } from '../syntax/assigned.ts';
import type { Of, Statement } from '../syntax/ast.ts';
import { stringOf } from './text.ts';
import { Class, Instance, NONE, standsFor } from './value.ts';
import { remember, setName } from './variable.ts';

/**
 * A statement gives true if some threads go on to the next one, and leaves them in the machine's mask.
 * The others have left through `return`, `break` or `continue`.
 */
export type Flow = Run<boolean>;

export function executeAll(cx: Context, statements: readonly Statement[], scope: Scope): Flow {
  return (scope.frame.isLibrary ? inLibrary : inUserCode)(cx, statements, scope);
}

/** Most of the library's statements are checks that pass, definitions and plain assignments, which need no generator. */
function* inLibrary(cx: Context, statements: readonly Statement[], scope: Scope): Flow {
  for (let i = 0; i < statements.length; i++) {
    const node = statements[i];
    if (node.kind === 'return' && node.value) {
      giveBack(cx, scope, immediate(cx, node.value, scope) ?? (yield* evaluate(cx, node.value, scope)));
      return false;
    }
    if (node.kind === 'if') {
      const condition = immediate(cx, node.condition, scope) ?? (yield* evaluate(cx, node.condition, scope));
      const holds = plainTruth(condition);
      const arm = holds ? node.body : node.otherwise;
      if (holds === undefined) {
        if (!(yield* branchOn(cx, node, libraryCondition(condition, scope), scope))) return false;
      } else if (arm.length > 0 && !(yield* inLibrary(cx, arm, scope))) return false;
    } else if (node.kind === 'assign' && node.value && !node.annotation) {
      const value = immediate(cx, node.value, scope) ?? (yield* evaluate(cx, node.value, scope));
      for (let j = 0; j < node.targets.length; j++)
        if (!assignNames(cx, node.targets[j], value, scope)) yield* assignTo(cx, node.targets[j], value, scope);
    } else if (node.kind === 'expression') {
      if (immediate(cx, node.value, scope) === undefined) yield* evaluate(cx, node.value, scope);
    } else if (node.kind === 'def' && node.decorators.length === 0) {
      const { definition } = node;
      const closure = plainClosure(cx, definition, scope) ?? (yield* makeClosure(cx, definition, scope));
      setName(cx, scope, definition.name, closure);
    } else if (!(yield* execute(cx, node, scope))) return false;
  }
  return true;
}

function* inUserCode(cx: Context, statements: readonly Statement[], scope: Scope): Flow {
  const { m } = cx;
  for (const node of statements) {
    m.span = node.span;
    if (m.spend(1)) yield 'tick';
    const { mask } = m;
    try {
      if (!(yield* execute(cx, node, scope))) return false;
      if (m.probe && !cx.isDry && !('body' in node)) m.probe.ran?.(node.span);
    } catch (error) {
      const unknown = cx.recover(error);
      m.mask = mask;
      if (node.kind === 'return') return (giveBack(cx, scope, unknown), false);
      abandon(cx, node, unknown, scope);
    }
  }
  return true;
}

/** The names of a statement that failed are unknown. */
function abandon(cx: Context, node: Statement, unknown: Unknown, scope: Scope): void {
  if (node.kind === 'def' || node.kind === 'class')
    setName(cx, scope, node.kind === 'def' ? node.definition.name : node.name, unknown);
  for (const target of node.kind === 'assign' || node.kind === 'broken'
    ? node.targets
    : node.kind === 'update'
      ? [node.target]
      : []) {
    for (const name of namesIn(target)) {
      setName(cx, scope, name, unknown);
      remember(cx, scope, name, target.span, unknown, 'variable', node.span.endLine);
    }
  }
}

/** As in a notebook, a layout or the like that stands alone on a line of the top level is shown. */
function show(cx: Context, { span }: Statement, value: Value, scope: Scope): void {
  if (scope.kind === 'module' && scope.frame.name === '' && value !== NONE && summarize(standsFor(value), 0).drawable)
    remember(
      cx,
      scope,
      (cx.inputs.source?.text.split('\n')[span.line - 1] ?? '').trim().slice(0, 60),
      span,
      value,
      'expression',
    );
}

function giveBack(cx: Context, { frame }: Scope, value: Value): void {
  frame.result =
    frame.result === undefined || cx.m.mask.count === cx.m.mask.lanes
      ? value
      : selected(cx.m.mask, value, frame.result);
}

function* define(cx: Context, node: Of<'def' | 'class'>, scope: Scope): Run<void> {
  const decorators: Value[] = [];
  for (const decorator of node.decorators) decorators.unshift(yield* evaluateCondition(cx, decorator, scope));
  let value: Value =
    node.kind === 'def' ? yield* makeClosure(cx, node.definition, scope) : yield* defineClass(cx, node, scope);
  // A decorator that is not known most likely leaves its function working as it is written.
  for (const decorator of decorators)
    if (!(decorator instanceof Unknown))
      value = yield* (scope.frame.isLibrary ? call : callFromUser)(cx, decorator, [value]);
  setName(cx, scope, node.kind === 'def' ? node.definition.name : node.name, value);
}

function thrown(error: Raised, { span }: Statement, { frame }: Scope): Raised {
  if (!frame.isLibrary) error.raisedAt = span;
  return error;
}

function* raise(cx: Context, node: Of<'raise'>, scope: Scope): Run<never> {
  if (!node.value) throw scope.frame.handling ?? new Raised('RuntimeError', 'there is no exception to raise again');
  const given = yield* evaluate(cx, node.value, scope);
  const exception = given instanceof Class ? yield* instantiate(cx, given, []) : given;
  if (!(exception instanceof Instance))
    throw thrown(new Raised('Exception', 'an exception is raised here'), node, scope);
  throw thrown(new Raised(exception.name, yield* stringOf(cx, exception), exception), node, scope);
}

function* assert(cx: Context, node: Of<'assert'>, scope: Scope): Run<void> {
  const condition = yield* evaluateCondition(cx, node.condition, scope);
  // The compiled code checks a run-time condition only if assertions are switched on.
  if (isRunTime(condition, scope) || cx.m.uncertainty !== undefined || (yield* truthOf(cx, condition)) !== 0) return;
  const message = node.message ? yield* stringOf(cx, yield* evaluate(cx, node.message, scope)) : '';
  cx.at(scope, node.span);
  if (!cx.inputs.isGuessing) throw thrown(new Raised('AssertionError', message), node, scope);
  cx.m.report('warning', `this assertion fails with the assumed inputs${message && `: ${message}`}`);
}

function* exceptionOf(cx: Context, error: CuteError): Run<Value> {
  return (
    (error instanceof Raised && error.exception) || (yield* instantiate(cx, classOfError(cx, error), [error.message]))
  );
}

function* handled(cx: Context, node: Of<'try'>, scope: Scope): Flow {
  const types: Class[][] = [];
  for (const { type } of node.handlers) {
    const named = type ? yield* evaluateCondition(cx, type, scope) : cx.modules.builtin('BaseException');
    types.push((isTupleValue(named) ? named : [named]).filter((each) => each instanceof Class));
  }
  const { m, handlers } = cx;
  const { mask } = m;
  cx.handlers = [...handlers, ...types.flat()];
  try {
    if (!(yield* executeAll(cx, node.body, scope))) return false;
  } catch (error) {
    const { order = [] } = error instanceof CuteError ? classOfError(cx, error) : {};
    const handler = node.handlers[types.findIndex((caught) => caught.some((type) => order.includes(type)))];
    if (!handler || !(error instanceof CuteError)) throw error;
    [cx.handlers, m.mask, scope.frame.handling] = [handlers, mask, error];
    if (handler.name !== undefined) setName(cx, scope, handler.name, yield* exceptionOf(cx, error));
    return yield* executeAll(cx, handler.body, scope);
  } finally {
    cx.handlers = handlers;
  }
  return yield* executeAll(cx, node.otherwise, scope);
}

/** Runs `last` however the body ends, unless the whole run does. */
function* ensuring(body: Flow, last: (error?: CuteError) => Flow): Flow {
  let goesOn: boolean;
  try {
    goesOn = yield* body;
  } catch (error) {
    if (!(error instanceof CuteError) || (yield* last(error))) throw error;
    return true;
  }
  return (yield* last()) && goesOn;
}

function* executeWith(cx: Context, node: Of<'with'>, scope: Scope): Flow {
  const manager = yield* evaluateCondition(cx, node.value, scope);
  const entered = manager instanceof Unknown ? manager : yield* callSpecial(cx, manager, '__enter__', []);
  if (entered === undefined) fail('TypeError', `a \`${typeName(cx, manager)}\` cannot be used in \`with\``);
  if (node.target) yield* assignTo(cx, node.target, entered, scope, node.value.span.endLine);
  return yield* ensuring(executeAll(cx, node.body, scope), function* (error) {
    if (manager instanceof Unknown) return true;
    const details = error ? [classOfError(cx, error), yield* exceptionOf(cx, error), NONE] : [NONE, NONE, NONE];
    const swallows = (yield* callSpecial(cx, manager, '__exit__', details)) ?? NONE;
    return !error || (yield* truthOf(cx, swallows)) !== 1;
  });
}

function* execute(cx: Context, node: Statement, scope: Scope): Flow {
  const { frame } = scope;
  switch (node.kind) {
    case 'expression':
      if (node.value.kind !== 'constant') show(cx, node, yield* evaluate(cx, node.value, scope), scope);
      return true;
    case 'assign': {
      const [first] = node.targets;
      if (node.annotation && first.kind === 'name') scope.annotations?.set(first.name, node.annotation);
      if (!node.value) return true;
      const value = immediate(cx, node.value, scope) ?? (yield* evaluate(cx, node.value, scope));
      const { endLine } = node.span;
      for (const target of node.targets)
        if (!assignNames(cx, target, value, scope, endLine)) yield* assignTo(cx, target, value, scope, endLine);
      return true;
    }
    case 'update':
      yield* update(cx, node, scope);
      return true;
    case 'if':
      return yield* branchOn(cx, node, yield* evaluateCondition(cx, node.condition, scope), scope);
    case 'for':
    case 'while':
      return yield* executeLoop(cx, node, scope);
    case 'with':
      return yield* executeWith(cx, node, scope);
    case 'try':
      return yield* ensuring(handled(cx, node, scope), () => executeAll(cx, node.last, scope));
    case 'def':
    case 'class':
      yield* define(cx, node, scope);
      return true;
    case 'return':
      giveBack(cx, scope, node.value ? yield* evaluate(cx, node.value, scope) : NONE);
      return false;
    case 'raise':
      return yield* raise(cx, node, scope);
    case 'assert':
      yield* assert(cx, node, scope);
      return true;
    case 'import':
      yield* cx.modules.execute(node, scope);
      return true;
    case 'global':
    case 'nonlocal':
      for (const name of node.names) scope.share(name, node.kind === 'global');
      return true;
    case 'delete':
      yield* remove(cx, node.target, scope);
      return true;
    case 'break':
      frame.exits.broke = union(frame.exits.broke, cx.m.mask);
      return false;
    case 'continue':
      frame.exits.continued = union(frame.exits.continued, cx.m.mask);
      return false;
    case 'broken':
      abandon(cx, node, new Unknown(`line ${node.span.line} could not be read`), scope);
      return true;
    case 'pass':
      return true;
  }
}
