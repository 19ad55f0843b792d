import type { BindingDecl, Expr, Initializer, Name, Statement, TemplateParam, VariableDecl } from './ast.ts';
import { anonymousUnion } from './anonymous-union.ts';
import type { Cursor } from './cursor.ts';
import { isFunctionAt } from './declaration-start.ts';
import { declarator, functionType, pointers } from './declarator.ts';
import { assignment } from './expression.ts';
import { directInitializer, functionDeclaration, type FunctionHead } from './function.ts';
import { headConstraints } from './constraint.ts';
import { plainName, startsName } from './name.ts';
import { home, newScope, variable } from './scope.ts';
import { placement, specifiers, type Specifiers, kernelAttribute } from './specifiers.ts';
import { templateParameters } from './template-parameters.ts';
import { cover } from './token.ts';
import { baseType } from './type.ts';
import { aliasDeclaration } from './using.ts';

type Headers = readonly (readonly TemplateParam[])[];

/** A call that prints, on a line not indented under the `=`, is the next statement: it has no value to give. */
function valueAfterEquals(p: Cursor): Expr {
  p.take();
  const flush = p.token.startsLine && p.token.indent <= p.margin[p.at - 1];
  if (flush && /^print(f$|_|$)/.test(p.token.text) && p.peek().text === '(') p.expected('a value');
  return assignment(p);
}

function initializer(p: Cursor): Initializer | undefined {
  if (p.is('=')) return { style: 'equals', args: [valueAfterEquals(p)] };
  return p.is('(') || p.is('{') ? directInitializer(p) : undefined;
}

function bindings(p: Cursor, type: Expr, start: number): BindingDecl {
  const names: BindingDecl['names'][number][] = [];
  p.expect('[');
  do names.push({ span: cover(p.token), name: p.identifier().text });
  while (p.accept(','));
  p.expect(']');
  const [given] = p.is(':') ? [] : (initializer(p) ?? p.expected("'='")).args;
  const init = given?.kind === 'braces' && !given.type && given.items.length === 1 ? given.items[0] : given;
  for (const { name } of names) p.declare(name, variable);
  return { kind: 'bindings', span: p.spanFrom(start), names, type, ...(init && { init }) };
}

function variableDeclaration(p: Cursor, head: FunctionHead, type: Expr): VariableDecl {
  const { start, found, name, template } = head;
  const { alignment = found.alignment, packing = found.packing } = placement(p);
  const width = home(p.scope).kind === 'class' && p.accept(':') ? assignment(p, false) : undefined;
  const init = initializer(p);
  // Declared only now, so that the `shape` in `auto shape = shape<0>(x)` is the library's.
  if (!name.scope) p.declare(name.name, template ? { kind: 'variable', template: true } : variable);
  return {
    kind: 'variable',
    span: p.spanFrom(start),
    name: name.name,
    ...(name.scope?.kind === 'name' && { owner: name.scope }),
    nameSpan: name.span,
    ...(template && { template }),
    ...(name.args && { specializes: name.args }),
    type,
    specifiers: found.kept,
    ...(alignment && { alignment }),
    ...(packing && { packing }),
    ...(width && { width }),
    ...(init && { init }),
  };
}

/** In `template <class T> void S<T>::f()`, the one header is the class's and `f` has none. */
function ownHeader(headers: Headers, { scope }: Name): readonly TemplateParam[] | undefined {
  return headers.length === 1 && scope?.kind === 'name' && scope.args ? undefined : headers.at(-1);
}

function specialMember(p: Cursor, found: Specifiers, start: number, headers: Headers): Statement {
  if (!p.is('~') && !p.is('operator') && !startsName(p)) p.expected('a type');
  const { node, ownerScope } = plainName(p);
  const converts = node.name === 'conversion';
  const typeStart = p.at;
  const returns = converts ? pointers(p, baseType(p), typeStart) : undefined;
  const name = converts || node.name === 'destructor' ? node : { ...node, name: 'constructor' };
  return functionDeclaration(p, { start, found, name, ownerScope, returns, template: ownHeader(headers, node) });
}

function initDeclarator(p: Cursor, found: Specifiers, start: number, headers: Headers): Statement {
  if (!found.type) return specialMember(p, found, start, headers);
  const pointed = pointers(p, found.type, start);
  if (p.is('[')) return bindings(p, pointed, start);
  while (kernelAttribute(p, found));
  const { type, name, ownerScope } = declarator(p, pointed, start, 'required');
  if (!name) return p.expected('a name');
  if (found.typedef) {
    const aliased = p.is('(') ? functionType(p, type, start) : type;
    p.declare(name.name, { kind: 'type' });
    return { kind: 'alias', span: p.spanFrom(start), name: name.name, nameSpan: name.span, type: aliased };
  }
  const template = ownHeader(headers, name);
  const head = { start, found, name, ownerScope, returns: type, template };
  const noVariable =
    home(p.scope).kind === 'class' ||
    (type.kind === 'fundamental' && type.name === 'void') ||
    /^operator\W/.test(name.name) ||
    headers.length > 0;
  return p.is('(') && (noVariable || isFunctionAt(p))
    ? functionDeclaration(p, head)
    : variableDeclaration(p, head, type);
}

function together(p: Cursor, body: readonly Statement[], start: number): Statement {
  return body.length === 1 ? body[0] : { kind: 'group', span: p.spanFrom(start), body };
}

/** Up to its `;`, which is left unread. For the header of a `for` or an `if`. */
export function bareDeclaration(p: Cursor): Statement {
  const start = p.at;
  return together(p, declarators(p, specifiers(p, 'declaration'), start, []), start);
}

function declarators(p: Cursor, found: Specifiers, start: number, headers: Headers): Statement[] {
  const body: Statement[] = found.defines ? [found.defines] : [];
  if (found.defines?.kind === 'struct' && found.defines.name === undefined && home(p.scope).kind !== 'class')
    return anonymousUnion(p, found.defines, found.kept);
  if (p.is(';') && (found.defines || found.friend)) return body;
  if (found.defines && (p.atEnd() || p.is('}') || (p.token.startsLine && p.peek().text !== ';'))) return body;
  do {
    const unnamed: Name | false = home(p.scope).kind === 'class' &&
      p.is(':') && { kind: 'name', span: cover(p.token), name: '' };
    if (unnamed && found.type) body.push(variableDeclaration(p, { start, found, name: unnamed }, found.type));
    else body.push(initDeclarator(p, found, start, headers));
  } while (!endsInBody(p, body) && p.accept(','));
  return body;
}

function endsInBody(p: Cursor, body: readonly Statement[]): boolean {
  const last = body.at(-1);
  return last?.kind === 'function' && last.body !== undefined && !last.defined;
}

function skipToSemicolon(p: Cursor, start: number): Statement {
  while (!p.is(';') && !p.is('{') && !p.is('}') && !p.atEnd()) {
    if (p.is('(') || p.peek().text === '{') p.moveTo(Math.max(p.at, p.partner[p.is('(') ? p.at : p.at + 1]));
    p.take();
  }
  p.endStatement();
  return together(p, [], start);
}

export function declaration(p: Cursor, start = p.at, headers: Headers = []): Statement {
  const found = specifiers(p, 'declaration', headers.at(-1));
  if (!found.type && p.is('template') && headers.length === 0) {
    // nvcc lets `__device__` stand before the template header.
    const node = p.nested('none', templateDeclaration);
    return node.kind === 'function' ? { ...node, specifiers: [...found.kept, ...node.specifiers] } : node;
  }
  const deductionGuide = found.type && p.is('(') && p.afterGroup(p.at)?.text === '->';
  if (deductionGuide && found.type?.kind === 'name') {
    const name = { ...found.type, name: guideName(found.type.name) };
    const guide = functionDeclaration(p, { start, found, name, template: headers.at(-1) });
    p.endStatement();
    return guide;
  }
  const body = declarators(p, found, start, headers);
  if (!endsInBody(p, body)) p.endStatement();
  return together(p, found.friend && !endsInBody(p, body) ? [] : body, start);
}

/** A deduction guide is kept as a function of this name, whose return type is what it deduces. */
export const guideName = (template: string): string => `${template} guide`;

function concept(p: Cursor, start: number, template: readonly TemplateParam[]): VariableDecl {
  const type: Expr = { kind: 'fundamental', span: cover(p.take()), name: 'bool' };
  const name = p.identifier();
  p.expect('=');
  const init: Initializer = { style: 'equals', args: [assignment(p)] };
  const span = p.spanFrom(start);
  p.endStatement();
  p.declare(name.text, { kind: 'concept', template: true });
  return {
    kind: 'variable',
    span,
    name: name.text,
    nameSpan: cover(name),
    template,
    type,
    specifiers: ['constexpr'],
    concept: true,
    init,
  };
}

/** Only that of a function is kept, since a run can start from it. */
function explicitInstantiation(p: Cursor, start: number): Statement {
  if (p.is('extern') || ['struct', 'class'].includes(p.peek().text)) return skipToSemicolon(p, start);
  p.take();
  const of = p.within(newScope('block', p.scope), () => declaration(p, start, [[]]));
  return of.kind === 'function' ? { kind: 'instantiation', span: of.span, of } : together(p, [], start);
}

function constrained(node: Statement, given: readonly Expr[]): Statement {
  if (given.length === 0 || !('template' in node)) return node;
  return { ...node, constraints: [...given, ...(node.constraints ?? [])] };
}

/** At `template`, or at the `extern` before it. */
export function templateDeclaration(p: Cursor): Statement {
  const start = p.at;
  if (p.peek().text !== '<') return explicitInstantiation(p, start);
  return p.within(newScope('template', p.scope), () => {
    const headers: TemplateParam[][] = [];
    let constraints: Expr[] = [];
    while (p.accept('template')) {
      headers.push(templateParameters(p));
      constraints = headConstraints(p, headers[headers.length - 1]);
    }
    const template = headers[headers.length - 1];
    if (p.is('concept') && p.peek(2).text === '=') return concept(p, start, template);
    const node = p.is('using') ? aliasDeclaration(p, start, template) : declaration(p, start, headers);
    const isMember = (node.kind === 'function' || node.kind === 'variable') && node.owner?.args;
    return constrained(isMember ? { ...node, ownerTemplate: headers[0] } : node, constraints);
  });
}
