import type { Expr, FunctionDecl, VariableDecl } from '../../languages/cpp/syntax/ast.ts';
import { type Node, mentionedNames } from '../../languages/cpp/syntax/walk.ts';
import type { Span } from '../../machine/span.ts';
import type { Trace } from '../../machine/trace.ts';
import type { Value } from '../../machine/value.ts';
import { type NodeOf, type Source, calleeName, keyOf, startsBefore } from './source.ts';

/** A variable, a field or a parameter. */
export interface Declaration {
  readonly name: string;
  /** Of the name. */
  readonly span: Span;
  readonly type: Expr;
  readonly variable?: VariableDecl;
  /** Absent at the top of a file or a namespace. */
  readonly scope?: Node;
  readonly uses: Expr[];
}

const SCOPES: readonly Node['kind'][] = ['block', 'function', 'struct', 'loop', 'rangeLoop', 'if', 'switch'];

function push<T>(map: Map<string, T[]>, key: string, item: T): void {
  const listed = map.get(key);
  if (listed) listed.push(item);
  else map.set(key, [item]);
}

/** Ties each use of a name to its declaration, also in code that the run did not reach, and to the values it had. */
export class Names {
  readonly declarations: Declaration[] = [];
  private readonly byName = new Map<string, Declaration[]>();
  private readonly byUse = new Map<Node, Declaration>();
  private readonly functions = new Map<string, FunctionDecl[]>();
  private readonly values = new Map<string, Value[]>();

  constructor(
    private readonly source: Source,
    trace: Trace,
  ) {
    for (const node of source.nodes) this.declare(node);
    for (const node of source.nodes) {
      if (node.kind !== 'name' && node.kind !== 'member') continue;
      for (const declaration of this.resolve(node)) {
        declaration.uses.push(node);
        this.byUse.set(node, declaration);
      }
    }
    for (const { span, samples } of trace.bindings)
      for (const { value } of samples) push(this.values, keyOf(span), value);
  }

  private declare(node: Node): void {
    const add = (declared: Omit<Declaration, 'uses'>): void => {
      const declaration = { ...declared, uses: [] };
      this.declarations.push(declaration);
      push(this.byName, declaration.name, declaration);
    };
    if (node.kind === 'function' && node.body) {
      push(this.functions, node.name, node);
      for (const { name, span, type } of node.params) if (name) add({ name, span, type, scope: node });
    }
    if (node.kind !== 'variable' && node.kind !== 'bindings') return;
    const scope = this.source.ancestorsOf(node).find(({ kind }) => SCOPES.includes(kind));
    if (node.kind === 'variable') add({ name: node.name, span: node.nameSpan, type: node.type, variable: node, scope });
    else for (const { name, span } of node.names) add({ name, span, type: node.type, scope });
  }

  /** The type of an object is not worked out, so `x.a` counts as a use of every field called `a`. */
  private resolve(use: NodeOf<'name' | 'member'>): Declaration[] {
    const named = this.byName.get(use.name);
    if (!named) return [];
    if (use.kind === 'member') return named.filter(({ scope }) => scope?.kind === 'struct');
    for (const scope of [...(use.scope || use.global ? [] : this.source.ancestorsOf(use)), undefined]) {
      const found = named.findLast(
        ({ scope: own, span }) =>
          own === scope && (scope?.kind === 'struct' || span.file !== use.span.file || !startsBefore(use.span, span)),
      );
      if (found) return [found];
    }
    return [];
  }

  of(use: Node): Declaration | undefined {
    return this.byUse.get(use);
  }

  at(span: Span): Declaration | undefined {
    return this.declarations.find((declaration) => keyOf(declaration.span) === keyOf(span));
  }

  /** Empty if the run never came to the declaration. */
  valuesOf({ span }: Declaration): readonly Value[] {
    return this.values.get(keyOf(span)) ?? [];
  }

  /** The functions of this text that the call may mean. */
  targetsOf(call: NodeOf<'call'>): readonly FunctionDecl[] {
    const held = this.of(call.callee)?.variable?.init?.args[0];
    return held?.kind === 'lambda' ? [held.fn] : (this.functions.get(calleeName(call)) ?? []);
  }

  /** The names that an expression is made of, through the initialisers and aliases that define them. */
  ingredientsOf(node: Node): ReadonlySet<string> {
    const found = new Set(mentionedNames(node));
    const aliases = this.source.all('alias');
    for (const name of found) {
      const inits = (this.byName.get(name) ?? []).map(({ variable }) => variable?.init);
      const types = aliases.filter((alias) => alias.name === name).map(({ type }) => type);
      for (const more of mentionedNames([inits, types])) found.add(more);
    }
    return found;
  }

  callsOf(fn: FunctionDecl): NodeOf<'call'>[] {
    return this.source.all('call').filter((call) => this.targetsOf(call).includes(fn));
  }

  /** The parameters that an argument of a call may become. */
  parametersFor(call: NodeOf<'call'>, argument: Node): Declaration[] {
    const position = call.args.findIndex((arg) => arg === argument);
    return this.targetsOf(call).flatMap(({ params }) => {
      const param = params[position] ?? params.find(({ pack }) => pack);
      return (param && this.at(param.span)) ?? [];
    });
  }
}
