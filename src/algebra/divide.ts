import { coalesce } from './coalesce.ts';
import { complement } from './complement.ts';
import { composition } from './composition.ts';
import { concatenate, makeLayout } from './construction.ts';
import { within } from './error.ts';
import { format } from './format.ts';
import { _ } from './int-tuple.ts';
import { type AnyLayout, ComposedLayout, Layout, type Tiler, isLayout, requirePlain, underSwizzle } from './layout.ts';
import { rank } from './measure.ts';
import { byModes } from './modes.ts';
import { slice } from './slice.ts';
import { because, isNewStep, isRecording, note, record, recordAs, unrecorded } from './tracer.ts';
import { isTuple, repeat, unzipByTree } from './tree.ts';

/** Applies a divide or a product through a tiler: by mode for a tuple, not at all for `_`. */
export function throughTiler(
  op: 'logical_divide' | 'logical_product',
  layout: Layout,
  tiler: Tiler,
  f: (layout: Layout, tile: Layout) => Layout,
  onComposed?: (layout: Layout, tile: ComposedLayout) => Layout,
): Layout {
  if (isTuple(tiler)) {
    return byModes(layout, tiler, 'tiler', (mode, entry) => {
      const through = (): Layout => throughTiler(op, mode, entry, f, onComposed);
      return entry === _ ? mode : recordAs(op, [mode, entry], through);
    });
  }
  if (tiler === _) return layout;
  if (tiler instanceof ComposedLayout && onComposed) return onComposed(layout, tiler);
  return f(layout, isLayout(tiler) ? requirePlain(tiler, 'the tiler') : makeLayout(tiler));
}

/** How the (tile, rest) pairs of a divide or a product are arranged. */
export type Grouping = 'logical' | 'zipped' | 'tiled' | 'flat';

export function regroup(pairs: Layout, tiler: Tiler, grouping: Grouping): Layout {
  if (grouping === 'logical') return pairs;
  const zipped = new Layout(unzipByTree(pairs.shape, tiler), unzipByTree(pairs.stride, tiler));
  if (isRecording() && isTuple(tiler))
    note('Gather the first halves of all modes, and the second halves', 'tile_unzip', [pairs, tiler], zipped);
  if (grouping === 'zipped') return zipped;
  because('Unpack the modes');
  return slice([grouping === 'flat' ? repeat(rank(zipped, 0), _) : _, repeat(rank(zipped, 1), _)], zipped);
}

function divideOnce(layout: Layout, tile: Layout): Layout {
  const { shape } = unrecorded(() => coalesce(layout));
  because('Where each tile starts');
  const rest = complement(tile, shape);
  because('Walk through the layout with (tile, starts)');
  return within(
    () => `dividing by ${format(tile)} walks through the layout with that tile and with its complement ${format(rest)}`,
    () => composition(layout, concatenate([tile, rest])),
  );
}

interface Divide {
  (layout: Layout, tiler: Tiler): Layout;
  (layout: AnyLayout, tiler: Tiler): AnyLayout;
}

function divider(grouping: Grouping): Divide {
  const divide = (layout: AnyLayout, tiler: Tiler): AnyLayout =>
    isNewStep()
      ? record(`${grouping}_divide`, [layout, tiler], () => divide(layout, tiler))
      : underSwizzle(layout, (plain) =>
          regroup(throughTiler('logical_divide', plain, tiler, divideOnce), tiler, grouping),
        );
  return divide as Divide;
}

/** A composed with (B, the complement of B): mode 0 runs over one tile, and mode 1 over the tiles. */
export const logicalDivide: Divide = divider('logical');
/** ((TileM, TileN), (RestM, RestN, …)) */
export const zippedDivide: Divide = divider('zipped');
/** ((TileM, TileN), RestM, RestN, …) */
export const tiledDivide: Divide = divider('tiled');
/** (TileM, TileN, RestM, RestN, …) */
export const flatDivide: Divide = divider('flat');
