import { union } from '../../../tensor/mask.ts';
import { selectResult } from '../../../machine/merge.ts';
import type { Run } from '../../../machine/signals.ts';
import { Cell, NOTHING, Unknown, isRef } from '../../../machine/value.ts';
import { destroy } from '../types/aggregate.ts';
import { executeIf, executeSwitch } from './branch.ts';
import { initialize } from '../types/construction.ts';
import type { Context } from './context.ts';
import { executeAsm } from './asm.ts';
import {
  checkAssertion,
  declareAlias,
  declareEnum,
  declareFunction,
  declareStruct,
  declareTemplate,
  openNamespace,
} from '../types/declaration.ts';
import { evaluate } from './expression.ts';
import { PRELUDE_FILE } from '../builtins/prelude.ts';
import { executeLoop, executeRangeLoop } from './loop.ts';
import { recordOf } from './member.ts';
import { evaluateName } from './name.ts';
import { Namespace, Scope } from '../types/scope.ts';
import type { Statement } from '../syntax/ast.ts';
import { bindName, declareBindings, declareVariable } from './variable.ts';

/**
 * A statement gives true if some threads go on to the next one, and leaves them in the machine's mask.
 * The others have left through `return`, `break` or `continue`.
 */
export type Flow = Run<boolean>;

export function* executeAll(cx: Context, statements: readonly Statement[], scope: Scope): Flow {
  for (const statement of statements) if (!(yield* execute(cx, statement, scope))) return false;
  return true;
}

export function* executeBlock(cx: Context, statements: readonly Statement[], scope: Scope): Flow {
  let goesOn = true;
  for (let i = 0; goesOn && i < statements.length; i++) goesOn = yield* execute(cx, statements[i], scope);
  if (!scope.mortals) return goesOn;
  // A variable that is returned lives on in the caller.
  const returned = goesOn ? undefined : recordOf(cx.frame.result ?? NOTHING);
  yield* destroy(
    cx,
    scope.mortals.filter((object) => recordOf(object) !== returned),
  );
  return goesOn;
}

export function* execute(cx: Context, node: Statement, scope: Scope): Flow {
  const { m } = cx;
  cx.at(node.span);
  if (m.spend(1)) yield 'tick';
  try {
    switch (node.kind) {
      case 'expression':
        yield* evaluate(cx, node.value, scope);
        break;
      case 'variable':
        if (node.template) declareTemplate(node, scope);
        else yield* declareVariable(cx, node, scope);
        break;
      case 'bindings':
        yield* declareBindings(cx, node, node.init ? yield* evaluate(cx, node.init, scope) : NOTHING, scope);
        break;
      case 'block':
        return yield* executeBlock(cx, node.body, new Scope(scope));
      case 'group':
        return yield* executeAll(cx, node.body, scope);
      case 'namespace':
        return yield* executeAll(cx, node.body, openNamespace(node.name, scope));
      case 'if':
        return yield* executeIf(cx, node, scope);
      case 'switch':
        return yield* executeSwitch(cx, node, scope);
      case 'loop':
        return yield* executeLoop(cx, node, scope);
      case 'rangeLoop':
        return yield* executeRangeLoop(cx, node, scope);
      case 'return':
        return yield* executeReturn(cx, node, scope);
      case 'break':
        cx.exits.broke = union(cx.exits.broke, m.mask);
        return false;
      case 'continue':
        cx.exits.continued = union(cx.exits.continued, m.mask);
        return false;
      case 'asm':
        yield* executeAsm(cx, node, scope);
        break;
      default:
        declare(cx, node, scope);
        return true;
    }
  } catch (error) {
    m.recover(error);
    return node.kind !== 'return';
  }
  if (m.probe && node.span.file !== PRELUDE_FILE) m.probe.ran?.(node.span);
  return true;
}

function declare(cx: Context, node: Statement, scope: Scope): void {
  if ((node.kind === 'struct' || node.kind === 'alias') && node.template) declareTemplate(node, scope);
  else if (node.kind === 'struct') declareStruct(cx, node, scope);
  else if (node.kind === 'alias') declareAlias(cx, node, scope);
  else if (node.kind === 'function') declareFunction(cx, node, scope);
  else if (node.kind === 'enum') declareEnum(cx, node, scope);
  else if (node.kind === 'staticAssert') checkAssertion(cx, node, scope);
  else if (node.kind === 'using') scope.with(node.name, evaluateName(cx, node.target, scope, 'callee'));
  else if (node.kind === 'usingNamespace') {
    const target = evaluateName(cx, node.target, scope, 'callee');
    if (target instanceof Namespace && target.scope) scope.usings.push(target.scope);
  } else if (node.kind === 'broken') {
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

function* executeReturn(cx: Context, node: Extract<Statement, { kind: 'return' }>, scope: Scope): Flow {
  const { m, frame } = cx;
  const given = node.value ? yield* evaluate(cx, node.value, scope) : NOTHING;
  cx.at(node.value?.span ?? node.span);
  frame.exitLine = node.span.line;
  if (m.block && cx.owner === m.launch?.kernel && m.uncertainty === undefined) m.block.exit(m.mask);
  if (given === NOTHING) return false;
  const earlier = frame.result;
  frame.result ??= new Unknown(`the value returned on line ${node.span.line} could not be converted`);
  const result = frame.returnsReference && isRef(given) ? given : yield* initialize(cx, frame.returns, given);
  frame.result = earlier === undefined ? result : selectResult(m, m.mask, result, earlier);
  return false;
}
