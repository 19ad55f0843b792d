import { type Arm, type Merge, type UnknownArm, branchOnUnknown, diverge } from '../../../machine/branch.ts';
import type { Run } from '../../../machine/signals.ts';
import { ensuring, finish, start } from '../../../machine/step.ts';
import { Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { effectsOf } from '../syntax/assigned.ts';
import type { Expr, Of, Statement } from '../syntax/ast.ts';
import { type Code, type Flow, orElse, running, withValue } from './code.ts';
import { known } from './collection.ts';
import type { Context } from './context.ts';
import { takeDetour, wantsDetour } from './detour.ts';
import { compileExpression } from './expression.ts';
import { asNumeric, oneOf } from './merge.ts';
import { type Find, finderOf } from './name.ts';
import { observe, plainTruth, truthOf } from './operator.ts';
import type { Scope } from './scope.ts';
import { compileBlock } from './statement.ts';
import type { Symbols } from './symbols.ts';
import type { Variable } from './value.ts';
import { assign, read } from './variable.ts';

/** Whether a condition is decided by the compiled code. Outside a jit function, `Int32(3) > 2` is decided at once. */
export function isRunTime(condition: Value, { frame }: Scope): boolean {
  if (condition instanceof Unknown) return condition.type !== undefined;
  return condition instanceof Scalar && (frame.isJit || !condition.constant);
}

export function mergeIn({ m }: Context): Merge {
  return (a, b, reason, together) => oneOf(m.mask, a, b, reason, together);
}

function carried(value: Value): Value {
  if (!isTupleValue(value)) return asNumeric(value, false);
  const items = value.map(carried);
  return items.every((item, i) => item === value[i]) ? value : items;
}

/** Finds the variables that a branch or a loop assigns. */
export type Assigned = (scope: Scope) => Variable[];

export function assignedBy(symbols: Symbols, node: Statement): Assigned {
  let finders: Find[] | undefined;
  return (scope) =>
    (finders ??= [...effectsOf(node).names].map((name) => finderOf(symbols, name))).flatMap(
      (find) => find(scope) ?? [],
    );
}

/** A Python number that a run-time branch or loop assigns becomes one of the DSL's, whichever way the run goes. */
export function carry(cx: Context, variables: readonly Variable[]): void {
  for (const variable of variables) {
    const value = read(cx, variable);
    if (value !== undefined && carried(value) !== value) assign(cx, variable, carried(value));
  }
}

export function regionIn(cx: Context, scope: Scope): Scope {
  return scope.frame.isJit ? scope.region(cx.threads) : scope;
}

/** The library's own code cannot be followed both ways on something that it knows nothing about. */
function libraryCondition(_cx: Context, scope: Scope, value: Value): Value {
  return isRunTime(value, scope) ? value : known(value);
}

export function compileCondition(symbols: Symbols, node: Expr): Code {
  const code = compileExpression(symbols, node);
  return symbols.isLibrary ? withValue(code, libraryCondition) : orElse(code, (cx, error) => cx.recover(error));
}

/** Whether an arm ends by raising or exiting, or by returning no value. Error handling does. */
function givesUp(arm: readonly Statement[]): boolean {
  const last = arm.at(-1);
  if (last?.kind === 'return') return !last.value;
  const callee = last?.kind === 'expression' && last.value.kind === 'call' ? last.value.callee : undefined;
  return (
    last?.kind === 'raise' ||
    ((callee?.kind === 'name' || callee?.kind === 'attribute') && /^(exit|quit|error)$/.test(callee.name))
  );
}

export function compileIf(symbols: Symbols, node: Of<'if'>): Flow {
  const [body, otherwise] = [node.body, node.otherwise].map((arm) => compileBlock(symbols, arm));
  const assigned = assignedBy(symbols, node);

  const arms = [node.body, node.otherwise];
  const hasDetour = (cx: Context, isTrue: boolean): boolean =>
    !symbols.isLibrary && wantsDetour(cx, arms[Number(isTrue)], arms[Number(!isTrue)]);

  function* afterDetour(cx: Context, scope: Scope, isTrue: boolean): Run<boolean> {
    yield* takeDetour(cx, arms[Number(isTrue)], running(isTrue ? otherwise : body, cx, scope), scope.frame);
    return yield* running(isTrue ? body : otherwise, cx, scope);
  }

  function* branch(cx: Context, scope: Scope, condition: Value): Run<boolean> {
    const { m, tracedBytes } = cx;
    const lanes = yield* finish(truthOf(cx, condition));
    const isDynamic = isRunTime(condition, scope) || !(lanes instanceof Unknown || typeof lanes === 'number');
    const armOf =
      (flow: Flow): Arm =>
      () =>
        flow(cx, isDynamic ? regionIn(cx, scope) : scope);
    const unknownArm = (flow: Flow, statements: readonly Statement[]): UnknownArm => ({
      givesUp: givesUp(statements),
      run() {
        const taken = cx.tracedBytes;
        if (cx.armsShareMemory) cx.tracedBytes = tracedBytes;
        return ensuring(armOf(flow), () => (cx.tracedBytes = Math.max(cx.tracedBytes, taken)));
      },
    });
    const hasElse = node.otherwise.length > 0;
    const carries = isDynamic && scope.frame.isJit;
    if (carries) carry(cx, assigned(scope));
    if (typeof lanes === 'number' && hasDetour(cx, lanes !== 0)) {
      const other = running(lanes ? otherwise : body, cx, regionIn(cx, scope));
      yield* takeDetour(cx, arms[Number(lanes !== 0)], other, scope.frame, carries);
    }
    const goesOn = yield* lanes instanceof Unknown || (isDynamic && cx.isDry)
      ? branchOnUnknown(
          m,
          scope.frame,
          lanes instanceof Unknown ? lanes : 'it is decided at run time',
          [unknownArm(body, node.body), hasElse ? unknownArm(otherwise, node.otherwise) : undefined],
          mergeIn(cx),
        )
      : diverge(m, lanes, armOf(body), hasElse ? armOf(otherwise) : undefined);
    if (carries) carry(cx, assigned(scope));
    return goesOn;
  }

  return withValue(compileCondition(symbols, node.condition), (cx, scope, condition) => {
    const isTrue = plainTruth(condition);
    if (cx.m.onOperation && typeof condition === 'number') observe(cx, '!=', condition, 0);
    if (isTrue === undefined) return start(branch(cx, scope, condition));
    if (hasDetour(cx, isTrue)) return start(afterDetour(cx, scope, isTrue));
    return isTrue ? body(cx, scope) : otherwise(cx, scope);
  });
}
