import type { Span } from '../../machine/span.ts';
import type { Call, Launch, Statement } from '../../languages/cpp/syntax/ast.ts';
import { type Node, mentionedNames, perNode, walk } from '../../languages/cpp/syntax/walk.ts';
import { NameGraph } from '../search/name-graph.ts';
import { isDeviceFunction, launches, topLevel } from './entry.ts';

/** What PyTorch's dispatch macros call, which is a switch on the element type. */
const TORCH_DISPATCH = '__dispatch';

function hostDeclarations(body: readonly Statement[]): Map<string, Statement[]> {
  const declarations = new Map<string, Statement[]>();
  for (const { statement } of topLevel(body)) {
    const name = statement.kind === 'function' ? (statement.owner?.name ?? statement.name) : nameOf(statement);
    if (name === undefined || isDeviceFunction(statement)) continue;
    declarations.set(name, [...(declarations.get(name) ?? []), statement]);
  }
  return declarations;
}

/** Functions, classes and aliases all count. */
export class CallGraph extends NameGraph<Statement> {
  constructor(body: readonly Statement[], isKernel: (name: string) => boolean) {
    super(hostDeclarations(body), mentionedNames, isKernel);
  }

  readonly kernelsFrom = perNode((root: object): readonly string[] =>
    [...this.reachedFrom(root)].filter(this.isKernel),
  );

  /** The launches in `root`, and the calls there that may lead to one. */
  readonly sitesIn = perNode((root: object): readonly Span[] => {
    const sites: Span[] = [];
    walk(root, (node) => {
      const leads = node.kind === 'call' && node.callee.kind === 'name' && this.leadsToKernel(node.callee.name);
      if (leads || node.kind === 'launch') sites.push(node.span);
    });
    return sites;
  });

  /** Those sites that are there for every run of the program: no template or `if constexpr` may drop them. */
  certainSitesIn(root: object): (Launch | Call)[] {
    const sites: (Launch | Call)[] = [];
    walk(root, (node) => {
      if (node.kind === 'launch') sites.push(node);
      if (node.kind === 'block')
        walk(
          node.handlers,
          (inner) => void (inner.kind === 'call' && this.kernelsFrom(inner.callee).length > 0 && sites.push(inner)),
        );
      return (
        !('template' in node && node.template) &&
        !(node.kind === 'if' && node.constexpr) &&
        !(node.kind === 'lambda' && node.fn.params.length > 0)
      );
    });
    return sites;
  }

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
