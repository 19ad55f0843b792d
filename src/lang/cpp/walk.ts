import type { Expr, Statement } from './syntax/ast.ts';

export type Node = Expr | Statement;

/** Visits the nodes under `root`, itself included. The visitor returns false to leave a node's children out. */
export function walk(root: unknown, visit: (node: Node) => boolean | void): void {
  const pending = [root];
  for (let next = pending.pop(); next !== undefined || pending.length > 0; next = pending.pop()) {
    if (typeof next !== 'object' || next === null) continue;
    if ('kind' in next && visit(next as Node) === false) continue;
    const children = Object.entries(next).filter(([key]) => key !== 'span' && key !== 'nameSpan');
    for (let i = children.length - 1; i >= 0; i--) pending.push(children[i][1]);
  }
}

/** Remembers a function of a node, which never changes. */
export function perNode<N extends object, T>(compute: (node: N) => T): (node: N) => T {
  const cache = new WeakMap<N, T>();
  return (node) => {
    if (!cache.has(node)) cache.set(node, compute(node));
    return cache.get(node) as T;
  };
}

export const mentionedNames = perNode((root: object): ReadonlySet<string> => {
  const names = new Set<string>();
  walk(root, (node) => void (node.kind === 'name' && names.add(node.name)));
  return names;
});

/** A declared type without its `const` and `&`. */
export function bareType(type: Expr): Expr {
  return type.kind === 'const' || type.kind === 'reference' ? bareType(type.of) : type;
}

export function isReference(type: Expr): boolean {
  return type.kind === 'reference' || (type.kind === 'auto' && type.exact === true);
}

export function plainName(expr: Expr | undefined): string | undefined {
  return expr?.kind === 'name' && !expr.scope && !expr.args ? expr.name : undefined;
}
