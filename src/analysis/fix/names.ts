import type {
  AliasDecl,
  Expr,
  FunctionDecl,
  StructDecl,
  TemplateParam,
  VariableDecl,
} from '../../languages/cpp/syntax/ast.ts';
import { type Node, bareType, walk } from '../../languages/cpp/syntax/walk.ts';
import type { Span } from '../../machine/span.ts';
import { type NodeOf, type Source, keyOf, push, startsBefore } from './source.ts';

export interface Declaration {
  readonly role: 'variable' | 'parameter' | 'alias' | 'template parameter' | 'enumerator';
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
  /** Absent for a type. */
  readonly type?: Expr;
  /** Its initialiser, its default, or the type that it stands for. */
  readonly value?: Expr;
  readonly variable?: VariableDecl;
  readonly alias?: AliasDecl;
  /** Absent at the top of a file or a namespace. */
  readonly scope?: Node;
  readonly uses: Expr[];
}

export type Call = NodeOf<'call' | 'launch'>;
type Mention = NodeOf<'name' | 'member'>;

const SCOPES: readonly Node['kind'][] = ['block', 'function', 'struct', 'loop', 'rangeLoop', 'if', 'switch'];

/**
 * Ties each use of a name to its declaration, also in code that the run did not reach. Where that would take the type
 * of an object, as in `x.a` or `Traits::a`, the use is tied to every member of that name.
 */
export class Names {
  readonly declarations: Declaration[] = [];
  private readonly byScope = new Map<Node | undefined, Map<string, Declaration[]>>();
  private readonly members = new Map<string, Declaration[]>();
  private readonly bySpan = new Map<string, Declaration>();
  private readonly byUse = new Map<Node, readonly Declaration[]>();
  private readonly functions = new Map<string, FunctionDecl[]>();
  private readonly structs = new Map<string, StructDecl[]>();
  private readonly mentions = new Map<string, Mention[]>();
  private readonly calls = new Map<FunctionDecl, Call[]>();

  constructor(private readonly source: Source) {
    for (const node of source.nodes) this.declare(node);
    for (const node of [...source.all('name'), ...source.all('member')]) {
      push(this.mentions, node.name, node);
      const found = this.resolve(node);
      for (const declaration of found) declaration.uses.push(node);
      if (found.length > 0) this.byUse.set(node, found);
    }
    for (const call of [...source.all('call'), ...source.all('launch')])
      for (const target of this.targetsOf(call)) push(this.calls, target, call);
  }

  private add(declared: Omit<Declaration, 'uses'>): void {
    const declaration = { ...declared, uses: [] };
    const { role, name, scope, span } = declaration;
    const named = this.byScope.get(scope) ?? new Map<string, Declaration[]>();
    this.declarations.push(declaration);
    this.byScope.set(scope, named);
    this.bySpan.set(`${name} ${keyOf(span)}`, declaration);
    push(named, name, declaration);
    if (scope?.kind === 'struct' && role !== 'template parameter') push(this.members, name, declaration);
  }

  private declare(node: Node): void {
    const outer = (): Node | undefined => this.source.ancestorsOf(node).find(({ kind }) => SCOPES.includes(kind));
    for (const { name, span, type, fallback } of ('template' in node && node.template) || [])
      if (name) this.add({ role: 'template parameter', name, span, type, value: fallback, scope: node });
    switch (node.kind) {
      case 'function':
        if (node.body) push(this.functions, node.name, node);
        for (const { name, span, type, fallback } of node.params)
          if (name) this.add({ role: 'parameter', name, span, type, value: fallback, scope: node });
        return;
      case 'struct':
        return node.name && node.members ? push(this.structs, node.name, node) : undefined;
      case 'variable': {
        const { name, nameSpan: span, type, init } = node;
        const value = init?.args.length === 1 ? init.args[0] : undefined;
        return this.add({ role: 'variable', name, span, type, value, variable: node, scope: outer() });
      }
      case 'alias':
        return this.add({
          role: 'alias',
          name: node.name,
          span: node.nameSpan,
          value: node.type,
          alias: node,
          scope: outer(),
        });
      case 'bindings':
        return node.names.forEach((named) => this.add({ role: 'variable', ...named, type: node.type, scope: outer() }));
      case 'enum':
        return node.members.forEach((member) => this.add({ role: 'enumerator', ...member, scope: outer() }));
    }
  }

  private resolve(use: Mention): readonly Declaration[] {
    const members = this.members.get(use.name) ?? [];
    if (use.kind === 'member') return members;
    const global = this.byScope.get(undefined)?.get(use.name) ?? [];
    if (use.scope || use.global) return [...global, ...members];
    for (const scope of this.source.ancestorsOf(use)) {
      const found = this.byScope
        .get(scope)
        ?.get(use.name)
        ?.findLast(
          ({ span }) => scope.kind === 'struct' || span.file !== use.span.file || !startsBefore(use.span, span),
        );
      if (found) return [found];
    }
    // A member of a base, or one named in a function that is defined outside its class.
    const isInClass = this.source
      .ancestorsOf(use)
      .some((node) => node.kind === 'struct' || (node.kind === 'function' && node.owner));
    return isInClass ? [...global, ...members] : global;
  }

  /** Undefined unless the use can mean only one. */
  of(use: Node): Declaration | undefined {
    const found = this.byUse.get(use);
    return found?.length === 1 ? found[0] : undefined;
  }

  meaningsOf(use: Node): readonly Declaration[] {
    return this.byUse.get(use) ?? [];
  }

  at({ name, span, nameSpan = span }: { name?: string; span: Span; nameSpan?: Span }): Declaration | undefined {
    return this.bySpan.get(`${name} ${keyOf(nameSpan)}`);
  }

  membersNamed(name: string): readonly Declaration[] {
    return this.members.get(name) ?? [];
  }

  mentionsOf(name: string): readonly Mention[] {
    return this.mentions.get(name) ?? [];
  }

  structsNamed(name: string): readonly StructDecl[] {
    return this.structs.get(name) ?? [];
  }

  functionsNamed(name: string): readonly FunctionDecl[] {
    return this.functions.get(name) ?? [];
  }

  /** The functions of that name, less those of namespaces that it cannot mean. If that leaves none, all of them. */
  private visibleAs(callee: Mention): readonly FunctionDecl[] {
    const named = this.functionsNamed(callee.name);
    if (named.length < 2 || callee.kind === 'member') return named;
    const spacesOf = (node: Node): string[] =>
      this.source.ancestorsOf(node).flatMap((above) => (above.kind === 'namespace' && above.name) || []);
    const open = [...spacesOf(callee), ...this.source.all('usingNamespace').map(({ target }) => target.name)];
    const isBrought = this.source.all('using').some(({ name }) => name === callee.name);
    const { scope } = callee;
    const visible = named.filter((fn) =>
      scope
        ? scope.kind === 'name' && spacesOf(fn).includes(scope.name)
        : isBrought || spacesOf(fn).every((space) => open.includes(space)),
    );
    return visible.length > 0 ? visible : named;
  }

  private functionsIn(callee: Expr, depth = 0): readonly FunctionDecl[] {
    if (callee.kind === 'lambda') return [callee.fn];
    if (callee.kind === 'unary') return this.functionsIn(callee.operand, depth);
    if (callee.kind !== 'name' && callee.kind !== 'member') return [];
    const held = callee.kind === 'name' ? this.of(callee) : undefined;
    if (!held) return this.visibleAs(callee);
    return held.role === 'variable' && held.value && depth < 4 ? this.functionsIn(held.value, depth + 1) : [];
  }

  /** The functions of the program that the call may mean. */
  targetsOf({ kind, callee, args }: Call): readonly FunctionDecl[] {
    const mayTake = ({ params, variadic }: FunctionDecl): boolean =>
      params.length >= args.length || variadic || params.some(({ pack }) => pack);
    return this.functionsIn(callee).filter((fn) => mayTake(fn) && isKernel(fn) === (kind === 'launch'));
  }

  /** Whether the node is what a call calls, and so no way for a function to reach callers that are not known. */
  isCallee(node: Node): boolean {
    const parent = this.source.parentOf(node);
    return parent?.kind === 'call' && parent.callee === node;
  }

  callsOf(fn: FunctionDecl): readonly Call[] {
    return this.calls.get(fn) ?? [];
  }

  /** The parameters that an argument of a call may become. */
  parametersFor(call: Call, argument: Node): Declaration[] {
    const position = call.args.findIndex((arg) => arg === argument);
    return this.targetsOf(call).flatMap(({ params }) => {
      const param = params[position] ?? params.find(({ pack }) => pack);
      return (param && this.at(param)) ?? [];
    });
  }

  /** What the calls of a function give one of its template parameters, or else its default. */
  argumentsFor({ role, scope, name, value }: Declaration): (Expr | undefined)[] {
    if (role !== 'template parameter' || scope?.kind !== 'function') return [];
    const position = (scope.template ?? []).findIndex((param) => param.name === name);
    return this.callsOf(scope).map(({ callee }) => ('args' in callee && callee.args?.[position]) || value);
  }

  /** The heads of the templates that a name with arguments may mean. */
  templatesOf(use: Mention): (readonly TemplateParam[])[] {
    const declared = this.meaningsOf(use).flatMap(({ variable, alias }) => variable ?? alias ?? []);
    return [...this.functionsNamed(use.name), ...this.structsNamed(use.name), ...declared].flatMap(({ template }) =>
      template ? [template] : [],
    );
  }

  /** The nodes that an expression is made of, through the initialisers and aliases that define its names. */
  ingredientsOf(root: Node): ReadonlySet<Node> {
    const [found, roots] = [new Set<Node>(), new Set<Node>([root])];
    for (const next of roots) {
      walk(next, (node) => {
        found.add(node);
        for (const { role, value, type } of this.meaningsOf(node)) {
          if (value && role !== 'template parameter') roots.add(value);
          else if (type && bareType(type).kind === 'name') roots.add(type);
        }
      });
    }
    return found;
  }

  mentionedBy(root: Node): ReadonlySet<string> {
    return new Set([...this.ingredientsOf(root)].flatMap((node) => (node.kind === 'name' ? node.name : [])));
  }

  /** Whether anything but its initialiser may give the variable a value. */
  isChanged({ uses }: Declaration): boolean {
    return uses.some((use) => this.changeOf(use) !== undefined);
  }

  /** The node that may write to the variable at this use. Of the libraries, CUB's methods give results by reference. */
  changeOf(use: Expr): Node | undefined {
    const parent = this.source.parentOf(use);
    const isWritable = (type: Expr | undefined): boolean => type?.kind === 'reference' && type.of.kind !== 'const';
    const writes =
      parent?.kind === 'increment' ||
      (parent?.kind === 'assign' && parent.target === use) ||
      (parent?.kind === 'unary' && parent.op === '&') ||
      (parent?.kind === 'asm' && parent.outputs.some(({ value }) => value === use)) ||
      ((parent?.kind === 'variable' || parent?.kind === 'cast') && parent.type !== use && isWritable(parent.type)) ||
      (parent?.kind === 'call' &&
        parent.callee !== use &&
        ((parent.callee.kind === 'name' && /^(swap|tie)$/.test(parent.callee.name)) ||
          (parent.callee.kind === 'member' &&
            /^[A-Z]/.test(parent.callee.name) &&
            this.targetsOf(parent).length === 0) ||
          this.parametersFor(parent, use).some(({ type }) => isWritable(type))));
    return writes ? parent : undefined;
  }

  /** The kernels whose code may come to the node. */
  kernelsReaching(node: Node): FunctionDecl[] {
    const start = node.kind === 'function' ? node : this.source.functionOf(node);
    const reached = new Set(start ? [start] : []);
    for (const fn of reached) {
      for (const call of isKernel(fn) ? [] : this.callsOf(fn)) {
        const caller = this.source.functionOf(call);
        if (caller) reached.add(caller);
      }
    }
    return [...reached].filter(isKernel);
  }

  /** The function with all that it may call. */
  reachedFrom(start: FunctionDecl): Set<FunctionDecl> {
    const reached = new Set([start]);
    for (const { body } of reached)
      walk(body, (node) => void (node.kind === 'call' && this.targetsOf(node).forEach((fn) => reached.add(fn))));
    return reached;
  }
}

export function isKernel({ specifiers }: FunctionDecl): boolean {
  return specifiers.includes('__global__');
}

export function isShared({ variable }: Declaration): boolean {
  return variable?.specifiers.includes('__shared__') === true;
}

export function isExtern({ variable }: Declaration): boolean {
  return variable?.specifiers.includes('extern') === true;
}
