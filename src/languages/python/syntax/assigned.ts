import type { Expr, Of, Statement } from './ast.ts';

export function namesIn(target: Expr | undefined): string[] {
  if (target?.kind === 'tuple' || target?.kind === 'list') return target.items.flatMap(namesIn);
  return target?.kind === 'name' ? [target.name] : target?.kind === 'starred' ? namesIn(target.value) : [];
}

/** The statements of the same function inside this one. */
export function within(node: Statement): readonly Statement[] {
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
  /** Whether there is a `break` or a `continue`. */
  readonly mayCutRound: boolean;
}

/** What the text says that a branch or a loop can do. */
export function effectsOf(node: Statement): Effects {
  const inner = within(node).map(effectsOf);
  const own =
    node.kind === 'assign' ? node.targets : node.kind === 'update' || node.kind === 'with' ? [node.target] : [];
  return {
    names: new Set([...own.flatMap(namesIn), ...inner.flatMap(({ names }) => [...names])]),
    mayLeave: node.kind === 'break' || node.kind === 'return' || inner.some(({ mayLeave }) => mayLeave),
    mayCutRound: node.kind === 'break' || node.kind === 'continue' || inner.some(({ mayCutRound }) => mayCutRound),
  };
}

/** Whether one of these names stands anywhere in a part of the tree. With `inCall`, only within a call. */
function mentions(part: unknown, names: ReadonlySet<string>, inCall = false): boolean {
  if (typeof part !== 'object' || part === null) return false;
  const node = part as Expr;
  if (node.kind === 'name') return !inCall && names.has(node.name);
  return Object.values(node).some((inner) => mentions(inner, names, inCall && node.kind !== 'call'));
}

/** Whether a later round may pass to a call what no earlier one did. */
export const mayVary = (loop: Of<'for' | 'while'>): boolean =>
  loop.kind === 'while' ||
  mentions(loop.body, new Set(namesIn(loop.target))) ||
  mentions(loop.body, effectsOf(loop).names, true);

function boundBy(node: Statement): string[] {
  switch (node.kind) {
    case 'assign':
    case 'broken':
      return node.targets.flatMap(namesIn);
    case 'update':
    case 'for':
    case 'with':
    case 'delete':
      return namesIn(node.target);
    case 'try':
      return node.handlers.flatMap(({ name }) => name ?? []);
    case 'def':
      return [node.definition.name];
    case 'class':
      return [node.name];
    case 'import':
      return node.names.map(({ name, alias }) => alias ?? name.split('.')[0]);
    default:
      return [];
  }
}

export interface Declarations {
  /** The names that its own statements bind. */
  readonly bound: Set<string>;
  readonly global: Set<string>;
  readonly nonlocal: Set<string>;
  /** Those that a function inside it declares `nonlocal`, and so may assign. */
  readonly shared: Set<string>;
}

function addShared(node: Statement, shared: Set<string>): void {
  if (node.kind === 'nonlocal') for (const name of node.names) shared.add(name);
  const inner = node.kind === 'def' ? node.definition.body : node.kind === 'class' ? node.body : within(node);
  for (const statement of inner) addShared(statement, shared);
}

/** Of the body of a function or a class. */
export function declarationsIn(body: readonly Statement[]): Declarations {
  const all: Declarations = { bound: new Set(), global: new Set(), nonlocal: new Set(), shared: new Set() };
  const visit = (node: Statement): void => {
    for (const name of boundBy(node)) all.bound.add(name);
    if (node.kind === 'global' || node.kind === 'nonlocal') for (const name of node.names) all[node.kind].add(name);
    if (node.kind === 'def' || node.kind === 'class') addShared(node, all.shared);
    within(node).forEach(visit);
  };
  body.forEach(visit);
  return all;
}

export function docstringOf([first]: readonly Statement[]): string | undefined {
  const value = first?.kind === 'expression' && first.value.kind === 'constant' ? first.value.value : undefined;
  return typeof value === 'string' ? value : undefined;
}
