import type { AliasDecl, Statement, TemplateParam } from './ast.ts';
import { bracedStatements } from './block.ts';
import type { Cursor } from './cursor.ts';
import { declarator, functionType } from './declarator.ts';
import { plainName } from './name.ts';
import { home, importScope, newScope } from './scope.ts';
import { specifiers } from './specifiers.ts';
import { cover } from './token.ts';
import { typeId } from './type.ts';

export function aliasDeclaration(p: Cursor, start: number, template?: readonly TemplateParam[]): Statement {
  p.expect('using');
  const name = p.identifier();
  p.expect('=');
  const typeStart = p.at;
  const defining = !template && (p.is('struct') || p.is('union')) ? specifiers(p, 'declaration') : undefined;
  const written = defining?.type ? declarator(p, defining.type, typeStart, 'none').type : typeId(p);
  const type = p.is('(') && !p.token.startsLine ? functionType(p, written, typeStart) : written;
  const span = p.spanFrom(start);
  p.endStatement();
  const alias: AliasDecl = {
    kind: 'alias',
    span,
    name: name.text,
    nameSpan: cover(name),
    ...(template && { template }),
    type,
    ...(p.scope.kind === 'block' && { isUnused: true }),
  };
  p.declare(name.text, { kind: 'type', template: template !== undefined, ...(alias.isUnused && { alias }) });
  return defining?.defines?.name ? { kind: 'group', span, body: [defining.defines, alias] } : alias;
}

export function usingDeclaration(p: Cursor): Statement {
  const start = p.at;
  if (p.peek(2).text === '=') return aliasDeclaration(p, start);
  p.take();
  const wholeNamespace = p.accept('namespace') || p.accept('enum');
  const body: Statement[] = [];
  do {
    const isType = p.accept('typename');
    const { node: target, meaning } = plainName(p);
    p.accept('...');
    const span = p.spanFrom(start);
    if (wholeNamespace) {
      importScope(p.scope, meaning?.members);
      body.push({ kind: 'usingNamespace', span, target });
    } else {
      if (!target.scope && !target.global) p.expected("'=' or '::'");
      if (meaning ?? isType) p.declare(target.name, meaning ?? { kind: 'type' });
      body.push({ kind: 'using', span, name: target.name, target });
    }
  } while (p.accept(','));
  p.endStatement();
  return body.length === 1 ? body[0] : { kind: 'group', span: p.spanFrom(start), body };
}

/** After `namespace`, or after a `::` in its name. */
function namespaceBody(p: Cursor, start: number, inline: boolean): Statement {
  const name = p.atIdentifier() ? p.take().text : undefined;
  if (name === undefined || inline) {
    const body = bracedStatements(p);
    return { kind: 'namespace', span: p.spanFrom(start), body };
  }
  const known = home(p.scope).names.get(name);
  const members = (known?.kind === 'namespace' && known.members) || {
    ...newScope('namespace', p.scope),
    namespaceName: name,
  };
  p.declare(name, { kind: 'namespace', members });
  const body = p.within(members, () =>
    p.accept('::') ? [p.nested('none', () => namespaceBody(p, start, p.accept('inline')))] : bracedStatements(p),
  );
  return { kind: 'namespace', span: p.spanFrom(start), name, body };
}

export function namespace(p: Cursor): Statement {
  const start = p.at;
  const inline = p.accept('inline');
  p.expect('namespace');
  if (p.peek().text !== '=') return namespaceBody(p, start, inline);
  const name = p.identifier().text;
  p.take();
  const { node: target, meaning } = plainName(p);
  const span = p.spanFrom(start);
  p.endStatement();
  p.declare(name, { kind: 'namespace', members: meaning?.members });
  return { kind: 'using', span, name, target };
}
