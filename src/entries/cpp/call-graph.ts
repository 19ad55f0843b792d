import type { Span } from '../../machine/span.ts';
import type { Call, Statement } from '../../languages/cpp/syntax/ast.ts';
import { type Node, mentionedNames, perNode, walk } from '../../languages/cpp/syntax/walk.ts';
import { isDeviceFunction, launches, topLevel } from './entry.ts';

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

  readonly kernelsFrom = perNode((root: object): readonly string[] =>
    [...this.reachedFrom(root)].filter(this.isKernel),
  );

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
  readonly sitesIn = perNode((root: object): readonly Span[] => {
    const sites: Span[] = [];
    walk(root, (node) => {
      const leads = node.kind === 'call' && node.callee.kind === 'name' && this.leadsToKernel(node.callee.name);
      if (leads || node.kind === 'launch') sites.push(node.span);
    });
    return sites;
  });

  /** The declarations that a run from `root` may pass on its way to a kernel, `root` included. */
  between(root: Statement): Statement[] {
    const names = [...this.reachedFrom(root)].filter((name) => !this.isKernel(name) && this.leadsToKernel(name));
    return [root, ...names.flatMap((name) => this.declarations.get(name) ?? [])];
  }

  /** The places in the conditions by which the host code from `root` on refuses its inputs. */
  checksFrom(root: Statement): Set<Span> {
    const names = [...this.reachedFrom(root)].filter((name) => !this.isKernel(name));
    const code = [root, ...names.flatMap((name) => this.declarations.get(name) ?? [])];
    return new Set(code.flatMap(checksIn));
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

const isCallOf = (node: Node, names: readonly string[]): node is Call =>
  node.kind === 'call' && node.callee.kind === 'name' && names.includes(node.callee.name);

function fails(arm: Statement | undefined): boolean {
  if (arm?.kind === 'block') return arm.body.length < 4 && fails(arm.body.at(-1));
  return arm?.kind === 'expression' && (arm.value.kind === 'throw' || isCallOf(arm.value, ['exit', 'abort']));
}

const checksIn = perNode((code: Statement): Span[] => {
  const places: Span[] = [];
  walk(code, (node) => {
    const isGuard = node.kind === 'if' && !node.otherwise && fails(node.then) && !launches(node.then);
    const condition = isGuard ? node.condition : isCallOf(node, ['assert']) && node.args;
    walk(condition, ({ span }) => void places.push(span));
  });
  return places;
});

function nameOf(statement: Statement): string | undefined {
  return statement.kind === 'struct' || statement.kind === 'alias' || statement.kind === 'variable'
    ? statement.name
    : undefined;
}
