import { bitAnd, bitXor, isPowerOfTwo, mixedBits } from './bits.ts';
import { composition } from './composition.ts';
import { crd2crd, diceTree, idx2crd, sliceTree } from './coordinate.ts';
import { CuteError, within } from './error.ts';
import { format } from './format.ts';
import { type Int, add, choose, describeDynamic, multiply, not } from './int.ts';
import { type IntTuple, _, addOffsets, asInt, hasUnderscore } from './int-tuple.ts';
import {
  type AnyLayout,
  ComposedLayout,
  Layout,
  PointerFlag,
  compose,
  innerOf,
  intOffset,
  offsetIn,
} from './layout.ts';
import { apply, rank, size } from './measure.ts';
import { Swizzle, applySwizzle, swizzleFunction } from './swizzle.ts';
import { because, isNewStep, record, recordAs } from './tracer.ts';
import { leaves, repeat, someLeaf } from './tree.ts';

/** `layout(c)` for the kept coordinates, plus `offset`, is the original layout at the whole coordinate. */
export interface Slice<L extends AnyLayout = AnyLayout> {
  readonly layout: L;
  readonly offset: IntTuple;
}

/** Keeps the modes at which `coord` has a `_`. */
export function slice(coord: IntTuple, layout: Layout): Layout;
export function slice(coord: IntTuple, layout: AnyLayout): AnyLayout;
export function slice(coord: IntTuple, layout: AnyLayout): AnyLayout {
  if (isNewStep()) return record('slice', [coord, layout], () => slice(coord, layout));
  if (layout instanceof Layout) return new Layout(sliceTree(coord, layout.shape), sliceTree(coord, layout.stride));
  return sliceAndOffset(coord, layout).layout;
}

/** Keeps the modes at which `coord` has no `_`. */
export function dice(coord: IntTuple, layout: Layout): Layout {
  return new Layout(diceTree(coord, layout.shape), diceTree(coord, layout.stride));
}

/** CuTe's `layout(coord)`: an offset, or a slice if the coordinate has a `_`. */
export function at(layout: AnyLayout, coord: IntTuple): IntTuple | AnyLayout {
  return hasUnderscore(coord) ? slice(coord, layout) : apply(layout, coord);
}

/** The coordinate, one integer for each mode, at which a compact layout gives `offset`. */
export function flatCoord(layout: Layout, offset: Int): IntTuple {
  return recordAs('.get_flat_coord', [layout, offset], () =>
    crd2crd(idx2crd(offset, layout.shape, layout.stride), layout.shape, repeat(rank(layout), 1)),
  );
}

export function sliceAndOffset(coord: IntTuple, layout: AnyLayout): Slice {
  if (isNewStep()) {
    const again = (): Slice => sliceAndOffset(coord, layout);
    return record('slice_and_offset', [coord, layout], again, (part) => [part.layout, part.offset]);
  }
  if (layout instanceof Layout) {
    because('The modes with a _ stay');
    const kept = slice(coord, layout);
    because('The other modes give the offset');
    return { layout: kept, offset: apply(layout, coord) };
  }
  const inner = innerOf(layout);
  if (layout.outer instanceof Swizzle && inner instanceof Layout && !(layout.offset instanceof PointerFlag)) {
    const swizzle = layout.outer;
    because('The modes with a _ stay');
    const kept = slice(coord, inner);
    if (!hasUnderscore(coord)) {
      throw new CuteError(
        `the coordinate ${format(coord)} has no _, and a slice of a swizzled layout must keep a mode. Call the layout itself to get one offset`,
      );
    }
    return within(
      () => `slicing ${format(layout)} sorts its modes into the bits that ${format(swizzle)} touches and the others`,
      () => sliceSwizzled(coord, swizzle, intOffset(layout), inner, kept),
    );
  }
  const part = sliceAndOffset(coord, inner);
  const offset =
    layout.offset instanceof PointerFlag && part.offset === 0
      ? layout.offset
      : addOffsets(offsetIn(layout), part.offset);
  return { layout: new ComposedLayout(layout.outer, offset, part.layout), offset: 0 };
}

/** Moves the origin of a layout to `coord`. */
export function domainOffset(coord: IntTuple, layout: AnyLayout): Slice {
  if (layout instanceof Layout) return { layout, offset: apply(layout, coord) };
  const offset = addOffsets(offsetIn(layout), apply(layout.inner, coord));
  return { layout: new ComposedLayout(layout.outer, offset, layout.inner), offset: 0 };
}

/** An offset's bits fall into five fields: below, in, between, in and above the swizzle's two runs. */
function bitFields({ bits, base, shift }: Swizzle): { shape: number[]; places: number[] } {
  const distance = Math.abs(shift);
  return {
    shape: [2 ** base, 2 ** bits, 2 ** (distance - bits), 2 ** bits, 1],
    places: [0, base, base + bits, base + distance, base + distance + bits].map((bit) => 2 ** bit),
  };
}

/** The layout that keeps only the bits of an offset that the swizzle touches, or only the others. */
export function bitFilter(swizzle: Swizzle, keep: 'touched' | 'untouched'): Layout {
  const { shape, places } = bitFields(swizzle);
  const kept = (field: number): boolean =>
    (field % 2 === 1) === (keep === 'touched') && (field === 4 || shape[field] !== 1);
  return new Layout(
    shape,
    places.map((place, field) => (kept(field) ? place : 0)),
  );
}

function sliceSwizzled(coord: IntTuple, swizzle: Swizzle, origin: Int, inner: Layout, kept: Layout): Slice {
  if (!someLeaf(coord, (c) => c !== _)) return { layout: compose(swizzle, origin, kept), offset: 0 };

  const fixed = dice(coord, inner);
  const fixedCoord = diceTree(coord, coord);
  const touched = bitFilter(swizzle, 'touched');
  because('What the fixed modes put in the bits that the swizzle touches');
  const inside = bitXor(origin, toMixedBits(composition(touched, fixed), fixedCoord));
  because('What they put in the other bits');
  const outside = asInt(apply(composition(bitFilter(swizzle, 'untouched'), fixed), fixedCoord));

  // If the kept modes drive both a bit that is read and the bit that it changes, the swizzle has to stay.
  because('Which of the touched bits the kept modes drive');
  const keptBits = composition(touched, kept);
  const driven = asInt(apply(keptBits, add(size(keptBits), -1)));
  if (typeof driven === 'number' && (driven & ~swizzleFunction(swizzle)(driven)) !== 0) {
    return { layout: compose(swizzle, inside, kept), offset: outside };
  }
  because('They drive only one bit of each pair, so the swizzle becomes plain strides');
  return { layout: composition(asStrides(swizzle, inside), kept), offset: add(applySwizzle(swizzle, inside), outside) };
}

/** With one bit of each pair fixed by `origin`, flipping the other adds or subtracts a constant: a stride. */
function asStrides(swizzle: Swizzle, origin: Int): Layout {
  const { shape, places } = bitFields(swizzle);
  const [low, high] = [places[1], places[3]];
  const [read, written] = swizzle.shift >= 0 ? [high, low] : [low, high];
  const run = (place: number): IntTuple =>
    Array.from({ length: swizzle.bits }, (_, i) => {
      const [y, z] = [read * 2 ** i, written * 2 ** i];
      return place === written ? choose(not(bitAnd(origin, y)), z, -z) : choose(not(bitAnd(origin, z)), y + z, y - z);
    });
  const twos = Array<number>(swizzle.bits).fill(2);
  return new Layout([shape[0], twos, shape[2], twos, 1], [1, run(low), places[2], run(high), places[4]]);
}

function toMixedBits(layout: Layout, coord: IntTuple): Int {
  const strides = leaves(layout.stride).map(asInt);
  const coords = leaves(idx2crd(coord, layout.shape)).map(asInt);
  return leaves(layout.shape)
    .map(asInt)
    .map((extent, i) => {
      const span = multiply(extent, strides[i]);
      const flags = multiply(add(extent, -1), strides[i]);
      if (typeof span !== 'number' || typeof flags !== 'number' || (span !== 0 && !isPowerOfTwo(span))) {
        throw new CuteError(
          `each fixed mode must span a static power of two in those bits, and ${format(extent)}:${format(strides[i])} spans ${typeof span === 'number' ? span : describeDynamic(span)}. Use static power-of-two extents and strides`,
        );
      }
      return mixedBits(0, multiply(coords[i], strides[i]), flags);
    })
    .reduce(bitXor, 0);
}
