import { valueOf } from '../../algebra/int.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { rank, size } from '../../algebra/measure.ts';
import { locator, sizeOf } from '../../tensor/indexer.ts';
import { Pointer } from '../../tensor/iterator.ts';
import type { Tensor } from '../../tensor/tensor.ts';
import { COLUMN_BITS, LANE_BITS, PATCH_LANES } from '../../tensor/tmem.ts';
import type { Machine } from '../machine.ts';

const MOST_SEARCHED = 1 << 18;

/** The coordinate, one number for each mode, of the element that holds a bit. */
function coordinateOf(tensor: Tensor, bit: number, thread: number): number[] | undefined {
  const { iterator, layout } = tensor;
  const elements = sizeOf(tensor);
  if (!(iterator instanceof Pointer) || !(elements <= MOST_SEARCHED)) return undefined;
  const locate = locator(tensor);
  for (let index = 0; index < elements; index++) {
    const start = laneOf(locate(index), thread);
    if (!(bit >= start && bit < start + iterator.type.bits)) continue;
    let rest = index;
    return Array.from({ length: rank(layout) }, (_, mode) => {
      const extent = valueOf(size(layout, mode));
      const digit = rest % extent;
      rest = Math.floor(rest / extent);
      return digit;
    });
  }
  return undefined;
}

/** The tensors that one was made from, and itself. */
function lineageOf(tensor: Tensor | undefined): Tensor[] {
  const lineage: Tensor[] = [];
  for (let next = tensor; next; next = next.step?.parent) lineage.unshift(next);
  return lineage;
}

/** That of the first named tensor that `tensor` was made from, or else of the array. */
export function arrayName({ tensorNames }: Machine, pointer: Pointer, tensor: Tensor | undefined): string {
  if (pointer.buffer.space === 'tmem') return 'tmem';
  const names = lineageOf(tensor).map((ancestor) => tensorNames.get(ancestor));
  return names.find((name) => name !== undefined) ?? (pointer.name || 'memory');
}

/** `sA(3,5)`, on the first named tensor that `tensor` was made from; or else `tile[37]`. */
export function cellName(
  { tensorNames }: Machine,
  pointer: Pointer,
  tensor: Tensor | undefined,
  bit: number,
  thread: number,
): string {
  if (pointer.buffer.space === 'tmem')
    return `column ${(bit % LANE_BITS) / COLUMN_BITS} of tensor memory (lane ${PATCH_LANES * Math.floor(bit / LANE_BITS)})`;
  const lineage = lineageOf(tensor);
  const root = lineage.find((ancestor) => tensorNames.has(ancestor));
  const coordinate = root && coordinateOf(root, bit, thread);
  if (root && coordinate) return `${tensorNames.get(root)}(${coordinate.join(',')})`;
  const { type, region, name } = lineage[0]?.iterator instanceof Pointer ? lineage[0].iterator : pointer;
  return `${name || 'memory'}[${Math.floor((bit - (region?.start ?? 0)) / ((!region && pointer.buffer.elementBits) || type.bits))}]`;
}
