import { sizeOf, warningsOf } from '../evaluator.ts';
import { count, format } from '../format.ts';
import type { AnyLayout } from '../layout.ts';
import { maxCommonVector } from '../vector.ts';

/** Warnings, if the common vector runs past the end of a layout. CuTe extends a layout's last mode without bound. */
export function checkCommonVector(a: AnyLayout, b: AnyLayout): readonly string[] {
  return warningsOf(() => {
    const length = maxCommonVector(a, b);
    const short = [a, b].find((layout) => sizeOf(layout) < length);
    if (!short) return [];
    return [`The common vector has ${count(length, 'element')}, but ${format(short)} has only ${sizeOf(short)}.`];
  });
}
