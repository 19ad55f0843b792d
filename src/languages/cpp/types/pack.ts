import type { Expr } from '../syntax/ast.ts';
import { perNode, walk } from '../syntax/walk.ts';
import { Pack, Scope } from './scope.ts';

/** The names that a pattern expands over, if they are packs: those inside an inner expansion are not its own. */
const ownNames = perNode((pattern: Expr): readonly string[] => {
  const names = new Set<string>();
  walk(pattern, (node) => {
    if (node.kind === 'name' && !node.scope) names.add(node.name);
    return node.kind !== 'expand' && node.kind !== 'fold';
  });
  return [...names];
});

/** It does not work out a name that is still to be declared, as looking it up would. */
function packNamed(inner: Scope, name: string): Pack | undefined {
  for (let scope: Scope | undefined = inner; scope; scope = scope.parent) {
    const found = scope.names.get(name);
    if (found !== undefined) return found instanceof Pack ? found : undefined;
  }
  return undefined;
}

/** One scope for each element of the packs in the pattern. */
export function expansions(pattern: Expr, scope: Scope): Scope[] {
  const packs = ownNames(pattern).flatMap((name) => {
    const found = packNamed(scope, name);
    return found ? [[name, found.items] as const] : [];
  });
  if (packs.length === 0) return [scope];
  const length = Math.min(...packs.map(([, items]) => items.length));
  return Array.from({ length }, (_, i) =>
    packs.reduce((inner, [name, items]) => inner.with(name, items[i]), new Scope(scope)),
  );
}
