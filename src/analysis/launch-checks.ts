import { valueOf } from '../algebra/int.ts';
import { cosize, rank } from '../algebra/measure.ts';
import { DEFAULT_SHARED_BYTES, FIRST_CLUSTERS, FIRST_MULTISTAGE, mostSharedBytes } from '../atoms/capability.ts';
import type { Outcome } from '../machine/outcome.ts';
import type { Diagnostic } from '../machine/report.ts';
import type { Launch, Trace } from '../machine/trace.ts';
import { sizeOf } from '../tensor/indexer.ts';
import { Pointer } from '../tensor/iterator.ts';
import type { Tensor } from '../tensor/tensor.ts';

/** The tensor, and then those that it was made from. */
export function ancestry(tensor: Tensor): Tensor[] {
  return tensor.step ? [tensor, ...ancestry(tensor.step.parent)] : [tensor];
}

/** The (rows, K, stage) tensors that the launch copies into shared memory. */
function stagedTiles({ routines }: Trace, launch: Launch): Tensor[] {
  const roots = routines.flatMap(({ path, kind, operands }) =>
    path.launch === launch && kind === 'copy' ? ancestry(operands[1]).slice(-1) : [],
  );
  return [...new Set(roots)].filter(
    ({ iterator, layout }) => iterator instanceof Pointer && iterator.buffer.space === 'shared' && rank(layout) === 3,
  );
}

function problemsOf(trace: Trace, launch: Launch, arch: string): string[] {
  const cc = Number(/\d+/.exec(arch)?.[0]);
  const { sharedBytes = 0, declaredBytes = 0, cluster } = launch;
  const [total, limit] = [(sharedBytes || 0) + declaredBytes, mostSharedBytes(cc) ?? Infinity];
  const tiles = stagedTiles(trace, launch);
  const stages =
    tiles.every((tile) => sizeOf(tile, 2) === sizeOf(tiles[0], 2)) && tiles.length > 0 ? sizeOf(tiles[0], 2) : 1;
  const each = Math.ceil(
    tiles.reduce((sum, { iterator, layout }) => sum + valueOf(cosize(layout)) * (iterator as Pointer).type.bits, 0) /
      8 /
      stages,
  );
  const advice = (room: number, used: number): string => {
    const fitting = stages - Math.ceil((used - room) / each);
    return stages > 1 && fitting > 0
      ? `Each of its ${stages} stages takes ${each}, so ${fitting} would fit`
      : 'Use a smaller tile';
  };
  return [
    total > limit &&
      `a block of this launch has ${total} bytes of shared memory, and ${arch} allows ${limit}. ${advice(limit, total)}`,
    total <= limit &&
      declaredBytes > DEFAULT_SHARED_BYTES &&
      `this kernel declares ${declaredBytes} bytes of shared memory, and may declare ${DEFAULT_SHARED_BYTES}. Make it dynamic, with extern __shared__`,
    cc < FIRST_MULTISTAGE &&
      stages > 2 &&
      `this kernel has ${stages} stages, and ${arch} has no cp.async to fill them ahead. CUTLASS allows only 2 there`,
    cc < FIRST_CLUSTERS &&
      cluster?.some((blocks) => blocks > 1) &&
      `clusters of (${cluster.join(',')}) need sm_${FIRST_CLUSTERS}, and the target is ${arch}. Use (1,1,1)`,
  ].filter((problem) => typeof problem === 'string');
}

/** What the target GPU would refuse about each launch's shared memory, stages and cluster. */
export function checkLaunches({ trace, arch }: Outcome): Diagnostic[] {
  return trace.launches.flatMap((launch) =>
    problemsOf(trace, launch, arch).flatMap((message) => {
      const { file, line, column, endLine, endColumn } = launch.span;
      return [{ severity: 'warning', file, line, column, endLine, endColumn, message }];
    }),
  );
}
