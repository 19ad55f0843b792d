import { Builtin } from '../../../cute/builtin.ts';
import { drain } from '../../../machine/signals.ts';
import type { Result } from '../../../machine/value.ts';
import type { Context } from '../compile/context.ts';
import { onHost } from '../types/declaration.ts';
import { resolved } from '../compile/name.ts';
import { Deferred, Scope } from '../types/scope.ts';
import { executeAll } from '../compile/statement.ts';
import { headerText } from './headers.ts';
import { librarySyntax } from './names.ts';
import { type Declarations, declarationsOf } from './prelude.ts';
import { layoutIntrinsics } from './cutlass-layout-intrinsics.ts';
import { numberIntrinsics } from './cutlass-number-intrinsics.ts';
import { walkIntrinsics } from './tile-iterator-intrinsics.ts';

// CUTLASS's names have a scope of their own, in which `Coord`, `gcd` and `plus` hide CuTe's.

let declarations: Declarations | undefined;
const scopes = new WeakMap<Context, Scope>();

/** Each name is declared when the run first uses it. */
function open(cx: Context): Scope {
  const scope = new Scope(cx.prelude);
  for (const [name, statements] of (declarations ??= declarationsOf(headerText('cutlass'), librarySyntax))) {
    const declare = (): Result => {
      if (scope.names.get(name) instanceof Deferred) {
        scope.names.delete(name);
        onHost(cx, '', () => drain(executeAll(cx, statements, scope)));
      }
      return scope.names.get(name) as Result;
    };
    scope.with(name, new Deferred(declare));
  }
  for (const each of [...numberIntrinsics, ...layoutIntrinsics, ...walkIntrinsics])
    scope.with(each.name, new Builtin(each));
  scopes.set(cx, scope);
  return scope;
}

export function lookUp(cx: Context, name: string): Result | undefined {
  const found = (scopes.get(cx) ?? open(cx)).names.get(name);
  return found === undefined ? undefined : resolved(found);
}
