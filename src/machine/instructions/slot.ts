import { valueOf } from '../../algebra/int.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { size } from '../../algebra/measure.ts';
import type { MmaOperation } from '../../atoms/catalogue/operation.ts';
import { WARP } from '../../tensor/hardware.ts';
import { indexer } from '../../tensor/indexer.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import type { Slot } from '../trace.ts';

// How an instruction describes its operands, so that an element can be followed through it.

export function slotAt({ buffer, name, region, at }: Pointer, bits: number): Slot {
  return { home: buffer, name, region, at, bits };
}

/** Such as `A(3,5)`: where in the instruction's own tile a thread's value is. */
export function roleIn(op: MmaOperation | undefined, operand: 'a' | 'b' | 'c', thread: number, value: number): string {
  const name = operand.toUpperCase();
  if (!op || valueOf(size(op.thrId)) !== WARP) return name;
  const index = laneOf(indexer(op[operand])((thread % WARP) + WARP * value), 0);
  const rows = op.shape[operand === 'b' ? 1 : 0];
  return `${name}(${index % rows},${Math.floor(index / rows)})`;
}
