import type { Expr } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { pointers } from './declarator.ts';
import {
  argumentList,
  braces,
  callArguments,
  closesLaunch,
  launchOpening,
  expression,
  assignment,
} from './expression.ts';
import { qualifiedName, unqualifiedName } from './name.ts';
import { primary } from './primary.ts';
import { argumentsAfterName } from './template-arguments.ts';
import { words, type Token } from './token.ts';
import { baseType, guessType, typeOrExpression } from './type.ts';

const operandPunctuators = words('( + - ! ~ * & ++ -- :: [ {');

function member(p: Cursor, object: Expr, start: number): Expr {
  const arrow = p.take().text === '->';
  // A line that is not indented under `thr.` is the next statement, not the member's name.
  if (p.token.startsLine && p.token.indent <= p.margin[p.at - 1]) p.expected('the name of a member');
  const marked = p.accept('template');
  const qualified = p.peek().text === '::' ? qualifiedName(p, 'expression').node : undefined;
  const base = qualified?.kind === 'name' ? qualified : undefined;
  const name = base?.name ?? unqualifiedName(p);
  const args =
    p.is('<') && !base ? argumentsAfterName(p, marked ? 'certain' : 'expression', undefined, start) : base?.args;
  const node: Expr = {
    kind: 'member',
    span: p.spanFrom(start),
    object,
    ...(base?.scope && { scope: base.scope }),
    name,
    arrow,
  };
  return args ? { ...node, args } : node;
}

function launch(p: Cursor, callee: Expr, start: number): Expr {
  p.moveTo(p.at + launchOpening(p));
  const config = p.nested('launch', argumentList);
  if (!closesLaunch(p)) p.expected("'>>>'");
  p.moveTo(p.at + 3);
  const args = callArguments(p);
  return { kind: 'launch', span: p.spanFrom(start), callee, config, args };
}

function postfix(p: Cursor, first: Expr, start: number): Expr {
  for (let operand = first; ;) {
    const { text, startsLine } = p.token;
    if (text === '(' && operand.kind !== 'integer') {
      const args = callArguments(p);
      operand = { kind: 'call', span: p.spanFrom(start), callee: operand, args };
    } else if (text === '.' || text === '->') {
      operand = member(p, operand, start);
    } else if (text === '[') {
      p.take();
      const index = p.nested('none', expression);
      p.expect(']');
      operand = { kind: 'index', span: p.spanFrom(start), object: operand, index };
    } else if ((text === '++' || text === '--') && !(startsLine && p.peek().kind === 'identifier')) {
      p.take();
      operand = { kind: 'increment', span: p.spanFrom(start), op: text === '++' ? '+' : '-', prefix: false, operand };
    } else if (text[0] === '<' && launchOpening(p) > 0) {
      operand = launch(p, operand, start);
    } else {
      return operand;
    }
  }
}

/** After an undeclared name in parentheses, only what cannot go on with an expression makes it a cast. */
function beginsOperand(token: Token, afterSureType: boolean): boolean {
  if (token.kind === 'end') return false;
  if (afterSureType) return token.kind !== 'punctuator' || operandPunctuators.has(token.text);
  return !token.startsLine && (token.kind !== 'punctuator' || token.text === '!' || token.text === '~');
}

function castType(p: Cursor): Expr | undefined {
  p.take();
  const guess = p.nested('none', guessType);
  return guess && p.accept(')') && beginsOperand(p.token, guess.sure) ? guess.type : undefined;
}

function operandOfPrefix(p: Cursor): Expr {
  return p.nested(p.angle, unary);
}

function sizeOf(p: Cursor): Expr {
  const start = p.at;
  const kind = p.take().text === 'sizeof' ? 'sizeof' : 'alignof';
  if (p.accept('...')) {
    p.expect('(');
    const name = p.identifier().text;
    p.expect(')');
    return { kind: 'packSize', span: p.spanFrom(start), name };
  }
  const bracketed = p.accept('(');
  const operand = bracketed ? p.nested('none', () => typeOrExpression(p, true)) : operandOfPrefix(p);
  if (bracketed) p.expect(')');
  return { kind, span: p.spanFrom(start), operand };
}

function allocation(p: Cursor): Expr {
  const start = p.at;
  p.take();
  const place = p.is('(') ? callArguments(p).find((arg) => arg.kind !== 'name' || arg.name !== 'nothrow') : undefined;
  const typeStart = p.at;
  const element = pointers(p, baseType(p), typeStart);
  const lengths: Expr[] = [];
  while (p.accept('[')) {
    lengths.push(p.nested('none', expression));
    p.expect(']');
  }
  const [count, ...inner] = lengths;
  const span = p.spanFrom(typeStart);
  const type = inner.reduceRight<Expr>((of, length) => ({ kind: 'array', span, of, length }), element);
  const listed = p.is('{') ? braces(p, p.at) : undefined;
  const args = listed?.kind === 'braces' ? listed.items : p.is('(') ? callArguments(p) : undefined;
  return {
    kind: 'new',
    span: p.spanFrom(start),
    type,
    ...(place && { place }),
    ...(count && { count }),
    ...(args && { args }),
  };
}

export function unary(p: Cursor): Expr {
  if (p.is('::') && (p.peek().text === 'new' || p.peek().text === 'delete')) p.take();
  const start = p.at;
  if (p.atIdentifier()) return postfix(p, primary(p), start);
  const { text } = p.token;
  switch (text) {
    case '+':
    case '-':
    case '!':
    case '~':
    case '*':
    case '&': {
      p.take();
      const operand = operandOfPrefix(p);
      return { kind: 'unary', span: p.spanFrom(start), op: text, operand };
    }
    case '++':
    case '--': {
      p.take();
      const operand = operandOfPrefix(p);
      return { kind: 'increment', span: p.spanFrom(start), op: text === '++' ? '+' : '-', prefix: true, operand };
    }
    case 'sizeof':
    case 'alignof':
      return sizeOf(p);
    case 'new':
      return allocation(p);
    case 'delete':
    case 'throw': {
      p.take();
      if (text === 'delete' && p.is('[')) p.skipGroup();
      const operand = text === 'delete' ? operandOfPrefix(p) : p.is(';') ? undefined : p.nested(p.angle, assignment);
      return { kind: text, span: p.spanFrom(start), ...(operand && { operand }) };
    }
    case '{':
      return braces(p, start);
    case '(': {
      const type = p.attempt(castType);
      if (!type) break;
      if (p.is('{')) return postfix(p, braces(p, start, type), start);
      const operand = operandOfPrefix(p);
      return { kind: 'cast', span: p.spanFrom(start), type, operand };
    }
  }
  return postfix(p, primary(p), start);
}
