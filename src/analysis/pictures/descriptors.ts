import { CuteError } from '../../algebra/error.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { mode } from '../../algebra/modes.ts';
import { operandLocator } from '../../atoms/descriptor.ts';
import { indexer, sizeOf } from '../../tensor/indexer.ts';
import { Pointer, requirePointer } from '../../tensor/iterator.ts';
import type { Mask } from '../../tensor/mask.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import { requireKnown, sizesOf, sliceName, threadOf } from './async-subject.ts';
import { drawDescribedOperand } from './described-operand.ts';
import type { Drawing } from './drawing.ts';
import { cellPositions, elementsOf, gridOf, tensorAt } from './grid.ts';
import { asMatrix } from './matrix.ts';
import type { PictureRequest } from './picture.ts';
import { axesFor } from './positions.ts';
import { variesByThread } from './sharing.ts';
import { windowOf } from './window.ts';

function partitionBehind(tensor: Tensor): Tensor | undefined {
  const { iterator, step } = tensor;
  return iterator instanceof Pointer && iterator.descriptor ? step && partitionBehind(step.parent) : tensor;
}

/** The tile that a fragment was made from, coloured by the descriptor through which the hardware reads each element. */
export function drawDescriptors(fragment: Tensor, mask: Mask, request: PictureRequest): Drawing {
  const [thread, partition] = [threadOf(mask, request), partitionBehind(fragment)];
  const own = tensorAt(fragment, thread);
  const start = requirePointer(own.iterator, 'the fragment');
  const { descriptor } = start;
  if (descriptor?.of === start.type && !partition) {
    // What one instruction of inline PTX reads.
    const [[rows, depth], { buffer, at, type }] = [sizesOf(fragment.layout.shape), start];
    const operand = { descriptor, address: buffer.address + laneOf(at, 0) / 8, rows, depth };
    return drawDescribedOperand(
      operand,
      start.name || 'Shared memory',
      elementsOf(buffer.address, 0, type.bits),
      buffer.address,
    );
  }
  if (!partition || !descriptor) throw new CuteError('The tile that these descriptors were made from is not known.');
  const [rows, depth] = sizesOf(mode(partition.layout, 0).shape);
  const starts = Array.from({ length: sizeOf(own) }, (_, i) => laneOf(start.plus(indexer(own.layout)(i)).at, 0));
  requireKnown([rows, depth, ...starts], 'The start of a descriptor');

  const tile = asMatrix(tensorAt(partition, thread));
  const windowAt = (page = request.page): ReturnType<typeof windowOf> =>
    windowOf(tile.layout.shape, { ...request, page }, ['row', 'K', 'stage']);
  const reader = new Map<number, number>();
  starts.forEach((at, i) => {
    const locate = operandLocator(descriptor, at, descriptor.of.bits);
    for (let element = 0; element < rows * depth; element++)
      reader.set(locate(element % rows, Math.floor(element / rows)), i);
  });
  // A slice of the fragment opens on its own stage.
  const stages = windowAt().pages.at(0)?.size ?? 1;
  const isRead = (stage: number): boolean =>
    cellPositions(tile, windowAt([stage]), axesFor(tile)).some((at) => reader.has(at));
  const window = windowAt(request.page ?? [[...Array(stages).keys()].find(isRead) ?? 0]);
  const positions = cellPositions(tile, window, axesFor(tile));
  const parts = {
    index: Int32Array.from(positions, (at) => reader.get(at) ?? -1),
    names: starts.map((_, i) => sliceName(Math.floor(i / sizeOf(own, 0)), own.layout.shape)),
  };
  const { major, swizzle, leading, stride } = descriptor;
  return {
    grids: [{ ...gridOf(start.name || 'Shared memory', tile, window, positions, ''), parts }],
    pages: window.pages,
    followsThread: variesByThread(fragment),
    notes: [
      `Each colour is one descriptor: ${rows}×${depth} elements that one instruction reads. ${major}-major, ${swizzle ? `swizzle ${swizzle.toString()} on bytes` : 'no swizzle'}, leading offset ${16 * leading} bytes, stride offset ${16 * stride} bytes.`,
    ],
  };
}
