import type { Expr, Statement } from './ast.ts';

export type Node = Expr | Statement;

/** Remembers a function of a node, which never changes. */
export function perNode<N extends object, T>(compute: (node: N) => T): (node: N) => T {
  const cache = new WeakMap<N, T>();
  return (node) => {
    let known = cache.get(node);
    if (known === undefined && !cache.has(node)) cache.set(node, (known = compute(node)));
    return known as T;
  };
}

/** The nodes under a root in the order of the text, and for each the index just past its own. */
interface Listing {
  readonly nodes: readonly Node[];
  readonly ends: readonly number[];
}

/** A function or a struct inside the root is listed without its parts, so that each is gone through only once. */
const hasOwnListing = (node: Node): boolean => node.kind === 'function' || node.kind === 'struct';

const listingOf = perNode((root: object): Listing => {
  const [nodes, ends]: [Node[], number[]] = [[], []];
  /** A number stands for the end of the node with that index. */
  const pending: (object | number)[] = [root];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'number') {
      ends[next] = nodes.length;
      continue;
    }
    if (!Array.isArray(next) && 'kind' in next) {
      pending.push(nodes.push(next as Node) - 1);
      ends.push(0);
      if (next !== root && hasOwnListing(next as Node)) continue;
    }
    const children: readonly unknown[] = Array.isArray(next) ? next : Object.values(next);
    for (let i = children.length - 1; i >= 0; i--) {
      const child = children[i];
      if (typeof child === 'object' && child !== null && !('endColumn' in child)) pending.push(child);
    }
  }
  return { nodes, ends };
});

type Visitor = (node: Node) => boolean | void;

function visitFrom(first: number, root: object, visit: Visitor): void {
  const { nodes, ends } = listingOf(root);
  for (let i = first; i < nodes.length; i++) {
    const node = nodes[i];
    if (visit(node) === false) i = ends[i] - 1;
    else if (node !== root && hasOwnListing(node)) visitFrom(1, node, visit);
  }
}

/** Visits the nodes under `root`, itself included. The visitor returns false to leave a node's children out. `N` is for Python's nodes. */
export function walk<N = Node>(root: unknown, visit: (node: NoInfer<N>) => boolean | void): void {
  if (typeof root === 'object' && root !== null) visitFrom(0, root, visit as Visitor);
}

/** The nodes directly under one, in the order of the text. */
export function childrenOf(parent: Node): Node[] {
  const children: Node[] = [];
  walk(parent, (node) => node === parent || !children.push(node));
  return children.sort((a, b) => a.span.line - b.span.line || a.span.column - b.span.column);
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
