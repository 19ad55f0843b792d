import type { SyntaxNode } from '../../../wasm-bridge/syntax-node.ts';
import type { Expr, Literal } from './ast.ts';
import { readExpression } from './expression.ts';
import { type Reader, has, parts } from './reader.ts';

/** A `case` pattern, as the condition that tests `subject` against it and assigns what it captures. */
export function readPattern(r: Reader, node: SyntaxNode, subject: Expr): Expr {
  const span = r.span(node);
  const constant = (value: Literal): Expr => ({ kind: 'constant', span, value });
  const named = (name: string): Expr => ({ kind: 'name', span, name });
  const call = (name: string, ...args: Expr[]): Expr => ({
    kind: 'call',
    span,
    callee: named(name),
    args,
    keywords: [],
  });
  const join = (op: string, tests: readonly Expr[]): Expr =>
    tests.reduce((left, right) => ({ kind: 'boolean', span, op, left, right }));
  const equals = (left: Expr, right: Expr, op = '=='): Expr => ({
    kind: 'comparison',
    span,
    ops: [op],
    operands: [left, right],
  });
  const capture = (name: SyntaxNode): Expr => ({
    kind: 'tuple',
    span,
    items: [{ kind: 'named', span, target: r.capture(named(r.name(name))), value: subject }],
  });
  const dotted = (path: SyntaxNode): Expr => {
    const [first, ...rest] = r.text(path).split('.');
    return rest.reduce<Expr>((object, name) => ({ kind: 'attribute', span, object, name }), named(first));
  };
  const itemOf = (object: Expr, index: Expr): Expr => ({ kind: 'subscript', span, object, index });
  const inner = parts(node);
  switch (node.type) {
    case 'case_pattern':
      if (has(node, '-'))
        return equals(subject, { kind: 'unary', span, op: '-', operand: readExpression(r, inner[0]) });
      return inner.length === 0 ? constant(true) : readPattern(r, inner[0], subject);
    case 'dotted_name':
      return inner.length === 1 ? capture(node) : equals(subject, dotted(node));
    case 'splat_pattern':
      return inner.length === 0 ? constant(true) : capture(inner[0]);
    case 'as_pattern':
      return join('and', [readPattern(r, inner[0], subject), capture(inner[1])]);
    case 'union_pattern':
      if (has(node, '-') || has(node, '_')) break;
      return join(
        'or',
        inner.map((choice) => readPattern(r, choice, subject)),
      );
    case 'case_clause':
    case 'tuple_pattern':
    case 'list_pattern': {
      const items = inner.filter(({ type }) => type === 'case_pattern');
      if (node.type !== 'list_pattern' && items.length === 1 && !has(node, ','))
        return readPattern(r, items[0], subject);
      const star = items.findIndex((item) => has(item, 'splat_pattern'));
      const at = (i: number): Expr => constant(BigInt(star >= 0 && i > star ? i - items.length : i));
      const rest = itemOf(subject, {
        kind: 'slice',
        span,
        parts: [at(star), star + 1 < items.length ? at(star + 1) : constant(null)],
      });
      return join('and', [
        call('isinstance', subject, { kind: 'tuple', span, items: [named('tuple'), named('list')] }),
        equals(call('len', subject), constant(BigInt(items.length - Number(star >= 0))), star < 0 ? '==' : '>='),
        ...items.map((item, i) => readPattern(r, item, i === star ? call('list', rest) : itemOf(subject, at(i)))),
      ]);
    }
    case 'class_pattern': {
      const fields = inner.slice(1).map((item) => parts(item)[0]);
      if (
        fields.some((item) => item?.type !== 'keyword_pattern' || item.children.length !== 3 || !item.children[2].named)
      )
        break;
      const tests = fields.map(({ children }) =>
        readPattern(r, children[2], { kind: 'attribute', span, object: subject, name: r.text(children[0]) }),
      );
      return join('and', [call('isinstance', subject, dotted(inner[0])), ...tests]);
    }
    default:
      if (node.type.endsWith('_pattern')) break;
      return equals(subject, readExpression(r, node), ['none', 'true', 'false'].includes(node.type) ? 'is' : '==');
  }
  return { kind: 'unsupported', span, what: 'this kind of pattern' };
}
