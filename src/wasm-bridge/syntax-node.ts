import type { Language, TreeCursor } from 'web-tree-sitter';

/** A node of tree-sitter's concrete tree, as plain data. `start` and `end` index the text. */
export interface SyntaxNode {
  readonly type: string;
  /** False for keywords and punctuation. */
  readonly named: boolean;
  readonly field: string | null;
  readonly start: number;
  readonly end: number;
  readonly children: readonly SyntaxNode[];
  /** Set for a token that the text lacks, and that the parser supplied in order to go on. */
  readonly missing: boolean;
}

export interface SyntaxTree extends SyntaxNode {
  /** Whether any node is an `ERROR` or is missing. */
  readonly hasError: boolean;
}

/** Gives a copy that is at hand of the statement at the cursor, which starts at `start` with `room` levels left. */
export type Reuse = (cursor: TreeCursor, start: number, room: number) => SyntaxNode | undefined;

/** Undefined if the tree below the cursor has more than `room` levels. */
export type Copy = (cursor: TreeCursor, room: number, reuse?: Reuse) => SyntaxNode | undefined;

const LEAF: readonly SyntaxNode[] = [];

/** The engine keeps one copy of each property's key, and compares those by address. Other strings it compares by letter. */
export function interned(text: string): string {
  return Object.keys({ [text]: 0 })[0];
}

export const isStatement = (type: string): boolean => /_(statement|definition)$/.test(type);

/** Each call into WebAssembly costs more than the node that it gives, so the tree is copied out in one walk. */
export function copier(language: Language): Copy {
  const fields = language.fields.map((name) => name && interned(name));
  const kinds: { type: string; named: boolean; isLeaf: boolean; isWhole: boolean }[] = [];
  return function copy(cursor, room, reuse): SyntaxNode | undefined {
    const id = cursor.nodeTypeId;
    if (!kinds[id]) {
      const [type, named] = [interned(cursor.nodeType), cursor.nodeIsNamed];
      const isLeaf = named ? /^(identifier|integer|float|comment|string_(start|end))$/.test(type) : !type.includes(' ');
      kinds[id] = { type, named, isLeaf, isWhole: isStatement(type) };
    }
    const { type, named, isLeaf, isWhole } = kinds[id];
    const field = named ? fields[cursor.currentFieldId] : null;
    const start = cursor.startIndex;
    const known = isWhole ? reuse?.(cursor, start, room) : undefined;
    if (known?.type === type && known.field === field) return known;
    if (isLeaf || !cursor.gotoFirstChild()) {
      const end = cursor.endIndex;
      return { type, named, field, start, end, children: LEAF, missing: start === end && cursor.nodeIsMissing };
    }
    const children: SyntaxNode[] = [];
    do {
      const child = room > 0 ? copy(cursor, room - 1, reuse) : undefined;
      if (!child) return undefined;
      if (child.type !== 'comment' && child.type !== 'line_continuation') children.push(child);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return { type, named, field, start, end: cursor.endIndex, children, missing: false };
  };
}

export function shifted({ type, named, field, start, end, children, missing }: SyntaxNode, by: number): SyntaxNode {
  const moved = children === LEAF ? LEAF : children.map((child) => shifted(child, by));
  return { type, named, field, start: start + by, end: end + by, children: moved, missing };
}
