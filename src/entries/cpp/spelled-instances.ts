import { LIMITS } from '../../machine/limits.ts';
import type { Expr } from '../../languages/cpp/syntax/ast.ts';
import { mentionedNames, walk } from '../../languages/cpp/syntax/walk.ts';
import { librarySyntax } from '../../languages/cpp/builtins/names.ts';
import { type EntryPoint, topLevel } from './entry.ts';
import type { Program } from './program.ts';

/**
 * A kernel that no run could launch, with each list of template arguments that the text writes after its name. A list
 * ends before the first argument that has a meaning only where it stands.
 */
export function spelledInstances({ unit }: Program, kernel: EntryPoint): EntryPoint[] {
  if (!kernel.decl.template?.length) return [kernel];
  const globals = new Set(
    topLevel(unit.body).flatMap(({ statement }) => ('name' in statement ? [statement.name] : [])),
  );
  const isGlobal = (arg: Expr): boolean =>
    [...mentionedNames(arg)].every((name) => globals.has(name) || librarySyntax.isType(name));
  const lists = new Map<string, readonly Expr[]>();
  for (const { statement } of topLevel(unit.body)) {
    if (!mentionedNames(statement).has(kernel.name)) continue;
    walk(statement, (node) => {
      if (node.kind !== 'name' || node.name !== kernel.name || !node.args) return;
      const end = node.args.findIndex((arg) => !isGlobal(arg));
      const args = end < 0 ? node.args : node.args.slice(0, end);
      const key = JSON.stringify(args, (field, value: unknown) =>
        field === 'span' ? undefined : typeof value === 'bigint' ? String(value) : value,
      );
      if (args.length > 0) lists.set(key, args);
    });
  }
  return lists.size === 0
    ? [kernel]
    : [...lists.values()].slice(0, LIMITS.instances).map((args) => ({ ...kernel, args }));
}
