import { type Mask, union } from '../../../tensor/mask.ts';
import { bothWays, resume } from '../../../machine/branching.ts';
import { truth } from '../../../machine/conversion.ts';
import { load } from '../../../machine/memory.ts';
import { either } from '../../../machine/merge.ts';
import { operate } from '../../../machine/operators.ts';
import type { Run } from '../../../machine/signals.ts';
import { fork } from '../../../machine/strand.ts';
import { Unknown } from '../../../machine/value.ts';
import { requireConstant } from '../types/constant.ts';
import { builtInValue } from '../types/construction.ts';
import type { Context } from './context.ts';
import { evaluateNow, evaluateValue } from './expression.ts';
import { evaluateCondition } from './logic.ts';
import { Scope } from '../types/scope.ts';
import { type Flow, execute, executeAll } from './statement.ts';
import type { If, Statement, Switch } from '../syntax/ast.ts';

const ENDS_PROGRAM = new Set(['exit', 'abort', '_Exit', '__trap', 'terminate']);

/** Whether a statement ends by throwing or exiting, or by returning from `main` or with no value. Error handling does. */
function givesUp(cx: Context, node: Statement | undefined): boolean {
  if (node?.kind === 'block') return givesUp(cx, node.body.at(-1));
  if (node?.kind === 'return') return !node.value || cx.owner === 'main';
  const value = node?.kind === 'expression' ? node.value : undefined;
  return (
    value?.kind === 'throw' ||
    (value?.kind === 'call' && value.callee.kind === 'name' && ENDS_PROGRAM.has(value.callee.name))
  );
}

/** Threads that leave under an unknown condition are taken to stay, and what their leaving would change is put in doubt. */
function* doubtfully(cx: Context, reason: string, arm: Flow): Flow {
  const { frame, exits } = cx;
  const { result } = frame;
  cx.exits = {};
  const goesOn = yield* arm;
  const leavesLoop = cx.exits.broke ?? cx.exits.continued ?? cx.exits.doubt;
  if (leavesLoop) exits.doubt = reason;
  cx.exits = exits;
  if (frame.result !== result && frame.result !== undefined) {
    const value = load(cx.m, frame.result);
    frame.doubt = { value: frame.doubt ? either(frame.doubt.value, value, reason) : value, reason };
    frame.result = result;
  }
  return goesOn;
}

function* onUnknown(cx: Context, reason: string, arms: readonly (Statement | undefined)[], scope: Scope): Flow {
  const live = arms.filter((arm) => !givesUp(cx, arm));
  if (live.length < 2) return live[0] ? yield* execute(cx, live[0], scope) : live.length > 0;
  const [first, second] = live.flatMap((arm) =>
    arm ? [doubtfully(cx, reason, execute(cx, arm, new Scope(scope)))] : [],
  );
  const results = yield* bothWays(cx.m, reason, first, second, (goesOn) => goesOn);
  if (!second || results.includes(true) || !cx.frame.doubt) return true;
  cx.frame.result ??= cx.frame.doubt.value;
  return false;
}

/** Runs an arm for some threads, and gives those that reach its end. */
function* forThreads(cx: Context, mask: Mask, arm: Statement | undefined, scope: Scope): Run<Mask | undefined> {
  cx.m.mask = mask;
  return !arm || (yield* execute(cx, arm, scope)) ? cx.m.mask : undefined;
}

export function* executeIf(cx: Context, node: If, outer: Scope): Flow {
  const { m } = cx;
  const scope = node.init ? new Scope(outer) : outer;
  if (node.init) yield* execute(cx, node.init, scope);
  const condition = yield* evaluateCondition(cx, node.condition, scope);
  if (node.constexpr) requireConstant(cx, node.condition, condition, scope, 'if constexpr');
  const holds = truth(m, condition);
  if (holds instanceof Unknown) return yield* onUnknown(cx, holds.reason, [node.then, node.otherwise], scope);
  const before = m.mask;
  const [yes, no] = [before.where(holds), before.where(holds, false)];
  if (!yes || !no) {
    const arm = yes ? node.then : node.otherwise;
    return !arm || (yield* execute(cx, arm, scope));
  }
  const arms = [forThreads(cx, yes, node.then, scope), forThreads(cx, no, node.otherwise, scope)] as const;
  const [a, b] = node.otherwise ? yield* fork(m, arms) : [yield* arms[0], yield* arms[1]];
  return resume(cx.m, union(a, b), before);
}

export function* executeSwitch(cx: Context, node: Switch, outer: Scope): Flow {
  const { m, exits } = cx;
  const scope = new Scope(outer);
  const subject = yield* builtInValue(cx, yield* evaluateValue(cx, node.subject, scope));
  const before = m.mask;
  let unmatched: Mask | undefined = before;
  const entering: (Mask | undefined)[] = [];
  for (const { value } of node.sections) {
    const holds = value ? truth(m, operate(m, '==', subject, evaluateNow(cx, value, scope))) : 0;
    if (holds instanceof Unknown) return yield* switchOnUnknown(cx, node, holds.reason, scope);
    entering.push(unmatched?.where(holds));
    unmatched = unmatched?.where(holds, false);
  }
  const fallback = node.sections.findIndex(({ value }) => !value);
  if (fallback >= 0) [entering[fallback], unmatched] = [unmatched, undefined];
  cx.exits = {};
  let running: Mask | undefined;
  for (const [i, { body }] of node.sections.entries()) {
    running = union(running, entering[i]);
    if (!running) continue;
    m.mask = running;
    running = (yield* executeAll(cx, body, scope)) ? m.mask : undefined;
  }
  const { broke, continued } = cx.exits;
  cx.exits = Object.assign(exits, { continued: union(exits.continued, continued) });
  return resume(cx.m, union(union(running, broke), unmatched), before);
}

function* switchOnUnknown(cx: Context, node: Switch, reason: string, scope: Scope): Flow {
  const { exits } = cx;
  for (const { body } of node.sections) {
    cx.exits = {};
    yield* bothWays(cx.m, reason, doubtfully(cx, reason, executeAll(cx, body, scope)));
  }
  cx.exits = exits;
  return true;
}
