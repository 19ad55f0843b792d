import type { Span } from '../../../machine/span.ts';
import { type SyntaxNode, interned } from '../../../wasm-bridge/syntax-node.ts';
import type { Definition, Expr, Statement } from './ast.ts';

/** A part of the text that is not Python. The statement around it is left out. */
export class Unreadable extends Error {
  constructor(
    readonly node: SyntaxNode,
    message = 'this cannot be read as Python',
  ) {
    super(message);
  }
}

export function field(node: SyntaxNode, name: string): SyntaxNode | undefined {
  return node.children.find((child) => child.field === name);
}

export function required(node: SyntaxNode, name: string): SyntaxNode {
  const found = field(node, name);
  if (!found) throw new Unreadable(node);
  return found;
}

export function parts(node: SyntaxNode): SyntaxNode[] {
  return node.children.filter((child) => child.named);
}

export function has(node: SyntaxNode, type: string): boolean {
  return node.children.some((child) => child.type === type);
}

/** The functions of a file, by where each starts. One that has the same text at the same place needs no second reading. */
export type Functions = Map<string, { readonly text: string; readonly statements: Statement[] }>;

/** The text of one file, while its tree is turned into ours. */
export class Reader {
  readonly problems: { message: string; span: Span }[] = [];
  /** False once the grammar has accepted the whole text. */
  mayHaveFlaws = true;
  /** What has been seen in the function that is being read. */
  seen = { isGenerator: false, captures: [] as string[] };
  /** The class that is being read. Its name goes before each private one: `__x` is `_A__x`. */
  owner = '';
  /** Where the statements start that could not be read alone, and are hidden from the grammar. Each has its end. */
  readonly hidden = new Map<number, number>();
  readonly functions: Functions = new Map();
  private readonly starts = [0];
  private readonly names = new Map<string, string>();

  constructor(
    readonly source: string,
    readonly file: string,
    /** Those of the file's last version. */
    readonly earlier?: Functions,
  ) {
    for (let at = source.indexOf('\n'); at >= 0; at = source.indexOf('\n', at + 1)) this.starts.push(at + 1);
  }

  text({ start, end }: Pick<SyntaxNode, 'start' | 'end'>): string {
    return this.source.slice(start, end);
  }

  /** The text of an identifier, in the form that is quickest to look up. */
  name(node: SyntaxNode): string {
    const written = this.text(node);
    const isPrivate = this.owner !== '' && written.startsWith('__') && !written.endsWith('__');
    const text = isPrivate ? `_${this.owner}${written}` : written;
    let name = this.names.get(text);
    if (name === undefined) this.names.set(text, (name = interned(text)));
    return name;
  }

  capture(target: Expr): Expr {
    if (target.kind === 'name') this.seen.captures.push(target.name);
    return target;
  }

  /** Reads the body of a function. */
  inFunction(read: () => readonly Statement[]): Pick<Definition, 'body' | 'isGenerator' | 'captures'> {
    const { seen } = this;
    this.seen = { isGenerator: false, captures: [] };
    try {
      return { body: read(), ...this.seen };
    } finally {
      this.seen = seen;
    }
  }

  span({ start, end }: Pick<SyntaxNode, 'start' | 'end'>): Span {
    const { starts, file } = this;
    const line = this.lineAt(start);
    const endLine = end >= start && end < starts[line] ? line : this.lineAt(end);
    return { file, line, column: start - starts[line - 1] + 1, endLine, endColumn: end - starts[endLine - 1] + 1 };
  }

  private lineAt(index: number): number {
    let low = 1;
    let high = this.starts.length;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle - 1] <= index) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
