import type { Name } from './ast.ts';
import { type Scope, findMember } from './scope.ts';

// A body is run after the whole text has been read, and looks its names up then. A name that a nearer namespace declares
// further down would hide the one that the compiler saw, so such a use is given its namespace.

export type OpenName = { -readonly [Key in keyof Name]: Name[Key] };

interface Use {
  readonly node: OpenName;
  /** The namespaces that the look-up went through in vain. */
  readonly passed: readonly Scope[];
  readonly owner: Scope;
}

function qualify(node: OpenName, { parent, namespaceName: name }: Scope): OpenName {
  if (parent && name !== undefined) node.scope = qualify({ kind: 'name', span: node.span, name }, parent);
  else node.global = true;
  return node;
}

export class OuterNames {
  private readonly uses = new Map<string, Use[]>();

  /** Outside a class or a function, only a name before `::` is certain not to be the one that is being declared. */
  used(node: OpenName, from: Scope, isQualifier: boolean): void {
    const passed: Scope[] = [];
    let isUse = isQualifier;
    let owner: Scope | undefined = from;
    for (; owner && !findMember(owner, node.name) && !owner.later?.has(node.name); owner = owner.parent) {
      if (owner.kind === 'namespace') passed.push(owner);
      else isUse ||= owner.kind !== 'template';
    }
    if (!owner || !isUse || passed.length === 0) return;
    const earlier = this.uses.get(node.name);
    if (earlier) earlier.push({ node, passed, owner });
    else this.uses.set(node.name, [{ node, passed, owner }]);
  }

  declared(name: string, scope: Scope): void {
    for (const { node, passed, owner } of this.uses.get(name) ?? []) if (passed.includes(scope)) qualify(node, owner);
  }
}
