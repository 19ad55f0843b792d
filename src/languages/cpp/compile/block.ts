import { resume, under } from '../../../machine/branch.ts';
import type { Run } from '../../../machine/signals.ts';
import { Paused, type Step, after, finish, start } from '../../../machine/step.ts';
import type { Groups, Result } from '../../../machine/value.ts';
import { type Mask, union } from '../../../tensor/mask.ts';
import type { Statement } from '../syntax/ast.ts';
import { Scope, type Slots } from '../types/scope.ts';
import type { Code } from './code.ts';
import type { Context } from './context.ts';
import { destroy, endTemporaries } from './lifetime.ts';
import { compileStatement } from './statement.ts';

function runRest(
  codes: readonly Code<boolean>[],
  cx: Context,
  scope: Scope,
  step: Paused<boolean>,
  next: number,
): Step<boolean> {
  return after(step, (goesOn) => goesOn && runFrom(codes, cx, scope, next));
}

function runFrom(codes: readonly Code<boolean>[], cx: Context, scope: Scope, first: number): Step<boolean> {
  for (let i = first; i < codes.length; i++) {
    const step = codes[i](cx, scope);
    if (step !== true) return step && runRest(codes, cx, scope, step, i + 1);
  }
  return true;
}

export function sequence(codes: readonly Code<boolean>[]): Code<boolean> {
  return codes.length === 1 ? codes[0] : (cx, scope) => runFrom(codes, cx, scope, 0);
}

/** Threads that jump wait in the frame until the list that has their label takes them up again. */
function withLabels(statements: readonly Statement[], codes: readonly Code<boolean>[]): Code<boolean> {
  const labels = statements.map((node) => (node.kind === 'label' ? node.name : undefined));
  function* run(cx: Context, scope: Scope): Run<boolean> {
    const { m, frame } = cx;
    const before = m.mask;
    let ended: Mask | undefined;
    for (let running: Mask | undefined = before, first = 0; first >= 0; running = undefined) {
      for (let i = first; i < codes.length; i++) {
        running = union(running, frame.jumps?.get(labels[i] ?? ''));
        frame.jumps?.delete(labels[i] ?? '');
        if (resume(m, running, before)) running = (yield* finish(codes[i](cx, scope))) ? m.mask : undefined;
      }
      ended = union(ended, running);
      first = labels.findIndex((label) => frame.jumps?.has(label ?? ''));
    }
    return resume(m, ended, before);
  }
  return (cx, scope) => start(run(cx, scope));
}

export function compileSequence(statements: readonly Statement[]): Code<boolean> {
  const codes = statements.map(compileStatement);
  return statements.some(({ kind }) => kind === 'label') ? withLabels(statements, codes) : sequence(codes);
}

/** The threads that have left the scope early end their objects here too. */
function* destroyLocals(cx: Context, objects: Groups<Result>, goesOn: boolean): Run<boolean> {
  for (const [threads, object] of objects.toReversed())
    yield* finish(under(cx.m, threads, () => start(destroy(cx, [object]))));
  return goesOn;
}

function leaveLater(cx: Context, scope: Scope, step: Paused<boolean>): Step<boolean> {
  return after(step, (goesOn) => leave(cx, scope, goesOn));
}

/** Runs the destructors of a scope once its code has ended. */
export function leave(cx: Context, scope: Scope, step: Step<boolean>): Step<boolean> {
  if (step instanceof Paused) return leaveLater(cx, scope, step);
  if (cx.frame.temporaries) return after(endTemporaries(cx), () => leave(cx, scope, step));
  return scope.mortals ? start(destroyLocals(cx, scope.mortals, step)) : step;
}

/** Code that declares nothing needs no scope of its own. */
export function inScope(slots: Slots | undefined, code: Code<boolean>): Code<boolean> {
  if (!slots) return code;
  return (cx, outer) => {
    const scope = new Scope(outer, slots);
    return leave(cx, scope, code(cx, scope));
  };
}
