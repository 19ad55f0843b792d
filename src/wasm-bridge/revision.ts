import { Edit, type Point, type Tree } from 'web-tree-sitter';
import { sharedEnds } from './shared-ends.ts';
import { type Reuse, type SyntaxNode, type SyntaxTree, shifted } from './syntax-node.ts';

/** A text with no syntax error, kept so that the next version of it is parsed only where it differs. */
export interface Revision {
  readonly text: string;
  readonly tree: Tree;
  readonly root: SyntaxTree;
}

function pointAt(text: string, index: number): Point {
  let [row, start] = [0, 0];
  for (let at = text.indexOf('\n'); at >= 0 && at < index; at = text.indexOf('\n', start)) {
    row++;
    start = at + 1;
  }
  return { row, column: index - start };
}

/** The one stretch that holds all differences between the texts. */
export function editBetween(before: string, after: string): Edit {
  const { head, tail } = sharedEnds(before, after);
  const [oldEndIndex, newEndIndex] = [before.length - tail, after.length - tail];
  return new Edit({
    startIndex: head,
    oldEndIndex,
    newEndIndex,
    startPosition: pointAt(before, head),
    oldEndPosition: pointAt(before, oldEndIndex),
    newEndPosition: pointAt(after, newEndIndex),
  });
}

/** The outermost node that starts there, exactly `depth` levels down. */
function nodeAt(node: SyntaxNode, start: number, depth: number): SyntaxNode | undefined {
  if (depth === 0) return node.start === start ? node : undefined;
  const { children } = node;
  let [low, high] = [0, children.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (children[middle].start <= start) low = middle;
    else high = middle - 1;
  }
  return children[low] && nodeAt(children[low], start, depth - 1);
}

/** A statement is taken over if none of its lines has changed, and it ends where it did. */
export function reuseOf({ root }: Revision, text: string, edit: Edit, mostDepth: number): Reuse {
  const growth = edit.newEndIndex - edit.oldEndIndex;
  const nextLine = text.indexOf('\n', edit.newEndIndex) + 1 || Infinity;
  return (cursor, start, room) => {
    const end = cursor.endIndex;
    if (end >= edit.startIndex && start < nextLine) return undefined;
    const by = start < nextLine ? 0 : growth;
    const found = nodeAt(root, start - by, mostDepth - room);
    return found?.end !== end - by ? undefined : by === 0 ? found : shifted(found, by);
  };
}
