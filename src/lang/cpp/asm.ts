import { forgetReachable, load, store } from '../runtime/memory.ts';
import type { Run } from '../runtime/signals.ts';
import { isRef } from '../runtime/value.ts';
import type { Context } from './context.ts';
import { evaluateList } from './expression.ts';
import type { Scope } from './scope.ts';
import type { Asm } from './syntax/ast.ts';

/** Inline PTX is not run: what it could write becomes unknown. */
export function* executeAsm(cx: Context, node: Asm, scope: Scope): Run<void> {
  const { m } = cx;
  const outputs = yield* evaluateList(
    cx,
    node.outputs.map(({ value }) => value),
    scope,
  );
  const inputs = yield* evaluateList(
    cx,
    node.inputs.map(({ value }) => value),
    scope,
  );
  cx.at(node.span);
  if (outputs.length + inputs.length === 0) return;
  const unknown = m.unknown('inline PTX is not run');
  forgetReachable(
    m,
    inputs.map((input) => load(m, input)),
    unknown.reason,
  );
  for (const output of outputs) if (isRef(output)) store(m, output, unknown);
}
