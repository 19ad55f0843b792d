import { describeCollision } from './collision.ts';
import { type Mode, coordinateIn, evaluator, flatModes, numberOf, place, sizeOf, warningsOf } from '../evaluator.ts';
import { BUDGET, findPoint, positions, wallsOf } from './points.ts';
import { crd2idx, formatCoordinate, idx2crd } from '../coordinate.ts';
import { format } from '../format.ts';
import type { IntTuple } from '../int-tuple.ts';
import { type AnyLayout, Layout, plainPart } from '../layout.ts';
import { cosize } from '../measure.ts';
import { compactStride } from '../stride.ts';
import { isTuple, modeOf } from '../tree.ts';

/** Warnings, if a layout that is meant to be compact gives two coordinates the same offset. */
export function checkCompact(layout: Layout): readonly string[] {
  return warningsOf(() => {
    const collision = describeCollision(layout);
    if (!collision) return [];
    return [
      `The layout ${format(layout)} is not compact: ${collision}, because modes that tie in the order get the same stride.`,
    ];
  });
}

/** The index of the largest offset of a plain layout. */
function highestIndex(modes: readonly Mode[]): number {
  const starts = positions(modes);
  return modes.reduce((index, { extent, stride }, i) => index + (stride > 0 ? (extent - 1) * starts[i] : 0), 0);
}

/** Warnings, if `cosize(layout)` is not the largest offset plus one. */
export function checkCosize(layout: AnyLayout): readonly string[] {
  return warningsOf(() => {
    const claimed = numberOf(cosize(layout));
    const modes = flatModes(plainPart(layout));
    if (modes.some(({ extent }) => extent < 1)) return [];
    const offsetAt = evaluator(layout);
    const where = (index: number): string => `${offsetAt(index)}, at ${place(coordinateIn(layout.shape, index))}`;
    if (layout instanceof Layout) {
      const top = highestIndex(modes);
      if (offsetAt(top) + 1 === claimed) return [];
      return [
        `The cosize is ${claimed}, but the largest offset is ${where(top)}: CuTe counts a negative stride as a positive one.`,
      ];
    }
    const cause = `CuTe measures only the layout under ${format(layout.outer)}`;
    let top = 0;
    const past = findPoint(modes, wallsOf(layout.outer), (index) => {
      if (offsetAt(index) > offsetAt(top)) top = index;
      return offsetAt(index) >= claimed;
    });
    if (past !== undefined)
      return [`The cosize is ${claimed}, but the layout reaches offset ${where(past)}: ${cause}.`];
    const proven = sizeOf(layout) <= BUDGET && offsetAt(top) + 1 < claimed;
    return proven ? [`The cosize is ${claimed}, but the largest offset is ${where(top)}: ${cause}.`] : [];
  });
}

/** Warnings, if the layout does not map `idx2crd(offset, shape, stride)` back to `offset`. */
export function checkIdx2crd(offset: IntTuple, shape: IntTuple, stride: IntTuple): readonly string[] {
  return warningsOf(() => {
    if (isTuple(offset)) return offset.flatMap((part, i) => checkIdx2crd(part, modeOf(shape, i), modeOf(stride, i)));
    const coord = idx2crd(offset, shape, stride);
    const back = numberOf(crd2idx(coord, shape, isTuple(stride) ? stride : compactStride(shape, 'left', stride)));
    if (back === numberOf(offset)) return [];
    return [
      `The coordinate ${formatCoordinate(coord)} has offset ${back}, not ${numberOf(offset)}. Only a compact layout can be inverted this way, and only at an offset that it reaches.`,
    ];
  });
}
