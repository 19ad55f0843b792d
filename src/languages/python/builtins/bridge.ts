import { type Builtin, Call, runBuiltin } from '../../../cute/builtin.ts';
import { cuteFunctions } from '../../../cute/table.ts';
import { reachable } from '../../../machine/merge.ts';
import { Paused, type Step, after, start } from '../../../machine/step.ts';
import { NOTHING, type Result, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { Buffer } from '../../../tensor/buffer.ts';
import { listItems } from '../compile/collection.ts';
import type { Context } from '../compile/context.ts';
import { asNumeric } from '../compile/merge.ts';
import { loadElement } from '../compile/subscript.ts';
import { List, NONE, Native, standsFor } from '../compile/value.ts';
import { natives } from './native.ts';

/** A Python value as the runtime's functions take it. */
export function toRuntime(given: Value): Value {
  if (typeof given !== 'object') return given;
  const value = given instanceof List ? listItems(given) : standsFor(given);
  if (typeof value !== 'object') return value;
  if (!isTupleValue(value)) return asNumeric(value);
  let items: Value[] | undefined;
  for (let i = 0; i < value.length; i++) {
    const item = toRuntime(value[i]);
    if (item !== value[i]) (items ??= value.slice())[i] = item;
  }
  return items ?? value;
}

function fromRuntime(cx: Context, result: Result): Value {
  if (result instanceof Unknown) cx.endAtError();
  return result === NOTHING ? NONE : loadElement(cx, result);
}

export function callCute(
  cx: Context,
  builtin: Builtin,
  args: readonly Value[],
  templateArgs: readonly Value[] = [],
): Step<Value> {
  const step = start(runBuiltin(builtin, new Call(cx.m, args.map(toRuntime), templateArgs)));
  return step instanceof Paused ? after(step, fromRuntime.bind(undefined, cx)) : fromRuntime(cx, step);
}

/** One of the runtime's functions. `f[a, b](x)` is C++'s `f<a, b>(x)`. */
class CuteFunction extends Native {
  constructor(
    readonly builtin: Builtin,
    /** Set if it moves data or waits, which does not happen while tracing. */
    readonly acts: boolean,
    templateArgs: readonly Value[] = [],
  ) {
    super(builtin.name, (cx, ...args) => {
      if (!acts || !cx.isDry) return callCute(cx, builtin, args, templateArgs);
      const written = builtin.definition.writes?.(args.map(toRuntime));
      for (const target of reachable(written ?? 0)) if (target instanceof Buffer) cx.m.undoLog.noteBuffer(target);
      return new Unknown('it is known at run time');
    });
  }
}

/** `_cute.name` or `_device.name`. A method is named without its dot, and `a::b` as `a__b`. */
export function cuteFunction(name: string, acts: boolean): Native | undefined {
  const builtin =
    cuteFunctions.get(name) ?? cuteFunctions.get(`.${name}`) ?? cuteFunctions.get(name.replace(/(?<=\w)__/g, '::'));
  return builtin && new CuteFunction(builtin, acts);
}

export const bridgeNatives = natives({
  _with_template_arguments(_cx, { builtin, acts }: CuteFunction, given: Value) {
    const args = toRuntime(given);
    return new CuteFunction(builtin, acts, isTupleValue(args) ? args : [args]);
  },
});
