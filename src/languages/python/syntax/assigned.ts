import type { Expr, Statement } from './ast.ts';

export function namesIn(target: Expr | undefined): string[] {
  if (target?.kind === 'tuple' || target?.kind === 'list') return target.items.flatMap(namesIn);
  return target?.kind === 'name' ? [target.name] : target?.kind === 'starred' ? namesIn(target.value) : [];
}

/** The statements of the same function inside this one. */
function within(node: Statement): readonly Statement[] {
  if (node.kind === 'try')
    return [...node.body, ...node.handlers.flatMap(({ body }) => body), ...node.otherwise, ...node.last];
  if (node.kind === 'if' || node.kind === 'while' || node.kind === 'for') return [...node.body, ...node.otherwise];
  return node.kind === 'with' ? node.body : [];
}

export interface Effects {
  /** The names that are assigned. */
  readonly names: ReadonlySet<string>;
  /** Whether there is a `break` or a `return`. */
  readonly mayLeave: boolean;
}

const found = new WeakMap<Statement, Effects>();

/** What the text says that a branch or a loop can do. */
export function effectsOf(node: Statement): Effects {
  let effects = found.get(node);
  if (effects) return effects;
  const inner = within(node).map(effectsOf);
  const own =
    node.kind === 'assign' ? node.targets : node.kind === 'update' || node.kind === 'with' ? [node.target] : [];
  effects = {
    names: new Set([...own.flatMap(namesIn), ...inner.flatMap(({ names }) => [...names])]),
    mayLeave: node.kind === 'break' || node.kind === 'return' || inner.some(({ mayLeave }) => mayLeave),
  };
  found.set(node, effects);
  return effects;
}
