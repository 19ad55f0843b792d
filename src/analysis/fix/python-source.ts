import { pythonParser } from '../../entries/python/demand.ts';
import type { Definition, Expr, Of, Statement } from '../../languages/python/syntax/ast.ts';
import type { Span } from '../../machine/span.ts';
import { keyOf, push } from './source.ts';

export type PythonNode = Expr | Statement;
export type PythonCall = Of<'call'>;

const PARAMETER_KINDS: readonly unknown[] = ['positional', 'either', 'keyword', 'rest', 'keywords'];

export const pythonCallee = ({ callee }: PythonCall): string => ('name' in callee ? callee.name : '');

export const argumentOf = ({ args, keywords }: PythonCall, at: number, name: string): Expr | undefined =>
  keywords.find((keyword) => keyword.name === name)?.value ?? args.at(at);

/** Whether it is something of `cute` or `cutlass`, or a call of that. */
function isOfLibrary(node: Expr): boolean {
  const rootOf = (part: Expr): string =>
    part.kind === 'attribute' ? rootOf(part.object) : part.kind === 'name' ? part.name : '';
  const named = node.kind === 'call' ? node.callee : node;
  return named.kind === 'attribute' && ['cute', 'cutlass'].includes(rootOf(named));
}

/** The syntax of some Python files, with the ways up the tree and from a name to its uses. */
export class PythonSource {
  private readonly parents = new Map<PythonNode, PythonNode>();
  private readonly calls = new Map<string, PythonCall>();
  private readonly callsByName = new Map<string, PythonCall[]>();
  private readonly mentions = new Map<string, Of<'name' | 'attribute'>[]>();
  private readonly definitions = new Map<string, Of<'def'>[]>();

  constructor(private readonly texts: ReadonlyMap<string, string>) {
    for (const [file, text] of texts) this.visit(pythonParser.get()(text, file, true).body, undefined);
  }

  private visit(value: unknown, parent: PythonNode | undefined): void {
    if (typeof value !== 'object' || value === null) return;
    const node = 'kind' in value && !PARAMETER_KINDS.includes(value.kind) ? (value as PythonNode) : undefined;
    if (node && parent) this.parents.set(node, parent);
    if (node?.kind === 'constant') return;
    if (node?.kind === 'name' || node?.kind === 'attribute') push(this.mentions, `${node.kind} ${node.name}`, node);
    if (node?.kind === 'def') push(this.definitions, this.calledAs(node), node);
    if (node?.kind === 'call') {
      this.calls.set(keyOf(node.span), node);
      push(this.callsByName, pythonCallee(node), node);
    }
    for (const [key, child] of Object.entries(value)) if (key !== 'span') this.visit(child, node ?? parent);
  }

  private calledAs(fn: Of<'def'>): string {
    const owner = this.parents.get(fn);
    return fn.definition.name === '__init__' && owner?.kind === 'class' ? owner.name : fn.definition.name;
  }

  /** How a file spells `cutlass.cute`. */
  cuteIn(file: string): string {
    return (
      /^\s*import (cutlass\.cute)(?: as (\w+))?\s*$/m.exec(this.texts.get(file) ?? '')?.findLast(Boolean) ?? 'cute'
    );
  }

  parentOf(node: PythonNode): PythonNode | undefined {
    return this.parents.get(node);
  }

  /** The functions around the node, innermost first. */
  functionsOf(node: PythonNode): Of<'def'>[] {
    const parent = this.parents.get(node);
    return !parent ? [] : parent.kind === 'def' ? [parent, ...this.functionsOf(parent)] : this.functionsOf(parent);
  }

  callAt(span: Span): PythonCall | undefined {
    return this.calls.get(keyOf(span));
  }

  callsOf(fn: Of<'def'>): readonly PythonCall[] {
    return this.callsByName.get(this.calledAs(fn)) ?? [];
  }

  /** A method is any function of its name. What `cute` or `cutlass` has is none of ours. */
  targetsOf(call: PythonCall): readonly Of<'def'>[] {
    return isOfLibrary(call) ? [] : (this.definitions.get(pythonCallee(call)) ?? []);
  }

  /** The parameter that an argument becomes. */
  parameterFor(call: PythonCall, argument: PythonNode, { params }: Definition): string | undefined {
    const keyword = call.keywords.find(({ value }) => value === argument);
    if (keyword) return params.find(({ name }) => name === keyword.name)?.name;
    const position = call.args.findIndex((arg) => arg === argument) + Number(['self', 'cls'].includes(params[0]?.name));
    return params[position]?.kind === 'rest' ? undefined : params[position]?.name;
  }

  private isTarget(node: PythonNode): boolean {
    const parent = this.parents.get(node);
    if (parent?.kind === 'tuple' || parent?.kind === 'list') return this.isTarget(parent);
    if (parent?.kind === 'for') return parent.target === node;
    return parent?.kind === 'assign' && (parent.targets as readonly PythonNode[]).includes(node);
  }

  /** The reads of a variable of the function, or of the module. */
  readsOf(name: string, fn: Of<'def'> | undefined): Expr[] {
    const named = this.mentions.get(`name ${name}`) ?? [];
    return named.filter((node) => !this.isTarget(node) && (!fn || this.functionsOf(node).includes(fn)));
  }

  /** The reads of an attribute of this name, of any object. */
  attributeReads(name: string): Expr[] {
    return (this.mentions.get(`attribute ${name}`) ?? []).filter((node) => !this.isTarget(node));
  }

  /** The values that are assigned to a name where it is read: in the functions around it, or else in its module. */
  valuesOf(use: Of<'name'>): Expr[] | undefined {
    const assignments = (this.mentions.get(`name ${use.name}`) ?? []).filter(
      (node) => this.isTarget(node) && node.span.file === use.span.file,
    );
    for (const fn of [...this.functionsOf(use), undefined]) {
      if (fn?.definition.params.some(({ name }) => name === use.name)) return undefined;
      const own = assignments.filter((node) => this.functionsOf(node).at(0) === fn);
      if (own.length === 0) continue;
      return own.flatMap((node) => {
        let statement = this.parents.get(node);
        while (statement && statement.kind !== 'assign' && statement.kind !== 'for')
          statement = this.parents.get(statement);
        return statement?.kind === 'for' ? statement.items : (statement?.value ?? []);
      });
    }
    return [];
  }

  /** Whether `test` holds for a part of the expression, or of what its names are assigned. It answers undefined to look inside. */
  private restsOn(root: Expr, test: (node: Expr) => boolean | undefined): boolean {
    const seen = new Set<Expr>();
    const inner = (value: unknown): boolean => {
      if (typeof value !== 'object' || value === null) return false;
      const node = 'kind' in value ? (value as Expr) : undefined;
      if (node && (node.kind === 'constant' || seen.has(node))) return false;
      if (node) seen.add(node);
      const parts = (): unknown[] =>
        node?.kind === 'name'
          ? (this.valuesOf(node) ?? [])
          : Object.entries(value).flatMap(([key, child]) => (key === 'span' ? [] : [child]));
      return (node && test(node)) ?? parts().some(inner);
    };
    return inner(root);
  }

  /** Whether the expression rests on a parameter, or on what the module reads or computes, as from the command line. */
  isGeneric(root: Expr): boolean {
    return this.restsOn(root, (node) => {
      const isRead = node.kind === 'call' || node.kind === 'attribute' || node.kind === 'subscript';
      const isInput = isRead && this.functionsOf(node).length === 0 && !isOfLibrary(node);
      return isInput || (node.kind === 'name' && !this.valuesOf(node)) || undefined;
    });
  }

  /** Whether another block, other data or another number as an argument may give the expression another value. */
  restsOnInput(root: Expr): boolean {
    return this.restsOn(root, (node) => {
      if (node.kind === 'call' && /^(block|cluster)_idx/.test(pythonCallee(node))) return true;
      // What the module computes is the same for the whole launch, and so is a shape or an attribute.
      if (this.functionsOf(node).length === 0) return false;
      if (node.kind === 'attribute') return this.parentOf(node)?.kind === 'call' ? undefined : false;
      if (node.kind !== 'name' || this.valuesOf(node)) return undefined;
      const params = this.functionsOf(node).flatMap(({ definition }) => definition.params);
      const type = params.find(({ name }) => name === node.name)?.annotation;
      const isConstant = (part: Expr): true | undefined => ('name' in part && part.name === 'Constexpr') || undefined;
      return !(type && this.restsOn(type, isConstant));
    });
  }
}
