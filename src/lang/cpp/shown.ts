import { load } from '../runtime/memory.ts';
import { drain } from '../runtime/signals.ts';
import { Struct, Unknown, type Value } from '../runtime/value.ts';
import { callOverloads } from './call.ts';
import type { Context } from './context.ts';
import { methodOf, recordOf } from './member.ts';
import { trial } from './template.ts';

/** A library struct as the tensor, layout or tuple that it is drawn as, if it has a `__shown`. */
export function shownAs(cx: Context, value: Value): Value {
  const method = value instanceof Struct && recordOf(value)?.isLibrary ? methodOf(value, '__shown') : undefined;
  const shown = method && trial(cx, () => load(cx.m, drain(callOverloads(cx, method, []))));
  return shown === undefined || shown instanceof Unknown ? value : shown;
}
