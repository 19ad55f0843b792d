import type { Cursor } from './cursor.ts';
import { opensIdleBrackets, opensInnerDeclarator, pointers, startsParameters } from './declarator.ts';
import { declarationWords } from './keywords.ts';
import { plainName, startsName } from './name.ts';
import { home } from './scope.ts';
import { namesSpecialMember } from './specifiers.ts';
import { words } from './token.ts';
import { guessBaseType, mayStartType } from './type.ts';

const afterParameters = words('{ const noexcept -> override final requires try');

/** At the `(` after a declared name: whether it opens parameters, where `Tensor t(a, b)` has an initialiser. */
export function isFunctionAt(p: Cursor): boolean {
  const after = p.afterGroup(p.at);
  if (after && afterParameters.has(after.text) && (after.text !== 'const' || !after.startsLine)) return true;
  return p.peek().text === ')' || startsParameters(p);
}

function declaratorFollows(p: Cursor): boolean {
  const first = p.token;
  const base = guessBaseType(p);
  if (!base) return startsName(p) && namesSpecialMember(plainName(p).node) && (!p.is('(') || isFunctionAt(p));
  if (base.type.kind === 'auto' || p.is('operator') || (declarationWords.has(p.token.text) && !p.token.startsLine)) {
    return true;
  }
  if (p.is('(')) {
    if (opensIdleBrackets(p)) return base.sure;
    if (opensInnerDeclarator(p)) return base.sure || p.token.spaced;
    return base.sure && p.afterGroup(p.at)?.text === '->' && isFunctionAt(p);
  }
  const operatorAt = p.at;
  pointers(p, base.type, operatorAt);
  const direct = p.at === operatorAt;
  if (p.is('operator') || opensInnerDeclarator(p) || (p.is(':') && home(p.scope).kind === 'class')) return true;
  if (!p.atIdentifier()) return first.kind === 'keyword' && base.type.kind === 'fundamental' && !p.is('{');
  if (direct && (!p.token.startsLine || p.token.indent > first.indent)) return true;
  if (first.kind === 'keyword' || home(p.scope).kind === 'class') return true;
  if (!direct && (base.sure || declaresPointer(p, operatorAt))) return true;
  // A name alone on its line is a function's return type, or else a line that is still being typed.
  plainName(p);
  return p.is('(') && isFunctionAt(p) && (p.afterGroup(p.at)?.text !== ';' || startsParameters(p));
}

/** At the `b` of `a * b` or `a & b`, with `a` undeclared. */
function declaresPointer(p: Cursor, operatorAt: number): boolean {
  const after = p.peek().text;
  if (after === '=' || after === '{' || after === ':') return true;
  if (after !== ';' && after !== ',' && after !== '[' && after !== '(') return false;
  const lopsided = p.tokens[operatorAt].spaced !== p.token.spaced;
  return lopsided || (p.tokens[operatorAt].text === '*' && after !== '(');
}

export function startsDeclaration(p: Cursor): boolean {
  const { text, kind } = p.token;
  if (kind === 'keyword' && (text === 'auto' || declarationWords.has(text))) return true;
  if (home(p.scope).kind === 'class' && (text === '~' || text === 'operator' || text === home(p.scope).className))
    return true;
  return mayStartType(p) && p.lookahead(declaratorFollows);
}
