import { selectResult } from '../../../machine/merge.ts';
import { type Run, Unsupported } from '../../../machine/signals.ts';
import { Paused, type Step, after, afterTick, catching, later, start } from '../../../machine/step.ts';
import { Cell, NOTHING, type Result, Unknown, isRef } from '../../../machine/value.ts';
import { union } from '../../../tensor/mask.ts';
import { PRELUDE_FILE } from '../builtins/prelude.ts';
import type { Statement } from '../syntax/ast.ts';
import { perNode } from '../syntax/walk.ts';
import { initialize } from '../types/construction.ts';
import {
  checkAssertion,
  declareAlias,
  declareEnum,
  declareFunction,
  declareStruct,
  declareTemplate,
  openNamespace,
  useNamespace,
} from '../types/declaration.ts';
import { Scope } from '../types/scope.ts';
import { executeAsm } from './asm.ts';
import { compileSequence, inScope } from './block.ts';
import { compileIf, compileSwitch } from './branch.ts';
import type { Code } from './code.ts';
import type { Context } from './context.ts';
import { compile, runExpression } from './expression.ts';
import { compileLoop, compileRangeLoop } from './loop.ts';
import { evaluateName } from './name.ts';
import { slotsOf } from './slots.ts';
import { bindName, declareBindings, declareVariable } from './variable.ts';

/** A statement that holds no other. Whatever it gives is dropped. */
function compileSimple(node: Statement): Code<unknown> | undefined {
  switch (node.kind) {
    case 'expression':
      return compile(node.value);
    case 'variable':
      return node.template
        ? (_cx, scope) => declareTemplate(node, scope)
        : (cx, scope) => start(declareVariable(cx, node, scope));
    case 'bindings':
      return (cx, scope) =>
        after(node.init ? runExpression(cx, node.init, scope) : NOTHING, (given) =>
          start(declareBindings(cx, node, given, scope)),
        );
    case 'asm':
      return (cx, scope) => start(executeAsm(cx, node, scope));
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
  const ran = ({ m }: Context): true => {
    if (m.probe && node.span.file !== PRELUDE_FILE) m.probe.ran?.(node.span);
    return true;
  };
  const recover = ({ m }: Context, error: unknown): boolean => (m.recover(error), node.kind !== 'return');
  const paused = (cx: Context, step: Paused<unknown>): Step<boolean> =>
    catching(after(step, (goesOn) => (simple ? ran(cx) : goesOn)) as Paused<boolean>, (error) => recover(cx, error));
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
  if ((node.kind === 'struct' || node.kind === 'alias') && node.template) declareTemplate(node, scope);
  else if (node.kind === 'struct') declareStruct(cx, node, scope);
  else if (node.kind === 'alias') declareAlias(cx, node, scope);
  else if (node.kind === 'function') declareFunction(cx, node, scope);
  else if (node.kind === 'enum') declareEnum(cx, node, scope);
  else if (node.kind === 'staticAssert') checkAssertion(cx, node, scope);
  else if (node.kind === 'using') scope.with(node.name, evaluateName(cx, node.target, scope, 'callee'));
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

function compileReturn({ value, span }: Extract<Statement, { kind: 'return' }>): Code<boolean> {
  const code = value && compile(value);
  const returning = (cx: Context, given: Result): Step<boolean> => {
    const { m, frame } = cx;
    cx.at(value?.span ?? span);
    frame.exitLine = span.line;
    if (m.block && cx.owner === m.launch?.kernel && m.uncertainty === undefined) m.block.exit(m.mask);
    if (given === NOTHING) return false;
    const earlier = frame.result;
    frame.result ??= UNCONVERTED;
    return after(
      frame.returnsReference && isRef(given) ? given : start(initialize(cx, frame.returns, given)),
      (result) => {
        frame.result = earlier === undefined ? result : selectResult(m, m.mask, result, earlier);
        return false;
      },
    );
  };
  return (cx, scope) => after(code ? code(cx, scope) : NOTHING, (given) => returning(cx, given));
}

const UNCONVERTED = new Unknown('the value that a function returned could not be converted');
