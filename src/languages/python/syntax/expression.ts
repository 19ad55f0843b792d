import { type SyntaxNode, interned } from '../../../wasm-bridge/syntax-node.ts';
import type { Clause, Expr, Keyword, Literal, Of, Parameter } from './ast.ts';
import { readNumber, readString } from './literal.ts';
import { type Reader, Unreadable, field, has, parts, required } from './reader.ts';

const CONSTANTS: Readonly<Record<string, Literal>> = { true: true, false: false, none: null, ellipsis: undefined };
const COMPREHENSIONS = {
  list_comprehension: 'list',
  set_comprehension: 'set',
  dictionary_comprehension: 'dict',
  generator_expression: 'generator',
} as const;

/** The grammar gives the star of `*a.b(c)` to `a` alone. It belongs to the whole. */
function underStar(inner: Expr, make: (inner: Expr) => Expr): Expr {
  if (inner.kind !== 'starred') return make(inner);
  const value = make(inner.value);
  return { kind: 'starred', span: value.span, value };
}

export function readArguments(r: Reader, list: SyntaxNode | undefined): { args: Expr[]; keywords: Keyword[] } {
  const [args, keywords]: [Expr[], Keyword[]] = [[], []];
  for (const node of !list ? [] : list.type === 'argument_list' ? parts(list) : [list]) {
    if (node.type === 'keyword_argument')
      keywords.push({
        name: interned(r.text(required(node, 'name'))),
        value: readExpression(r, required(node, 'value')),
      });
    else if (node.type === 'dictionary_splat') keywords.push({ value: readExpression(r, parts(node)[0]) });
    else args.push(readExpression(r, node));
  }
  return { args, keywords };
}

/** The DSL turns an f-string that is given to `printf` into a format and its arguments, so that it shows run-time values. */
function withRunTimeFormat(call: Of<'call'>): Expr {
  const { callee, args } = call;
  if (!('name' in callee) || callee.name !== 'printf' || args[0]?.kind !== 'formatted') return call;
  const { parts: pieces, span } = args[0];
  const value = pieces
    .map((piece) =>
      typeof piece === 'string'
        ? piece
        : piece.spec.length > 0
          ? `%${piece.spec.filter((part) => typeof part === 'string').join('')}`
          : '{}',
    )
    .join('');
  const fields = pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece.value));
  return { ...call, args: [{ kind: 'constant', span, value }, ...fields, ...args.slice(1)] };
}

export function readOptional(r: Reader, node: SyntaxNode | undefined): Expr | undefined {
  return node && readExpression(r, node);
}

export function readParameters(r: Reader, list: SyntaxNode | undefined): Parameter[] {
  let params: Parameter[] = [];
  let plain: Parameter['kind'] = 'either';
  for (const node of list ? parts(list) : []) {
    if (node.type === 'positional_separator') params = params.map((param) => ({ ...param, kind: 'positional' }));
    else if (node.type === 'keyword_separator') plain = 'keyword';
    else {
      const head = /^(typed|default)/.test(node.type) ? node.children[0] : node;
      const kind =
        head.type === 'list_splat_pattern' ? 'rest' : head.type === 'dictionary_splat_pattern' ? 'keywords' : plain;
      const name = parts(head)[0] ?? head;
      const [annotation, fallback] = ['type', 'value'].map((part) => readOptional(r, field(node, part)));
      params.push({ name: r.name(name), span: r.span(name), kind, annotation, fallback });
      if (kind === 'rest') plain = 'keyword';
    }
  }
  return params;
}

function readIndex(r: Reader, list: SyntaxNode, items: readonly SyntaxNode[]): Expr {
  const read = items.map((item) => readExpression(r, item));
  return has(list, ',') || read[0].kind === 'starred' ? { kind: 'tuple', span: r.span(list), items: read } : read[0];
}

function readClause(r: Reader, node: SyntaxNode): Clause {
  if (node.type === 'if_clause') return { value: readExpression(r, parts(node)[0]) };
  return { target: readExpression(r, required(node, 'left')), value: readExpression(r, required(node, 'right')) };
}

export function readExpression(r: Reader, node: SyntaxNode): Expr {
  return node.type === 'identifier' ? { kind: 'name', span: r.span(node), name: r.name(node) } : readCompound(r, node);
}

function readCompound(r: Reader, node: SyntaxNode): Expr {
  const { type, children } = node;
  const span = r.span(node);
  const child = (i: number): Expr => readExpression(r, children[i]);
  const all = (): Expr[] => parts(node).map((part) => readExpression(r, part));
  switch (type) {
    case 'integer':
    case 'float':
      return readNumber(r, node);
    case 'string':
    case 'concatenated_string':
      return readString(r, node, readExpression);
    case 'attribute':
    case 'member_type':
      return underStar(child(0), (object) => ({ kind: 'attribute', span, object, name: r.name(children[2]) }));
    case 'subscript':
      return underStar(child(0), (object) => ({
        kind: 'subscript',
        span,
        object,
        index: readIndex(r, node, parts(node).slice(1)),
      }));
    case 'generic_type':
      return { kind: 'subscript', span, object: child(0), index: readIndex(r, children[1], parts(children[1])) };
    case 'slice': {
      const bounds: (Expr | undefined)[] = [undefined];
      for (const part of children)
        bounds[bounds.length - Number(part.named)] = part.named ? readExpression(r, part) : undefined;
      return { kind: 'slice', span, parts: bounds };
    }
    case 'call':
      return underStar(child(0), (callee) =>
        withRunTimeFormat({ kind: 'call', span, callee, ...readArguments(r, children[1]) }),
      );
    case 'binary_operator':
    case 'union_type':
      return underStar(child(0), (left) => ({ kind: 'binary', span, op: children[1].type, left, right: child(2) }));
    case 'boolean_operator':
      return underStar(child(0), (left) => ({ kind: 'boolean', span, op: children[1].type, left, right: child(2) }));
    case 'unary_operator':
    case 'not_operator':
      // `masked` writes some stars as `~`.
      if (r.text(children[0]) === '*') return { kind: 'starred', span, value: child(1) };
      return { kind: 'unary', span, op: children[0].type, operand: child(1) };
    case 'comparison_operator':
      return { kind: 'comparison', span, ops: children.flatMap((op) => (op.named ? [] : op.type)), operands: all() };
    case 'conditional_expression':
      return underStar(child(0), (then) => ({
        kind: 'conditional',
        span,
        then,
        condition: child(2),
        otherwise: child(4),
      }));
    case 'lambda': {
      const params = readParameters(r, field(node, 'parameters'));
      const rest = r.inFunction(() => [{ kind: 'return', span, value: readExpression(r, required(node, 'body')) }]);
      return { kind: 'lambda', span, definition: { name: '<lambda>', span, params, ...rest } };
    }
    case 'type':
    case 'as_pattern_target':
    case 'parenthesized_expression':
    case 'parenthesized_list_splat':
      return all()[0] ?? { kind: 'name', span, name: r.text(node) };
    case 'tuple_pattern':
    case 'tuple':
      return children.length === 3 ? child(1) : { kind: 'tuple', span, items: all() };
    case 'pair':
    case 'expression_list':
    case 'pattern_list':
      return { kind: 'tuple', span, items: all() };
    case 'list':
    case 'list_pattern':
    case 'set':
    case 'dictionary':
      return { kind: type === 'set' ? 'set' : type === 'dictionary' ? 'dict' : 'list', span, items: all() };
    case 'list_comprehension':
    case 'set_comprehension':
    case 'dictionary_comprehension':
    case 'generator_expression': {
      const clauses = parts(node)
        .slice(1)
        .map((clause) => readClause(r, clause));
      return { kind: 'comprehension', span, makes: COMPREHENSIONS[type], item: child(1), clauses };
    }
    case 'list_splat':
    case 'list_splat_pattern':
    case 'splat_type':
    case 'dictionary_splat':
      return { kind: 'starred', span, value: child(1) };
    case 'named_expression':
      return { kind: 'named', span, target: r.capture(child(0)), value: child(2) };
    case 'yield':
      r.seen.isGenerator = true;
      return { kind: 'yield', span, value: all()[0], from: has(node, 'from') };
    case 'await':
      return { kind: 'unsupported', span, what: '`await`' };
    default:
      if (!Object.hasOwn(CONSTANTS, type)) throw new Unreadable(node);
      return { kind: 'constant', span, value: CONSTANTS[type] };
  }
}
