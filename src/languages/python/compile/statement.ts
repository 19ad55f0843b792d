import type { Run } from '../../../machine/signals.ts';
import type { Span } from '../../../machine/span.ts';
import { Paused, type Step, after, afterTick } from '../../../machine/step.ts';
import { summarize } from '../../../machine/summary.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { Cause } from '../../../tensor/cause.ts';
import { type Mask, union } from '../../../tensor/mask.ts';
import { namesIn } from '../syntax/assigned.ts';
import type { Definition, Expr, Of, Statement } from '../syntax/ast.ts';
import { compileDeletion, compileTarget, compileUpdate } from './assignment.ts';
import { attributesOf, storeAttribute } from './attribute.ts';
import { compileCondition, compileIf } from './branch.ts';
import { call, callFromUser, compileCall } from './call.ts';
import { compileClass } from './class.ts';
import { type Code, type Flow, inTurn, withBoth, withValue } from './code.ts';
import type { Context } from './context.ts';
import { compileAssert, compileRaise, compileTry, compileWith } from './exception.ts';
import { compileExpression, compileOptional } from './expression.ts';
import { compileClosure } from './function.ts';
import { compileImport } from './import.ts';
import { compileLoop } from './loop.ts';
import { selected } from './merge.ts';
import { compilePeek, setterOf } from './name.ts';
import type { NamedScope, Scope } from './scope.ts';
import type { Symbols } from './symbols.ts';
import { Closure, Dict, Instance, List, NONE, standsFor } from './value.ts';
import { assign, read, remember } from './variable.ts';

const PASS: Flow = () => true;

const goingOn = (code: Code<unknown>): Flow => withValue(code, PASS);

/** It is compiled when it first runs. */
export function compileBlock(symbols: Symbols, statements: readonly Statement[]): Flow {
  const own = statements.filter(
    (node) => !symbols.isLibrary || node.kind !== 'expression' || node.value.kind !== 'constant',
  );
  if (own.length === 0) return PASS;
  let flow: Flow | undefined;
  const compile = symbols.isLibrary ? compileStatement : compileUserStatement;
  return (cx, scope) => (flow ??= inTurn(own.map((node) => compile(symbols, node))))(cx, scope);
}

/** It counts as a step, and the run goes on after an error in it. */
function compileUserStatement(symbols: Symbols, node: Statement): Flow {
  const flow = compileStatement(symbols, node);
  const { span } = node;
  const isSimple = !('body' in node);
  const ended = (cx: Context, goesOn: boolean): boolean => {
    if (goesOn && isSimple && cx.m.probe && !cx.isDry) cx.m.probe.ran?.(span);
    return goesOn;
  };
  const failed = (cx: Context, scope: Scope, mask: Mask, error: unknown): boolean => {
    const unknown = cx.recover(error);
    cx.m.mask = mask;
    return node.kind === 'return' ? giveBack(cx, scope, unknown) : abandon(cx, scope, node, unknown);
  };
  function* resume(cx: Context, scope: Scope, mask: Mask, rest: Run<boolean>): Run<boolean> {
    try {
      return ended(cx, yield* rest);
    } catch (error) {
      return failed(cx, scope, mask, error);
    }
  }
  const ticked = (cx: Context, scope: Scope): Paused<boolean> => afterTick(() => flow(cx, scope));
  return (cx, scope) => {
    const { m } = cx;
    const { mask } = m;
    m.span = span;
    const isDue = m.spend(1);
    try {
      const step = isDue ? ticked(cx, scope) : flow(cx, scope);
      return typeof step === 'boolean' ? ended(cx, step) : new Paused(resume(cx, scope, mask, step.rest));
    } catch (error) {
      return failed(cx, scope, mask, error);
    }
  };
}

/** The names of a statement that failed are unknown, and so is any field or item that it would have assigned. */
function abandon(cx: Context, scope: Scope, node: Statement, unknown: Unknown): true {
  const { symbols } = scope;
  if (node.kind === 'def' || node.kind === 'class')
    setterOf(symbols, node.kind === 'def' ? node.definition.name : node.name)(cx, scope, unknown);
  const targets =
    node.kind === 'assign' || node.kind === 'broken' ? node.targets : node.kind === 'update' ? [node.target] : [];
  for (const target of targets) {
    for (const name of namesIn(target)) {
      setterOf(symbols, name)(cx, scope, unknown);
      if (!symbols.isLibrary) remember(cx, scope, name, target.span, unknown, 'variable', node.span.endLine);
    }
    forgetPart(cx, scope, target, unknown);
  }
  return true;
}

/** Only a field or an item of a named object is found, since to find any other would run code again. */
function forgetPart(cx: Context, scope: Scope, target: Expr, unknown: Unknown): void {
  if (target.kind === 'tuple' || target.kind === 'list')
    for (const item of target.items) forgetPart(cx, scope, item, unknown);
  if (target.kind !== 'attribute' && target.kind !== 'subscript') return;
  const object = peek(cx, scope, target.object);
  if (target.kind === 'attribute' && object instanceof Instance) storeAttribute(cx, object, target.name, unknown);
  else if (object instanceof List || object instanceof Dict) assign(cx, object.contents, unknown);
}

function peek(cx: Context, scope: Scope, node: Expr): Value | undefined {
  if (node.kind === 'name') return compilePeek(scope.symbols, node.name)(cx, scope);
  const owner = node.kind === 'attribute' ? peek(cx, scope, node.object) : undefined;
  return node.kind === 'attribute' && owner !== undefined ? read(cx, attributesOf(owner)?.get(node.name)) : undefined;
}

/** As in a notebook, a layout or the like that stands alone on a line of the top level is shown. */
function show(cx: Context, scope: Scope, span: Span, value: Value): true {
  if (scope.frame.name === '' && value !== NONE && summarize(standsFor(value), 0).drawable) {
    const text = (cx.inputs.source?.text.split('\n')[span.line - 1] ?? '').trim().slice(0, 60);
    remember(cx, scope, text, span, value, 'expression');
  }
  return true;
}

function giveBack(cx: Context, { frame }: Scope, value: Value): false {
  const { mask } = cx.m;
  frame.result = frame.result === undefined || mask.count === mask.lanes ? value : selected(mask, value, frame.result);
  return false;
}

function compileFunction(symbols: Symbols, definition: Definition): Code {
  const code = compileClosure(symbols, definition);
  const mayBeEntry = !symbols.isLibrary && (symbols.kind === 'module' || symbols.kind === 'class');
  return mayBeEntry ? withValue(code, (cx, _scope, closure) => (cx.defined.set(definition, closure), closure)) : code;
}

/** A decorator that is not known most likely leaves its function working as it is written. */
function undecorated({ m }: Context, { reason }: Unknown, value: Value): Value {
  if (m.mode === 'execute') m.report('warning', `a decorator is left out here: ${reason}`);
  if (value instanceof Closure) value.fromDecorator = new Unknown(`a decorator passes it, and ${reason}`);
  return value;
}

function compileDefinition(symbols: Symbols, node: Of<'def' | 'class'>): Flow {
  const made: Code = node.kind === 'def' ? compileFunction(symbols, node.definition) : compileClass(symbols, node);
  const set = setterOf(symbols, node.kind === 'def' ? node.definition.name : node.name);
  const apply = symbols.isLibrary ? call : callFromUser;
  const decorated = node.decorators.reduceRight<Code>(
    (inner, decorator) =>
      withBoth(compileCondition(symbols, decorator), inner, (cx, _scope, f, value) =>
        f instanceof Unknown ? undecorated(cx, f, value) : apply(cx, f, [value]),
      ),
    made,
  );
  return withValue(decorated, (cx, scope, value) => (set(cx, scope, value), true));
}

function compileAssignment(symbols: Symbols, { targets, value, annotation, span }: Of<'assign'>): Flow {
  const stores = targets.map((target) => compileTarget(symbols, target, span.endLine));
  const store = stores.reduce(
    (first, next) => (cx, scope, own) => after(first(cx, scope, own), () => next(cx, scope, own)),
  );
  const flow = !value
    ? PASS
    : withValue(compileExpression(symbols, value), (cx, scope, own): Step<boolean> => {
        const step = store(cx, scope, own);
        return step ? after(step, () => true) : true;
      });
  const [first] = targets;
  if (!annotation || first.kind !== 'name' || symbols.kind !== 'class') return flow;
  return (cx, scope) => ((scope as NamedScope).annotations.set(first.name, annotation), flow(cx, scope));
}

/** In a kernel's own body, `nvvm.exit()` is a `return`. */
function endsThread(node: Expr): boolean {
  const callee = node.kind === 'call' ? node.callee : undefined;
  return (
    callee?.kind === 'attribute' && callee.name === 'exit' && 'name' in callee.object && callee.object.name === 'nvvm'
  );
}

function compileStatement(symbols: Symbols, node: Statement): Flow {
  switch (node.kind) {
    case 'expression': {
      if (node.value.kind === 'constant') return PASS;
      const { value } = node;
      const code = value.kind === 'call' ? compileCall(symbols, value, true) : compileExpression(symbols, value);
      if (endsThread(value))
        return (cx, scope) =>
          scope.frame.closure?.decoration === 'kernel' ? giveBack(cx, scope, NONE) : goingOn(code)(cx, scope);
      const isShown = symbols.kind === 'module' && !symbols.isLibrary;
      return isShown ? withValue(code, (cx, scope, own) => show(cx, scope, node.span, own)) : goingOn(code);
    }
    case 'assign':
      return compileAssignment(symbols, node);
    case 'update':
      return goingOn(compileUpdate(symbols, node));
    case 'if':
      return compileIf(symbols, node);
    case 'for':
    case 'while':
      return compileLoop(symbols, node);
    case 'with':
      return compileWith(symbols, node);
    case 'try':
      return compileTry(symbols, node);
    case 'def':
    case 'class':
      return compileDefinition(symbols, node);
    case 'return':
      return withValue(compileOptional(symbols, node.value), giveBack);
    case 'raise':
      return compileRaise(symbols, node);
    case 'assert':
      return compileAssert(symbols, node);
    case 'import':
      return goingOn(compileImport(symbols, node));
    case 'delete':
      return goingOn(compileDeletion(symbols, node.target));
    case 'break':
      return ({ m }, { frame: { exits } }) => ((exits.broke = union(exits.broke, m.mask)), false);
    case 'continue':
      return ({ m }, { frame: { exits } }) => ((exits.continued = union(exits.continued, m.mask)), false);
    case 'broken':
      return (cx, scope) =>
        abandon(cx, scope, node, new Unknown(new Cause('unfollowed', `line ${node.span.line} could not be read`)));
    case 'global':
    case 'nonlocal':
    case 'pass':
      return PASS;
  }
}
