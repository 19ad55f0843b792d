import type { Name, Statement } from '../syntax/ast.ts';
import type { Role } from '../types/context.ts';
import type { Slots } from '../types/scope.ts';
import { type Code, Operand, leaf } from './code.ts';
import { evaluateName } from './name.ts';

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
    case 'variable':
      return node.owner ? [] : [node.name];
    default:
      return 'name' in node ? [node.name ?? ''] : [];
  }
}

/** The slots of the names that these statements declare, after those of `first`. Undefined if there are none. */
export function slotsOf(statements: readonly Statement[], first: readonly string[] = []): Slots | undefined {
  const names = new Set([...first, ...statements.flatMap(declaredBy)]);
  return names.size === 0 ? undefined : new Map([...names].map((name, slot) => [name, slot]));
}

export function compileName(node: Name, role: Role): Code {
  const lookUp: Code = (cx, scope) => evaluateName(cx, node, scope, role);
  return node.scope || node.args || node.global ? lookUp : leaf(new Operand(node.name), lookUp);
}
