import type { Expr, Name, StructDecl, TemplateParam } from './ast.ts';
import { bracedStatements } from './block.ts';
import type { Cursor } from './cursor.ts';
import { laterMembers } from './declared-names.ts';
import { expandable } from './expression.ts';
import { plainName, qualifiedName, startsName } from './name.ts';
import { home, importScope, newScope, type Scope } from './scope.ts';
import { placement } from './specifiers.ts';
import { cover, words } from './token.ts';

export const accessWords = words('public protected private');

function baseClause(p: Cursor, scope: Scope): Expr[] {
  const bases: Expr[] = [];
  function base(): Expr {
    const { node, meaning } = qualifiedName(p, 'certain');
    // The members of a base that may depend on a template parameter hide nothing.
    if (node.kind === 'name' && !node.args) importScope(scope, meaning?.members);
    return node;
  }
  do {
    let isVirtual = false;
    while (accessWords.has(p.token.text) || p.is('virtual')) isVirtual = p.take().text === 'virtual' || isVirtual;
    const named = expandable(p, base);
    bases.push(isVirtual ? { kind: 'refused', span: named.span, what: 'a virtual base' } : named);
  } while (p.accept(','));
  return bases;
}

/** At `struct`, `class` or `union`. Unless it `declares`, only a mention of the type is read. */
export function structSpecifier(
  p: Cursor,
  declares: boolean,
  template: readonly TemplateParam[] | undefined,
): { readonly type: Expr; readonly defines?: StructDecl } {
  const start = p.at;
  const keyword = p.take();
  const leading = placement(p);
  const written = startsName(p) ? plainName(p).node : undefined;
  p.accept('final');
  const hasBody = declares && (p.is('{') || p.is(':'));
  if (!hasBody && !written) p.expected("a name or '{'");
  if (written && !hasBody && !(declares && p.is(';') && p.tokenAt(start - 1).text !== '=')) return { type: written };

  const name = written?.name ?? `(unnamed ${keyword.text} ${start})`;
  const nameSpan = written?.span ?? cover(keyword);
  const scope: Scope = { ...newScope('class', p.scope), className: name, later: new Map() };
  // A name that specialisations share has no one set of members.
  const specialized = written?.args !== undefined;
  if (hasBody || !home(p.scope).names.has(name)) {
    p.declare(name, {
      kind: 'type',
      template: template !== undefined || specialized,
      members: specialized ? undefined : scope,
    });
  }
  const bases = p.accept(':') ? baseClause(p, scope) : [];
  const members = hasBody ? p.within({ ...scope, later: laterMembers(p) }, () => bracedStatements(p)) : undefined;
  const trailing = hasBody && !p.token.startsLine ? placement(p) : {};
  const type: Name = { kind: 'name', span: nameSpan, name };
  const defines: StructDecl = {
    kind: 'struct',
    span: p.spanFrom(start),
    ...((written || !p.is(';') || p.tokenAt(start - 1).text === '=') && { name }),
    nameSpan,
    ...(template && { template }),
    ...(specialized && { specializes: written.args }),
    union: keyword.text === 'union',
    ...(written?.scope && { owner: written.scope }),
    ...leading,
    ...trailing,
    bases,
    ...(members && { members }),
  };
  return { type, defines };
}
