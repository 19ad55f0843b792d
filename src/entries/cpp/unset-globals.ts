import type { Context } from '../../languages/cpp/compile/context.ts';
import { openNamespace } from '../../languages/cpp/compile/declaration.ts';
import type { FunctionDecl, TranslationUnit, VariableDecl } from '../../languages/cpp/syntax/ast.ts';
import { perNode } from '../../languages/cpp/syntax/walk.ts';
import { convert } from '../../machine/conversion.ts';
import { isNull } from '../../machine/heap.ts';
import { Cell, Stored } from '../../machine/value.ts';
import { Cause } from '../../tensor/cause.ts';
import { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { topLevel } from './entry.ts';
import { readsSetVariable } from './launch-inputs.ts';

const globalsOf = perNode((unit: TranslationUnit): { decl: VariableDecl; namespaces: readonly string[] }[] =>
  topLevel(unit.body).flatMap(({ statement: decl, namespaces }) => {
    const isSettable = decl.kind === 'variable' && !decl.template && !decl.specifiers.includes('constexpr');
    return isSettable && !decl.specifiers.includes('__shared__') ? [{ decl, namespaces }] : [];
  }),
);

/** A run that does not start at `main` has passed over the code that allocates the global buffers, fills the symbols and sets the numbers. */
export function assumeGlobalsAreSet(cx: Context, entry: FunctionDecl): void {
  for (const { decl, namespaces } of globalsOf(cx.unit)) {
    const home = namespaces.reduce((scope, space) => openNamespace(cx, space, scope), cx.globals);
    const place = home.names.get(decl.name);
    if (place instanceof Cell && place.value instanceof Pointer && isNull(place.value)) {
      const pointer = cx.m.heap.allocate({ space: 'global', type: place.value.type, count: NaN });
      pointer.buffer.name = decl.name;
      place.value = pointer;
    } else if (place instanceof Cell && place.value instanceof Scalar && !place.constant) {
      const { type, data } = place.value;
      if (type.category === 'float' || !readsSetVariable(cx.unit, entry, decl.name)) continue;
      const first = decl.init ? cx.textOf(decl.init.args[0]?.span ?? decl.span) : '';
      cx.at(decl.span);
      place.value = decl.init
        ? convert(
            cx.m,
            cx.inputs.value(decl.name, 'global', /^(-?\d+|true|false)$/.test(first) ? first : String(data), home),
            type,
          )
        : cx.inputs.ofType(decl.name, 'global', type, home);
    } else if (place instanceof Stored && !decl.init && place.pointer.buffer.revision === 0) {
      place.pointer.buffer.forget(new Cause('data', `the host sets \`${decl.name}\``));
    }
  }
}
