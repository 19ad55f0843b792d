import type { Context } from '../../languages/cpp/compile/context.ts';
import { openNamespace } from '../../languages/cpp/compile/declaration.ts';
import type { TranslationUnit, VariableDecl } from '../../languages/cpp/syntax/ast.ts';
import { perNode } from '../../languages/cpp/syntax/walk.ts';
import { isNull } from '../../machine/heap.ts';
import { Cell, Stored } from '../../machine/value.ts';
import { Cause } from '../../tensor/cause.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { topLevel } from './entry.ts';

const globalsOf = perNode((unit: TranslationUnit): { decl: VariableDecl; namespaces: readonly string[] }[] =>
  topLevel(unit.body).flatMap(({ statement: decl, namespaces }) => {
    const isSettable = decl.kind === 'variable' && !decl.template && !decl.specifiers.includes('constexpr');
    return isSettable && !decl.specifiers.includes('__shared__') ? [{ decl, namespaces }] : [];
  }),
);

/** A run that does not start at `main` has passed over the code that allocates the global buffers and fills the symbols. */
export function assumeGlobalsAreSet(cx: Context): void {
  for (const { decl, namespaces } of globalsOf(cx.unit)) {
    const home = namespaces.reduce((scope, space) => openNamespace(cx, space, scope), cx.globals);
    const place = home.names.get(decl.name);
    if (place instanceof Cell && place.value instanceof Pointer && isNull(place.value)) {
      const pointer = cx.m.heap.allocate({ space: 'global', type: place.value.type, count: NaN });
      pointer.buffer.name = decl.name;
      place.value = pointer;
    } else if (place instanceof Stored && !decl.init && place.pointer.buffer.revision === 0) {
      place.pointer.buffer.forget(new Cause('data', `the host sets \`${decl.name}\``));
    }
  }
}
