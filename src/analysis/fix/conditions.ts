import type { BinaryOp, Expr, Statement } from '../../languages/cpp/syntax/ast.ts';
import { type Node, isPure, walk } from '../../languages/cpp/syntax/walk.ts';
import type { Program } from './subject.ts';

/** `node op other` holds. */
export interface Comparison {
  readonly op: BinaryOp;
  readonly other: Expr;
}

const MIRRORED: Partial<Record<BinaryOp, BinaryOp>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=', '==': '==' };
const NEGATED: Partial<Record<BinaryOp, BinaryOp>> = { '<': '>=', '<=': '>', '>': '<=', '>=': '<', '!=': '==' };

function leaves(statement: Statement | undefined): boolean {
  if (statement?.kind === 'block') return leaves(statement.body.at(-1));
  return statement?.kind === 'return' || statement?.kind === 'continue' || statement?.kind === 'break';
}

/** The conditions that decide whether `child` of `parent` runs, each with the outcome that leads there. */
function testsBefore(parent: Node, child: Node): [Expr, boolean][] {
  switch (parent.kind) {
    case 'if':
    case 'conditional':
      return child === parent.then || child === parent.otherwise ? [[parent.condition, child === parent.then]] : [];
    case 'loop':
      return child === parent.body && parent.condition && !parent.testsLast ? [[parent.condition, true]] : [];
    case 'block':
      return parent.body
        .slice(
          0,
          parent.body.findIndex((statement) => statement === child),
        )
        .flatMap((earlier): [Expr, boolean][] =>
          earlier.kind === 'if' && leaves(earlier.then) ? [[earlier.condition, false]] : [],
        );
    default:
      return [];
  }
}

function isSame({ names }: Program, a: Node, b: Node): boolean {
  if (a.kind !== b.kind) return false;
  const spelling = (root: Node): unknown[] => {
    const parts: unknown[] = [];
    walk(
      root,
      (node) =>
        void parts.push(
          node.kind,
          names.of(node) ?? ('name' in node && node.name),
          'op' in node && node.op,
          node.kind === 'integer' && node.value,
        ),
    );
    return parts;
  };
  const [ours, theirs] = [spelling(a), spelling(b)];
  return ours.length === theirs.length && ours.every((part, i) => part === theirs[i]);
}

/** Whether nothing inside `region` can change the value of the expression. */
function staysIn({ names, source }: Program, node: Expr, region: Node): boolean {
  let stays = isPure(node);
  walk(node, (part) => {
    const changes = names.meaningsOf(part).flatMap(({ uses }) => uses.flatMap((use) => names.changeOf(use) ?? []));
    const readsMemory = part.kind === 'index' || (part.kind === 'unary' && part.op === '*');
    const mayChange = (change: Node): boolean =>
      (change.kind !== 'assign' && change.kind !== 'increment') || source.ancestorsOf(change).includes(region);
    stays &&= !readsMemory && !changes.some(mayChange);
  });
  return stays;
}

/** What the branches and loops around an expression say about its value there. */
export function conditionsAt(program: Program, node: Expr): Comparison[] {
  function comparisons(test: Expr, holds: boolean): Comparison[] {
    if (test.kind === 'unary' && test.op === '!') return comparisons(test.operand, !holds);
    if (test.kind !== 'binary') return [];
    if (test.op === (holds ? '&&' : '||')) return [...comparisons(test.left, holds), ...comparisons(test.right, holds)];
    const op = holds ? test.op : NEGATED[test.op];
    const mirrored = op && MIRRORED[op];
    if (!mirrored) return [];
    if (isSame(program, test.left, node)) return [{ op, other: test.right }];
    return isSame(program, test.right, node) ? [{ op: mirrored, other: test.left }] : [];
  }
  const chain = [node, ...program.source.ancestorsOf(node)];
  return chain.slice(1).flatMap((parent, i) => {
    const found = testsBefore(parent, chain[i]).flatMap(([test, holds]) => comparisons(test, holds));
    return found.length > 0 && staysIn(program, node, parent.kind === 'block' ? parent : chain[i]) ? found : [];
  });
}
