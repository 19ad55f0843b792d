import { after } from '../../../machine/step.ts';
import { Unknown } from '../../../machine/value.ts';
import type { Imported, Of } from '../syntax/ast.ts';
import { getAttribute } from './attribute.ts';
import { type Code, allOf, orElse, withValue } from './code.ts';
import type { Context } from './context.ts';
import { setterOf } from './name.ts';
import type { Symbols } from './symbols.ts';
import type { Module } from './value.ts';

/** `import a.b.c` gives `a`, with each module as an attribute of the one before. */
function packageOf(cx: Context, name: string, file: string): Module {
  const [top, ...inner] = name.split('.');
  cx.modules.imported(name, file);
  const root = cx.modules.imported(top, file);
  inner.reduce((outer, part, i) => {
    const next = cx.modules.imported([top, ...inner.slice(0, i + 1)].join('.'), file);
    if (!outer.scope.names.has(part)) outer.scope.declare(part, next);
    return next;
  }, root);
  return root;
}

function compileImported(from: string | undefined, { name, alias }: Imported): Code {
  if (from === undefined)
    return (cx, { frame }) =>
      alias === undefined ? packageOf(cx, name, frame.file) : cx.modules.imported(name, frame.file);
  const member: Code = (cx, { frame }) => {
    const module = cx.modules.imported(from, frame.file);
    return after(getAttribute(cx, module, name), (value) => {
      if (value instanceof Unknown && !module.scope.parent) cx.m.report('info', value.reason);
      return value;
    });
  };
  return orElse(member, (cx, error) => cx.recover(error));
}

export function compileImport(symbols: Symbols, { from, names }: Of<'import'>): Code<unknown> {
  if (from !== undefined && names[0]?.name === '*')
    return (cx, { frame, module }) => cx.modules.importAll(cx.modules.imported(from, frame.file), module);
  return allOf(
    names.map((each) =>
      withValue(compileImported(from, each), setterOf(symbols, each.alias ?? each.name.split('.')[0])),
    ),
  );
}
