import type { Span } from '../../../machine/span.ts';
import type { BindingRecord } from '../../../machine/trace.ts';
import { Entity, Unknown, type Value, isTupleValue } from '../../../machine/value.ts';
import { Pointer, baseIterator } from '../../../tensor/iterator.ts';
import { Mask } from '../../../tensor/mask.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { Context } from './context.ts';
import { Split, isSingleton, overlap, seenBy, selected } from './merge.ts';
import type { Names } from './names.ts';
import type { Scope } from './scope.ts';
import { Bound, Class, Closure, Instance, List, Module, Native, UNBOUND, Variable, standsFor } from './value.ts';

const MOST_SPLITS = 8;

export function read(cx: Context, variable: Variable | undefined): Value | undefined {
  if (variable === undefined) return undefined;
  const value = variable.isSplit ? seenBy(cx.m.mask, variable.value) : variable.value;
  return value === UNBOUND ? undefined : value;
}

/** Says that a variable is about to change. True if its present value may be wanted again, and so must stay whole. */
export function note(cx: Context, variable: Variable): boolean {
  const { epoch } = variable;
  cx.m.undoLog.noteCell(variable);
  const { undo } = cx;
  if (!undo || variable.born > undo.since || undo.before.has(variable)) return variable.epoch !== epoch;
  undo.before.set(variable, variable.value);
  return true;
}

/** Changes it for the running threads only. */
export function assign(cx: Context, variable: Variable, value: Value): void {
  const { mask } = cx.m;
  note(cx, variable);
  if (mask.count >= variable.threads || mask.count === mask.lanes) return void (variable.value = value);
  let old = variable.value;
  variable.isSplit = true;
  while (old instanceof Split && (old.mask === mask || overlap(old.mask, mask) === old.mask.count)) old = old.outside;
  if (old instanceof Split && old.depth >= MOST_SPLITS) old = seenBy(Mask.all(mask.lanes), old);
  const areNumbers = old instanceof Scalar && value instanceof Scalar && old.type === value.type;
  variable.value = areNumbers ? selected(mask, value, old) : new Split(mask, value, old);
}

export function setIn(cx: Context, attributes: Names, name: string, value: Value, threads: number): void {
  assign(cx, attributes.get(name) ?? attributes.add(new Variable(name, UNBOUND, threads)), value);
}

/** Memory is called after the first variable that holds it. */
export function nameMemory(value: Value, name: string): void {
  const pointer = value instanceof Tensor ? baseIterator(value.iterator) : value;
  if (!(pointer instanceof Pointer)) return;
  if (pointer.region?.name === '') Object.assign(pointer.region, { name });
  pointer.buffer.name ||= name;
}

/** The value as it is now, so that later changes to an object do not show in it. */
function snapshot(cx: Context, given: Value, depth = 0): Value {
  const value = given instanceof Instance && isSingleton(given) ? given : standsFor(given);
  if (depth > 1) return value;
  const items = (all: readonly Value[]): Value[] => all.slice(0, 64).map((item) => snapshot(cx, item, depth + 1));
  if (value instanceof List)
    return isTupleValue(value.contents.value) ? new List(items(value.contents.value)) : value.contents.value;
  if (!(value instanceof Instance) || isSingleton(value)) return value;
  const copy = new Instance(value.type, 0);
  for (const variable of value.attributes.values()) {
    const field = copy.attributes.size < 9 ? read(cx, variable) : undefined;
    if (field !== undefined) copy.attributes.add(new Variable(variable.name, field, 0));
  }
  return copy;
}

const UNLISTED = [Closure, Native, Bound, Class, Module];

/** Remembers a value that the user's code has named. */
export function remember(
  cx: Context,
  scope: Scope,
  name: string,
  span: Span,
  value: Value,
  role: BindingRecord['role'],
  endLine = span.endLine,
): void {
  const { frame } = scope;
  if (name === '_') return;
  if (typeof value === 'object' && !(value instanceof Scalar || value instanceof Unknown))
    nameMemory(standsFor(value), name);
  if (
    cx.isDry ||
    cx.m.rerun ||
    (cx.m.mode === 'execute' && !cx.m.probe && !(value instanceof Tensor)) ||
    name === 'self' ||
    name.startsWith('<') ||
    (value instanceof Entity && UNLISTED.some((kind) => value instanceof kind))
  )
    return;
  cx.m.bind({ name, span, endLine, role, scope: frame.name }, snapshot(cx, value));
}
