import { coalesce, filter } from './coalesce.ts';
import { makeLayout } from './construction.ts';
import { CuteError } from './error.ts';
import { format } from './format.ts';
import { type Int, and, dataOf, describeDynamic, divide, equal, multiply, valueOf } from './int.ts';
import { type IntTuple, asInt, firstDynamic, product } from './int-tuple.ts';
import { type AnyLayout, Layout, type Tiler, isLayout, plainPart, requirePlain, shapeOf } from './layout.ts';
import { cosize, hasBasis, rank, size } from './measure.ts';
import { byMode, ceilDivShape, coalesceShape } from './shape.ts';
import { compactStride } from './stride.ts';
import { because, isNewStep, isRecording, note, record } from './tracer.ts';
import { isTuple, leaves, wrap } from './tree.ts';

/**
 * The increasing layout R that fills the gaps of A: the pair (A, R) reaches every offset below the size of `target` once.
 * Requires that A's modes, sorted by stride, do not overlap, and that its strides are static if it has several modes.
 */
export function complement(layout: AnyLayout, target?: Tiler): Layout {
  if (isNewStep()) return record('complement', [layout, target], () => complement(layout, target));
  because('The modes that move');
  const filtered = filter(plainPart(layout));
  const bound = target === undefined ? cosize(layout instanceof Layout ? filtered : layout) : shapeOf(target);
  if (filtered.stride === 0) return makeLayout(coalesceShape(bound));

  if (hasBasis(filtered)) {
    throw new CuteError(
      `${format(layout)} has basis strides, so it gives coordinates and has no gaps to fill. Use integer strides, or tile mode by mode with a tuple`,
    );
  }

  const extents = leaves(filtered.shape).map(asInt);
  const modes = leaves(filtered.stride).map((d, i) => ({ extent: extents[i], stride: asInt(d) }));
  const runTime = modes.length > 1 ? firstDynamic(filtered.stride) : undefined;
  if (runTime) {
    throw new CuteError(
      `the complement of ${format(layout)} needs its modes sorted by stride at compile time, and one stride is ${describeDynamic(runTime)}. Make the strides static, or tile mode by mode with a tuple`,
    );
  }
  const empty = modes.find(({ extent, stride }) => dataOf(extent) === 0 || dataOf(stride) === 0);
  if (empty) {
    throw new CuteError(
      `the complement of ${format(layout)} divides by the span of its mode ${format(empty.extent)}:${format(empty.stride)}, which is zero and crashes CuTe. Use no zero extent, and write a zero stride as the static _0`,
    );
  }
  modes.sort((x, y) => valueOf(x.stride) - valueOf(y.stride));

  const gaps: Int[] = [];
  const starts: Int[] = [1];
  modes.forEach(({ extent, stride }, i) => {
    const gap = divide(stride, starts[i]);
    if (isRecording()) {
      const purpose = `How often the span so far fits below the mode ${format(extent)}:${format(stride)}`;
      note(purpose, '/', [stride, starts[i]], gap);
    }
    if (gap === 0) {
      const [name, before] = [`${format(extent)}:${format(stride)}`, modes[i - 1]];
      const other = `${format(before.extent)}:${format(before.stride)}`;
      throw new CuteError(
        valueOf(before.stride) < 0
          ? `${format(layout)} has no complement: its mode ${other} runs backwards, so ${name} cannot be stacked on it. Use positive strides`
          : `${format(layout)} has no complement: its mode ${name} starts inside its mode ${other}, which spans ${valueOf(starts[i])}. Make each stride a multiple of the span below it`,
      );
    }
    gaps.push(gap);
    starts.push(multiply(stride, extent));
    if (isRecording()) note('The span with that mode', '*', [extent, stride], starts[i + 1]);
  });
  const span = starts[modes.length];
  const repeats = ceilDivShape(bound, span);
  if (isRecording()) note('How often that span repeats to cover the target', 'ceil_div', [bound, span], repeats);
  const rest = coalesceShape(repeats);
  because('The gaps, then the repeats');
  return coalesce(new Layout([gaps, rest], [starts.slice(0, -1), compactStride(rest, 'left', span)]));
}

/** How many tiles it takes to cover `shape`. */
export function ceilDiv(shape: IntTuple, tiler: Tiler): IntTuple {
  if (isLayout(tiler)) return complement(requirePlain(tiler, 'the tiler'), shape).shape;
  return isTuple(shape) && isTuple(tiler) ? byMode(shape, tiler, ceilDiv) : ceilDivShape(shape, shapeOf(tiler));
}

export function evenlyDivides(shape: IntTuple, tiler: Tiler): Int {
  if (!isTuple(tiler)) return equal(product(shape), multiply(size(tiler), product(ceilDiv(shape, tiler))));
  if (tiler.length > rank(shape)) return 0;
  return tiler.map((mode, i) => evenlyDivides(wrap(shape)[i], mode)).reduce(and, 1);
}
