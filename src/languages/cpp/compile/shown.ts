import { valueOf } from '../../../algebra/int.ts';
import { isLayout } from '../../../algebra/layout.ts';
import { size } from '../../../algebra/measure.ts';
import { load } from '../../../machine/memory.ts';
import { drain } from '../../../machine/signals.ts';
import type { Sample } from '../../../machine/trace.ts';
import { Struct, Unknown, type Value } from '../../../machine/value.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import { methodOf, recordOf } from '../types/member-lookup.ts';
import type { UserRecord } from '../types/record.ts';
import { Overloads } from '../types/scope.ts';
import { trial } from '../types/template.ts';
import { callOverloads } from './call.ts';
import type { Context } from './context.ts';

/** The value of a library struct that a paste lacks, if its `__assumed` can make one from inputs. */
export function assumedObject(cx: Context, type: UserRecord, name: string): Value | undefined {
  const method = type.isLibrary ? type.member('__assumed') : undefined;
  const made = method instanceof Overloads ? trial(cx, () => drain(callOverloads(cx, method, [name]))) : undefined;
  return made instanceof Struct ? made : undefined;
}

/** The objects that were declared empty, and so have nothing to show yet. */
const waiting = new WeakMap<Struct, Sample>();

/** Lets a library struct with a `__shown` be reported as the tensor, layout or tuple that this gives. */
export function show(cx: Context, object: Struct, sample: Sample | undefined = waiting.get(object)): void {
  const method = sample && recordOf(object)?.isLibrary ? methodOf(object, '__shown') : undefined;
  if (!sample || !method) return;
  const shown = trial(cx, () => load(cx.m, drain(callOverloads(cx, method, []))));
  const layout = shown instanceof Tensor ? shown.layout : shown;
  if (shown === undefined || shown instanceof Unknown || (isLayout(layout) && valueOf(size(layout)) === 0)) {
    waiting.set(object, sample);
  } else {
    waiting.delete(object);
    sample.value = shown;
    sample.isOfStruct = true;
  }
}
