import type { Cursor } from './cursor.ts';
import { pointers } from './declarator.ts';
import { declarationWords } from './keywords.ts';
import { meaningOf } from './name.ts';
import { atConstructor } from './specifiers.ts';
import { quote, warningAt, words } from './token.ts';
import { baseType } from './type.ts';

const statementWords = words('for while do if template');

/** An undeclared name in capitals, such as a header that we cannot read would define. */
export function atUnknownMacro(p: Cursor): boolean {
  const { text } = p.token;
  return p.atIdentifier() && /^_*[A-Z][A-Z\d_]{3,}$/.test(text) && !meaningOf(p, text);
}

function beginsDeclaration(p: Cursor): boolean {
  p.take();
  const { text } = p.token;
  if (statementWords.has(text) || atConstructor(p)) return true;
  if (declarationWords.has(text) && text !== 'const') return true;
  pointers(p, baseType(p), p.at);
  return p.atIdentifier() || p.is('operator');
}

/** Passes over the `MY_INLINE` of `MY_INLINE void f()` and the `MY_UNROLL` of `MY_UNROLL for`, with a warning. */
export function passUnknownMacro(p: Cursor): boolean {
  if (p.peek().kind === 'punctuator' || !atUnknownMacro(p) || !p.lookahead(beginsDeclaration)) return false;
  p.problems.push(
    warningAt(p.token, `${quote(p.token)} is not defined. It is taken for a macro that changes nothing.`),
  );
  p.take();
  return true;
}
