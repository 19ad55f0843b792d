import type { Asm, AsmOperand, Block, Statement } from './ast.ts';
import { block, bracedStatements } from './block.ts';
import { doStatement, forStatement, ifStatement, switchStatement, whileStatement } from './control.ts';
import type { Cursor } from './cursor.ts';
import { startsDeclaration } from './declaration-start.ts';
import { declaration, templateDeclaration } from './declaration.ts';
import { assignment, expression } from './expression.ts';
import { stringLiteral } from './primary.ts';
import { home, newScope } from './scope.ts';
import { atUnknownMacro, passUnknownMacro } from './unknown-macro.ts';
import { namespace, usingDeclaration } from './using.ts';

export function tryBlock(p: Cursor): Block {
  p.expect('try');
  const body = block(p);
  const handlers: Block[] = [];
  while (p.accept('catch')) {
    if (!p.is('(')) p.expected("'('");
    p.skipGroup();
    handlers.push(block(p));
  }
  return { ...body, handlers };
}

function asmOperands(p: Cursor): AsmOperand[] {
  const operands: AsmOperand[] = [];
  if (p.token.kind !== 'string' && !p.is('[')) return operands;
  do {
    if (p.is('[')) p.skipGroup();
    const constraint = stringLiteral(p);
    p.expect('(');
    operands.push({ constraint, value: p.nested('none', expression) });
    p.expect(')');
    // nvcc does not miss a comma between two operands, and real kernels lack some.
  } while (p.accept(',') || p.token.kind === 'string');
  return operands;
}

function asm(p: Cursor): Asm {
  const start = p.at;
  p.take();
  p.accept('inline');
  p.expect('(');
  const text = stringLiteral(p);
  const lists: AsmOperand[][] = [[], []];
  for (let colons = 0; p.is(':') || p.is('::');) {
    colons += p.take().text.length;
    if (colons <= 2) lists[colons - 1] = asmOperands(p);
    else while (p.token.kind === 'string' || p.is(',')) p.take();
  }
  p.expect(')');
  return { kind: 'asm', span: p.spanFrom(start), text, outputs: lists[0], inputs: lists[1] };
}

function staticAssert(p: Cursor): Statement {
  const start = p.at;
  p.take();
  p.expect('(');
  const condition = p.nested('none', assignment);
  const reason = p.accept(',') ? p.nested('none', assignment) : undefined;
  if (!p.accept(')')) p.expected("',' or ')'");
  const message = reason?.kind === 'string' && { message: reason.value };
  return { kind: 'staticAssert', span: p.spanFrom(start), condition, ...message };
}

function jump(p: Cursor): Statement {
  const start = p.at;
  const { text } = p.take();
  if (text === 'break' || text === 'continue') return { kind: text, span: p.spanFrom(start) };
  if (text === 'goto') {
    const label = p.identifier().text;
    return { kind: 'goto', span: p.spanFrom(start), label };
  }
  const value = p.is(';') || p.is('}') || p.atEnd() ? undefined : expression(p);
  return { kind: 'return', span: p.spanFrom(start), ...(value && { value }) };
}

function terminated(read: (p: Cursor) => Statement): (p: Cursor) => Statement {
  return (p) => {
    const node = read(p);
    p.endStatement();
    return node;
  };
}

function scoped(read: (p: Cursor) => Statement): (p: Cursor) => Statement {
  return (p) => p.within(newScope('block', p.scope), () => read(p));
}

function keywordReader(p: Cursor): ((p: Cursor) => Statement) | undefined {
  switch (p.token.text) {
    case 'if':
      return scoped(ifStatement);
    case 'for':
      return scoped(forStatement);
    case 'while':
      return scoped(whileStatement);
    case 'switch':
      return scoped(switchStatement);
    case 'do':
      return doStatement;
    case 'try':
      return tryBlock;
    case 'return':
    case 'break':
    case 'continue':
    case 'goto':
      return terminated(jump);
    case 'asm':
      return terminated(asm);
    case 'static_assert':
      return terminated(staticAssert);
    case 'using':
      return usingDeclaration;
    case 'namespace':
      return namespace;
    case 'inline':
      return p.peek().text === 'namespace' ? namespace : undefined;
    case 'template':
      return templateDeclaration;
    case 'extern':
      if (p.peek().text === 'template') return templateDeclaration;
      return p.peek().kind === 'string' && p.peek(2).text === '{' ? linkageBlock : undefined;
    case 'else':
      return p.fail("This 'else' has no 'if' before it.");
    case 'case':
    case 'default':
      return p.fail(`This '${p.token.text}' is not directly inside a 'switch'.`);
    default:
      return undefined;
  }
}

function linkageBlock(p: Cursor): Statement {
  const start = p.at;
  p.moveTo(start + 2);
  const body = bracedStatements(p);
  return { kind: 'group', span: p.spanFrom(start), body };
}

function expressionStatement(p: Cursor): Statement {
  const start = p.at;
  // A macro from an unread header may bring its own `;`.
  const macro = p.peek().text === '(' && atUnknownMacro(p);
  const value = expression(p);
  const span = p.spanFrom(start);
  if (!macro || p.is(';') || !(p.token.startsLine || p.is('{') || p.is('}'))) p.endStatement();
  return { kind: 'expression', span, value };
}

export function atLabel(p: Cursor): boolean {
  return p.atIdentifier() && p.peek().text === ':' && home(p.scope).kind !== 'class';
}

export function statement(p: Cursor): Statement {
  while (atLabel(p)) p.moveTo(p.at + 2);
  passUnknownMacro(p);
  const start = p.at;
  if (p.is('{')) return block(p);
  if (p.accept(';')) return { kind: 'group', span: p.spanFrom(start), body: [] };
  const read = p.token.kind === 'keyword' ? keywordReader(p) : undefined;
  if (read) return read(p);
  return startsDeclaration(p) ? declaration(p) : expressionStatement(p);
}
