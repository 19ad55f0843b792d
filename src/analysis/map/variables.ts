import type { Span } from '../../machine/span.ts';
import type { BindingRecord, CallPath } from '../../machine/trace.ts';
import { Struct, Unknown } from '../../machine/value.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { type Place, type Places, storageOf, variable } from './places.ts';

/** The declaration that a name means at a place, if it is the function's own. */
export function declaredIn(path: CallPath, name: string, { line }: Span): BindingRecord | undefined {
  const records = [...path.bindings.values()]
    .flatMap((here) => [...here.values()])
    .filter((record) => record.name === name);
  return records.findLast(({ span }) => span.line <= line) ?? records[0];
}

/** Likewise, but a lambda also sees those of the function around it, which is among its callers. */
export function declared(path: CallPath, name: string, span: Span): BindingRecord | undefined {
  const own = declaredIn(path, name, span);
  if (own || !path.call?.from.launch) return own;
  const outer = declared(path.call.from, name, span);
  return outer?.span.file === span.file && outer.span.line <= span.line ? outer : undefined;
}

/** A library's variables are not recorded. The user's own call of one of its functions still names the operands. */
export function isInLibrary({ path }: { readonly path: CallPath }): boolean {
  return path.bindings.size === 0 && path.call?.from.launch === path.launch && path.call?.from.bindings.size === 0;
}

/** The registers that a declaration names, if it names any. */
export function variableOf({ name, role, samples: [{ value }] }: BindingRecord, places: Places): Place | undefined {
  const pointer = storageOf(value);
  if (pointer) return pointer.buffer.space === 'register' ? places.at(pointer) : undefined;
  const type = value instanceof Scalar || value instanceof Unknown || value instanceof Struct ? value.type : undefined;
  return role === 'alias' ? undefined : { ...variable(name), type: type?.name };
}
