import type { ArithmeticOp, Expr } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { typeWords } from './keywords.ts';
import { isBinaryOp, operatorAt, precedence, tokensIn } from './operators.ts';
import { words } from './token.ts';
import { typeOrExpression } from './type.ts';
import { unary } from './unary.ts';

// Chains of operators are read in loops, so their length is not bounded by the stack.

const assignments = words('= += -= *= /= %= &= |= ^= <<= >>=');

/** How many tokens the `<<<` here has, or 0. Formatters also write it as `<< <` and `< < <`. */
export function launchOpening(p: Cursor): number {
  let [tokens, text] = [0, ''];
  while (text.length < 3 && /^<+$/.test(p.peek(tokens).text)) text += p.peek(tokens++).text;
  return text === '<<<' ? tokens : 0;
}

export function closesLaunch(p: Cursor): boolean {
  return p.is('>') && p.peek().text === '>' && p.peek(2).text === '>';
}

/** The operator here. Empty for a `>` that closes something, and for the operator before the `...` of a fold. */
function operator(p: Cursor): string {
  if (p.token.kind !== 'punctuator') return '';
  const op = operatorAt(p.tokens, p.at);
  if (op[0] === '>' && (p.angle === 'template' ? op !== '>=' : p.angle === 'launch' && closesLaunch(p))) return '';
  return op !== '=' && p.peek(tokensIn(op)).text === '...' ? '' : op;
}

function binary(p: Cursor, loosest: number): Expr {
  const start = p.at;
  let left = unary(p);
  for (;;) {
    const op = operator(p);
    const rank = precedence.get(op) ?? 0;
    if (rank < loosest || !isBinaryOp(op)) return left;
    p.moveTo(p.at + tokensIn(op));
    const right = binary(p, rank + 1);
    left = { kind: 'binary', span: p.spanFrom(start), op, left, right };
  }
}

/** An expression with no comma operator, or a braced list. In the width of a bit-field, `=` starts its initializer. */
export function assignment(p: Cursor, assigns = true): Expr {
  let waiting: ((right: Expr) => Expr)[] | undefined;
  for (;;) {
    const start = p.at;
    const left = binary(p, 1);
    const op = operator(p);
    if (op === '?') {
      p.take();
      const then = p.nested('none', expression);
      p.expect(':');
      (waiting ??= []).push((otherwise) => ({
        kind: 'conditional',
        span: p.spanFrom(start),
        condition: left,
        then,
        otherwise,
      }));
    } else if (assigns && assignments.has(op)) {
      p.moveTo(p.at + tokensIn(op));
      const compound = op !== '=' && { op: op.slice(0, -1) as ArithmeticOp };
      (waiting ??= []).push((value) => ({ kind: 'assign', span: p.spanFrom(start), ...compound, target: left, value }));
    } else {
      return waiting ? waiting.reduceRight((right, finish) => finish(right), left) : left;
    }
  }
}

export function expression(p: Cursor): Expr {
  const start = p.at;
  let left = assignment(p);
  while (operator(p) === ',') {
    p.take();
    const right = assignment(p);
    left = { kind: 'binary', span: p.spanFrom(start), op: ',', left, right };
  }
  return left;
}

export function expandable(p: Cursor, read: (p: Cursor) => Expr): Expr {
  const start = p.at;
  const pattern = read(p);
  return p.accept('...') ? { kind: 'expand', span: p.spanFrom(start), pattern } : pattern;
}

/** A macro from an unread header may be given a type. */
function argument(p: Cursor): Expr {
  return p.token.kind === 'keyword' && typeWords.has(p.token.text) ? typeOrExpression(p) : assignment(p);
}

export function argumentList(p: Cursor): Expr[] {
  const args: Expr[] = [];
  do args.push(expandable(p, argument));
  while (p.accept(','));
  return args;
}

export function callArguments(p: Cursor): Expr[] {
  p.expect('(');
  const args = p.is(')') ? [] : p.nested('none', argumentList);
  if (!p.accept(')')) p.expected("',' or ')'");
  return args;
}

export function braces(p: Cursor, start: number, type?: Expr): Expr {
  const items: Expr[] = [];
  const designators: (string | undefined)[] = [];
  p.expect('{');
  p.nested('none', () => {
    while (!p.is('}')) {
      const designator = p.accept('.') ? p.identifier().text : undefined;
      if (designator && !p.is('{')) p.expect('=');
      designators.push(designator);
      items.push(expandable(p, assignment));
      if (!p.accept(',')) break;
    }
  });
  if (!p.accept('}')) p.expected("',' or '}'");
  const span = p.spanFrom(start);
  const node: Expr = type ? { kind: 'braces', span, type, items } : { kind: 'braces', span, items };
  return designators.some(Boolean) ? { ...node, designators } : node;
}
