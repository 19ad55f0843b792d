import { Pointer } from '../../tensor/iterator.ts';
import { Scalar } from '../../tensor/scalar.ts';
import { isNull } from '../heap.ts';
import { LIMITS } from '../limits.ts';
import type { Machine } from '../machine.ts';
import type { Run } from '../signals.ts';
import type { Launch } from '../trace.ts';

// A benchmark launches one kernel for dozens of sizes. If no shared address depends on them, a few stand for the rest.

export const MOST_OF_A_SWEEP = 3;

/** Equal for launches that differ only in their numbers, and in buffers of which nothing is known. */
export function sweepOf(
  code: string,
  { span, blockDim, cluster, args }: Pick<Launch, 'span' | 'blockDim' | 'cluster' | 'args'>,
): string | undefined {
  const isPlain = args?.every(
    (arg) => arg instanceof Scalar || (arg instanceof Pointer && arg.buffer.isBlank && arg.at === 0 && !isNull(arg)),
  );
  return isPlain ? JSON.stringify([code, span, blockDim, cluster]) : undefined;
}

function* ignoresArguments({ inspected, block }: Launch): Run<boolean> {
  if (!inspected) return false;
  const steps = 2 * LIMITS.surveySteps + 16 * inspected.steps;
  const any = { anyBlock: true, anyArguments: true, anyRound: true };
  const { trace, isWhole } = yield* inspected.rerun({ ...any, block, wholeLoops: new Set(), steps });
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
