import { Language, Parser, type Tree } from 'web-tree-sitter';
import { type Revision, editBetween, reuseOf } from './revision.ts';
import { type Reuse, type SyntaxTree, copier } from './syntax-node.ts';

/**
 * Undefined if the tree is deeper than the parser's limit. With a `file`, whatever the last text of that name shares with
 * this one is not parsed again. The tree is the same either way.
 */
export type ParsePython = (text: string, file?: string) => SyntaxTree | undefined;

// The builds replace these paths: Vite with the app's assets, and scripts/wasm-plugin.js with files beside the CLI.
const RUNTIME = new URL('../../node_modules/web-tree-sitter/web-tree-sitter.wasm', import.meta.url);
const GRAMMAR = new URL('../../node_modules/tree-sitter-python/tree-sitter-python.wasm', import.meta.url);

/** How many files are remembered. */
export const MOST_FILES = 16;

export async function loadPythonParser(mostDepth: number): Promise<ParsePython> {
  await Parser.init({ locateFile: () => RUNTIME.href });
  const language = await Language.load(GRAMMAR);
  const parser = new Parser().setLanguage(language);
  const copy = copier(language);
  /** The least recently changed comes first. */
  const revisions = new Map<string, Revision>();

  function forget(file: string): void {
    revisions.get(file)?.tree.delete();
    revisions.delete(file);
  }

  /** Copies the tree out, and then keeps or frees it. */
  function settle(tree: Tree, text: string, file?: string, reuse?: Reuse): SyntaxTree | undefined {
    const cursor = tree.walk();
    const top = copy(cursor, mostDepth, reuse);
    cursor.delete();
    const root = top && { ...top, hasError: tree.rootNode.hasError };
    if (!root || file === undefined || root.hasError) return (tree.delete(), root);
    forget(file);
    revisions.set(file, { text, tree, root });
    if (revisions.size > MOST_FILES) forget([...revisions.keys()][0]);
    return root;
  }

  function reparsed(last: Revision, text: string, file: string): SyntaxTree | undefined {
    const [edit, edited] = [editBetween(last.text, text), last.tree.copy()];
    edited.edit(edit);
    const tree = parser.parse(text, edited);
    edited.delete();
    // How the parser recovers from an error depends on the older tree, and the messages must not.
    if (!tree || tree.rootNode.hasError) return void tree?.delete();
    return settle(tree, text, file, reuseOf(last, text, edit, mostDepth));
  }

  return (text, file) => {
    const last = file === undefined ? undefined : revisions.get(file);
    const known = last && file !== undefined && (last.text === text ? last.root : reparsed(last, text, file));
    if (known) return known;
    const tree = parser.parse(text);
    return tree ? settle(tree, text, file) : undefined;
  };
}
