import { findCollision } from './collision.ts';
import { evaluator, flatModes, sizeOf, warningsOf } from '../evaluator.ts';
import { findPoint, wallsOf } from './points.ts';
import { leftInverse, rightInverse } from '../inverse.ts';
import { type AnyLayout, type Mapping, plainPart } from '../layout.ts';

/** Warnings, if the layout does not undo its right inverse. */
export function checkRightInverse(layout: AnyLayout): readonly string[] {
  return warningsOf(() => {
    const inverse: Mapping = rightInverse(layout);
    const [forward, back] = [evaluator(layout), evaluator(inverse)];
    const plain = rightInverse(plainPart(layout));
    const offsets = [{ extent: sizeOf(plain), stride: 1 }];
    const offset = findPoint(offsets, wallsOf(inverse), (i) => forward(back(i)) !== i);
    if (offset === undefined) return [];
    return [
      `The right inverse sends ${offset} to index ${back(offset)}, but there the layout gives ${forward(back(offset))}.`,
    ];
  });
}

/** Warnings, if the left inverse sends an offset of the layout to an index that has another offset. */
export function checkLeftInverse(layout: AnyLayout): readonly string[] {
  return warningsOf(() => {
    const inverse: Mapping = leftInverse(layout);
    const [forward, back] = [evaluator(layout), evaluator(inverse)];
    const modes = flatModes(plainPart(layout));
    // Where two indices share an offset there is no one right answer, and any index with that offset will do.
    const end = findCollision(modes) ? Infinity : sizeOf(layout);
    const fails = (i: number): boolean => {
      const offset = forward(i);
      const found = back(offset);
      return found < 0 || found >= end || Math.abs(forward(found) - offset) > 0;
    };
    const index = findPoint(modes, wallsOf(inverse), fails);
    if (index === undefined) return [];
    const offset = forward(index);
    const found = back(offset);
    const there =
      found < 0 || found >= end ? 'which is outside the layout' : `where the layout gives ${forward(found)}`;
    return [
      `At index ${index} the layout gives ${offset}, but the left inverse sends ${offset} to index ${found}, ${there}.`,
    ];
  });
}
