import type { Span } from '../../../machine/span.ts';
import type { SyntaxProblem } from './ast.ts';

export type TokenKind = 'identifier' | 'keyword' | 'number' | 'string' | 'char' | 'punctuator' | 'invalid' | 'end';

export interface Token extends Span {
  readonly kind: TokenKind;
  /** As written, quotes included, so a literal never equals a keyword or a punctuator. */
  readonly text: string;
  readonly startsLine: boolean;
  /** The width of the white space that begins the token's line. */
  readonly indent: number;
  /** White space or a comment comes before it. `>` is always a token by itself: `>>` is two, the second not spaced. */
  readonly spaced: boolean;
  /** Met inside the expansion of the macro of its own name, and so never expanded. */
  readonly painted: boolean;
  /** `volatile` stood before it, and has been dropped. */
  readonly followsVolatile: boolean;
}

/** Every field is spelled out, in the lexer's order, so that all tokens share one shape in the engine. */
export function copyToken(token: Token, changes: Partial<Token>, span: Span = token): Token {
  return {
    kind: changes.kind ?? token.kind,
    text: changes.text ?? token.text,
    file: span.file,
    line: span.line,
    column: span.column,
    endLine: span.endLine,
    endColumn: span.endColumn,
    startsLine: changes.startsLine ?? token.startsLine,
    indent: changes.indent ?? token.indent,
    spaced: changes.spaced ?? token.spaced,
    painted: changes.painted ?? token.painted,
    followsVolatile: changes.followsVolatile ?? token.followsVolatile,
  };
}

/** The stretch that holds both. A macro may reorder its arguments, so either may come first. */
export function cover(a: Span, b: Span = a): Span {
  if (a.file !== b.file) return cover(a);
  const start = b.line < a.line || (b.line === a.line && b.column < a.column) ? b : a;
  const end = a.endLine > b.endLine || (a.endLine === b.endLine && a.endColumn > b.endColumn) ? a : b;
  return { file: a.file, line: start.line, column: start.column, endLine: end.endLine, endColumn: end.endColumn };
}

export function errorAt(span: Span, message: string): SyntaxProblem {
  return { severity: 'error', span: cover(span), message };
}

export function warningAt(span: Span, message: string): SyntaxProblem {
  return { severity: 'warning', span: cover(span), message };
}

export function isWord(token: Token): boolean {
  return token.kind === 'identifier' || token.kind === 'keyword';
}

export function spell(tokens: readonly Token[]): string {
  return tokens.map((token, i) => (i > 0 && token.spaced ? ' ' : '') + token.text).join('');
}

/** The token as a message names it. */
export function quote(token: Token): string {
  if (token.kind === 'end') return 'the end of the text';
  return `'${token.text.length > 40 ? `${token.text.slice(0, 40)}…` : token.text}'`;
}

export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}
