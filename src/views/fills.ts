import { extent } from 'd3';
import type { Grid, Picture } from '../analysis/pictures/picture.ts';
import { WARP } from '../tensor/hardware.ts';
import { heatFills } from './heat.ts';
import { cellCount, shownHolder } from './holders.ts';
import type { Colour } from './marks.ts';
import type { Palette } from './palette.ts';

export const allColourings = ['part', 'thread', 'warp', 'value', 'swizzle', 'offset', 'bank'] as const;
export type Colouring = (typeof allColourings)[number];

function suits(colouring: Colouring, grid: Grid): boolean {
  if (grid.contents) return colouring === 'offset';
  if (colouring === 'part') return grid.parts !== undefined;
  if (colouring === 'swizzle') return grid.unswizzled !== undefined;
  if (colouring === 'bank') return grid.banks !== undefined;
  return colouring === 'offset' || grid.holders !== undefined;
}

/** The first is the default. */
export function colourings(picture: Picture): Colouring[] {
  return allColourings.filter(
    (colouring) =>
      picture.grids.some((grid) => suits(colouring, grid)) && (colouring !== 'warp' || picture.threads > WARP),
  );
}

/** The bits that the swizzle changes, gathered into a number. Without the swizzle these would be plain stripes. */
function swizzledBits({ offsets, unswizzled = offsets }: Grid): (cell: number) => number {
  const mask = offsets.reduce((bits, offset, cell) => bits | (offset ^ unswizzled[cell]), 0);
  const lowest = mask === 0 ? 0 : 31 - Math.clz32(mask & -mask);
  return (cell) => (offsets[cell] & mask) >>> lowest;
}

function cellColour(grid: Grid, colouring: Colouring, palette: Palette): (cell: number) => Colour {
  const { holders, banks, offsets, parts } = grid;
  const category = (index: number): Colour => palette.categories[index % palette.categories.length];
  if (holders && (colouring === 'thread' || colouring === 'warp' || colouring === 'value')) {
    const source = colouring === 'value' ? holders.value : holders.thread;
    const divisor = colouring === 'warp' ? WARP : 1;
    return (cell) => category(Math.floor(source[shownHolder(holders, cell) ?? 0] / divisor));
  }
  if (parts && colouring === 'part')
    return (cell) => (parts.index[cell] < 0 ? palette.empty : category(parts.index[cell]));
  const known = (colour: (cell: number) => Colour) => (cell: number) =>
    Number.isNaN(offsets[cell]) ? palette.neutral : colour(cell);
  if (colouring === 'bank') return banks ? known((cell) => category(banks[cell])) : () => palette.neutral;
  if (colouring === 'swizzle') {
    const bits = swizzledBits(grid);
    return grid.unswizzled ? known((cell) => category(bits(cell))) : () => palette.neutral;
  }
  const [low = 0, high = 0] = extent(offsets);
  const steps = (palette.ramp.length - 1) / (high - low || 1);
  return known((cell) => palette.ramp[Math.round((offsets[cell] - low) * steps)]);
}

export function gridFills(grid: Grid, colouring: Colouring, palette: Palette, thread?: number): Uint32Array {
  if (grid.contents) return heatFills(grid.contents, palette);
  const colour = cellColour(grid, colouring, palette);
  const { holders } = grid;
  const fills = new Uint32Array(cellCount(grid));
  for (let cell = 0; cell < fills.length; cell++) {
    const holder = holders && shownHolder(holders, cell, thread);
    if (!holders) fills[cell] = colour(cell);
    else if (holder === undefined) fills[cell] = palette.empty;
    else fills[cell] = holders.thread[holder] === thread ? palette.selected : colour(cell);
  }
  return fills;
}
