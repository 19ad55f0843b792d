import { Language, Parser, type TreeCursor } from 'web-tree-sitter';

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

/** Undefined if the tree is deeper than `mostDepth`. */
export type ParsePython = (text: string, mostDepth: number) => SyntaxNode | undefined;

// The builds replace these paths: Vite with the app's assets, and scripts/wasm-plugin.js with files beside the CLI.
const RUNTIME = new URL('../../node_modules/web-tree-sitter/web-tree-sitter.wasm', import.meta.url);
const GRAMMAR = new URL('../../node_modules/tree-sitter-python/tree-sitter-python.wasm', import.meta.url);

const LEAF: readonly SyntaxNode[] = [];

/** Each call into WebAssembly costs more than the node that it gives, so the tree is copied out in one walk. */
function copier(language: Language): (cursor: TreeCursor, room: number) => SyntaxNode | undefined {
  const kinds = new Map<number, { type: string; named: boolean; isLeaf: boolean }>();
  return function copy(cursor, room): SyntaxNode | undefined {
    const id = cursor.nodeTypeId;
    let kind = kinds.get(id);
    if (!kind) {
      const [type, named] = [cursor.nodeType, cursor.nodeIsNamed];
      kinds.set(
        id,
        (kind = { type, named, isLeaf: type === 'identifier' || /^(\W+|integer|float|comment)$/.test(type) }),
      );
    }
    const { type, named, isLeaf } = kind;
    const field = named ? language.fields[cursor.currentFieldId] : null;
    const start = cursor.startIndex;
    if (isLeaf || !cursor.gotoFirstChild()) {
      const end = cursor.endIndex;
      return { type, named, field, start, end, children: LEAF, missing: start === end && cursor.nodeIsMissing };
    }
    const children: SyntaxNode[] = [];
    do {
      const child = room > 0 ? copy(cursor, room - 1) : undefined;
      if (!child) return undefined;
      if (child.type !== 'comment' && child.type !== 'line_continuation') children.push(child);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return { type, named, field, start, end: cursor.endIndex, children, missing: false };
  };
}

export async function loadPythonParser(): Promise<ParsePython> {
  await Parser.init({ locateFile: () => RUNTIME.href });
  const language = await Language.load(GRAMMAR);
  const parser = new Parser().setLanguage(language);
  const copy = copier(language);
  return (text, mostDepth) => {
    const tree = parser.parse(text);
    const cursor = tree?.walk();
    try {
      return cursor && copy(cursor, mostDepth);
    } finally {
      cursor?.delete();
      tree?.delete();
    }
  };
}
