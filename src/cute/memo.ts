import type { Machine } from '../machine/machine.ts';
import type { Span } from '../machine/span.ts';
import { perOwner } from '../machine/block.ts';

import { isScheduled } from '../machine/strand.ts';
import type { Result, Value } from '../machine/value.ts';
import { alike, recallOf } from './value-equality.ts';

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
export type Recall<T = Value> = (args: readonly Value[]) => T;

interface Entry {
  readonly name: string;
  readonly args: readonly Value[];
  readonly recall: Recall<unknown>;
}

const memos = perOwner<Machine, Map<Span, Entry[]>>(() => new Map());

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
