import type { BinaryOp, Expr } from './ast.ts';
import { requiresExpression } from './constraint.ts';
import type { Cursor } from './cursor.ts';
import { braces, expression } from './expression.ts';
import { castWords, fundamentalWords } from './keywords.ts';
import { lambda, statementExpression } from './lambda.ts';
import { charValue, numberLiteral, quotedValue } from './literal.ts';
import { qualifiedName, startsName } from './name.ts';
import { isBinaryOp, operatorAt, tokensIn } from './operators.ts';
import { find } from './scope.ts';
import { cover } from './token.ts';
import { baseType, typeId } from './type.ts';
import { unary } from './unary.ts';

export function stringLiteral(p: Cursor): string {
  if (p.token.kind !== 'string') p.expected('a string');
  let value = '';
  for (;;) {
    // The macros of <inttypes.h>, such as PRId64, stand between the pieces of a format.
    const format = p.atIdentifier() ? /^PRI([diouxX])(8|16|32|64|PTR|MAX)$/.exec(p.token.text) : null;
    if (!format && p.token.kind !== 'string') return value;
    const { text } = p.take();
    value += format ? (/^(8|16|32)$/.test(format[2]) ? '' : 'l') + format[1] : quotedValue(text);
  }
}

function foldOperator(p: Cursor): BinaryOp {
  const op = operatorAt(p.tokens, p.at);
  if (!isBinaryOp(op)) return p.expected("')'");
  p.moveTo(p.at + tokensIn(op));
  return op;
}

function mentionsPack(p: Cursor, from: number, to: number): boolean {
  return p.tokens
    .slice(from, to)
    .some((token, i) => find(p.scope, token.text)?.pack === true && p.tokenAt(from + i - 2).text !== '...');
}

/** What stands inside the parentheses that open at `start`. */
function parenthesized(p: Cursor, start: number): Expr {
  const first = p.is('...') && p.peek().text !== ')' ? undefined : expression(p);
  if (first && p.accept(')')) return first;
  const firstEnd = p.at;
  let op = first && foldOperator(p);
  p.expect('...');
  let second: Expr | undefined;
  if (!first || !p.is(')')) {
    op = foldOperator(p);
    second = unary(p);
  }
  p.expect(')');
  const right = first && (!second || mentionsPack(p, start, firstEnd));
  const [pattern, init] = right ? [first, second] : [second, first];
  if (!op || !pattern) return p.fail('This fold has no operand.', start);
  return { kind: 'fold', span: p.spanFrom(start), op, side: right ? 'right' : 'left', pattern, ...(init && { init }) };
}

function namedCast(p: Cursor): Expr {
  const start = p.at;
  const { text } = p.take();
  const reinterprets = text === 'reinterpret_cast';
  p.expect('<');
  const type = p.nested('template', typeId);
  p.expect('>');
  p.expect('(');
  const operand = p.nested('none', expression);
  p.expect(')');
  if (text === 'dynamic_cast') return { kind: 'refused', span: p.spanFrom(start), what: text };
  return { kind: 'cast', span: p.spanFrom(start), type, operand, ...(reinterprets && { reinterprets }) };
}

function keywordExpression(p: Cursor): Expr {
  const start = p.at;
  const { text } = p.token;
  if (text === 'true' || text === 'false') return { kind: 'bool', span: cover(p.take()), value: text === 'true' };
  if (text === 'nullptr' || text === 'this') return { kind: text, span: cover(p.take()) };
  if (castWords.has(text)) return namedCast(p);
  if (text === 'operator') return qualifiedName(p, 'expression').node;
  if (text === 'requires') return requiresExpression(p);
  if (text === 'noexcept') {
    p.take();
    if (p.is('(')) p.skipGroup();
    return { kind: 'refused', span: p.spanFrom(start), what: 'noexcept(…)' };
  }
  if (text !== 'typename' && !fundamentalWords.has(text)) p.expected('an expression');
  const type = baseType(p);
  if (p.is('{')) return braces(p, start, type);
  return p.is('(') ? type : p.fail(`Expected an expression, but found the type that begins with '${text}'.`, start);
}

export function primary(p: Cursor): Expr {
  const start = p.at;
  const { token } = p;
  if (startsName(p)) {
    const { node, meaning } = qualifiedName(p, 'expression');
    return p.is('{') && meaning?.kind !== 'variable' ? braces(p, start, node) : node;
  }
  switch (token.kind) {
    case 'number': {
      const literal = numberLiteral(token.text, cover(token));
      if (typeof literal === 'string') p.fail(literal);
      p.take();
      return literal;
    }
    case 'string': {
      const value = stringLiteral(p);
      return { kind: 'string', span: p.spanFrom(start), value };
    }
    case 'char':
      if (token.text.endsWith("''") && !token.text.endsWith("\\''")) p.fail('This character literal is empty.');
      return { kind: 'char', span: cover(p.take()), value: charValue(token.text) };
    case 'keyword':
      return keywordExpression(p);
  }
  if (p.is('[')) return lambda(p);
  if (p.is('(') && p.peek().text === '{' && p.tokenAt(p.partner[p.at + 1] - 1).text === ';')
    return statementExpression(p);
  return p.accept('(') ? p.nested('none', () => parenthesized(p, start)) : p.expected('an expression');
}
