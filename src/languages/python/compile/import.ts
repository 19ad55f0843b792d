import { after, atOnce } from '../../../machine/step.ts';
import { Unknown } from '../../../machine/value.ts';
import type { Imported, Of } from '../syntax/ast.ts';
import { findAttribute, getAttribute } from './attribute.ts';
import { type Code, allOf, orElse, withValue } from './code.ts';
import type { Context } from './context.ts';
import { fail } from './error.ts';
import { setterOf } from './name.ts';
import type { Scope } from './scope.ts';
import type { Symbols } from './symbols.ts';
import type { Module } from './value.ts';

/** `import a.b.c` gives `a`, with each module as an attribute of the one before. */
function packageOf(cx: Context, name: string, scope: Scope): Module {
  const [top, ...inner] = name.split('.');
  cx.modules.imported(name, scope);
  const root = cx.modules.imported(top, scope);
  inner.reduce((outer, part, i) => {
    const next = cx.modules.imported([top, ...inner.slice(0, i + 1)].join('.'), scope);
    if (!outer.scope.names.has(part)) outer.scope.declare(part, next);
    return next;
  }, root);
  return root;
}

function compileImported(from: string | undefined, { name, alias }: Imported): Code {
  if (from === undefined)
    return (cx, scope) => (alias === undefined ? packageOf(cx, name, scope) : cx.modules.imported(name, scope));
  const member: Code = (cx, scope) => {
    const module = cx.modules.imported(from, scope);
    // Programs try the newer spelling of a name first.
    const isTried = cx.handlers.some((type) => cx.modules.builtin('ImportError').order.includes(type));
    const isWhole = module.origin === 'built-in' ? module.name.startsWith('cutlass') : module.origin !== 'absent';
    if (isTried && isWhole && atOnce(findAttribute(cx, module, name)) === undefined)
      fail('ImportError', `\`${name}\` cannot be imported from \`${module.name}\``);
    return after(getAttribute(cx, module, name), (value) => {
      if (value instanceof Unknown && module.origin === 'absent') cx.m.report('info', value.reason);
      return value;
    });
  };
  return orElse(member, (cx, error) => cx.recover(error));
}

export function compileImport(symbols: Symbols, { from, names }: Of<'import'>): Code<unknown> {
  if (from !== undefined && names[0]?.name === '*')
    return (cx, scope) => cx.modules.importAll(cx.modules.imported(from, scope), scope.module);
  return allOf(
    names.map((each) =>
      withValue(compileImported(from, each), setterOf(symbols, each.alias ?? each.name.split('.')[0])),
    ),
  );
}
