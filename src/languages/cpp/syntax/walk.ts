import type { Expr, Statement } from './ast.ts';

export type Node = Expr | Statement;

/** Visits the nodes under `root`, itself included. The visitor returns false to leave a node's children out. */
export function walk(root: unknown, visit: (node: Node) => boolean | void): void {
  const pending = typeof root === 'object' && root !== null ? [root] : [];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if ('kind' in next && visit(next as Node) === false) continue;
    const children: readonly unknown[] = Array.isArray(next) ? next : Object.values(next);
    for (let i = children.length - 1; i >= 0; i--) {
      const child = children[i];
      if (typeof child === 'object' && child !== null && !('endColumn' in child)) pending.push(child);
    }
  }
}

/** The nodes directly under one, in the order of the text. */
export function childrenOf(parent: Node): Node[] {
  const children: Node[] = [];
  walk(parent, (node) => node === parent || !children.push(node));
  return children.sort((a, b) => a.span.line - b.span.line || a.span.column - b.span.column);
}

/** Remembers a function of a node, which never changes. */
export function perNode<N extends object, T>(compute: (node: N) => T): (node: N) => T {
  const cache = new WeakMap<N, T>();
  return (node) => {
    let known = cache.get(node);
    if (known === undefined && !cache.has(node)) cache.set(node, (known = compute(node)));
    return known as T;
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

/** Whether a type is written as a reference. One that is named may be a reference too. */
export function isReference(type: Expr): boolean {
  return type.kind === 'reference' || (type.kind === 'auto' && type.exact === true);
}

export function plainName(expr: Expr | undefined): string | undefined {
  return expr?.kind === 'name' && !expr.scope && !expr.args ? expr.name : undefined;
}

/** Whether an expression can be run for its type alone, at little cost and to no effect. */
export const isPure = perNode((root: Node): boolean => {
  let pure = true;
  walk(root, ({ kind }) => void (pure &&= !['call', 'assign', 'increment', 'new', 'launch', 'throw'].includes(kind)));
  return pure;
});

/** Equal for two nodes that are written alike. */
export const shapeOf = perNode((node: object): string =>
  JSON.stringify(node, (key, value) =>
    /^(span|nameSpan)$/.test(key) ? undefined : typeof value === 'bigint' ? `${value}` : value,
  ),
);
