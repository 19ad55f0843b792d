import type { Statement } from '../../languages/cpp/syntax/ast.ts';
import { lex } from '../../languages/cpp/syntax/lexer.ts';
import { type Token, cover } from '../../languages/cpp/syntax/token.ts';
import type { Node } from '../../languages/cpp/syntax/walk.ts';
import type { Span } from '../../machine/span.ts';
import { lineStarts, offsetsOf } from './edits.ts';

export type NodeOf<K extends Node['kind']> = Node & { readonly kind: K };

export function keyOf({ file, line, column, endLine, endColumn }: Span): string {
  return `${line}:${column}-${endLine}:${endColumn} ${file}`;
}

export function startsBefore(a: Span, b: Span): boolean {
  return a.line < b.line || (a.line === b.line && a.column < b.column);
}

/** The syntax of a program, with the ways up the tree and from a span to its node. Only `file` can be edited. */
export class Source {
  /** In source order, parents first. */
  readonly nodes: Node[] = [];
  /** Of the file as typed: with the bodies of macros, and the branches that `#if` leaves out. */
  readonly tokens: readonly Token[];
  readonly newline: string;
  private readonly parents = new Map<Node, Node>();
  private readonly bySpan = new Map<string, Node[]>();
  private readonly starts: readonly number[];

  constructor(
    readonly body: readonly Statement[],
    readonly file: string,
    readonly text: string,
    readonly arch: number,
  ) {
    this.tokens = lex(text, file, []);
    this.newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    this.starts = lineStarts(text);
    const pending: [unknown, Node | undefined][] = [[this.body, undefined]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [value, parent] = next;
      if (typeof value !== 'object' || value === null) continue;
      const node = 'kind' in value ? (value as Node) : undefined;
      if (node) this.add(node, parent);
      for (const [key, child] of Object.entries(value).reverse())
        if (key !== 'span' && key !== 'nameSpan') pending.push([child, node ?? parent]);
    }
  }

  private add(node: Node, parent: Node | undefined): void {
    this.nodes.push(node);
    if (parent) this.parents.set(node, parent);
    const key = keyOf(node.span);
    const here = this.bySpan.get(key);
    if (here) here.push(node);
    else this.bySpan.set(key, [node]);
  }

  parentOf(node: Node): Node | undefined {
    return this.parents.get(node);
  }

  /** Innermost first. */
  ancestorsOf(node: Node): Node[] {
    const found: Node[] = [];
    for (let above = this.parentOf(node); above; above = this.parentOf(above)) found.push(above);
    return found;
  }

  /** Outermost first. All nodes from the body of a macro have the span of its use. */
  nodesAt(span: Span): readonly Node[] {
    return this.bySpan.get(keyOf(span)) ?? [];
  }

  all<K extends Node['kind']>(kind: K): NodeOf<K>[] {
    return this.nodes.filter((node): node is NodeOf<K> => node.kind === kind);
  }

  /** Empty for a span in another file. */
  textOf(span: Span): string {
    return span.file === this.file ? this.text.slice(...offsetsOf(this.starts, span)) : '';
  }

  /** The index of the first token that does not start before the span. */
  tokenAt(span: Span): number {
    let [low, high] = [0, this.tokens.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (startsBefore(this.tokens[middle], span)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** What is typed between the brackets that end the span. A node's own span may begin inside the use of a macro. */
  insideLastBrackets(span: Span): Span | undefined {
    if (!this.textOf(span).endsWith(']')) return undefined;
    const { tokens } = this;
    const closing = this.tokenAt({ ...span, line: span.endLine, column: span.endColumn - 1 });
    for (let at = closing, depth = 0; at >= 0; at--) {
      depth += Number(tokens[at].text === ']') - Number(tokens[at].text === '[');
      if (depth === 0) return cover(tokens[at + 1], tokens[closing - 1]);
    }
    return undefined;
  }

  lineText(line: number): string {
    return this.text.slice(this.starts[line - 1], this.starts[line]);
  }

  /** `line 7`, or `line 7 of tile.h`. */
  placeOf({ file, line }: Span): string {
    return file === this.file ? `line ${line}` : `line ${line} of ${file}`;
  }

  /** The text of an expression, in parentheses unless it binds as tightly as a name. */
  operand(node: Node): string {
    const text = this.textOf(node.span);
    return ['name', 'member', 'integer', 'call', 'index', 'sizeof'].includes(node.kind) ? text : `(${text})`;
  }
}

/** The last name of what is called: `f` of `ns::f(x)` and of `t.f(x)`. */
export function calleeName({ callee }: NodeOf<'call' | 'launch'>): string {
  return callee.kind === 'name' || callee.kind === 'member' ? callee.name : '';
}

export function isZero(node: Node | undefined): boolean {
  return node?.kind === 'integer' && node.value === 0n;
}
