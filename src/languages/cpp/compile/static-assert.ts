import { truth } from '../../../machine/conversion.ts';
import { printed } from '../../../machine/printed.ts';
import { Halt } from '../../../machine/signals.ts';
import { summarize } from '../../../machine/summary.ts';
import { RecordType } from '../../../machine/type.ts';
import { Entity, Struct, Unknown } from '../../../machine/value.ts';
import { type Expr, PRELUDE_FILE, type Statement } from '../syntax/ast.ts';
import { walk } from '../syntax/walk.ts';
import { isLibraryFile } from '../types/context.ts';
import { relayingErrors } from '../types/relay.ts';
import type { Scope } from '../types/scope.ts';
import { trial } from '../types/template.ts';
import { requireConstant } from './constant.ts';
import type { Context } from './context.ts';
import { evaluateNow } from './expression.ts';
import { evaluateCondition } from './logic.ts';

const MOST_NAMES = 8;

/** `1 == 0`, if the condition is a comparison of two plain values. */
function comparedValues(cx: Context, condition: Expr, scope: Scope): string | undefined {
  if (condition.kind !== 'binary' || !/^[=!<>]=?$/.test(condition.op)) return undefined;
  const sides = [condition.left, condition.right].map((side) => evaluateNow(cx, side, scope));
  if (sides.some((side) => side instanceof Entity || side instanceof Unknown)) return undefined;
  return sides.map((side) => printed(side, cx.m.mask.first)).join(` ${condition.op} `);
}

/** `M = 32, Element = half_t`, for the numbers, shapes and element types that the condition names. */
function namedValues(cx: Context, condition: Expr, scope: Scope): string {
  const found = new Set<string>();
  const visit = (root: object): void =>
    walk(root, (node) => {
      if (node.kind !== 'name') return true;
      visit([node.args, node.scope?.kind === 'name' ? node.scope.args : undefined]);
      const value = node.args ? undefined : trial(cx, () => evaluateNow(cx, node, scope, 'argument'));
      if (value === undefined || [Entity, Unknown, Struct, RecordType].some((kind) => value instanceof kind))
        return false;
      const [name, { text }] = [cx.textOf(node.span), summarize(value, cx.m.mask.first)];
      if (!name.endsWith(text)) found.add(`${name} = ${text}`);
      return false;
    });
  visit(condition);
  return [...found].slice(0, MOST_NAMES).join(', ');
}

/** What a kernel would do with a configuration that its library rejects says nothing. A guessed one is tried again. */
export function haltIfRejected({ isRejected, inputs, m }: Context): void {
  if (!isRejected || inputs.list.some(({ assumed, role }) => assumed && role === 'template parameter')) return;
  m.trace.haltedBy = 'a static assertion fails, so the program does not compile';
  throw new Halt(m.trace.haltedBy, m.span.line);
}

export function checkAssertion(
  cx: Context,
  { condition, message, span }: Extract<Statement, { kind: 'staticAssert' }>,
  scope: Scope,
): void {
  const { m } = cx;
  const holds = evaluateCondition(cx, condition, scope);
  cx.at(span);
  requireConstant(cx, condition, holds, scope, 'static_assert');
  if (truth(m, holds) !== 0) return;
  if (span.file === PRELUDE_FILE) return m.report('error', `static assertion failed: ${message ?? 'in the library'}`);
  const compared = comparedValues(cx, condition, scope);
  // The program's own values are in the list, and a library's are not.
  const isInLibrary = isLibraryFile(cx, span.file);
  const named = isInLibrary ? namedValues(cx, condition, scope) : '';
  const numbers = `${compared === undefined ? '' : `, here ${compared}`}${named && `, where ${named}`}`;
  const own = message === undefined ? '' : `${message.trim().replace(/\.$/, '')}: `;
  const text = `static assertion failed: ${own}\`${cx.textOf(condition.span)}\`${numbers}`;
  if (!isInLibrary) return m.report('error', text, span);
  cx.at(span);
  relayingErrors(cx, { label: cx.owner }, () => m.diagnostics.report('error', text, span));
  cx.isRejected = true;
  if (m.launch) haltIfRejected(cx);
}
