import { numberOf, warningsOf } from '../evaluator.ts';
import { Basis, type IntTuple, asInt, product } from '../int-tuple.ts';
import { Dynamic, type Int, describeDynamic, divideUp, valueOf } from '../int.ts';
import { type AnyLayout, Layout, offsetIn, plainPart } from '../layout.ts';
import { isTuple, leaves, modeOf } from '../tree.ts';

// CuTe checks these divisions only between static numbers.

function named(n: Int): string {
  return typeof n === 'number' ? String(n) : describeDynamic(n);
}

/** Warnings, if `safe_div(a, b)` drops a remainder. */
export function checkSafeDiv(a: Int, b: Int): readonly string[] {
  return warningsOf(() => {
    const [x, y] = [numberOf(a), numberOf(b)];
    if (!(x % y)) return [];
    return [`Dividing ${named(a)} by ${named(b)} gives ${Math.trunc(x / y)} and drops a remainder of ${x % y}.`];
  });
}

/** Warnings, if `shapeDiv(a, b)` meets two numbers of which neither divides the other. */
export function checkShapeDiv(a: IntTuple, b: IntTuple): readonly string[] {
  return warningsOf(() => {
    if (isTuple(a) && isTuple(b)) return a.flatMap((part, i) => checkShapeDiv(part, modeOf(b, i)));
    let rest = product(b);
    for (const extent of leaves(a).map((leaf) => asInt(leaf))) {
      const [x, y] = [numberOf(extent), numberOf(rest)];
      if (x % y && y % x) {
        return [
          `The division is not exact: neither the extent ${x} nor the divisor ${y} divides the other, and CuTe rounds ${x}/${y} up to ${Math.ceil(x / y)}.`,
        ];
      }
      rest = divideUp(rest, extent);
    }
    return [];
  });
}

/** Warnings, if `upcast(factor, layout)` truncates a run-time stride or offset. */
export function checkUpcast(factor: number, layout: AnyLayout): readonly string[] {
  const { shape, stride } = plainPart(layout);
  const extents = leaves(shape);
  const strides = leaves(stride).flatMap((leaf, i) => {
    const step = leaf instanceof Basis ? leaf.scale : leaf;
    if (!(step instanceof Dynamic) || !(step.value % factor) || !(valueOf(asInt(extents[i])) > 1)) return [];
    const wide = Math.trunc(step.value / factor);
    const wayOut =
      factor % step.value === 0
        ? 'Make it static, so that the extent shrinks instead'
        : `Pad it to a multiple of ${factor}`;
    return [
      `A stride is ${describeDynamic(step)}, which is not a multiple of ${factor}. It becomes ${wide}, so one step along that mode lands on the old offset ${wide * factor} in place of ${step.value}. ${wayOut}.`,
    ];
  });
  const offset = layout instanceof Layout ? 0 : offsetIn(layout);
  return strides.length > 0 || !(offset instanceof Dynamic) ? strides.slice(0, 1) : checkSafeDiv(offset, factor);
}
