import { CuteError } from '../../../algebra/error.ts';
import { parse as parseNotation } from '../../../algebra/notation.ts';
import { parseTensorInput } from '../../../machine/tensor-input.ts';
import { fromTerm } from '../../../machine/terms.ts';
import { PointerType, type Type } from '../../../machine/type.ts';
import type { Value } from '../../../machine/value.ts';
import { PRELUDE_FILE } from '../syntax/ast.ts';
import { parseExpression } from '../syntax/parse.ts';
import type { Scope } from '../types/scope.ts';
import type { Context } from './context.ts';
import { evaluateNow } from './expression.ts';
import { tensorArgument } from './tensor-argument.ts';

const NOTATION = /^(\(|_-?\d+\s*:|-?\d+\s*:|Sw?<)[\s\d_(),:@<>o\w-]*$/;

/** Whether an input is written as CuTe prints it, and not as C++. */
export function isNotation(text: string): boolean {
  return NOTATION.test(text.trim()) && /[:,]/.test(text);
}

const MOST_PARSED = 1000;
const parsedTexts = new Map<string, ReturnType<typeof parseExpression>>();

/** A search asks for the same few texts in each of its runs. */
function parsed({ library }: Context, text: string): ReturnType<typeof parseExpression> {
  if (parsedTexts.size >= MOST_PARSED) parsedTexts.clear();
  const known =
    parsedTexts.get(text) ?? parseExpression(text, { file: PRELUDE_FILE, defines: [], library: library.syntax });
  parsedTexts.set(text, known);
  return known;
}

/** The value of an input's text: a tensor, plain notation or C++. `type` is what the input is declared as. */
export function evaluateInput(cx: Context, name: string, text: string, scope: Scope, type?: Type): Value {
  const { m } = cx;
  const { trials, unevaluated } = m;
  Object.assign(m, { trials: 0, unevaluated: 0 });
  try {
    const isList = text.trim().startsWith('{') && !(type instanceof PointerType);
    const tensor = isList ? undefined : parseTensorInput(text);
    if (tensor) return tensorArgument(cx, tensor, type, (code, own) => evaluateInput(cx, name, code, own));
    if (isNotation(text)) return fromTerm(m, parseNotation(text));
    const { expr, problems } = parsed(cx, text);
    if (!expr || problems.length > 0) throw new CuteError(problems[0]?.message ?? 'it is empty');
    return evaluateNow(cx, expr, scope, 'argument');
  } catch (error) {
    return m.recover(error, `the input \`${name}\`: `);
  } finally {
    Object.assign(m, { trials, unevaluated });
  }
}
