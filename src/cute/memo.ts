import { hasUnknown } from '../algebra/lanes.ts';
import type { Machine } from '../machine/machine.ts';
import type { Span } from '../machine/span.ts';
import { perOwner } from '../machine/block.ts';
import { isScheduled } from '../machine/strand.ts';
import { type Result, Unknown, type Value } from '../machine/value.ts';
import { Pointer } from '../tensor/iterator.ts';
import { Tensor } from '../tensor/tensor.ts';
import { alike, recallOf } from './value-equality.ts';

// Every block of a launch works out the same partitions, which would be most of what a small block costs. So in
// `execute` mode each place in the text remembers its last results, which serve again for any tensor of the same layout.
// In `inspect`, the first run of a launch does so for its reruns.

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

function find(m: Machine, name: string, args: readonly Value[]): Recall<unknown> | undefined {
  const entries = memos(m).get(m.span);
  return entries?.find((entry) => entry.name === name && alike(entry.args, args))?.recall;
}

function add(m: Machine, entry: Entry): void {
  const all = memos(m);
  all.set(m.span, [entry, ...(all.get(m.span)?.slice(0, KEPT - 1) ?? [])]);
}

/** What was kept at this place for arguments that are alike. */
export function recalled<T = Value>(m: Machine, name: string, args: readonly Value[]): Recall<T> | undefined {
  return keeps(m) ? (find(m, name, args) as Recall<T> | undefined) : undefined;
}

export function keep(m: Machine, name: string, args: readonly Value[], recall: Recall<unknown>): void {
  if (keeps(m)) add(m, { name, args, recall });
}

const startsAnywhere = (arg: Value): boolean =>
  arg instanceof Tensor && arg.iterator instanceof Pointer && hasUnknown(arg.iterator.at);

export function remembered(m: Machine, name: string, args: readonly Value[], call: () => Result): Result {
  if (!PURE.has(name) || !m.launch || m.trials > 0 || m.unevaluated > 0) return call();
  const isInspected = m.mode === 'inspect';
  if (isInspected ? name === '()' || args.some(startsAnywhere) : !keeps(m)) return call();
  const found = isInspected && !m.rerun ? undefined : (find(m, name, args) as Recall | undefined);
  if (found) return found(args);
  const result = call() as Value;
  const recall = result instanceof Unknown ? undefined : recallOf(args, result);
  if (recall) add(m, { name, args, recall });
  return result;
}
