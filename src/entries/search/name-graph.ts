/** Which declarations may lead to which kernels, going by names alone. */
export class NameGraph<Declaration extends object> {
  private leading: ReadonlySet<string> | undefined;

  constructor(
    protected readonly declarations: ReadonlyMap<string, readonly Declaration[]>,
    private readonly namesIn: (code: object) => ReadonlySet<string>,
    protected readonly isKernel: (name: string) => boolean,
  ) {}

  /** The names that `root` mentions, directly or through other host code. */
  reachedFrom(root: object): Set<string> {
    const reached = new Set(this.namesIn(root));
    for (const name of reached) {
      if (this.isKernel(name)) continue;
      for (const decl of this.declarations.get(name) ?? []) for (const next of this.namesIn(decl)) reached.add(next);
    }
    return reached;
  }

  leadsToKernel(name: string): boolean {
    return this.isKernel(name) || (this.leading ??= this.findLeading()).has(name);
  }

  /** Goes from the kernels back to all that names them. */
  private findLeading(): Set<string> {
    const users = new Map<string, Set<string>>();
    for (const [name, decls] of this.declarations)
      for (const used of decls.flatMap((decl) => [...this.namesIn(decl)]))
        users.set(used, (users.get(used) ?? new Set<string>()).add(name));
    const leading = new Set([...users.keys()].filter(this.isKernel));
    for (const name of leading) for (const user of users.get(name) ?? []) leading.add(user);
    return leading;
  }
}
