import type { Expr, TemplateParam } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { declarator } from './declarator.ts';
import { assignment } from './expression.ts';
import { qualifiedName, startsName } from './name.ts';
import { primary } from './primary.ts';
import { cover, words } from './token.ts';
import { baseType, typeId } from './type.ts';

const nameEnds = words(', > =');

/** Reads what introduces a type parameter. `typename T::U n` is not one. */
function introducesType(p: Cursor): true | undefined {
  if (!p.accept('class') && !p.accept('typename')) {
    if (!startsName(p) || qualifiedName(p, 'certain').meaning?.kind !== 'concept' || p.is('auto')) return undefined;
  }
  return p.is('...') || nameEnds.has(p.peek(p.atIdentifier() ? 1 : 0).text) || undefined;
}

function parameter(p: Cursor): TemplateParam {
  const start = p.at;
  const template = p.accept('template');
  if (template) templateParameters(p);
  let type: Expr | undefined;
  let pack: boolean;
  let named: { readonly name: string; readonly span: TemplateParam['span'] } | undefined;
  if (p.attempt(introducesType)) {
    pack = p.accept('...');
    named = p.atIdentifier() ? { span: cover(p.token), name: p.take().text } : undefined;
  } else {
    ({ type, pack, name: named } = declarator(p, baseType(p), start, 'optional'));
  }
  const span = named?.span ?? p.spanFrom(start);
  const fallback = p.accept('=') ? (type ? assignment(p) : typeId(p)) : undefined;
  if (named) p.scope.names.set(named.name, { kind: type ? 'variable' : 'type', template, pack });
  return { span, ...(named && { name: named.name }), ...(type && { type }), pack, ...(fallback && { fallback }) };
}

/** Passes over a `requires` clause, if there is one. */
export function requiresClause(p: Cursor): void {
  if (!p.accept('requires')) return;
  do {
    if (p.is('(')) p.skipGroup();
    else if (startsName(p)) qualifiedName(p, 'certain');
    else primary(p);
  } while (p.accept('&&') || p.accept('||'));
}

/** At the `<`. The names go into the current scope. */
export function templateParameters(p: Cursor): TemplateParam[] {
  const params: TemplateParam[] = [];
  p.expect('<');
  p.nested('template', () => {
    if (p.is('>')) return;
    do params.push(parameter(p));
    while (p.accept(','));
  });
  if (!p.accept('>')) p.expected("',' or '>'");
  requiresClause(p);
  return params;
}
