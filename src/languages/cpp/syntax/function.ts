import type {
  Block,
  Expr,
  FunctionDecl,
  Initializer,
  MemberInitializer,
  Name,
  Param,
  Specifier,
  TemplateParam,
} from './ast.ts';
import { block } from './block.ts';
import { parameterConstraints, requiresClause } from './constraint.ts';
import type { Cursor } from './cursor.ts';
import { declarator, functionType } from './declarator.ts';
import { assignment, braces, callArguments } from './expression.ts';
import { specifierWords } from './keywords.ts';
import { plainName } from './name.ts';
import { importScope, newScope, type Scope } from './scope.ts';
import type { Specifiers } from './specifiers.ts';
import { tryBlock } from './statement.ts';
import { words } from './token.ts';
import { baseType, typeId } from './type.ts';

/** What has been read of a function when its parameters open. */
export interface FunctionHead {
  readonly start: number;
  readonly found: Specifiers;
  readonly name: Name;
  readonly ownerScope?: Scope;
  readonly returns?: Expr;
  readonly template?: readonly TemplateParam[];
}

const droppedQualifiers = words('override final noexcept throw consteval');

function parameter(p: Cursor): Param {
  const start = p.at;
  const declared = declarator(p, baseType(p), start, 'optional');
  const { name, pack } = declared;
  const type = p.is('(') ? functionType(p, declared.type, start) : declared.type;
  const span = name?.span ?? p.spanFrom(start);
  const fallback = p.accept('=') ? assignment(p) : undefined;
  if (name) p.declare(name.name, { kind: 'variable', pack });
  return { span, ...(name && { name: name.name }), type, pack, ...(fallback && { fallback }) };
}

export function parameters(p: Cursor): Pick<FunctionDecl, 'params' | 'variadic'> {
  const params: Param[] = [];
  p.expect('(');
  if (p.is('void') && p.peek().text === ')') p.take();
  p.nested('none', () => {
    if (p.is(')')) return;
    while (!p.is('...')) {
      params.push(parameter(p));
      if (!p.accept(',')) break;
    }
  });
  const variadic = p.accept('...');
  if (!p.accept(')')) p.expected("',' or ')'");
  return { params, variadic };
}

interface Trailing {
  returns?: Expr;
  readonly specifiers: Specifier[];
  readonly qualifiers: NonNullable<FunctionDecl['qualifiers']>[number][];
  readonly constraints: Expr[];
}

/** What stands between the parameters and the body. */
export function functionQualifiers(p: Cursor): Trailing {
  const found: Trailing = { specifiers: [], qualifiers: [], constraints: [] };
  for (;;) {
    const { text, startsLine } = p.token;
    if (text === 'const' || text === '&' || text === '&&') {
      p.take();
      found.qualifiers.push(text);
    } else if (droppedQualifiers.has(text)) {
      p.take();
      if (p.is('(')) p.skipGroup();
    } else if (specifierWords.has(text) && (!startsLine || text === 'mutable')) {
      found.specifiers.push(p.take().text as Specifier);
    } else if (p.accept('->')) {
      found.returns = p.nested('none', typeId);
    } else if (text === 'requires') {
      found.constraints.push(...requiresClause(p));
    } else {
      return found;
    }
  }
}

/** `(args)` or `{args}` */
export function directInitializer(p: Cursor): Initializer {
  return p.is('{') ? { style: 'equals', args: [braces(p, p.at)] } : { style: 'parens', args: callArguments(p) };
}

function memberInitializers(p: Cursor): FunctionDecl['memberInits'] {
  const inits: MemberInitializer[] = [];
  do {
    inits.push({ target: plainName(p).node, init: directInitializer(p), ...(p.accept('...') && { expands: true }) });
  } while (p.accept(','));
  if (!p.is('{')) p.expected("',' or '{'");
  return inits;
}

function functionBody(p: Cursor): Block | undefined {
  if (p.is('{')) return block(p);
  if (p.is('try')) return tryBlock(p);
  if (!p.accept('=')) return undefined;
  const start = p.at;
  if (p.accept('default')) return { kind: 'block', span: p.spanFrom(start), body: [] };
  if (!p.accept('delete') && !p.accept('0')) p.expected("'default', 'delete' or 0");
  return undefined;
}

/** At the `(` of the parameters. Leaves the `;` of a prototype unread. */
export function functionDeclaration(p: Cursor, head: FunctionHead): FunctionDecl {
  const { start, found, name, template } = head;
  const owner = name.scope?.kind === 'name' ? name.scope : undefined;
  if (!owner) p.declare(name.name, { kind: 'function', template: true });
  const scope = newScope('block', p.scope);
  importScope(scope, head.ownerScope);
  return p.within(scope, () => {
    const { params, variadic } = parameters(p);
    const { returns = head.returns, qualifiers, ...trailing } = functionQualifiers(p);
    const constraints = [...parameterConstraints(params), ...trailing.constraints];
    const memberInits = p.accept(':') ? memberInitializers(p) : undefined;
    const defined = p.is('=') && (['default', 'delete'] as const).find((word) => word === p.peek().text);
    const body = functionBody(p);
    return {
      kind: 'function',
      span: p.spanFrom(start),
      name: name.name,
      nameSpan: name.span,
      ...(owner && { owner }),
      ...(template && { template }),
      ...(name.args && { specializes: name.args }),
      ...(returns && { returns }),
      params,
      variadic,
      specifiers: found.friend ? [...found.kept, 'static', 'friend'] : found.kept,
      ...(qualifiers.length > 0 && { qualifiers }),
      ...(constraints.length > 0 && { constraints }),
      ...(defined && { defined }),
      ...(found.launchBounds && { launchBounds: found.launchBounds }),
      ...(found.clusterDims && { clusterDims: found.clusterDims }),
      ...(memberInits && { memberInits }),
      ...(body && { body }),
    };
  });
}
