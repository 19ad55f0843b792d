import { coalesceUnbounded } from './coalesce.ts';
import { CuteError, within } from './error.ts';
import { format } from './format.ts';
import { type Int, abs, describeDynamic, divide, divideUp, min, multiply, signum } from './int.ts';
import { Basis, type IntTuple, type Leaf, _, asInt, scale } from './int-tuple.ts';
import {
  type AnyLayout,
  ComposedLayout,
  Layout,
  type Mapping,
  type PlainTiler,
  type Tiler,
  compose,
  innerOf,
  requirePlain,
} from './layout.ts';
import { apply, coprofile, hasBasis } from './measure.ts';
import { extentRefusal, strideRefusal } from './misfit.ts';
import { byModes } from './modes.ts';
import { Swizzle, mergeSwizzles, swizzleFromMasks } from './swizzle.ts';
import { because, isNewStep, isRecording, note, record, recordAs } from './tracer.ts';
import { isTuple, modeOf, wrap } from './tree.ts';

/**
 * The layout R with R(c) = A(B(c)), and B's coordinates. A tuple as B composes mode by mode.
 * Requires that each stride of B, and then its extent, splits evenly over the extents of A. CuTe checks this only for
 * static numbers, and only for each mode of B alone: `checkComposition` finds the rest.
 */
export function composition(a: Layout, b: PlainTiler): Layout;
export function composition(a: AnyLayout, b: Tiler | Swizzle): AnyLayout;
export function composition(a: Swizzle, b: AnyLayout): AnyLayout;
export function composition(a: Mapping, b: Tiler | Swizzle): Mapping;
export function composition(a: Mapping, b: Tiler | Swizzle): Mapping {
  if (isNewStep()) return record('composition', [a, b], () => composition(a, b));
  if (a instanceof Layout) {
    if (b instanceof Swizzle) return compose(pushSwizzle(a, b), 0, a);
    if (!(b instanceof ComposedLayout)) return composeTiler(a, b);
    if (b.offset !== 0) {
      throw new CuteError(
        `the second layout has the offset ${format(b.offset)}, and a composed layout can be applied first only if its offset is the static _0. Compose before slicing or shifting it`,
      );
    }
    return composition(composition(a, b.outer), b.inner);
  }
  if (a instanceof ComposedLayout) {
    because('The swizzle is applied last, so it stays outside');
    return compose(a.outer, a.offset, composition(innerOf(a), b));
  }
  if (b instanceof Swizzle) return mergeSwizzles(a, b);
  if (b instanceof Layout) return a.bits === 0 ? b : compose(a, 0, b);
  throw new CuteError(
    `a swizzle composes with a plain layout or a swizzle, and ${format(b)} is neither. Use make_layout on a shape, or get_nonswizzle_portion on a composed layout`,
  );
}

/** The swizzle S' with A(S(i)) = S'(A(i)), if A only moves bits. */
function pushSwizzle(a: Layout, swizzle: Swizzle): Swizzle {
  return within(
    () => `moving ${format(swizzle)} to the other side of ${format(a)}`,
    () => swizzleFromMasks(staticBits(apply(a, swizzle.readMask)), staticBits(apply(a, swizzle.writeMask))),
  );
}

export function staticBits(mask: IntTuple): number {
  const bits = asInt(mask);
  if (typeof bits === 'number') return bits;
  throw new CuteError(
    `a swizzle's bits must be known at compile time, and here they depend on ${describeDynamic(bits)}. Make the layout static`,
  );
}

export function composePlain(a: Layout, b: Tiler): Layout {
  if (b !== _ && isNewStep()) return record('composition', [a, b], () => composePlain(a, b));
  return composeTiler(a, b);
}

function composeTiler(a: Layout, b: Tiler): Layout {
  if (b instanceof Layout) return composeModes(flattenFor(a, b), b.shape, b.stride, a);
  if (isTuple(b)) return byModes(a, b, 'tiler', composePlain, 'drop');
  if (b === _) return a;
  if (b instanceof ComposedLayout) return requirePlain(composition(a, b), 'each mode of the result');
  return composeModes(coalesceUnbounded(a, 0), b, 1, a);
}

/** A, coalesced as far as B allows: basis strides in B need the modes that they point at kept apart. */
function flattenFor(a: Layout, b: Layout): Layout {
  if (!hasBasis(b)) return coalesceUnbounded(a, 0);
  return within(
    () => `the basis strides of ${format(b)} make coordinates, which must fit ${format(a)}`,
    () => coalesceUnbounded(a, coprofile(b)),
  );
}

function composeModes(flat: Layout, shape: IntTuple, stride: IntTuple, original: Layout): Layout {
  if (isTuple(shape)) {
    const strides = wrap(stride);
    const resultShape: IntTuple[] = [];
    const resultStride: IntTuple[] = [];
    for (let i = 0; i < shape.length; i++) {
      const mode = isRecording()
        ? recordMode(flat, new Layout(shape[i], strides[i]), original, i)
        : composeModes(flat, shape[i], strides[i], original);
      resultShape.push(mode.shape);
      resultStride.push(mode.stride);
    }
    return new Layout(resultShape, resultStride);
  }
  if (stride instanceof Basis) {
    const axis = new Layout(modeOf(flat.shape, ...stride.path), modeOf(flat.stride, ...stride.path));
    return composeModes(axis, shape, stride.scale, original);
  }
  if (stride === 0) return new Layout(shape, 0);
  if (isTuple(flat.shape)) return walk(flat.shape, wrap(flat.stride), asInt(shape), asInt(stride), original);
  const scaled = scale(asInt(stride), flat.stride);
  if (isRecording()) note('A has one mode, so the strides multiply', '*', [stride, flat.stride], scaled);
  return new Layout(shape, scaled);
}

function recordMode(flat: Layout, mode: Layout, original: Layout, i: number): Layout {
  because(`Mode ${i} of B goes through A by itself`);
  return recordAs('composition', [original, mode], () => composeModes(flat, mode.shape, mode.stride, original));
}

/** Takes `extent` steps of `step` through the modes of A: skips those that a step jumps over, and keeps the rest. */
function walk(shapes: readonly IntTuple[], strides: readonly IntTuple[], extent: Int, step: Int, a: Layout): Layout {
  const shape: Leaf[] = [];
  const stride: Leaf[] = [];
  const last = shapes.length - 1;
  let restExtent = extent;
  let restStep = step;
  for (let i = 0; i < last; i++) {
    const here = asInt(shapes[i]);
    if (typeof here === 'number' && typeof restStep === 'number' && restStep >= here && restStep % here !== 0) {
      throw strideRefusal({ a, shapes, extent, step }, i, restStep);
    }
    const fits = divideUp(here, abs(restStep));
    if (isRecording() && restExtent !== 1) {
      const mode = `${format(here)}:${format(strides[i])}`;
      note(`How many steps fit in A's mode ${mode}`, 'ceil_div', [here, abs(restStep)], fits);
    }
    if (fits !== 1 && restExtent !== 1) {
      const taken = min(fits, restExtent);
      if (isRecording()) note('The steps taken here are an extent of the result', 'min', [fits, restExtent], taken);
      if (typeof taken === 'number' && typeof restExtent === 'number' && restExtent % taken !== 0) {
        throw extentRefusal({ a, shapes, extent, step }, i, taken, restExtent);
      }
      shape.push(taken);
      stride.push(scale(restStep, strides[i]));
      const left = divide(restExtent, taken);
      if (isRecording()) {
        note('Its stride', '*', [restStep, strides[i]], stride.at(-1));
        note('The extent that is still to be placed', '/', [restExtent, taken], left);
      }
      restExtent = left;
    }
    const length = divideUp(abs(restStep), here);
    if (isRecording() && restExtent !== 1)
      note("The step, counted in A's next mode", 'ceil_div', [abs(restStep), here], length);
    restStep = multiply(length, signum(restStep));
  }
  if (shape.length === 0 || restExtent !== 1) {
    shape.push(restExtent);
    stride.push(scale(restStep, strides[last]));
    if (isRecording()) {
      const purpose = `A's last mode has no end, so it takes the extent ${format(restExtent)}, at this stride`;
      note(purpose, '*', [restStep, strides[last]], stride.at(-1));
    }
  }
  return shape.length === 1 ? new Layout(shape[0], stride[0]) : new Layout(shape, stride);
}
