import type { TensorMap } from '../../atoms/tma-tensor-map.ts';
import { boxSize, sharedBits, sharedLocator } from '../../atoms/tma-transfer.ts';
import { bankOfBit } from '../../tensor/hardware.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import { elementsOf } from './grid.ts';
import type { Grid, Picture, PictureRequest } from './picture.ts';
import { windowOf } from './window.ts';
import { coordinateOf } from './async-subject.ts';

// Both grids are worked out from the tensor map, as the hardware does, and not from the layouts that it was made of.

/** What one instruction moves. One of its two places may not be known. */
export interface Box {
  readonly name: string;
  readonly corner?: readonly number[];
  /** The bit of shared memory at which it starts. */
  readonly start?: number;
}

export interface Boxes {
  readonly map: TensorMap;
  readonly boxes: readonly Box[];
  /** The map's dimensions in the order of the tensor's modes. The first two are the rows and the columns. */
  readonly order: readonly number[];
  /** Colours by the 16-byte unit of a box's row, which is what a swizzle moves, and not by the box. */
  readonly byUnit?: boolean;
}

/** All 32 banks once. */
const LINE_BITS = 1024;
const UNIT_BITS = 128;
/** Every swizzle repeats after eight rows of a box. */
const SWIZZLED_ROWS = 16;
const WITH_MARGIN = 1.25;
const LONGEST_SIDE = 384;

function partsOf({ map, boxes, byUnit }: Boxes): { names: string[]; of: (box: number, element: number) => number } {
  const perUnit = UNIT_BITS / sharedBits(map);
  if (!byUnit) return { names: boxes.map(({ name }) => name), of: (box) => box };
  return {
    names: Array.from({ length: Math.ceil(map.box[0] / perUnit) }, (_, i) => `bytes ${16 * i}–${16 * i + 15}`),
    of: (_box, element) => Math.floor((element % map.box[0]) / perUnit),
  };
}

/** From the start of the global array, in elements. NaN outside the tensor. */
function offsetOf({ base, extents, strides }: TensorMap, at: readonly number[]): number {
  const isInside = extents.every((extent, i) => at[i] >= 0 && at[i] < extent);
  return isInside ? strides.reduce((sum, stride, i) => sum + stride * at[i], base.offsetAt(0)) : NaN;
}

function identityOf({ buffer, region, name }: Pointer, bits: number): Pick<Grid, 'elements' | 'space' | 'buffer'> {
  const elements = elementsOf(buffer.address, region?.start ?? 0, bits);
  return { elements, space: buffer.space, buffer: name || undefined };
}

/** The global tensor, extended to hold the boxes that pass its end. It opens at the first box. */
export function globalGrid(all: Boxes, request: PictureRequest): { grid: Grid; pages: Picture['pages'] } {
  const { map, boxes, order } = all;
  const corners = boxes.map(({ corner = [] }) => map.box.map((_, i) => corner[i] ?? 0));
  const ends = order.map((i) => Math.max(...corners.map((at) => at[i])) + map.box[i]);
  const sizes = order.map((i, mode) => Math.max(ends[mode], map.extents[i]));
  const first = order.map((i) => corners[0][i]);
  const most = order.map((i, mode) =>
    all.byUnit ? (i === 0 ? map.box[0] : SWIZZLED_ROWS) : Math.ceil(WITH_MARGIN * (ends[mode] - first[mode])),
  );
  const isFlat = order.length === 1;
  const whole = windowOf(
    sizes,
    { page: request.page ?? first.slice(2) },
    order.map((i) => `dimension ${i}`),
  );
  const [rows, columns] = [whole.rows, whole.columns].map((axis, i) => {
    const mode = isFlat ? i - 1 : i;
    const count = Math.min(axis.size, most[mode] ?? 1, LONGEST_SIDE);
    return { ...axis, count, start: Math.max(0, Math.min(request.origin?.[i] ?? first[mode] ?? 0, axis.size - count)) };
  });
  const [{ pages }, cells] = [whole, rows.count * columns.count];
  const [index, texts] = [new Int32Array(cells).fill(-1), new Array<string>(cells).fill('')];
  const parts = partsOf(all);
  const places = Array.from({ length: cells }, (_, cell) => {
    const [row, column] = [rows.start + Math.floor(cell / columns.count), columns.start + (cell % columns.count)];
    const drawn = isFlat ? [column] : [row, column, ...pages.map((page) => page.index)];
    return map.box.map((_side, i) => drawn[order.indexOf(i)]);
  });
  const [low, high] = [places[0], places[cells - 1]];
  corners.forEach((corner, box) => {
    const from = corner.map((at, i) => Math.max(at, low[i]));
    const sides = corner.map((at, i) => Math.max(0, Math.min(at + map.box[i], high[i] + 1) - from[i]));
    const { start } = boxes[box];
    const locate = start === undefined ? undefined : sharedLocator(map, start);
    for (let n = sides.reduce((a, b) => a * b) - 1; n >= 0; n--) {
      const at = coordinateOf(n, sides).map((step, i) => from[i] + step);
      const [row, column] = isFlat ? [0, at[0]] : [at[order[0]], at[order[1]]];
      const cell = (row - rows.start) * columns.count + column - columns.start;
      const element = at.reduceRight((rest, place, i) => place - corner[i] + map.box[i] * rest, 0);
      index[cell] = parts.of(box, element);
      if (locate) texts[cell] = String(Math.floor(locate(element) / 8));
    }
  });
  const shared = boxes[0].start === undefined ? {} : { texts, meaning: 'byte of shared memory' };
  const grid = {
    label: `${map.base.name || 'The tensor'}, in global memory`,
    rows,
    columns,
    offsets: Float64Array.from(places, (at) => offsetOf(map, at)),
    ...identityOf(map.base, map.base.type.bits),
    parts: { index, names: parts.names, ...shared },
  };
  return { grid, pages };
}

/**
 * Shared memory in lines of 128 bytes. Where the boxes' corners are known, a cell is the global element that lands in it.
 * Otherwise it is an element of `own`.
 */
export function sharedGrid(all: Boxes, request: PictureRequest, own?: Pointer): Grid {
  const { map, boxes, order } = all;
  const [bits, total] = [sharedBits(map), boxSize(map)];
  const starts = boxes.map(({ start = 0 }) => start);
  const top = Math.floor(Math.min(...starts) / LINE_BITS);
  const lines = Math.ceil((Math.max(...starts) + total * bits) / LINE_BITS) - top;
  const { rows: every, columns } = windowOf([lines, LINE_BITS / bits], own ? request : {}, ['line', 'element']);
  const most = all.byUnit && !own ? Math.ceil((SWIZZLED_ROWS * map.box[0] * bits) / LINE_BITS) : Infinity;
  const rows = { ...every, count: Math.min(every.count, most) };
  const cells = rows.count * columns.count;
  const [index, texts] = [new Int32Array(cells).fill(-1), new Array<string>(cells).fill('')];
  const firstBit = (top + rows.start) * LINE_BITS;
  const offsets = Float64Array.from(index, (_, cell) =>
    own ? (firstBit - (own.region?.start ?? 0)) / bits + cell : NaN,
  );
  const parts = partsOf(all);
  boxes.forEach(({ corner }, box) => {
    const locate = sharedLocator(map, starts[box]);
    for (let element = 0; element < total; element++) {
      const unit = locate(element - (element % (UNIT_BITS / bits)));
      const cell = (unit - firstBit) / bits + (element % (UNIT_BITS / bits));
      if (cell < 0 || cell >= cells) continue;
      const at = coordinateOf(element, map.box).map((step, i) => step + (corner?.[i] ?? 0));
      index[cell] = parts.of(box, element);
      texts[cell] = order.map((i) => at[i]).join();
      if (!own) offsets[cell] = offsetOf(map, at);
    }
  });
  return {
    label: 'Shared memory',
    rows,
    columns,
    offsets,
    banks: Uint8Array.from(index, (_, cell) => bankOfBit(cell * bits)),
    ...identityOf(own ?? map.base, own ? bits : map.base.type.bits),
    parts: { index, names: parts.names, texts, meaning: own ? 'place in the box' : 'global coordinate' },
  };
}
