import { CuteError } from '../../algebra/error.ts';
import { count } from '../../algebra/format.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { rank } from '../../algebra/measure.ts';
import { mode } from '../../algebra/modes.ts';
import { requireTmem } from '../../atoms/tmem/copy.ts';
import { WARP } from '../../tensor/hardware.ts';
import { locator, sizeOf } from '../../tensor/indexer.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import { COLUMN_BITS, LANE_BITS, TMEM_COLUMNS, TMEM_LANES } from '../../tensor/tmem.ts';
import type { Drawing } from './drawing.ts';
import { elementsOf, tensorAt } from './grid.ts';
import { variesByThread } from './sharing.ts';
import { MOST_ELEMENTS, coordinateOf, requireKnown, sizesOf, sliceName } from './async-subject.ts';

/** Where each element is, as lanes by columns. A tensor that differs between the threads is drawn for each warp. */
export function drawTensorMemory(tensor: Tensor, mask: Mask): Drawing {
  const { type, buffer } = requireTmem(tensor);
  const [total, { shape }] = [sizeOf(tensor), tensor.layout];
  requireKnown([total], 'An extent');
  if (total > MOST_ELEMENTS) throw new CuteError(`${total} elements pass the limit of ${MOST_ELEMENTS} for a picture.`);
  const byWarp = variesByThread(tensor);
  const threads = byWarp ? [...mask.on.keys()].filter((t) => mask.on[t] && (t % WARP === 0 || t === mask.first)) : [0];
  const places = threads.map((thread) => {
    const locate = locator(tensorAt(tensor, thread));
    return Float64Array.from({ length: total }, (_, i) => laneOf(locate(i), 0));
  });

  const isInside = (bit: number): boolean => bit >= 0 && bit < TMEM_LANES * LANE_BITS;
  let [first, last, outside] = [TMEM_COLUMNS, 0, 0];
  for (const bits of places) {
    requireKnown([bits[0]], 'The address in tensor memory');
    for (const bit of bits) {
      const column = Math.floor((bit % LANE_BITS) / COLUMN_BITS);
      if (isInside(bit)) [first, last] = [Math.min(first, column), Math.max(last, column)];
      else outside++;
    }
  }
  if (first > last) throw new CuteError('It lies past the last lane or column of tensor memory.');

  const slots = Math.max(1, Math.floor(COLUMN_BITS / type.bits));
  const [start, width, slotBits] = [first * slots, (last + 1 - first) * slots, COLUMN_BITS / slots];
  const index = new Int32Array(TMEM_LANES * width).fill(-1);
  const texts = new Array<string>(index.length).fill('');
  // An MMA's fragment is ((rows, columns), tiles…), and a copy's share has one instruction in its first mode.
  const isTiled = rank(tensor.layout) > 2 || byWarp;
  const sizes = sizesOf(isTiled ? mode(tensor.layout, 0).shape : shape);
  const perPart = isTiled ? sizeOf(tensor, 0) : total;
  places.forEach((bits, warp) =>
    bits.forEach((bit, i) => {
      const cell = Math.floor(bit / LANE_BITS) * width + Math.floor((bit % LANE_BITS) / slotBits) - start;
      if (!isInside(bit) || index[cell] >= 0) return;
      index[cell] = byWarp ? warp : Math.floor(i / perPart);
      texts[cell] = byWarp ? String(Math.floor(i / perPart)) : coordinateOf(i % perPart, sizes).join();
    }),
  );
  const names = byWarp
    ? threads.map((thread) => `warp ${Math.floor(thread / WARP)}`)
    : Array.from({ length: total / perPart }, (_, tile) => (isTiled ? sliceName(tile, shape) : 'the tensor'));
  const size = TMEM_COLUMNS * slots;
  const grid = {
    label: `Tensor memory (${type.name})`,
    rows: { label: 'lane', shape: [WARP, TMEM_LANES / WARP], size: TMEM_LANES, start: 0, count: TMEM_LANES },
    columns: {
      label: slots > 1 ? `column × ${slots}` : 'column',
      shape: slots > 1 ? [slots, TMEM_COLUMNS] : size,
      size: start + width,
      start,
      count: width,
    },
    offsets: Float64Array.from(index, (_, cell) => Math.floor(cell / width) * size + start + (cell % width)),
    elements: elementsOf(buffer.address, 0, type.bits),
    space: buffer.space,
    parts: { index, names, texts, meaning: byWarp ? 'instruction' : isTiled ? 'place in the tile' : 'coordinate' },
  };
  const notes = [
    `It takes columns ${first} to ${last} of ${TMEM_COLUMNS}. A column has 32 bits in each lane, and a warp reaches only its own 32 lanes.`,
    ...(outside > 0 ? [`${count(outside, 'element')} would lie past the last lane or column.`] : []),
  ];
  return { grids: [grid], notes };
}
