import { coordinatesIn, volume } from '../../machine/block.ts';
import type { Dim3 } from '../../machine/report.ts';

/** Stands in for a grid whose size is not known. */
const SOME_GRID: Dim3 = [4, 4, 2];

/** The blocks other than `shown`: first those at the corners and the edges, where kernels differ most, then all in order. */
export function* otherBlocks(grid: Dim3 | null, shown: Dim3): Generator<Dim3> {
  const extents = grid ?? SOME_GRID;
  const seen = new Set([shown.join()]);
  const isNew = (block: Dim3): boolean => !seen.has(block.join()) && !!seen.add(block.join());
  const corners = (far: (extent: number) => number): Dim3[] =>
    [7, 1, 2, 4, 3, 5, 6, 0].map((axes) => {
      const [x, y, z] = extents.map((extent, i) => ((axes >> i) & 1 ? far(extent) : 0));
      return [x, y, z];
    });
  for (const far of [(n: number) => n - 1, (n: number) => Math.min(1, n - 1), (n: number) => Math.floor(n / 2)])
    yield* corners(far).filter(isNew);
  for (let position = 0; position < volume(extents); position++) {
    const block = coordinatesIn(extents, position);
    if (isNew(block)) yield block;
  }
}
