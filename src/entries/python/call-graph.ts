import { perNode, walk } from '../../languages/cpp/syntax/walk.ts';
import { within } from '../../languages/python/syntax/assigned.ts';
import type { Expr, Program, Statement } from '../../languages/python/syntax/ast.ts';
import { NameGraph } from '../search/name-graph.ts';
import { lastName } from './entry.ts';

/** The names in some code, with those of the methods that it calls. */
const namesIn = perNode((code: object): ReadonlySet<string> => {
  const names = new Set<string>();
  walk<Expr>(code, (node) => {
    if (node.kind === 'name' || node.kind === 'call') names.add(lastName(node));
  });
  return names;
});

function declarationsIn(body: readonly Statement[], found = new Map<string, Statement[]>()): Map<string, Statement[]> {
  for (const node of body) {
    const name = node.kind === 'def' ? node.definition.name : node.kind === 'class' ? node.name : undefined;
    // Python calls such a method by itself, and its class stands for it.
    if (name !== undefined && !name.startsWith('__')) found.set(name, [...(found.get(name) ?? []), node]);
    declarationsIn(
      node.kind === 'def' ? node.definition.body : node.kind === 'class' ? node.body : within(node),
      found,
    );
  }
  return found;
}

/** Every launch ends in a call of `launch`, so that name stands for the kernels. */
export class CallGraph extends NameGraph<Statement> {
  constructor(private readonly program: Program) {
    super(declarationsIn(program.body), namesIn, (name) => name === 'launch');
  }

  /** Whether the code calls a function that may launch, or passes one on. Making an object launches nothing. */
  readonly mayLaunch = perNode((code: readonly Statement[]): boolean => {
    let found = false;
    walk<Expr | Statement>(code, (node) => {
      if (node.kind === 'call') {
        const { callee, args, keywords } = node;
        const isClass = callee.kind !== 'call' && this.declarations.get(lastName(callee))?.[0].kind === 'class';
        const names = [...(isClass ? [] : [lastName(callee)]), ...namesIn(args), ...namesIn(keywords)];
        found ||= names.some((name) => this.leadsToKernel(name));
      }
      return !found && node.kind !== 'def' && node.kind !== 'class';
    });
    return found;
  });

  isNamed(name: string): boolean {
    return namesIn(this.program).has(name);
  }

  /** The `except` arms that may launch. */
  get handlers(): (readonly Statement[])[] {
    const arms: (readonly Statement[])[] = [];
    walk<Statement>(
      this.program,
      (node) => void (node.kind === 'try' && arms.push(...node.handlers.map(({ body }) => body))),
    );
    return arms.filter(this.mayLaunch);
  }
}
