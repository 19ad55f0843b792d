import { Builtin } from '../../../runtime/library/builtin.ts';
import { drain } from '../../../runtime/signals.ts';
import type { Result } from '../../../runtime/value.ts';
import type { Context } from '../../context.ts';
import { onHost } from '../../declaration.ts';
import { resolved } from '../../name.ts';
import { Deferred, Scope } from '../../scope.ts';
import { executeAll } from '../../statement.ts';
import { librarySyntax } from '../names.ts';
import { type Declarations, declarationsOf } from '../prelude.ts';
import { ARRAY_TEXT } from './array-text.ts';
import { COMPLEX_TEXT } from './complex-text.ts';
import { COORD_TEXT } from './coord-text.ts';
import { DEVICE_TEXT } from './device-text.ts';
import { HELPER_TEXT } from './helper-text.ts';
import { LAUNCH_TEXT } from './launch-text.ts';
import { layoutIntrinsics } from './layout-intrinsics.ts';
import { LAYOUT_TEXT } from './layout-text.ts';
import { numberIntrinsics } from './number-intrinsics.ts';
import { TENSOR_TEXT } from './tensor-text.ts';
import { VOLTA_TEXT } from './volta-text.ts';
import { walkIntrinsics } from './walk-intrinsics.ts';

// CUTLASS's names have a scope of their own, in which `Coord`, `gcd` and `plus` hide CuTe's.

const TEXTS = [
  COMPLEX_TEXT,
  ARRAY_TEXT,
  HELPER_TEXT,
  COORD_TEXT,
  LAYOUT_TEXT,
  TENSOR_TEXT,
  VOLTA_TEXT,
  LAUNCH_TEXT,
  DEVICE_TEXT,
];

let declarations: Declarations | undefined;
const scopes = new WeakMap<Context, Scope>();

/** Each name is declared when the run first uses it. */
function open(cx: Context): Scope {
  const scope = new Scope(cx.prelude);
  for (const [name, statements] of (declarations ??= declarationsOf(TEXTS.join(''), librarySyntax))) {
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
