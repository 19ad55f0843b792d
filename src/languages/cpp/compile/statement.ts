import type { Machine } from '../../../machine/machine.ts';
import { copyOf, load } from '../../../machine/memory.ts';
import { selectResult } from '../../../machine/merge.ts';
import { type Run, Unsupported } from '../../../machine/signals.ts';
import { Paused, type Step, after, afterTick, catching, later, start } from '../../../machine/step.ts';
import { type Type, referenceOf } from '../../../machine/type.ts';
import { Cell, NOTHING, type Result, Unknown, type Value } from '../../../machine/value.ts';
import { requalified } from '../../../machine/view.ts';
import { union } from '../../../tensor/mask.ts';
import { PRELUDE_FILE, type Statement } from '../syntax/ast.ts';
import { perNode } from '../syntax/walk.ts';
import { declareEnum, declareFunction, declareStruct, declareTemplate } from '../types/declaration.ts';
import { recordOf } from '../types/member-lookup.ts';
import type { Scope } from '../types/scope.ts';
import { DeducedType } from '../types/type-expression.ts';
import { copiesPlainly } from './aggregate.ts';
import { compileAsm } from './asm.ts';
import { compileSequence, inScope } from './block.ts';
import { compileIf, compileSwitch } from './branch.ts';
import type { Code } from './code.ts';
import type { Context } from './context.ts';
import { declareAlias, declareUsing, openNamespace, useNamespace } from './declaration.ts';
import { compile, runExpression } from './expression.ts';
import { endTemporaries } from './lifetime.ts';
import { compileLoop, compileRangeLoop } from './loop.ts';
import { slotsOf } from './slots.ts';
import { checkAssertion } from './static-assert.ts';
import { bindName, declareBindings, declareVariable, returnedValue } from './variable.ts';

/** A statement that holds no other. Whatever it gives is dropped. */
function compileSimple(node: Statement): Code<unknown> | undefined {
  switch (node.kind) {
    case 'expression':
      return compile(node.value);
    case 'variable':
      return (cx, scope) => declareVariable(cx, node, scope);
    case 'bindings':
      return (cx, scope) =>
        after(node.init ? runExpression(cx, node.init, scope) : NOTHING, (given) =>
          start(declareBindings(cx, node, given, scope)),
        );
    case 'asm':
      return /\bexit\b/.test(node.text) ? undefined : compileAsm(node);
    default:
      return undefined;
  }
}

function compileCompound(node: Statement): Code<boolean> {
  switch (node.kind) {
    case 'block':
      return inScope(slotsOf(node.body), compileSequence(node.body));
    case 'group':
      return compileSequence(node.body);
    case 'namespace': {
      const body = compileSequence(node.body);
      return (cx, scope) => body(cx, openNamespace(cx, node.name, scope));
    }
    case 'if':
      return compileIf(node);
    case 'switch':
      return compileSwitch(node);
    case 'loop':
      return compileLoop(node);
    case 'rangeLoop':
      return compileRangeLoop(node);
    case 'return':
      return compileReturn(node);
    case 'break':
      return ({ m, frame: { exits } }) => ((exits.broke = union(exits.broke, m.mask)), false);
    case 'continue':
      return ({ m, frame: { exits } }) => ((exits.continued = union(exits.continued, m.mask)), false);
    case 'asm':
      return compileAsm(node);
    case 'goto':
      return (cx) => jump(cx, node.label);
    default:
      return (cx, scope) => (declare(cx, node, scope), true);
  }
}

/** Under an unknown condition the threads are taken to stay, so nothing after the jump can be trusted. */
function jump({ m, frame }: Context, label: string): boolean {
  if (m.uncertainty !== undefined)
    throw new Unsupported(`whether this jumps to \`${label}\` is not known, and only the other way is followed`);
  frame.jumps ??= new Map();
  frame.jumps.set(label, union(frame.jumps.get(label), m.mask) ?? m.mask);
  return false;
}

/** The code is made when the statement first runs, so an arm that is never taken costs nothing. */
export function compileStatement(node: Statement): Code<boolean> {
  let simple: Code<unknown> | undefined;
  let compound: Code<boolean> | undefined;
  const ran = (cx: Context): Step<boolean> => {
    const { m } = cx;
    if (cx.frame.temporaries) return after(endTemporaries(cx), () => ran(cx));
    if (m.probe && node.span.file !== PRELUDE_FILE) m.probe.ran?.(node.span);
    return true;
  };
  const recover = ({ m }: Context, error: unknown): boolean => (m.recover(error), node.kind !== 'return');
  const paused = (cx: Context, step: Paused<unknown>): Step<boolean> =>
    catching(after(step, (goesOn) => (simple ? ran(cx) : (goesOn as boolean))) as Paused<boolean>, (error) =>
      recover(cx, error),
    );
  const run: Code<boolean> = (cx, scope) => {
    try {
      if (!simple && !compound && !(simple = compileSimple(node))) compound = compileCompound(node);
      const step = simple ? simple(cx, scope) : compound?.(cx, scope);
      return step instanceof Paused ? paused(cx, step) : simple ? ran(cx) : (step as boolean);
    } catch (error) {
      return recover(cx, error);
    }
  };
  const runAfterTick: Code<boolean> = (cx, scope) => afterTick(() => run(cx, scope));
  return (cx, scope) => {
    cx.at(node.span);
    return cx.m.spend(1) ? runAfterTick(cx, scope) : run(cx, scope);
  };
}

const statementCode = perNode(compileStatement);
const sequenceCode = perNode(compileSequence);

/** For statements outside any function, and for the members of a class. */
export function execute(cx: Context, node: Statement, scope: Scope): Run<boolean> {
  return later(() => statementCode(node)(cx, scope));
}

export function executeAll(cx: Context, statements: readonly Statement[], scope: Scope): Run<boolean> {
  return later(() => sequenceCode(statements)(cx, scope));
}

function declare(cx: Context, node: Statement, scope: Scope): void {
  if ((node.kind === 'struct' || node.kind === 'alias') && node.template) declareTemplate(cx, node, scope);
  else if (node.kind === 'struct') declareStruct(cx, node, scope);
  else if (node.kind === 'alias') declareAlias(cx, node, scope);
  else if (node.kind === 'function') declareFunction(cx, node, scope);
  else if (node.kind === 'enum') declareEnum(cx, node, scope);
  else if (node.kind === 'staticAssert') checkAssertion(cx, node, scope);
  else if (node.kind === 'using') declareUsing(cx, node.name, node.target, scope);
  else if (node.kind === 'usingNamespace') useNamespace(cx, node.target, scope);
  else if (node.kind === 'broken') {
    for (const { name, span } of node.declares) {
      const value = new Unknown(`its declaration on line ${span.line} could not be read`);
      bindName(
        cx,
        scope,
        { name, span, endLine: node.span.endLine, role: 'variable' },
        new Cell(name, value, cx.m.mask.count),
      );
    }
  }
}

/** A local object with a destructor that is returned lives on in the caller, as it does under g++. */
function isGivenUp({ mask }: Machine, inner: Scope, given: Result, returns: Type | undefined): boolean {
  if (!(given instanceof Cell) || (returns && returns !== recordOf(given) && !(returns instanceof DeducedType)))
    return false;
  for (let scope: Scope | undefined = inner; scope; scope = scope.parent) {
    const { mortals = [] } = scope;
    const at = mortals.findIndex(([, object]) => object === given);
    if (at >= 0) {
      const others = mortals[at][0].where(Float64Array.from(mask.on), false);
      if (others) mortals[at] = [others, given];
      else mortals.splice(at, 1);
      return true;
    }
    if (scope.isCall) break;
  }
  return false;
}

/** A local variable or a parameter that is returned by value is moved from. */
function asReturned({ frame: { returns }, statics }: Context, name: string, inner: Scope, given: Result): Result {
  const record = recordOf(given);
  if (!record || copiesPlainly(record) || !(given instanceof Cell) || (returns && referenceOf(returns))) return given;
  let scope = inner;
  while (!scope.names.has(name) && !scope.isCall && scope.parent) scope = scope.parent;
  const isStatic = [...statics.values()].some((instances) => [...instances.values()].includes(given));
  const isOwn = scope.names.get(name) === given && !scope.references?.includes(name) && !isStatic;
  return isOwn ? requalified(given, given.constant, true) : given;
}

/** The threads that have not returned it may still change it. */
const givenUp = (m: Machine, object: Cell): Value =>
  m.mask.count < object.threads ? copyOf(m, load(m, object)) : load(m, object);

function compileReturn({ value, span }: Extract<Statement, { kind: 'return' }>): Code<boolean> {
  const code = value && compile(value);
  const returning = (cx: Context, scope: Scope, given: Result): Step<boolean> => {
    const { m, frame } = cx;
    cx.at(value?.span ?? span);
    frame.exitLine = span.line;
    frame.early?.note();
    if (m.block && cx.owner === m.launch?.kernel && m.uncertainty === undefined) m.block.exit(m.mask);
    if (given === NOTHING) return false;
    const earlier = frame.result;
    frame.result ??= UNCONVERTED;
    return after(
      isGivenUp(m, scope, given, frame.returns)
        ? givenUp(m, given as Cell)
        : returnedValue(cx, frame.returns, value?.kind === 'name' ? asReturned(cx, value.name, scope, given) : given),
      (result) => {
        frame.result = earlier === undefined ? result : selectResult(m, m.mask, result, earlier);
        return false;
      },
    );
  };
  return (cx, scope) => after(code ? code(cx, scope) : NOTHING, (given) => returning(cx, scope, given));
}

const UNCONVERTED = new Unknown('the value that a function returned could not be converted');
