import { makeLayout } from '../../algebra/construction.ts';
import { CuteError } from '../../algebra/error.ts';
import { valueOf } from '../../algebra/int.ts';
import { size } from '../../algebra/measure.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { type TiledMma, makeTiledMma } from '../../atoms/tiled-mma.ts';

/** Each has an entry for M, N and K. */
export interface Tiling {
  /** Atoms that run side by side, on other threads. */
  readonly atoms: readonly number[];
  /** How often each thread runs its atom, on other values. */
  readonly repeats: readonly number[];
}

export const ONE_ATOM: Tiling = { atoms: [1, 1, 1], repeats: [1, 1, 1] };

const MOST_THREADS = 1024;
const MOST_OUTPUTS = 1 << 17;

/** tcgen05 takes a whole SM or two, and CuTe cannot partition an operand whose layout is malformed. */
export function canTile(op: MmaOperation): boolean {
  return !op.ctaGroup && !op.defect;
}

export function isOneAtom({ atoms, repeats }: Tiling): boolean {
  return [...atoms, ...repeats].every((n) => n === 1);
}

export function tileExtents(op: MmaOperation, { atoms, repeats }: Tiling): number[] {
  return op.shape.map((extent, mode) => extent * atoms[mode] * repeats[mode]);
}

export function tiledMmaOf(op: MmaOperation, tiling: Tiling): TiledMma {
  const extents = tileExtents(op, tiling);
  const mma = makeTiledMma(op, makeLayout(tiling.atoms), extents);
  const threads = valueOf(size(mma.threads));
  if (threads > MOST_THREADS)
    throw new CuteError(`This takes ${threads} threads, and a block has at most ${MOST_THREADS}. Use fewer atoms.`);
  const [m, n, k] = extents;
  if (Math.max(m * n, m * k, n * k) > MOST_OUTPUTS)
    throw new CuteError(
      `A tile of ${extents.join('×')} has more than the ${MOST_OUTPUTS} cells that one picture shows. Use fewer atoms or repeats.`,
    );
  return mma;
}
