import { downcastOffset, upcastOffset } from './bits.ts';
import { concatenate } from './construction.ts';
import { CuteError } from './error.ts';
import { format } from './format.ts';
import { Dynamic, describeDynamic, divideExactly, divideUp, gcd, multiply } from './int.ts';
import { Basis, type IntTuple, asInt, scale } from './int-tuple.ts';
import { type AnyLayout, Layout, type Mapping, PointerFlag, compose, intOffset } from './layout.ts';
import { modesOf } from './modes.ts';
import { RecastSwizzle, Swizzle, downcastSwizzle, upcastSwizzle } from './swizzle.ts';
import { isNewStep, record } from './tracer.ts';
import { isTuple, leaves } from './tree.ts';

function eachMode(layout: Layout, f: (extent: IntTuple, stride: IntTuple) => Layout): Layout {
  return isTuple(layout.shape)
    ? concatenate(modesOf(layout).map((mode) => eachMode(mode, f)))
    : f(layout.shape, layout.stride);
}

function keep(outer: Mapping): Mapping {
  return outer instanceof Swizzle ? new RecastSwizzle(outer.bits, outer.base, outer.shift) : outer;
}

function checkFactor(factor: number): void {
  if (!Number.isInteger(factor) || factor < 1) {
    throw new CuteError(`the factor must be an integer of at least 1, and it is ${factor}`);
  }
}

/** The same memory in elements `factor` times as wide. Each static stride must divide the factor or be a multiple of it. */
export function upcast(factor: number, layout: Layout): Layout;
export function upcast(factor: number, layout: AnyLayout): AnyLayout;
export function upcast(factor: number, layout: Mapping): Mapping;
export function upcast(factor: number, layout: Mapping): Mapping {
  if (isNewStep()) return record(`upcast<${factor}>`, [layout], () => upcast(factor, layout));
  checkFactor(factor);
  if (layout instanceof Swizzle) return upcastSwizzle(factor, layout);
  if (!(layout instanceof Layout)) {
    const { outer, offset, inner } = layout;
    if (offset instanceof PointerFlag)
      return compose(outer, new PointerFlag(offset.bits * factor), upcast(factor, inner));
    return compose(keep(upcast(factor, outer)), upcastOffset(factor, intOffset(layout)), upcast(factor, inner));
  }
  return eachMode(layout, (extent, stride) => {
    if (stride instanceof Basis && stride.scale instanceof Dynamic) {
      return new Layout(extent, new Basis(divideExactly(stride.scale, factor), stride.path));
    }
    const step = asInt(stride);
    if (step === 0) return new Layout(extent, 0);
    if (typeof step !== 'number') return new Layout(extent, divideExactly(step, factor));
    if (step % factor !== 0 && factor % step !== 0) {
      throw new CuteError(
        `in ${format(layout)}, stride ${step} neither divides ${factor} nor is a multiple of it, so its elements do not pack in groups of ${factor}. Pad the stride to a multiple of ${factor}, or use a narrower type`,
      );
    }
    const length = Math.abs(step);
    return new Layout(
      divideUp(asInt(extent), Math.ceil(factor / length)),
      Math.sign(step) * Math.ceil(length / factor),
    );
  });
}

/** The same memory in elements `factor` times as narrow. Requires a static stride of 1. */
export function downcast(factor: number, layout: Layout): Layout;
export function downcast(factor: number, layout: AnyLayout): AnyLayout;
export function downcast(factor: number, layout: Mapping): Mapping;
export function downcast(factor: number, layout: Mapping): Mapping {
  if (isNewStep()) return record(`downcast<${factor}>`, [layout], () => downcast(factor, layout));
  checkFactor(factor);
  if (layout instanceof Swizzle) return downcastSwizzle(factor, layout);
  if (!(layout instanceof Layout)) {
    const { outer, offset, inner } = layout;
    if (offset instanceof PointerFlag)
      return compose(outer, new PointerFlag(Math.trunc(offset.bits / factor)), downcast(factor, inner));
    return compose(keep(downcast(factor, outer)), downcastOffset(factor, intOffset(layout)), downcast(factor, inner));
  }
  if (!leaves(layout.stride).includes(1)) {
    const one = runTimeOne(layout);
    const wayOut = one ? `It has ${describeDynamic(one)}: write that as _1` : 'Add a mode _1:_1 to hold them';
    throw new CuteError(
      `${format(layout)} has no static stride _1 for the ${factor} parts of an element to lie along. ${wayOut}`,
    );
  }
  return eachMode(layout, (extent, stride) =>
    stride === 1 || stride === -1
      ? new Layout(multiply(asInt(extent), factor), stride)
      : new Layout(extent, scale(factor, stride)),
  );
}

/** A stride that is 1, but not at compile time. It is the usual reason why CuTe will not vectorize. */
export function runTimeOne(layout: Layout): Dynamic | undefined {
  return leaves(layout.stride).find((stride): stride is Dynamic => stride instanceof Dynamic && stride.data === 1);
}

/** The same memory in elements of another width. */
export function recastLayout(fromBits: number, toBits: number, layout: Layout): Layout;
export function recastLayout(fromBits: number, toBits: number, layout: AnyLayout): AnyLayout;
export function recastLayout(fromBits: number, toBits: number, layout: Mapping): Mapping;
export function recastLayout(fromBits: number, toBits: number, layout: Mapping): Mapping {
  const common = Number(gcd(fromBits, toBits));
  const wider = toBits === common ? layout : upcast(toBits / common, layout);
  return fromBits === common ? wider : downcast(fromBits / common, wider);
}
