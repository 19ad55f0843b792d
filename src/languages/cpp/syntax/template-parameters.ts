import type { Expr, Name, TemplateParam } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { declarator } from './declarator.ts';
import { assignment } from './expression.ts';
import { plainName, startsName } from './name.ts';
import { cover, words } from './token.ts';
import { baseType, typeId } from './type.ts';

const nameEnds = words(', > =');

/** Reads what introduces a type parameter. `typename T::U n` is not one. */
function introducesType(p: Cursor): { readonly concept?: Name } | undefined {
  const named = p.accept('class') || p.accept('typename') || !startsName(p) ? undefined : plainName(p);
  const isKeyword = !named && (p.peek(-1).text === 'class' || p.peek(-1).text === 'typename');
  if (!isKeyword && (named?.meaning?.kind !== 'concept' || p.is('auto'))) return undefined;
  return p.is('...') || nameEnds.has(p.peek(p.atIdentifier() ? 1 : 0).text) ? { concept: named?.node } : undefined;
}

function parameter(p: Cursor): TemplateParam {
  const start = p.at;
  const template = p.accept('template');
  if (template) templateParameters(p);
  let type: Expr | undefined;
  let pack: boolean;
  let named: { readonly name: string; readonly span: TemplateParam['span'] } | undefined;
  const introduced = p.attempt(introducesType);
  if (introduced) {
    pack = p.accept('...');
    named = p.atIdentifier() ? { span: cover(p.token), name: p.take().text } : undefined;
  } else {
    ({ type, pack, name: named } = declarator(p, baseType(p), start, 'optional'));
  }
  const span = named?.span ?? p.spanFrom(start);
  const fallback = p.accept('=') ? (type ? assignment(p) : typeId(p)) : undefined;
  if (named) p.scope.names.set(named.name, { kind: type ? 'variable' : 'type', template, pack });
  const concept = introduced?.concept;
  // A concept is asked about its parameter by name, so one that has none is given one.
  const name = named?.name ?? (concept && `(unnamed ${start})`);
  return {
    span,
    ...(name && { name }),
    ...(type && { type }),
    pack,
    ...(fallback && { fallback }),
    ...(concept && { concept }),
  };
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
  return params;
}
