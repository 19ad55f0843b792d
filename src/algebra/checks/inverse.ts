import { evaluator, flatModes, sizeOf, unlessRefused } from './evaluator.ts';
import { findPoint, wallsOf } from './points.ts';
import { leftInverse, rightInverse } from '../inverse.ts';
import { type AnyLayout, type Mapping, plainPart } from '../layout.ts';

/** Warnings, if the layout does not undo its right inverse. */
export function checkRightInverse(layout: AnyLayout): readonly string[] {
  return unlessRefused(() => {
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
  return unlessRefused(() => {
    const inverse: Mapping = leftInverse(layout);
    const [forward, back] = [evaluator(layout), evaluator(inverse)];
    const fails = (i: number): boolean => Math.abs(forward(back(forward(i))) - forward(i)) > 0;
    const index = findPoint(flatModes(plainPart(layout)), wallsOf(inverse), fails);
    if (index === undefined) return [];
    const offset = forward(index);
    return [
      `At index ${index} the layout gives ${offset}, but the left inverse sends ${offset} to index ${back(offset)}, where the layout gives ${forward(back(offset))}.`,
    ];
  });
}
