import type { EnumDecl, Expr } from './ast.ts';
import type { Cursor } from './cursor.ts';
import { assignment } from './expression.ts';
import { plainName, startsName } from './name.ts';
import { newScope, variable, type Scope } from './scope.ts';
import { cover } from './token.ts';
import { baseType } from './type.ts';

function enumerators(p: Cursor, scope: Scope, scoped: boolean): EnumDecl['members'] {
  const members: EnumDecl['members'][number][] = [];
  p.expect('{');
  while (!p.is('}')) {
    const name = p.identifier();
    const value = p.accept('=') ? p.within(scope, () => p.nested('none', assignment)) : undefined;
    members.push({ name: name.text, span: cover(name), ...(value && { value }) });
    scope.names.set(name.text, variable);
    if (!scoped) p.declare(name.text, variable);
    if (!p.accept(',')) break;
  }
  if (!p.accept('}')) p.expected("',' or '}'");
  return members;
}

/** At `enum`. Unless it `declares`, only a mention of the type is read. */
export function enumSpecifier(p: Cursor, declares: boolean): { readonly type: Expr; readonly defines?: EnumDecl } {
  const start = p.at;
  p.take();
  const scoped = p.accept('class') || p.accept('struct');
  const name = startsName(p) ? plainName(p).node : undefined;
  if (!declares || !(p.is('{') || p.is(':') || p.is(';'))) return { type: name ?? p.expected("a name or '{'") };
  const underlying = p.accept(':') ? baseType(p) : undefined;
  const scope = newScope('block', p.scope);
  if (name) p.declare(name.name, { kind: 'type', members: scope });
  const members = p.is(';') ? [] : enumerators(p, scope, scoped);
  const span = p.spanFrom(start);
  return {
    type: name ?? underlying ?? { kind: 'fundamental', span, name: 'int' },
    defines: {
      kind: 'enum',
      span,
      ...(name && { name: name.name }),
      scoped,
      ...(underlying && { underlying }),
      members,
    },
  };
}
