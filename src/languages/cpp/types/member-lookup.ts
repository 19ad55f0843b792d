import { pointee } from '../../../machine/type.ts';
import { Cell, type Result, Selected, Stored, Struct, isRef } from '../../../machine/value.ts';
import { originOf, viewAs } from '../../../machine/view.ts';
import { UserRecord } from './record.ts';
import { Closure, type Declared, Overloads, resolved } from './scope.ts';

/** The struct type of a result, found without reading it. */
export function recordOf(result: Result): UserRecord | undefined {
  if (result instanceof Selected) return recordOf(result.groups[0][1]);
  const held = result instanceof Cell ? (result.memory ? new Stored(result.memory) : result.value) : result;
  const type = held instanceof Stored ? pointee(held.pointer) : held instanceof Struct ? held.type : undefined;
  return type instanceof UserRecord ? type : undefined;
}

export function boundTo(found: Result, self: Result | undefined): Result {
  return found instanceof Overloads && self !== undefined && !(found instanceof Closure)
    ? new Overloads(found.name, found.candidates, found.templateArgs, self)
    : found;
}

function isVirtual(record: UserRecord, name: string): boolean {
  const own = record.scope.names.get(name);
  return (
    (own instanceof Overloads && own.candidates.some(({ decl }) => decl.specifiers.includes('virtual'))) ||
    record.parents.some((parent) => isVirtual(parent, name))
  );
}

/** A member of `record`, with its object. A virtual method is the one of the whole object's struct. */
export function memberOn(record: UserRecord, name: string, found: Declared, self: Result | undefined): Result {
  const whole =
    record.hasVirtuals && self !== undefined && isVirtual(record, name) ? recordOf(originOf(self)) : undefined;
  if (!whole || self === undefined || !isRef(self)) return boundTo(resolved(found), self);
  return boundTo(resolved(whole.member(name) ?? found), viewAs(self, whole) ?? self);
}

export function methodOf(object: Result, name: string): Overloads | undefined {
  const record = recordOf(object);
  const found = record?.member(name);
  const method = record && found !== undefined ? memberOn(record, name, found, object) : undefined;
  return method instanceof Overloads ? method : undefined;
}
