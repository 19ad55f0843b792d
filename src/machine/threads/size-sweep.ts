import { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { isNull } from '../heap.ts';
import type { Machine } from '../machine.ts';
import type { Run } from '../signals.ts';
import type { Launch } from '../trace.ts';
import { isStaticType, typeOf } from '../type.ts';
import { Struct, type Value, isTupleValue } from '../value.ts';
import { generalRun } from './rerun.ts';

// A benchmark launches one kernel for dozens of sizes. If no shared address depends on them, a few stand for the rest.

export const MOST_OF_A_SWEEP = 3;

/** What a run with any arguments still sees of one. Undefined if that is more than can be told here. */
function outlineOf(arg: Value): string | undefined {
  if (arg instanceof Scalar) return '#';
  if (arg instanceof Pointer) return isNull(arg) ? 'null' : arg.buffer.space === 'global' ? '*' : undefined;
  const parts = arg instanceof Struct ? [...arg.fields.values()].map(({ value }) => value) : isTupleValue(arg) && arg;
  if (!parts) return isStaticType(typeOf(arg)) ? '' : undefined;
  const outlines = parts.map(outlineOf);
  return outlines.includes(undefined) ? undefined : outlines.join();
}

/** Equal for launches that differ only in their numbers, and in what global memory holds. */
export function sweepOf(
  code: string,
  { span, blockDim, cluster, args }: Pick<Launch, 'span' | 'blockDim' | 'cluster' | 'args'>,
): string | undefined {
  const outline = args && outlineOf(args);
  return outline === undefined ? undefined : JSON.stringify([code, span, blockDim, cluster, outline]);
}

function* ignoresArguments({ inspected, block }: Launch): Run<boolean> {
  if (!inspected) return false;
  const { trace, isWhole } = yield* generalRun(inspected, block);
  const isOpen = trace.accesses.some(
    ({ pointer, lacksFrom }) => pointer.buffer.space === 'shared' && lacksFrom !== undefined,
  );
  const isLost = trace.gaps.some(
    ({ pointer, kind }) => (pointer?.buffer.space ?? kind?.space ?? 'shared') === 'shared',
  );
  return isWhole && !isOpen && !isLost && trace.unfollowed.length === 0;
}

/** Whether earlier launches stand for one of this sweep. */
export function* isCovered({ trace }: Machine, sweep: string | undefined): Run<boolean> {
  const earlier = trace.launches.filter((launch) => sweep !== undefined && launch.sweep === sweep);
  const last = earlier.at(MOST_OF_A_SWEEP - 1);
  return !!last && (last.standsForOthers ??= yield* ignoresArguments(last));
}
