import { pointee, unqualified } from '../../../machine/type.ts';
import { Address, Cell, type Result, type Value } from '../../../machine/value.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { perNode } from '../syntax/walk.ts';
import { enumeratorsOf, friendName } from './declaration.ts';
import { recordOf } from './member-lookup.ts';
import { joined } from './overload.ts';
import { UserRecord } from './record.ts';
import { Overloads, type Scope, resolved } from './scope.ts';

// Argument-dependent lookup: a call also finds the friends of its arguments' structs, and the functions of their namespaces.

function namespaceAround(inner: Scope | undefined): Scope[] {
  let scope = inner;
  while (scope && (scope.record || scope.holdsArguments || scope.names.slots)) scope = scope.parent;
  return scope ? [scope] : [];
}

function namespacesOfType(type: Value): readonly Scope[] {
  const bare = unqualified(type);
  return bare instanceof UserRecord ? namedNamespaces(bare) : [];
}

/** Those of a struct and of its template's arguments. Naming them completes no struct. */
const namedNamespaces = perNode((record: UserRecord): readonly Scope[] => [
  ...new Set([...namespaceAround(record.home), ...record.args.flatMap(namespacesOfType)]),
]);

const associated = perNode((record: UserRecord): readonly Scope[] => [
  ...new Set([record.scope, ...namedNamespaces(record), ...record.parents.flatMap(associated)]),
]);

function scopesOf(arg: Result): readonly Scope[] | undefined {
  const value = arg instanceof Cell ? arg.value : arg;
  if (value instanceof Scalar)
    return value.type.identity ? namespaceAround(enumeratorsOf(value.type)?.parent) : undefined;
  const pointed =
    value instanceof Pointer ? pointee(value) : value instanceof Address ? recordOf(value.target) : undefined;
  const record = pointed instanceof UserRecord ? pointed : recordOf(arg);
  return record && associated(record);
}

export function besideArguments(name: string, args: readonly Result[]): Overloads | undefined {
  let all: Overloads | undefined;
  for (const arg of args) {
    for (const scope of scopesOf(arg) ?? []) {
      const declared = scope.record ? scope.names.get(friendName(name)) : scope.names.get(name);
      const found = declared && resolved(declared);
      if (found instanceof Overloads) all = all ? joined(all, found) : found;
    }
  }
  return all;
}
