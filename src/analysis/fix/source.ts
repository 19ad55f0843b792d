import type { Statement, TranslationUnit } from '../../languages/cpp/syntax/ast.ts';
import { lex } from '../../languages/cpp/syntax/lexer.ts';
import { type Token, cover } from '../../languages/cpp/syntax/token.ts';
import type { Node } from '../../languages/cpp/syntax/walk.ts';
import { type Span, encloses } from '../../machine/span.ts';
import { lineStarts, offsetsOf } from './edits.ts';

export type NodeOf<K extends Node['kind']> = Node & { readonly kind: K };

export function keyOf({ file, line, column, endLine, endColumn }: Span): string {
  return `${line}:${column}-${endLine}:${endColumn} ${file}`;
}

export function startsBefore(a: Span, b: Span): boolean {
  return a.line < b.line || (a.line === b.line && a.column < b.column);
}

export function push<K, T>(map: Map<K, T[]>, key: K, item: T): void {
  const listed = map.get(key);
  if (listed) listed.push(item);
  else map.set(key, [item]);
}

/** Whether the tokens are one pair of parentheses with what they hold. */
export function isParenthesised(tokens: readonly Token[]): boolean {
  let depth = 0;
  const closing = tokens.findIndex(({ text }) => (depth += Number(text === '(') - Number(text === ')')) === 0);
  return tokens.length > 2 && closing === tokens.length - 1;
}

/** One file as typed: with the bodies of macros, and the branches that `#if` leaves out. */
export class SourceFile {
  readonly newline: string;
  private readonly starts: readonly number[];
  private lexed: readonly Token[] | undefined;

  constructor(
    readonly name: string,
    readonly text: string,
  ) {
    this.newline = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
    this.starts = lineStarts(text);
  }

  get tokens(): readonly Token[] {
    return (this.lexed ??= lex(this.text, this.name, []));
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

  textOf(span: Span): string {
    return this.text.slice(...offsetsOf(this.starts, span));
  }

  lineText(line: number): string {
    return this.text.slice(this.starts[line - 1], this.starts[line]);
  }
}

/** The files of a program and their C++ syntax, with the ways up the tree and from a span to its node. */
export class Source {
  /** In source order, parents first. */
  readonly nodes: Node[] = [];
  private readonly files = new Map<string, SourceFile>();
  private readonly parents = new Map<Node, Node>();
  private readonly byLine = new Map<string, Map<number, Node[]>>();
  private readonly byKind = new Map<string, Node[]>();

  constructor(
    readonly body: readonly Statement[],
    readonly mainFile: string,
    readonly texts: ReadonlyMap<string, string>,
    readonly macros?: TranslationUnit['macros'],
  ) {
    const pending: [unknown, Node | undefined][] = [[body, undefined]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [value, parent] = next;
      if (typeof value !== 'object' || value === null || 'endColumn' in value) continue;
      const node = 'kind' in value ? (value as Node) : undefined;
      if (node) this.add(node, parent);
      for (const child of Object.values(value).reverse()) pending.push([child, node ?? parent]);
    }
  }

  private add(node: Node, parent: Node | undefined): void {
    this.nodes.push(node);
    if (parent) this.parents.set(node, parent);
    const lines = this.byLine.get(node.span.file) ?? new Map<number, Node[]>();
    this.byLine.set(node.span.file, lines);
    push(lines, node.span.line, node);
    push(this.byKind, node.kind, node);
  }

  file(name: string): SourceFile {
    const file = this.files.get(name) ?? new SourceFile(name, this.texts.get(name) ?? '');
    this.files.set(name, file);
    return file;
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

  /** The named function around the node, which for code in a lambda is the one around that. */
  functionOf(node: Node): NodeOf<'function'> | undefined {
    return this.ancestorsOf(node).findLast((above) => above.kind === 'function');
  }

  /** The nodes that start where the span does, outermost first. */
  nodesFrom(span: Span): readonly Node[] {
    return (this.byLine.get(span.file)?.get(span.line) ?? []).filter((node) => node.span.column === span.column);
  }

  /** Outermost first. All nodes from the body of a macro have the span of its use. */
  nodesAt(span: Span): readonly Node[] {
    return this.nodesFrom(span).filter(
      (node) => node.span.endLine === span.endLine && node.span.endColumn === span.endColumn,
    );
  }

  all<K extends Node['kind']>(kind: K): readonly NodeOf<K>[] {
    return (this.byKind.get(kind) ?? []) as NodeOf<K>[];
  }

  textOf(span: Span): string {
    return this.file(span.file).textOf(span);
  }

  tokensIn(span: Span): readonly Token[] {
    const file = this.file(span.file);
    const first = file.tokenAt(span);
    let end = first;
    while (file.tokens[end].kind !== 'end' && encloses(span, file.tokens[end])) end++;
    return file.tokens.slice(first, end);
  }

  /** The tokens on either side of the span. */
  around(span: Span): readonly [before: Token | undefined, after: Token | undefined] {
    const file = this.file(span.file);
    const first = file.tokenAt(span);
    return [file.tokens[first - 1], file.tokens[first + this.tokensIn(span).length]];
  }

  /** Whether the node's text stands for it alone, as the use of a macro that gives more than the node does not. */
  isAlone(node: Node): boolean {
    return (
      this.texts.has(node.span.file) &&
      this.tokensIn(node.span)
        .flatMap((token) => this.nodesFrom(token))
        .every((other) => other === node || !encloses(node.span, other.span) || this.ancestorsOf(other).includes(node))
    );
  }

  /** Parentheses leave no node, so a span may lack those that open its first part or close its last. */
  balanced(span: Span): Span {
    const { tokens } = this.file(span.file);
    const inside = this.tokensIn(span);
    let [depth, lowest] = [0, 0];
    for (const { text } of inside) lowest = Math.min(lowest, (depth += Number(text === '(') - Number(text === ')')));
    const first = this.file(span.file).tokenAt(span);
    return cover(tokens[first + lowest], tokens[first + inside.length - 1 + depth - lowest]);
  }

  /** What is typed between the brackets that end the span. A node's own span may begin inside the use of a macro. */
  insideLastBrackets(span: Span): Span | undefined {
    if (!this.textOf(span).endsWith(']')) return undefined;
    const file = this.file(span.file);
    const { tokens } = file;
    const closing = file.tokenAt({ ...span, line: span.endLine, column: span.endColumn - 1 });
    for (let at = closing, depth = 0; at >= 0; at--) {
      depth += Number(tokens[at].text === ']') - Number(tokens[at].text === '[');
      if (depth === 0) return cover(tokens[at + 1], tokens[closing - 1]);
    }
    return undefined;
  }

  /** `line 7`, or `line 7 of tile.h`. */
  placeOf({ file, line }: Span): string {
    return file === this.mainFile ? `line ${line}` : `line ${line} of ${file.replace(/.*[\\/]/, '')}`;
  }

  /** The text of an expression, in parentheses unless it binds as tightly as a name. */
  operand(node: Node): string {
    const text = this.textOf(node.span);
    return ['name', 'member', 'integer', 'call', 'index', 'sizeof'].includes(node.kind) || this.isEnclosed(text)
      ? text
      : `(${text})`;
  }

  /** Whether it is a macro that has parentheses of its own, which no -D can take away. */
  private isEnclosed(name: string): boolean {
    const body = this.macros?.defined.get(name)?.body;
    return body !== undefined && isParenthesised(body) && !this.macros?.unset.some(({ text }) => text === name);
  }
}

/** The last name of what is called: `f` of `ns::f(x)` and of `t.f(x)`. */
export function calleeName({ callee }: NodeOf<'call' | 'launch'>): string {
  return callee.kind === 'name' || callee.kind === 'member' ? callee.name : '';
}

export function isZero(node: Node | undefined): boolean {
  return node?.kind === 'integer' && node.value === 0n;
}
