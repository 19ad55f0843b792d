import type { Expr } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { declarator, functionType, opensInnerDeclarator, pointers, startsParameters } from './declarator.ts';
import { assignment, expression } from './expression.ts';
import { typeWords } from './keywords.ts';
import { meaningOf, startsName } from './name.ts';
import { specifiers } from './specifiers.ts';
import { words } from './token.ts';

export interface TypeGuess {
  readonly type: Expr;
  /** False for a bare name that is not known to be a type. */
  readonly sure: boolean;
}

const typeEnds = words(', > ) ... ;');

export function mayStartType(p: Cursor): boolean {
  if (!p.atIdentifier()) return p.is('::') || typeWords.has(p.token.text);
  return p.peek().text === '::' || meaningOf(p, p.token.text)?.kind !== 'variable';
}

/** A type with no `*`, `&` or `[]`, where an expression might stand instead. */
export function guessBaseType(p: Cursor): TypeGuess | undefined {
  if (!mayStartType(p)) return undefined;
  const { type, sure } = specifiers(p, 'guess');
  return type && { type, sure };
}

export function guessType(p: Cursor): TypeGuess | undefined {
  const start = p.at;
  const base = guessBaseType(p);
  if (!base) return undefined;
  const type = pointers(p, base.type, start);
  const sure = base.sure || type !== base.type;
  if (p.is('(') && !opensInnerDeclarator(p)) {
    const isVoid = type.kind === 'fundamental' && type.name === 'void' && p.peek().text === ')';
    if (!base.sure || !(isVoid || startsParameters(p))) return undefined;
    return { type: functionType(p, type, start), sure };
  }
  const bound = p.is('[') && (sure || p.peek().text === ']');
  const inner = p.is('(') && p.peek(2).kind !== 'identifier';
  return bound || inner ? { type: declarator(p, type, start, 'none').type, sure: true } : { type, sure };
}

/** Where nothing but a type can stand. */
export function typeId(p: Cursor): Expr {
  const start = p.at;
  return declarator(p, baseType(p), start, 'none').type;
}

export function baseType(p: Cursor): Expr {
  if (!startsName(p) && !typeWords.has(p.token.text)) p.expected('a type');
  return specifiers(p, 'type').type ?? p.expected('a type');
}

function wholeType(p: Cursor): Expr | undefined {
  const guess = guessType(p);
  return p.atEnd() || (typeEnds.has(p.token.text) && !isComparison(p)) ? guess?.type : undefined;
}

function isComparison(p: Cursor): boolean {
  if (!p.is('>')) return false;
  return p.angle !== 'template' || (p.peek().text === '=' && !p.peek().spaced);
}

/** A template argument, or the operand of `sizeof` or `decltype`, where `commas` are operators. */
export function typeOrExpression(p: Cursor, commas = false): Expr {
  const loneName = p.atIdentifier() && typeEnds.has(p.peek().text);
  const type = !loneName && mayStartType(p) ? p.attempt(commas ? typeBeforeParenthesis : wholeType) : undefined;
  return type ?? (commas ? expression(p) : assignment(p));
}

function typeBeforeParenthesis(p: Cursor): Expr | undefined {
  const guess = guessType(p);
  return p.is(')') ? guess?.type : undefined;
}
