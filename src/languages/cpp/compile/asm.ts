import type { Run } from '../../../machine/signals.ts';
import { finish } from '../../../machine/step.ts';
import { runPtx } from '../../ptx/run.ts';
import type { Asm } from '../syntax/ast.ts';
import type { Scope } from '../types/scope.ts';
import type { Context } from './context.ts';
import { evaluateList } from './expression.ts';

export function* executeAsm(cx: Context, node: Asm, scope: Scope): Run<void> {
  const written = [...node.outputs, ...node.inputs];
  const places = yield* evaluateList(
    cx,
    written.map(({ value }) => value),
    scope,
  );
  cx.at(node.span);
  const args = written.map(({ constraint }, i) => ({ constraint, place: places[i] }));
  yield* finish(runPtx(cx.m, node.text, args));
}
