import type { ScalarType } from '../numerics/scalar-type.ts';
import { UNIFORM } from '../tensor/affine.ts';
import { Cause } from '../tensor/cause.ts';
import { Scalar } from '../tensor/scalar.ts';
import type { Machine } from './machine.ts';
import { Unknown } from './value.ts';

const ANY_BLOCK = new Cause('block', 'it differs from block to block');

/**
 * An index that tells a block from the others: its place along one axis of the grid or the cluster, or its rank.
 * `extent` is how many there are, if that is known.
 */
export function blockIndex(
  m: Machine,
  type: ScalarType,
  index: number,
  extent: number | undefined,
  label?: string,
): Scalar | Unknown {
  // Other arguments may come with another grid.
  if (m.rerun?.anyArguments) return new Unknown(ANY_BLOCK, type, undefined, UNIFORM);
  return m.rerun?.anyBlock && extent !== 1
    ? new Unknown(ANY_BLOCK, type, undefined, {
        base: 0,
        step: 1,
        range: extent === undefined ? undefined : [0, extent - 1],
      })
    : new Scalar(type, index, false, undefined, label);
}

/** One of the grid's extents. `extent` is absent if it is not known. */
export function gridExtent(m: Machine, type: ScalarType, extent: number | undefined, label?: string): Scalar | Unknown {
  return extent === undefined || m.rerun?.anyArguments
    ? new Unknown('the size of the grid is not known', type, undefined, m.mode === 'inspect' ? UNIFORM : undefined)
    : new Scalar(type, extent, false, undefined, label);
}
