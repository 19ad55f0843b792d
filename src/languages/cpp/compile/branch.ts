import type { Lanes } from '../../../algebra/lanes.ts';
import { type Exits, bothWays, branchOnUnknown, diverge, doubtfully, resume } from '../../../machine/branch.ts';
import { truth } from '../../../machine/conversion.ts';
import { operate } from '../../../machine/operators.ts';
import type { Run } from '../../../machine/signals.ts';
import { Paused, type Step, after, ensuring, finish, start } from '../../../machine/step.ts';
import { Unknown, type Value } from '../../../machine/value.ts';
import { type Mask, union } from '../../../tensor/mask.ts';
import type { If, Statement, Switch } from '../syntax/ast.ts';
import { perNode, walk } from '../syntax/walk.ts';
import { requireConstant } from './constant.ts';
import { builtInValue } from './construction.ts';
import type { Scope } from '../types/scope.ts';
import { compileSequence, inScope, sequence } from './block.ts';
import type { Code } from './code.ts';
import type { Context } from './context.ts';
import { evaluate, evaluateNow } from './expression.ts';
import { compileCondition, noteCondition } from './logic.ts';
import { slotsOf } from './slots.ts';
import { compileStatement } from './statement.ts';

const ENDS_PROGRAM = new Set(['exit', 'abort', '_Exit', '__trap', 'terminate']);

const launches = perNode((arm: Statement): boolean => {
  let found = false;
  walk(arm, ({ kind }) => void (found ||= kind === 'launch'));
  return found;
});

/** Whether a statement ends by throwing or exiting, or by returning from `main` or with no value. Error handling does. */
function givesUp(cx: Context, node: Statement | undefined, isAlone = true): boolean {
  if (node?.kind === 'block' && !cx.m.launch && launches(node)) return false;
  if (node?.kind === 'block') return givesUp(cx, node.body.at(-1), isAlone && node.body.length === 1);
  // On the host, a `return` that reports nothing is no sign of an error.
  if (node?.kind === 'return')
    return cx.owner === 'main' || (!node.value && (!!cx.m.launch || !isAlone || !cx.frame.early));
  const value = node?.kind === 'expression' ? node.value : undefined;
  return (
    value?.kind === 'throw' ||
    (value?.kind === 'call' && value.callee.kind === 'name' && ENDS_PROGRAM.has(value.callee.name))
  );
}

/** Runs `init` in a scope of its own, and then the rest. */
export function withInit(init: Statement | undefined, rest: Code<boolean>): Code<boolean> {
  if (!init) return rest;
  const slots = slotsOf([init]);
  return inScope(slots, sequence([compileStatement(init), rest]));
}

export function compileIf(node: If): Code<boolean> {
  const condition = compileCondition(node.condition);
  const then = compileStatement(node.then);
  const otherwise = node.otherwise && compileStatement(node.otherwise);

  function* onLanes(cx: Context, scope: Scope, holds: Lanes | Unknown): Run<boolean> {
    const first = (): Step<boolean> => then(cx, scope);
    const second = otherwise && ((): Step<boolean> => otherwise(cx, scope));
    if (!(holds instanceof Unknown)) return yield* diverge(cx.m, holds, first, second);
    return yield* branchOnUnknown(cx.m, cx.frame, holds, [
      { run: first, givesUp: givesUp(cx, node.then) },
      second && { run: second, givesUp: givesUp(cx, node.otherwise) },
    ]);
  }
  const branch = (cx: Context, scope: Scope, value: Value): Step<boolean> => {
    if (node.constexpr) requireConstant(cx, node.condition, value, scope, 'if constexpr');
    noteCondition(cx, node.condition, value);
    const holds = truth(cx.m, value);
    if (typeof holds !== 'number') return start(onLanes(cx, scope, holds));
    const takesFirst = cx.m.launch || node.constexpr ? holds : cx.inputs.armOf(node, holds ? 0 : 1) === 0;
    return takesFirst ? then(cx, scope) : !otherwise || otherwise(cx, scope);
  };
  /** The compiler works it out in full, also in a function of which only the type is asked for. */
  const asConstant = (cx: Context, scope: Scope): Step<Value> => {
    const { unevaluated } = cx.m;
    cx.m.unevaluated = 0;
    return ensuring(
      () => condition(cx, scope),
      () => (cx.m.unevaluated = unevaluated),
    );
  };
  const branchLater = (cx: Context, scope: Scope, step: Paused<Value>): Step<boolean> =>
    after(step, (value) => branch(cx, scope, value));

  return withInit(node.init, (cx, scope) => {
    const step = node.constexpr && cx.m.unevaluated > 0 ? asConstant(cx, scope) : condition(cx, scope);
    return step instanceof Paused ? branchLater(cx, scope, step) : branch(cx, scope, step);
  });
}

export function compileSwitch(node: Switch): Code<boolean> {
  const sections = node.sections.map(({ body }) => compileSequence(body));
  const fallback = node.sections.findIndex(({ value }) => !value);

  /** `entering` has the threads that start at each section. Gives those that come out. */
  function* runSections(cx: Context, scope: Scope, entering: readonly (Mask | undefined)[]): Run<Mask | undefined> {
    const { m, frame } = cx;
    const { exits } = frame;
    const own: Exits = (frame.exits = {});
    let running: Mask | undefined;
    for (const [i, section] of sections.entries()) {
      running = union(running, entering[i]);
      if (!running) continue;
      m.mask = running;
      running = (yield* finish(section(cx, scope))) ? m.mask : undefined;
    }
    exits.continued = union(exits.continued, own.continued);
    exits.doubt ??= own.doubt;
    frame.exits = exits;
    return union(running, own.broke);
  }

  /** Any section may be the first, and each falls into the next. */
  function* onUnknown(cx: Context, scope: Scope, condition: Unknown): Run<boolean> {
    const { m, frame } = cx;
    for (const first of sections.keys()) {
      const entering = sections.map((_, i) => (i === first ? m.mask : undefined));
      const arm = (): Step<boolean> => after(start(runSections(cx, scope, entering)), (out) => out !== undefined);
      yield* bothWays(m, condition, doubtfully(m, frame, condition, arm));
    }
    return true;
  }

  function* run(cx: Context, scope: Scope): Run<boolean> {
    const { m } = cx;
    const given = yield* evaluate(cx, node.subject, scope);
    cx.at(node.subject.span);
    const subject = yield* builtInValue(cx, given);
    const before = m.mask;
    let unmatched: Mask | undefined = before;
    const entering: (Mask | undefined)[] = [];
    for (const { value } of node.sections) {
      const holds = value ? truth(m, operate(m, '==', subject, evaluateNow(cx, value, scope))) : 0;
      if (holds instanceof Unknown) return yield* onUnknown(cx, scope, holds);
      entering.push(unmatched?.where(holds));
      unmatched = unmatched?.where(holds, false);
    }
    if (fallback >= 0) [entering[fallback], unmatched] = [unmatched, undefined];
    if (!m.launch) {
      const arm = cx.inputs.armOf(node, unmatched ? sections.length : entering.findIndex(Boolean));
      for (const i of sections.keys()) entering[i] = i === arm ? before : undefined;
      unmatched = arm === sections.length ? before : undefined;
    }
    return resume(m, union(yield* runSections(cx, scope, entering), unmatched), before);
  }

  return inScope(slotsOf(node.sections.flatMap(({ body }) => body)), (cx, scope) => start(run(cx, scope)));
}
