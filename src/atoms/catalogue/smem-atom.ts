import { tiledDivide } from '../../algebra/divide.ts';
import { CuteError } from '../../algebra/error.ts';
import { format } from '../../algebra/format.ts';
import type { IntTuple } from '../../algebra/int-tuple.ts';
import { type AnyLayout, ComposedLayout, Layout, PointerFlag } from '../../algebra/layout.ts';
import { rank, size } from '../../algebra/measure.ts';
import { tileToShape } from '../../algebra/product.ts';
import { upcast } from '../../algebra/recast.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { wrap } from '../../algebra/tree.ts';
import type { Major } from './operation.ts';

/** How many contiguous bytes a swizzle mode spans. `SW128_32B` moves 32-byte units, and the others 16-byte ones. */
export const SWIZZLE_BYTES = { INTER: 16, SW32: 32, SW64: 64, SW128: 128, SW128_32B: 128 } as const;

export type SwizzleMode = keyof typeof SWIZZLE_BYTES;

/** The smallest tile of shared memory that wgmma and tcgen05 can read: (MN, K) → offset. Its swizzle acts on byte addresses. */
export function smemAtom(major: Major, mode: SwizzleMode, elementBits: number): ComposedLayout {
  const bytes = SWIZZLE_BYTES[mode];
  const [swizzle, rows] =
    mode === 'SW128_32B' ? [new Swizzle(2, 5, 2), 4] : [new Swizzle(Math.log2(bytes / 16), 4, 3), 8];
  const bits = 8 * bytes;
  if (bits % elementBits !== 0)
    throw new CuteError(`a row of ${bytes} bytes does not hold a whole number of ${elementBits}-bit elements`);
  const layout = major === 'K' ? new Layout([rows, bits], [bits, 1]) : new Layout([bits, rows], [1, bits]);
  return upcast(elementBits, new ComposedLayout(swizzle, new PointerFlag(1), layout)) as ComposedLayout;
}

export interface SmemAtomName {
  /** Without its namespace, such as `Layout_K_SW128_Atom`. */
  readonly name: string;
  readonly spaces: readonly string[];
  readonly major: Major;
  readonly mode: SwizzleMode;
}

export const SMEM_ATOMS: readonly SmemAtomName[] = (['K', 'MN'] as const).flatMap((major) =>
  (Object.keys(SWIZZLE_BYTES) as SwizzleMode[])
    .filter((mode) => major === 'MN' || mode !== 'SW128_32B')
    .map((mode) => ({
      name: `Layout_${major}_${mode}_Atom`,
      spaces: mode === 'SW128_32B' ? ['UMMA'] : ['GMMA', 'UMMA'],
      major,
      mode,
    })),
);

export const WIDEST_FIRST: readonly SwizzleMode[] = ['SW128', 'SW64', 'SW32', 'INTER'];

/** The first of `modes` whose rows divide the tile's contiguous extent. */
export function selectSwizzle(
  extent: number,
  elementBits: number,
  modes: readonly SwizzleMode[] = WIDEST_FIRST,
): SwizzleMode {
  const elements = (mode: SwizzleMode): number => (8 * SWIZZLE_BYTES[mode]) / elementBits;
  const found = modes.find((mode) => extent % elements(mode) === 0);
  if (found) return found;
  throw new CuteError(
    `the tile's contiguous extent is ${extent}, and must be a multiple of ${elements(modes.at(-1)!)}`,
  );
}

/** Repeats an atom over ((MMA_MN, MMA_K), repeats along MN, repeats along K, …), and gives the result that shape. */
export function tileToMmaShape(atom: AnyLayout, shape: IntTuple, order?: Parameters<typeof tileToShape>[2]): AnyLayout {
  const [mma, ...repeats] = wrap(shape);
  if (rank(mma) !== 2 || repeats.length < 2)
    throw new CuteError(
      `the shape must be ((MMA_MN, MMA_K), MN, K, …), as partition_shape_A gives it, and is ${format(shape)}`,
    );
  const whole = repeats.map((extent, i) => (i < 2 ? [wrap(mma)[i], extent] : extent));
  return tiledDivide(
    tileToShape(atom, whole, order),
    wrap(mma).map((extent) => size(extent)),
  );
}
