import { resume } from '../../../machine/branch.ts';
import type { Run } from '../../../machine/signals.ts';
import { finish, start } from '../../../machine/step.ts';
import { runPtx } from '../../ptx/run.ts';
import type { Asm } from '../syntax/ast.ts';
import type { Scope } from '../types/scope.ts';
import type { Code } from './code.ts';
import type { Context } from './context.ts';
import { evaluateList } from './expression.ts';

/** Gives whether any thread goes on. */
function* executeAsm(cx: Context, node: Asm, scope: Scope): Run<boolean> {
  const { m } = cx;
  const written = [...node.outputs, ...node.inputs];
  const places = yield* evaluateList(
    cx,
    written.map(({ value }) => value),
    scope,
  );
  cx.at(node.span);
  const args = written.map(({ constraint }, i) => ({ constraint, place: places[i] }));
  const exited = yield* finish(runPtx(m, node.text, args, cx.owner === m.launch?.kernel));
  if (!exited) return true;
  if (m.uncertainty === undefined) m.block?.exit(exited);
  return resume(m, m.mask.where(Float64Array.from(exited.on), false), m.mask);
}

export function compileAsm(node: Asm): Code<boolean> {
  return (cx, scope) => start(executeAsm(cx, node, scope));
}
