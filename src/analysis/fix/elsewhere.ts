import { laneOf } from '../../algebra/lanes.ts';
import type { Node } from '../../languages/cpp/syntax/walk.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Declaration } from './names.ts';
import { rangeOf } from './parts.ts';
import type { Program } from './subject.ts';
import { type Root, endOf } from './tensor-roots.ts';

// Whether a use of the storage that holds some tensors is of another part of it.

/** Whether the variable was seen to point past all the tensors, as it then does in every block. */
export function pointsPast(
  { seen, names }: Program,
  declaration: Declaration | undefined,
  roots: readonly Root[],
): boolean {
  const values = declaration ? seen.valuesOf(declaration) : [];
  const isPast = (value: unknown): boolean =>
    value instanceof Pointer &&
    typeof value.at === 'number' &&
    roots.every((root) => root.pointer.buffer !== value.buffer || laneOf(value.at, 0) >= endOf(root));
  return (
    values.length > 0 &&
    values.every(isPast) &&
    !(declaration?.value && names.mentionedBy(declaration.value).has('blockIdx'))
  );
}

/** Whether the node is an access that was seen to miss all the tensors, as it then does in every block. */
export function isElsewhere({ seen, names }: Program, node: Node, roots: readonly Root[]): boolean {
  const made = node.kind === 'index' || node.kind === 'unary' ? seen.accessesAt(node) : [];
  const accesses = made.filter(({ pointer }) => pointer.buffer.space === 'shared');
  if (accesses.length === 0 || names.mentionedBy(node).has('blockIdx')) return false;
  return accesses.every((access) => {
    const [low, high] = rangeOf(access);
    const misses = (root: Root): boolean =>
      root.pointer.buffer !== access.pointer.buffer || high <= laneOf(root.start, 0) || low >= endOf(root);
    return !access.unknown && roots.every(misses);
  });
}

export function isInUnion(program: Program, scope: Node | undefined): boolean {
  if (scope?.kind !== 'struct') return false;
  return (
    scope.union ||
    (!scope.name &&
      isInUnion(
        program,
        program.source.ancestorsOf(scope).find(({ kind }) => kind === 'struct'),
      ))
  );
}
