import { Dynamic } from '../../../algebra/int.ts';
import { type Lanes, addLanes, zipLanes } from '../../../algebra/lanes.ts';
import { ComposedLayout, Layout } from '../../../algebra/layout.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import { Pointer } from '../../../tensor/iterator.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { Machine } from '../machine.ts';
import type { Span } from '../span.ts';
import { perOwner } from '../threads/block.ts';
import { isScheduled } from '../threads/strand.ts';
import type { Result, Value } from '../value.ts';

// Every block of a launch works out the same partitions, which would be most of what a small block costs. So in
// `execute` mode each place in the text remembers its last results, which serve again for any tensor of the same layout.

/** Their results depend on their arguments alone, and they allocate nothing. */
const PURE = new Set([
  ...[...'ABCSD'].flatMap((part) => [`.partition_${part}`, `make_tiled_copy_${part}`]),
  ...[...'SD'].map((side) => `.retile_${side}`),
  ...'() .get_slice .get_thread_slice local_partition make_tiled_mma make_tiled_copy composition tile_to_shape'.split(
    ' ',
  ),
]);

const KEPT = 8;

/** Does the same again, for arguments that are alike. */
type Recall<T = Value> = (args: readonly Value[]) => T;

interface Entry {
  readonly name: string;
  readonly args: readonly Value[];
  readonly recall: Recall<unknown>;
}

const memos = perOwner<Machine, Map<Span, Entry[]>>(() => new Map());

function sameLanes(a: Lanes, b: Lanes): boolean {
  return (
    a === b ||
    (typeof a !== 'number' && typeof b !== 'number' && a.length === b.length && a.every((x, i) => x === b[i]))
  );
}

/** Tensors are alike if they differ only in where they start. */
function alike(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => alike(item, b[i]));
  if (a instanceof Dynamic)
    return b instanceof Dynamic && a.width === b.width && a.divisor === b.divisor && sameLanes(a.data, b.data);
  if (a instanceof Scalar)
    return (
      b instanceof Scalar &&
      a.type === b.type &&
      a.divisor === b.divisor &&
      !a.wide &&
      !b.wide &&
      sameLanes(a.data, b.data)
    );
  if (a instanceof Layout) return b instanceof Layout && alike(a.shape, b.shape) && alike(a.stride, b.stride);
  if (a instanceof Swizzle) return b instanceof Swizzle && a.toString() === b.toString();
  if (a instanceof ComposedLayout)
    return b instanceof ComposedLayout && alike([a.outer, a.offset, a.inner], [b.outer, b.offset, b.inner]);
  if (a instanceof Pointer)
    return (
      b instanceof Pointer &&
      alike(
        [a.type, a.tag, a.swizzle, a.alignment, a.descriptor],
        [b.type, b.tag, b.swizzle, b.alignment, b.descriptor],
      )
    );
  return a instanceof Tensor && b instanceof Tensor && alike(a.iterator, b.iterator) && alike(a.layout, b.layout);
}

function recallOf(args: readonly Value[], result: Value): Recall | undefined {
  const place = args.findIndex((arg) => arg instanceof Tensor);
  if (place < 0) return result instanceof Tensor ? undefined : () => result;
  const from = (args[place] as Tensor).iterator;
  if (!(result instanceof Tensor && result.step?.parent === args[place])) return undefined;
  const { iterator, layout, step } = result;
  if (!(
    iterator instanceof Pointer &&
    from instanceof Pointer &&
    alike(iterator.with({ alignment: from.alignment }), from)
  ))
    return undefined;
  const distance = zipLanes(iterator.at, from.at, (end, start) => end - start);
  if (typeof distance === 'number' ? Number.isNaN(distance) : distance.includes(NaN)) return undefined;
  return (given) => {
    const parent = given[place] as Tensor;
    const start = parent.iterator as Pointer;
    return new Tensor(start.with({ at: addLanes(start.at, distance), alignment: iterator.alignment }), layout, {
      ...step,
      parent,
    });
  };
}

const keeps = (m: Machine): boolean => isScheduled(m) && m.trials === 0;

/** What was kept at this place for arguments that are alike. */
export function recalled<T = Value>(m: Machine, name: string, args: readonly Value[]): Recall<T> | undefined {
  const entries = keeps(m) ? memos(m).get(m.span) : undefined;
  return entries?.find((entry) => entry.name === name && alike(entry.args, args))?.recall as Recall<T> | undefined;
}

export function keep(m: Machine, name: string, args: readonly Value[], recall: Recall<unknown>): void {
  if (keeps(m))
    memos(m).set(m.span, [
      { name, args, recall },
      ...(memos(m)
        .get(m.span)
        ?.slice(0, KEPT - 1) ?? []),
    ]);
}

export function remembered(m: Machine, name: string, args: readonly Value[], call: () => Result): Result {
  if (!keeps(m) || !PURE.has(name)) return call();
  const found = recalled(m, name, args);
  if (found) return found(args);
  const result = call() as Value;
  const recall = recallOf(args, result);
  if (recall) keep(m, name, args, recall);
  return result;
}
