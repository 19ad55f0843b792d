import type { Span } from '../../machine/span.ts';
import type { Statement } from '../../languages/cpp/syntax/ast.ts';
import { mentionedNames, walk } from '../../languages/cpp/syntax/walk.ts';
import { isDeviceFunction, topLevel } from './entry.ts';

/** What PyTorch's dispatch macros call, which is a switch on the element type. */
const TORCH_DISPATCH = '__dispatch';

/** Which declarations may lead to which kernels, going by names alone. Functions, classes and aliases all count. */
export class CallGraph {
  private readonly declarations = new Map<string, Statement[]>();
  private leading: ReadonlySet<string> | undefined;

  constructor(
    body: readonly Statement[],
    private readonly isKernel: (name: string) => boolean,
  ) {
    for (const { statement } of topLevel(body)) {
      const name = statement.kind === 'function' ? (statement.owner?.name ?? statement.name) : nameOf(statement);
      if (name === undefined || isDeviceFunction(statement)) continue;
      this.declarations.set(name, [...(this.declarations.get(name) ?? []), statement]);
    }
  }

  /** The names that `root` mentions, directly or through other host code. */
  reachedFrom(root: object): Set<string> {
    const reached = new Set(mentionedNames(root));
    for (const name of reached) {
      if (this.isKernel(name)) continue;
      for (const decl of this.declarations.get(name) ?? []) for (const next of mentionedNames(decl)) reached.add(next);
    }
    return reached;
  }

  kernelsFrom(root: object): string[] {
    return [...this.reachedFrom(root)].filter(this.isKernel);
  }

  leadsToKernel(name: string): boolean {
    return this.isKernel(name) || (this.leading ??= this.findLeading()).has(name);
  }

  /** Goes from the kernels back to all that names them. */
  private findLeading(): Set<string> {
    const users = new Map<string, Set<string>>();
    for (const [name, decls] of this.declarations)
      for (const used of decls.flatMap((decl) => [...mentionedNames(decl)]))
        users.set(used, (users.get(used) ?? new Set<string>()).add(name));
    const leading = new Set([...users.keys()].filter(this.isKernel));
    for (const name of leading) for (const user of users.get(name) ?? []) leading.add(user);
    return leading;
  }

  /** The launches in `root`, and the calls there that may lead to one. */
  sitesIn(root: object): Span[] {
    const sites: Span[] = [];
    walk(root, (node) => {
      const leads = node.kind === 'call' && node.callee.kind === 'name' && this.leadsToKernel(node.callee.name);
      if (leads || node.kind === 'launch') sites.push(node.span);
    });
    return sites;
  }

  /** The declarations that a run from `root` may pass on its way to a kernel, `root` included. */
  between(root: Statement): Statement[] {
    const names = [...this.reachedFrom(root)].filter((name) => !this.isKernel(name) && this.leadsToKernel(name));
    return [root, ...names.flatMap((name) => this.declarations.get(name) ?? [])];
  }

  /** Whether a branch may decide which kernel `root` launches. */
  hasChoice(root: Statement): boolean {
    let found = false;
    walk(this.between(root), (node) => {
      const isBranch = (node.kind === 'if' && !node.constexpr) || node.kind === 'switch' || node.kind === 'conditional';
      found ||=
        isBranch && (this.sitesIn(node).length > 0 || [...mentionedNames(node)].some((n) => this.leadsToKernel(n)));
      return !found && !isBranch;
    });
    return found || this.reachedFrom(root).has(TORCH_DISPATCH) || this.sitesIn(root).length > 1;
  }
}

function nameOf(statement: Statement): string | undefined {
  return statement.kind === 'struct' || statement.kind === 'alias' || statement.kind === 'variable'
    ? statement.name
    : undefined;
}
