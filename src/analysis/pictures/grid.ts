import { laneOf } from '../../algebra/lanes.ts';
import { ComposedLayout, Layout, type Mapping, intOffset, plainPart } from '../../algebra/layout.ts';
import { dataOf } from '../../algebra/int.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import { atLane } from '../../algebra/term.ts';
import { bankOfBit } from '../../tensor/hardware.ts';
import { indexer } from '../../tensor/indexer.ts';
import { Counter, Pointer, baseIterator } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import type { Grid, Holders } from './picture.ts';
import { type Axes, coordinateText, givesCoordinates, positionsOf, widthOf } from './positions.ts';
import type { Window } from './window.ts';

/** The name that `Grid.elements` gives to the elements of this width from `start` on. */
export function elementsOf(address: number, start: number, bits: number): string {
  return `${address}+${start}/${bits}`;
}

/** One thread's copy of a tensor. */
export function tensorAt({ iterator, layout }: Tensor, lane: number): Tensor {
  const base = baseIterator(iterator);
  return new Tensor(
    base instanceof Pointer
      ? base.with({ at: laneOf(base.at, lane) })
      : new Counter(atLane(base.origin, lane), base.type),
    atLane(layout, lane),
  );
}

export function cellPositions(tensor: Tensor, window: Window, axes: Axes): Float64Array {
  const position = positionsOf(tensor, axes);
  const positions = new Float64Array(window.cells);
  for (let cell = 0; cell < positions.length; cell++) positions[cell] = laneOf(position(window.indexOf(cell)), 0);
  return positions;
}

/** Whether what lies under the swizzles gives offsets, and not indices into another layout. */
export function isOnlySwizzled(layout: Mapping): boolean {
  return layout instanceof ComposedLayout ? layout.outer instanceof Swizzle && isOnlySwizzled(layout.inner) : true;
}

/** The offsets that the cells would have with no swizzle, if there is one. */
function unswizzledOffsets({ iterator, layout }: Tensor, window: Window): Float64Array | undefined {
  const pointer = iterator instanceof Pointer ? iterator : undefined;
  if (!(layout instanceof ComposedLayout ? isOnlySwizzled(layout) : pointer?.swizzle)) return undefined;
  const offset = indexer(plainPart(layout));
  const origin = (pointer?.offsetAt(0) ?? 0) + (layout instanceof Layout ? 0 : laneOf(dataOf(intOffset(layout)), 0));
  return new Float64Array(window.cells).map((_, cell) => origin + laneOf(offset(window.indexOf(cell)), 0));
}

/** The grid of a tensor that is the same for all threads. `elements` names what a tensor with no memory counts over. */
export function gridOf(
  label: string,
  tensor: Tensor,
  window: Window,
  positions: Float64Array,
  elements: string,
  holders?: Holders,
): Grid {
  const { rows, columns } = window;
  const pointer = tensor.iterator instanceof Pointer ? tensor.iterator : undefined;
  const [start, width] = [pointer?.region?.start ?? 0, widthOf(tensor)];
  const grid = {
    label,
    rows,
    columns,
    holders,
    offsets: positions.map((position) => (position - start) / width),
    texts: givesCoordinates(tensor)
      ? Array.from({ length: window.cells }, (_, cell) => coordinateText(tensor, window.indexOf(cell), 0))
      : undefined,
    unswizzled: unswizzledOffsets(tensor, window),
  };
  if (!pointer) return { ...grid, elements };
  const { space, address } = pointer.buffer;
  const banks = space === 'shared' && !positions.includes(NaN) ? new Uint8Array(positions.map(bankOfBit)) : undefined;
  return { ...grid, elements: elementsOf(address, start, width), space, buffer: pointer.name || undefined, banks };
}
