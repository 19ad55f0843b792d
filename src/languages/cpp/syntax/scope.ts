/** What a name stands for, as far as that changes how the text around it is read. */
export interface Meaning {
  readonly kind: 'variable' | 'type' | 'function' | 'namespace' | 'concept';
  /** A `<` after the name opens template arguments. */
  readonly template?: boolean;
  readonly pack?: boolean;
  readonly members?: Scope;
  /** For an alias in a function: what to tell that it is named. */
  readonly alias?: { isUnused?: boolean };
}

export interface Scope {
  readonly kind: 'namespace' | 'class' | 'template' | 'block';
  readonly parent?: Scope;
  readonly namespaceName?: string;
  readonly names: Map<string, Meaning>;
  /** Base classes, and namespaces named by `using namespace`. */
  readonly imports: Scope[];
  /** For a class: its own name, and the members further down, which its methods' bodies already see. */
  readonly className?: string;
  readonly later?: ReadonlyMap<string, Meaning>;
}

export const variable: Meaning = { kind: 'variable' };

export function newScope(kind: Scope['kind'], parent?: Scope): Scope {
  return { kind, parent, names: new Map(), imports: [] };
}

export function importScope(into: Scope, imported: Scope | undefined): void {
  if (!imported) return;
  for (const scope of [imported, ...imported.imports]) {
    if (scope !== into && !into.imports.includes(scope) && into.imports.length < mostImports) into.imports.push(scope);
  }
}

/** Keeps a look-up cheap. A name that is missed for it is read as any undeclared name is. */
const mostImports = 32;

export function findMember(scope: Scope, name: string): Meaning | undefined {
  let meaning = scope.names.get(name);
  for (let i = 0; !meaning && i < scope.imports.length; i++) meaning = scope.imports[i].names.get(name);
  return meaning;
}

export function find(from: Scope, name: string): Meaning | undefined {
  let inBody = false;
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    const meaning = findMember(scope, name) ?? (inBody ? scope.later?.get(name) : undefined);
    if (meaning) return meaning;
    inBody ||= scope.kind === 'block';
  }
  return undefined;
}

/** The scope that a declaration here goes into: a template's name is not declared among its parameters. */
export function home(scope: Scope): Scope {
  return scope.kind === 'template' && scope.parent ? home(scope.parent) : scope;
}
