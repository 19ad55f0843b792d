import { concatenate } from '../../algebra/construction.ts';
import { valueOf } from '../../algebra/int.ts';
import { type AnyLayout, ComposedLayout, Layout, UNIT, innerOf, plainPart } from '../../algebra/layout.ts';
import { size } from '../../algebra/measure.ts';
import { modesOf } from '../../algebra/modes.ts';
import { Tensor } from '../../tensor/tensor.ts';

/** No thread has this many values of one instruction in registers. */
const LEAST_OPERAND = 256;

/** Whether it is shaped ((rows, columns), tiles, tiles, …), as the partitions of wgmma and tcgen05 are. */
export function hasWholeOperands(layout: AnyLayout): boolean {
  const modes = modesOf(plainPart(layout));
  const sizes = modes.length > 2 ? modesOf(modes[0]).map((mode) => valueOf(size(mode))) : [];
  return sizes.length === 2 && Math.min(...sizes) >= 8 && sizes[0] * sizes[1] >= LEAST_OPERAND;
}

/** Regroups such a layout as (rows, columns, …). */
export function matrixLayout(layout: AnyLayout): AnyLayout {
  if (!(layout instanceof Layout))
    return new ComposedLayout(layout.outer, layout.offset, matrixLayout(innerOf(layout)));
  const [first, down = UNIT, across = UNIT, ...rest] = modesOf(layout);
  const [rows, columns = UNIT] = modesOf(first);
  return concatenate([concatenate([rows, down]), concatenate([columns, across]), ...rest]);
}

export function asMatrix({ iterator, layout }: Tensor): Tensor {
  return new Tensor(iterator, matrixLayout(layout));
}
