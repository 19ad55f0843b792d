import { type SyntaxNode, interned, isStatement } from '../../../wasm-bridge/syntax-node.ts';
import type { Expr, Handler, Imported, Statement } from './ast.ts';
import { readArguments, readExpression, readOptional, readParameters } from './expression.ts';
import { readPattern } from './pattern.ts';
import { type Reader, Unreadable, field, has, parts, required } from './reader.ts';

/** The first flaw in a statement's own text. The statements in its blocks answer for themselves. */
export function flawIn(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === 'ERROR' || node.missing) return node;
  if (node.type === 'block') return undefined;
  for (const child of node.children) {
    const flaw = flawIn(child);
    if (flaw) return flaw;
  }
  return undefined;
}

function seemsToAssign(r: Reader, node: SyntaxNode): Expr[] {
  const head = /^(?:(?:def|class)\s+(\w+)|([\w, ]+)=(?!=))/.exec(r.text(node));
  const names = (head?.[1] ?? head?.[2] ?? '').match(/[A-Za-z_]\w*/g) ?? [];
  return names.map((name) => ({ kind: 'name', span: r.span(node), name }));
}

const isFunction = (node: SyntaxNode): boolean =>
  (node.type === 'decorated_definition' ? field(node, 'definition') : node)?.type === 'function_definition';

function readFunction(r: Reader, node: SyntaxNode): Statement[] {
  const [{ line, column }, text, problems] = [r.span(node), r.text(node), r.problems.length];
  const place = `${r.owner}:${line}:${column}`;
  const known = r.earlier?.get(place);
  const statements = known?.text === text ? known.statements : readStatement(r, node);
  if (r.problems.length === problems) r.functions.set(place, { text, statements });
  return statements;
}

export function readBlock(r: Reader, block: SyntaxNode | undefined): Statement[] {
  return (!block ? [] : block.type === 'ERROR' ? [block] : parts(block)).flatMap((node): Statement[] => {
    const end = r.hidden.get(node.start);
    if (end !== undefined)
      return [{ kind: 'broken', span: r.span({ ...node, end }), targets: seemsToAssign(r, { ...node, end }) }];
    const flaw = r.mayHaveFlaws ? flawIn(node) : undefined;
    try {
      if (!flaw) return isFunction(node) && !r.mayHaveFlaws ? readFunction(r, node) : readStatement(r, node);
      const stray = flaw.children.find((child) => !isStatement(child.type)) ?? flaw;
      throw new Unreadable(
        stray,
        flaw.missing ? `${flaw.named ? 'something' : `"${flaw.type}"`} is missing here` : undefined,
      );
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      r.problems.push({ message: error.message, span: r.span(error.node) });
      // What was read before the flaw lies whole inside the error's node.
      const before = node.type === 'ERROR' ? node.children.filter((child) => child.start < error.node.start) : [];
      const targets = seemsToAssign(r, { ...node, start: before.length > 0 ? error.node.start : node.start });
      return [
        ...readBlock(r, { ...node, type: 'block', children: before }),
        { kind: 'broken', span: r.span(node), targets },
      ];
    }
  });
}

function blockOf(r: Reader, node: SyntaxNode | undefined): Statement[] {
  return readBlock(
    r,
    node?.children.find(({ type }) => type === 'block'),
  );
}

function readSimple(r: Reader, node: SyntaxNode): Statement {
  const span = r.span(node);
  let inner = node.children[0];
  if (inner.type === 'augmented_assignment') {
    const [target, value] = [0, 2].map((i) => readExpression(r, inner.children[i]));
    return { kind: 'update', span, target, op: interned(inner.children[1].type.slice(0, -1)), value };
  }
  if (inner.type !== 'assignment')
    return {
      kind: 'expression',
      span,
      value: readExpression(r, has(node, ',') ? { ...node, type: 'expression_list' } : inner),
    };
  const annotation = readOptional(r, field(inner, 'type'));
  const targets = [readExpression(r, required(inner, 'left'))];
  while (field(inner, 'right')?.type === 'assignment') {
    inner = required(inner, 'right');
    targets.push(readExpression(r, required(inner, 'left')));
  }
  return { kind: 'assign', span, targets, annotation, value: readOptional(r, field(inner, 'right')) };
}

function readDefinition(r: Reader, node: SyntaxNode, decorators: readonly Expr[]): Statement {
  const [name, span] = [r.name(required(node, 'name')), r.span(required(node, 'name'))];
  if (node.type === 'class_definition') {
    const { args: bases, keywords } = readArguments(r, field(node, 'superclasses'));
    const { owner } = r;
    r.owner = r.text(required(node, 'name')).replace(/^_+/, '');
    const body = blockOf(r, node);
    r.owner = owner;
    return { kind: 'class', span, name, bases, keywords, body, decorators };
  }
  const params = readParameters(r, field(node, 'parameters'));
  const isAsync = has(node, 'async');
  const refusal = { kind: 'return', span, value: { kind: 'unsupported', span, what: 'an `async` function' } } as const;
  const definition = { name, span, params, ...r.inFunction(() => (isAsync ? [refusal] : blockOf(r, node))) };
  return { kind: 'def', span, definition, decorators };
}

/** `value as target`, or a value alone. */
function readAliased(r: Reader, node: SyntaxNode | undefined): (Expr | undefined)[] {
  return node?.type === 'as_pattern' ? parts(node).map((part) => readExpression(r, part)) : [readOptional(r, node)];
}

function readHandler(r: Reader, node: SyntaxNode): Handler {
  const [type, target] = readAliased(r, field(node, 'value'));
  return { type, name: target?.kind === 'name' ? target.name : undefined, body: blockOf(r, node) };
}

function readImported(r: Reader, node: SyntaxNode): Imported {
  if (node.type !== 'aliased_import') return { name: r.name(node) };
  return { name: r.name(required(node, 'name')), alias: r.name(required(node, 'alias')) };
}

function readMatch(r: Reader, node: SyntaxNode): Statement[] {
  const span = r.span(required(node, 'subject'));
  const items = node.children.filter((child) => child.field === 'subject').map((part) => readExpression(r, part));
  const subject: Expr = { kind: 'name', span, name: `<subject ${span.line}>` };
  const cases = parts(required(node, 'body')).reduceRight<Statement[]>((otherwise, clause) => {
    const flaw = flawIn(clause);
    if (flaw) throw new Unreadable(flaw);
    const [left, guard] = [readPattern(r, clause, subject), field(clause, 'guard')];
    const condition: Expr = guard
      ? { kind: 'boolean', span, op: 'and', left, right: readExpression(r, parts(guard)[0]) }
      : left;
    return [{ kind: 'if', span: r.span(clause), condition, body: blockOf(r, clause), otherwise }];
  }, []);
  return [
    { kind: 'assign', span, targets: [subject], value: has(node, ',') ? { kind: 'tuple', span, items } : items[0] },
    ...cases,
  ];
}

const KINDS: Record<string, string> = {};

function readStatement(r: Reader, node: SyntaxNode): Statement[] {
  const span = r.span(node);
  const expression = (name: string, of = node): Expr => readExpression(r, required(of, name));
  const clauses = (type: string): SyntaxNode[] => node.children.filter((child) => child.type === type);
  const otherwise = (): Statement[] => blockOf(r, clauses('else_clause')[0]);
  const kind = (KINDS[node.type] ??= interned(node.type.replace(/_statement$/, '')));
  switch (kind) {
    case 'expression':
      return [readSimple(r, node)];
    case 'if':
      return [node, ...clauses('elif_clause')].reduceRight<Statement[]>(
        (rest, arm) => [
          { kind, span: r.span(arm), condition: expression('condition', arm), body: blockOf(r, arm), otherwise: rest },
        ],
        otherwise(),
      );
    case 'while':
      return [{ kind, span, condition: expression('condition'), body: blockOf(r, node), otherwise: otherwise() }];
    case 'for':
      return [
        {
          kind,
          span,
          target: expression('left'),
          items: expression('right'),
          body: blockOf(r, node),
          otherwise: otherwise(),
        },
      ];
    case 'with':
      return parts(clauses('with_clause')[0]).reduceRight<Statement[]>(
        (body, item) => {
          const given = required(item, 'value');
          const [value, target] = readAliased(r, given.type === 'parenthesized_expression' ? parts(given)[0] : given);
          return value ? [{ kind, span, value, target, body }] : body;
        },
        blockOf(r, node),
      );
    case 'try': {
      const handlers = clauses('except_clause').map((clause) => readHandler(r, clause));
      return [
        {
          kind,
          span,
          body: blockOf(r, node),
          handlers,
          otherwise: otherwise(),
          last: blockOf(r, clauses('finally_clause')[0]),
        },
      ];
    }
    case 'match':
      return readMatch(r, node);
    case 'decorated_definition':
      return [
        readDefinition(
          r,
          required(node, 'definition'),
          clauses('decorator').map((each) => readExpression(r, parts(each)[0])),
        ),
      ];
    case 'function_definition':
    case 'class_definition':
      return [readDefinition(r, node, [])];
    case 'return':
      return [{ kind, span, value: readOptional(r, parts(node)[0]) }];
    case 'raise':
      return [{ kind, span, value: readOptional(r, parts(node)[0]), cause: readOptional(r, parts(node)[1]) }];
    case 'assert':
      return [{ kind, span, condition: readExpression(r, parts(node)[0]), message: readOptional(r, parts(node)[1]) }];
    case 'import':
    case 'import_from': {
      const from = field(node, 'module_name');
      const names = parts(node)
        .filter((part) => part !== from)
        .map((part) => readImported(r, part));
      return [{ kind: 'import', span, from: from && r.text(from), names }];
    }
    case 'global':
    case 'nonlocal':
      return [{ kind, span, names: parts(node).map((part) => r.name(part)) }];
    case 'delete':
      return [{ kind, span, target: readExpression(r, parts(node)[0]) }];
    case 'type_alias':
    case 'future_import':
      return [];
    case 'break':
    case 'continue':
    case 'pass':
      return [{ kind, span }];
    default:
      throw new Unreadable(node, kind === 'print' ? '`print` is a function. Write print(…)' : undefined);
  }
}
