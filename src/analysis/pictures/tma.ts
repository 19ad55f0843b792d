import { concatenate, makeLayout } from '../../algebra/construction.ts';
import { composition } from '../../algebra/composition.ts';
import { CuteError } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { valueOf } from '../../algebra/int.ts';
import { Basis } from '../../algebra/int-tuple.ts';
import { rightInverse } from '../../algebra/inverse.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { plainPart } from '../../algebra/layout.ts';
import { size } from '../../algebra/measure.ts';
import { tileToShape } from '../../algebra/product.ts';
import { leaves } from '../../algebra/tree.ts';
import type { CopyAtom } from '../../atoms/tiled-copy.ts';
import { requireDescriptor } from '../../atoms/tma-atom.ts';
import type { TmaDescriptor } from '../../atoms/tma-operation.ts';
import { boxSize, cornerAt } from '../../atoms/tma-transfer.ts';
import { indexer, sizeOf } from '../../tensor/indexer.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import { type Tensor, makeCoordTensor, view } from '../../tensor/tensor.ts';
import type { Drawing, Tab } from './drawing.ts';
import { tensorAt } from './grid.ts';
import type { PictureRequest } from './picture.ts';
import { type Box, type Boxes, globalGrid, sharedGrid } from './tma-box.ts';
import { requireKnown, sliceName, threadOf } from './async-subject.ts';

const MOST_BOXES = 4096;

function orderOf({ map, steps }: TmaDescriptor): number[] {
  const used = leaves(steps).flatMap((step) => (step instanceof Basis ? step.path : []));
  return [...new Set([...used, ...map.box.keys()])];
}

function checked(descriptor: TmaDescriptor, boxes: readonly Box[], byUnit: boolean): Boxes {
  const { map } = descriptor;
  requireKnown([...map.box, ...map.extents, ...map.strides], 'An extent or a stride of the tensor map');
  requireKnown(
    boxes.flatMap(({ corner = [], start = 0 }) => [...corner, start]),
    'The place of a box',
  );
  return { map, boxes, order: orderOf(descriptor), byUnit };
}

/** The boxes of the first tile. Under multicast, each block of the cluster loads a part of each. */
function firstTile(atom: CopyAtom): Box[] {
  const { map, global, smem, tile, steps } = requireDescriptor(atom);
  const whole = valueOf(size(atom.src, 1));
  const part = (boxSize(map) * map.base.type.bits) / atom.type.bits;
  requireKnown([part], 'The size of the cluster');
  const inOrder = indexer(tileToShape(concatenate([rightInverse(plainPart(smem))]), size(tile)));
  const coordinates = view(makeCoordTensor(makeLayout(global.layout.shape, steps)), (all) => composition(all, tile));
  const offset = indexer(plainPart(smem));
  return Array.from({ length: valueOf(size(tile)) / part }, (_, i) => {
    const element = laneOf(inOrder(i * part), 0);
    const name = `box ${Math.floor((i * part) / whole)}${part < whole ? `, block ${i % (whole / part)}` : ''}`;
    return { name, corner: cornerAt(coordinates, element, 0), start: laneOf(offset(element), 0) * atom.type.bits };
  });
}

function outsideNote({ map, boxes }: Boxes): string[] {
  const passes = ({ corner = [] }: Box): boolean => corner.some((at, i) => at < 0 || at + map.box[i] > map.extents[i]);
  return boxes.some(passes)
    ? ['A box passes the edge of the tensor. There a load gives zeros, and a store does nothing.']
    : [];
}

const UNIT_NOTE =
  'Each colour is 16 bytes of a row of the box. The swizzle reorders these within each 128-byte line of shared memory.';

/** One tab that colours by box, and with a swizzle, one that shows it. */
function inBothColourings({ map }: TmaDescriptor, draw: (request: PictureRequest, byUnit: boolean) => Drawing): Tab[] {
  const swizzle: Tab = {
    id: 'swizzle',
    label: 'Swizzle',
    draw: (request) => ({ ...draw(request, true), notes: [UNIT_NOTE] }),
  };
  return [
    { id: 'boxes', label: 'TMA boxes', draw: (request) => draw(request, false) },
    ...(map.swizzle ? [swizzle] : []),
  ];
}

export function tmaAtomTabs(atom: CopyAtom): Tab[] {
  const descriptor = requireDescriptor(atom);
  return inBothColourings(descriptor, (request, byUnit) => {
    const all = checked(descriptor, firstTile(atom), byUnit);
    const { grid, pages } = globalGrid(all, request);
    const { box, base } = descriptor.map;
    const bytes = (boxSize(descriptor.map) * base.type.bits) / 8;
    const note = `The first tile takes ${count(all.boxes.length, 'instruction')}. One moves ${box.join('×')} elements, dimension 0 first, which is ${bytes} bytes.`;
    return { grids: [grid, sharedGrid(all, request)], pages, notes: [note, ...outsideNote(all)] };
  });
}

/** One box for each instruction of a partition, on the side that the tensor is on. */
export function tmaTensorTabs(atom: CopyAtom, tensor: Tensor, mask: Mask): Tab[] {
  const descriptor = requireDescriptor(atom);
  const whole = valueOf(size(atom.src, 1));
  if (sizeOf(tensor, 0) % whole !== 0) return [];
  const tabs = inBothColourings(descriptor, (request, byUnit) => {
    const { iterator, layout } = tensorAt(tensor, threadOf(mask, request));
    const [total, perSlice] = [sizeOf(tensor) / whole, sizeOf(tensor, 0) / whole];
    requireKnown([total], 'An extent');
    if (total > MOST_BOXES)
      throw new CuteError(`${total} boxes pass the limit of ${MOST_BOXES} for a picture. Show a slice.`);
    const boxes = Array.from({ length: total }, (_, i): Box => {
      const name = `${sliceName(Math.floor(i / perSlice), layout.shape)}${perSlice > 1 ? ` box ${i % perSlice}` : ''}`;
      return iterator instanceof Pointer
        ? { name, start: laneOf(iterator.plus(indexer(plainPart(layout))(i * whole)).at, 0) }
        : { name, corner: cornerAt(tensor, i * whole, threadOf(mask, request)) };
    });
    const all = checked(descriptor, boxes, byUnit);
    const notes = ['Each colour is what one instruction of this block moves.', ...outsideNote(all)];
    if (iterator instanceof Pointer) return { grids: [sharedGrid(all, request, iterator)], notes };
    const { grid, pages } = globalGrid(all, request);
    return { grids: [grid], pages, notes };
  });
  return tensor.iterator instanceof Pointer ? tabs : tabs.slice(0, 1);
}
