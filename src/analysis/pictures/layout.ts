import { makeLayout } from '../../algebra/construction.ts';
import { valueOf } from '../../algebra/int.ts';
import { type IntTuple, asInt } from '../../algebra/int-tuple.ts';
import { type AnyLayout, ComposedLayout, Layout, plainPart } from '../../algebra/layout.ts';
import { coprofile, cosize, hasBasis, rank, size } from '../../algebra/measure.ts';
import { onOffsets } from '../../algebra/plain-numbers.ts';
import type { Swizzle } from '../../algebra/swizzle.ts';
import { leaves } from '../../algebra/tree.ts';
import { Counter } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import type { Drawing, Tab } from './drawing.ts';
import { cellPositions, gridOf, isOnlySwizzled, tensorAt } from './grid.ts';
import type { PictureRequest } from './picture.ts';
import { axesFor } from './positions.ts';
import { UNKNOWN_START, fromOwnStart, variesByThread } from './sharing.ts';
import { threadValueGrid } from './thread-value.ts';
import { windowOf } from './window.ts';

/** Each coordinate with its offset. */
export function drawOffsets(tensor: Tensor, label: string, request: PictureRequest, lanes: number): Drawing {
  const followsThread = variesByThread(tensor);
  const relative = fromOwnStart(tensor);
  const own = tensorAt(relative ?? tensor, followsThread && (request.thread ?? 0) < lanes ? (request.thread ?? 0) : 0);
  const window = windowOf(own.layout.shape, request);
  const positions = cellPositions(own, window, axesFor(own));
  const notes = positions.includes(NaN)
    ? ['An offset or a stride is not known, so the offsets that depend on it are left out.']
    : relative
      ? [UNKNOWN_START]
      : [];
  return { grids: [gridOf(label, own, window, positions, label)], pages: window.pages, followsThread, notes };
}

/**
 * A thread-value layout does not say how its indices fold into a tile. A stride at which the layout can be cut is a
 * possible number of rows, and the one that makes the tile squarest comes first.
 */
function tileShapes(layout: Layout): IntTuple[] {
  const total = valueOf(cosize(layout));
  const extents = leaves(layout.shape).map((extent) => valueOf(asInt(extent)));
  const spans = leaves(layout.stride).flatMap((stride, i) => [1, extents[i]].map((n) => n * valueOf(asInt(stride))));
  const heights = [...new Set([...spans, total])].filter((rows) => rows > 1 && total % rows === 0);
  const oblong = (rows: number): number => Math.abs(Math.log2((rows * rows) / total) + 0.01);
  return heights
    .sort((a, b) => oblong(a) - oblong(b))
    .slice(0, 3)
    .map((rows) => [rows, total / rows]);
}

const MOST_INVERTED = 1 << 16;

export function layoutTabs(given: AnyLayout, label: string, lanes: number): Tab[] {
  const layout = onOffsets(given);
  const counted = (of: AnyLayout): Tensor => new Tensor(new Counter(of instanceof Layout ? coprofile(of) : 0), of);
  const tabs: Tab[] = [
    { id: 'offsets', label: 'Offsets', draw: (request) => drawOffsets(counted(layout), label, request, lanes) },
  ];
  if (!isOnlySwizzled(layout)) return tabs;
  if (!(layout instanceof Layout)) {
    return [
      ...tabs,
      {
        id: 'unswizzled',
        label: 'Without the swizzle',
        draw: (request) => drawOffsets(counted(plainPart(layout)), label, request, lanes),
      },
    ];
  }
  const invertible =
    rank(layout) === 2 &&
    !hasBasis(layout) &&
    !variesByThread(counted(layout)) &&
    leaves(layout.stride).every((d) => valueOf(asInt(d)) >= 0);
  if (
    !invertible ||
    !(Math.max(valueOf(size(layout)), valueOf(cosize(layout))) <= MOST_INVERTED) ||
    valueOf(size(layout, 0)) > 1024
  )
    return tabs;
  const asThreads = tileShapes(layout).map((shape, i): Tab => {
    const extents = leaves(shape).join('×');
    return {
      id: i === 0 ? 'threads' : `threads-${extents}`,
      label: `Threads on ${extents}`,
      draw: (request) => ({
        grids: [threadValueGrid({ label, layout, tile: makeLayout(shape), elements: label }, request)],
        threads: valueOf(size(layout, 0)),
        notes: [
          `Read as (thread, value) → index into a column-major ${extents} tile. The layout itself does not fix the tile's shape.`,
        ],
      }),
    };
  });
  return [...tabs, ...asThreads];
}

/** One full period of a swizzle, with a row for each value of the bits that it reads. */
export function swizzleTabs(swizzle: Swizzle, label: string): Tab[] {
  const columns = 2 ** (swizzle.base + Math.abs(swizzle.shift));
  return layoutTabs(new ComposedLayout(swizzle, 0, makeLayout([2 ** swizzle.bits, columns], 'right')), label, 1);
}
