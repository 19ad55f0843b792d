import type { Name, Statement } from '../syntax/ast.ts';
import type { Scope, Slots } from '../types/scope.ts';
import type { Code } from './code.ts';
import { type Role, evaluateName } from './name.ts';

function declaredBy(node: Statement): string[] {
  switch (node.kind) {
    case 'group':
      return node.body.flatMap(declaredBy);
    case 'bindings':
      return node.names.map(({ name }) => name);
    case 'broken':
      return node.declares.map(({ name }) => name);
    case 'enum':
      return [node.name ?? '', ...node.members.map(({ name }) => name)];
    case 'usingNamespace':
      return [''];
    case 'label':
      return [];
    default:
      return 'name' in node ? [node.name ?? ''] : [];
  }
}

/** The slots of the names that these statements declare, after those of `first`. Undefined if there are none. */
export function slotsOf(statements: readonly Statement[], first: readonly string[] = []): Slots | undefined {
  const names = new Set([...first, ...statements.flatMap(declaredBy)]);
  return names.size === 0 ? undefined : new Map([...names].map((name, slot) => [name, slot]));
}

/**
 * A name is bound when its code first runs: to a slot of the scope that is so many scopes further out. A slot that is
 * still empty belongs to a later declaration, so the name is then looked up, like any name from outside the function.
 */
export function compileName(node: Name, role: Role): Code {
  if (node.scope || node.args || node.global) return (cx, scope) => evaluateName(cx, node, scope, role);
  let boundIn: Slots | undefined;
  let [hops, slot] = [0, -1];
  const bind = (from: Scope): void => {
    [boundIn, hops, slot] = [from.names.slots, 0, -1];
    for (let scope: Scope | undefined = from; scope?.names.slots; scope = scope.parent, hops++) {
      slot = scope.names.slots.get(node.name) ?? -1;
      if (slot >= 0) return;
    }
  };
  return (cx, scope) => {
    if (scope.names.slots !== boundIn) bind(scope);
    if (slot < 0) return evaluateName(cx, node, scope, role);
    let home = scope;
    for (let i = hops; i > 0; i--) home = home.parent as Scope;
    return home.names.held[slot] ?? evaluateName(cx, node, scope, role);
  };
}
