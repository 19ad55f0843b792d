import type { Expr, If, Loop, Statement, Switch } from './ast.ts';
import { addStatement, block, eachStatement } from './block.ts';
import type { Cursor } from './cursor.ts';
import { startsDeclaration } from './declaration-start.ts';
import { bareDeclaration } from './declaration.ts';
import { assignment, expression } from './expression.ts';
import { recovering } from './recovery.ts';
import { newScope } from './scope.ts';
import { statement } from './statement.ts';

function body(p: Cursor): Statement {
  if (p.is('{')) return block(p);
  if (p.is('}') || p.atEnd()) p.expected('a statement');
  return p.within(newScope('block', p.scope), () => p.nested('none', () => recovering(p, statement)));
}

function clause(p: Cursor): Statement {
  if (startsDeclaration(p)) return bareDeclaration(p);
  const value = expression(p);
  return { kind: 'expression', span: value.span, value };
}

function both(p: Cursor, first: Statement | undefined, second: Statement, start: number): Statement {
  return first ? { kind: 'block', span: p.spanFrom(start), body: [first, second] } : second;
}

/** `(condition)`, `(init; condition)` or `(T x = value)` */
function header(p: Cursor): { readonly init?: Statement; readonly condition: Expr } {
  p.expect('(');
  const start = p.at;
  const inits: Statement[] = [];
  p.accept(';');
  let last = clause(p);
  if (p.accept(';')) {
    inits.push(last);
    last = clause(p);
  }
  if (last.kind !== 'expression' && !(last.kind === 'variable' && last.init)) return p.expected("'=' or ';'");
  if (last.kind === 'variable') inits.push(last);
  const condition: Expr =
    last.kind === 'variable' ? { kind: 'name', span: last.nameSpan, name: last.name } : last.value;
  const init: Statement | undefined =
    inits.length > 1 ? { kind: 'group', span: p.spanFrom(start), body: inits } : inits[0];
  p.expect(')');
  return init ? { init, condition } : { condition };
}

function ifHead(p: Cursor): { readonly start: number } & Pick<If, 'constexpr' | 'init' | 'condition'> {
  const start = p.at;
  p.expect('if');
  return { start, constexpr: p.accept('constexpr'), ...header(p) };
}

/** A chain of `else if` is read in a loop: it is long, not deep. */
export function ifStatement(p: Cursor): Statement {
  const links: { readonly start: number; readonly node: Omit<If, 'span'> }[] = [];
  let otherwise: Statement | undefined;
  for (let head: ReturnType<typeof ifHead> | undefined = ifHead(p); head;) {
    const { start, ...rest } = head;
    links.push({ start, node: { kind: 'if', ...rest, then: body(p) } });
    if (!p.accept('else')) break;
    head = p.is('if') ? p.attempt(ifHead) : undefined;
    if (!head) otherwise = body(p);
  }
  let chain = otherwise;
  for (const { start, node } of links.reverse()) {
    chain = { ...node, span: p.spanFrom(start), ...(chain && { otherwise: chain }) };
  }
  return chain ?? p.expected("'if'");
}

export function forStatement(p: Cursor): Statement {
  const start = p.at;
  p.take();
  p.expect('(');
  const init = p.is(';') ? undefined : clause(p);
  if (init && p.is(':')) return rangeLoop(p, init, start);
  p.expect(';');
  const second = p.is(';') ? undefined : clause(p);
  if (second && p.is(':')) return both(p, init, rangeLoop(p, second, start), start);
  if (second && second.kind !== 'expression') return p.expected("':'");
  p.expect(';');
  const step = p.is(')') ? undefined : expression(p);
  p.expect(')');
  const repeated = body(p);
  return {
    kind: 'loop',
    span: p.spanFrom(start),
    ...(init && { init }),
    ...(second && { condition: second.value }),
    ...(step && { step }),
    body: repeated,
    testsLast: false,
  };
}

function rangeLoop(p: Cursor, variable: Statement, start: number): Statement {
  if (variable.kind !== 'variable' && variable.kind !== 'bindings') return p.expected("';'");
  p.take();
  const range = expression(p);
  p.expect(')');
  const repeated = body(p);
  return { kind: 'rangeLoop', span: p.spanFrom(start), variable, range, body: repeated };
}

export function whileStatement(p: Cursor): Loop {
  const start = p.at;
  p.take();
  const { init, condition } = header(p);
  const then = body(p);
  const span = p.spanFrom(start);
  if (!init) return { kind: 'loop', span, condition, body: then, testsLast: false };
  // A declaring condition is declared afresh in each round.
  const round: If = { kind: 'if', span, constexpr: false, init, condition, then, otherwise: { kind: 'break', span } };
  return { kind: 'loop', span, body: round, testsLast: false };
}

export function doStatement(p: Cursor): Loop {
  const start = p.at;
  p.take();
  const repeated = body(p);
  p.expect('while');
  p.expect('(');
  const condition = expression(p);
  p.expect(')');
  const span = p.spanFrom(start);
  p.endStatement();
  return { kind: 'loop', span, condition, body: repeated, testsLast: true };
}

export function switchStatement(p: Cursor): Statement {
  const start = p.at;
  p.take();
  const { init, condition: subject } = header(p);
  const sections: { readonly value?: Expr; readonly body: Statement[] }[] = [];

  function label(): Statement {
    const labelStart = p.at;
    const value = p.take().text === 'case' ? assignment(p) : undefined;
    p.expect(':');
    sections.push({ ...(value && { value }), body: [] });
    return { kind: 'group', span: p.spanFrom(labelStart), body: [] };
  }

  function item(): void {
    if (!p.is('case') && !p.is('default')) return addStatement(p, sections.at(-1)?.body ?? []);
    const node = recovering(p, label);
    if (node.kind === 'broken') sections.at(-1)?.body.push(node);
  }

  const opening = p.at;
  p.expect('{');
  p.nested('none', () => eachStatement(p, opening, item));
  const node: Switch = { kind: 'switch', span: p.spanFrom(start), subject, sections };
  return both(p, init, node, start);
}
