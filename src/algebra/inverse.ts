import { coalesce } from './coalesce.ts';
import { composition } from './composition.ts';
import { CuteError } from './error.ts';
import { format } from './format.ts';
import { type Int, describeDynamic, multiply, negate } from './int.ts';
import { asInt, firstDynamic, isStatic } from './int-tuple.ts';
import { type AnyLayout, Layout, type Mapping, PointerFlag, UNIT, compose, intOffset } from './layout.ts';
import { compactStride } from './stride.ts';
import { Swizzle } from './swizzle.ts';
import { isNewStep, isRecording, note, record } from './tracer.ts';
import { leaves, unwrap } from './tree.ts';

interface Mode {
  readonly extent: Int;
  readonly stride: number;
  /** The index at which this mode takes its first step. */
  readonly position: Int;
}

/** The modes with static strides, by stride. CuTe's exchange sort is not stable, and its order of ties shows in results. */
function sortedModes(flat: Layout): Mode[] {
  const strides = leaves(flat.stride);
  const modes: Mode[] = [];
  let position: Int = 1;
  leaves(flat.shape)
    .map(asInt)
    .forEach((extent, i) => {
      if (isStatic(strides[i])) modes.push({ extent, stride: Number(asInt(strides[i])), position });
      position = multiply(position, extent);
    });
  for (let i = 0; i < modes.length; i++) {
    for (let j = i + 1; j < modes.length; j++) {
      if (modes[j].stride < modes[i].stride) [modes[i], modes[j]] = [modes[j], modes[i]];
    }
  }
  return modes;
}

function nameOf({ extent, stride }: Mode): string {
  return `The mode ${format(extent)}:${format(stride)}`;
}

function invert(mapping: Mapping, plain: (layout: Layout) => Layout): Mapping {
  if (mapping instanceof Swizzle) return mapping;
  if (mapping instanceof Layout) return plain(mapping);
  const { outer, offset, inner } = mapping;
  if (outer instanceof Swizzle && offset === 0) return composition(invert(inner, plain), outer);
  if (offset instanceof PointerFlag) {
    throw new CuteError(
      `${format(mapping)} swizzles byte addresses, so it has no inverse on offsets. Apply as_position_independent_swizzle_layout first`,
    );
  }
  const shift = intOffset(mapping);
  if (typeof shift !== 'number') {
    throw new CuteError(
      `CuTe inverts a composed layout only if its offset is static, and this one is ${describeDynamic(shift)}. Invert before slicing`,
    );
  }
  return compose(invert(inner, plain), negate(shift), invert(outer, plain));
}

/** The largest R with A(R(i)) = i for every i below R's size. It stops at the first gap or run-time stride. */
export function rightInverse(layout: Layout): Layout;
export function rightInverse(layout: AnyLayout): AnyLayout;
export function rightInverse(layout: Mapping): Mapping;
export function rightInverse(layout: Mapping): Mapping {
  if (isNewStep()) return record('right_inverse', [layout], () => rightInverse(layout));
  return invert(layout, (plain) => {
    const shape: Int[] = [1];
    const stride: Int[] = [0];
    let reached: Int = 1;
    for (const mode of sortedModes(coalesce(plain))) {
      if (mode.stride !== reached) {
        if (isRecording()) note(`${nameOf(mode)} does not start at ${format(reached)}, so it is left out`);
        continue;
      }
      shape.push(mode.extent);
      stride.push(mode.position);
      reached = multiply(mode.extent, mode.stride);
      if (isRecording()) {
        const purpose = `${nameOf(mode)} gives the next offsets, one for every ${format(mode.position)} of the index. They end at`;
        note(purpose, '*', [mode.extent, mode.stride], reached);
      }
    }
    return coalesce(new Layout(shape, stride));
  });
}

/** An R with R(A(i)) = i, if A is injective. Requires static strides, each a multiple of the one below it. */
export function leftInverse(layout: Layout): Layout;
export function leftInverse(layout: AnyLayout): AnyLayout;
export function leftInverse(layout: Mapping): Mapping;
export function leftInverse(layout: Mapping): Mapping {
  if (isNewStep()) return record('left_inverse', [layout], () => leftInverse(layout));
  return invert(layout, (plain) => {
    const flat = coalesce(plain);
    const runTime = firstDynamic(flat.stride);
    if (runTime) {
      throw new CuteError(
        `a left inverse sorts the strides of ${format(plain)} at compile time, and one is ${describeDynamic(runTime)}. Make it static`,
      );
    }
    const modes = sortedModes(flat);
    const shape: Int[] = [];
    const stride: Int[] = [0];
    let below = 1;
    for (const mode of modes) {
      if (mode.stride === 0) continue;
      if (mode.stride % below !== 0) {
        throw new CuteError(
          `${format(plain)} has no left inverse: its stride ${mode.stride} is not a multiple of the next smaller one, ${below}. Pad it to a multiple, or use right_inverse`,
        );
      }
      shape.push(mode.stride / below);
      stride.push(mode.position);
      if (isRecording()) {
        const purpose = `${nameOf(mode)} steps once for every ${format(mode.position)} of the index. The offsets below it`;
        note(purpose, '/', [mode.stride, below], shape.at(-1));
      }
      below = mode.stride;
    }
    return coalesce(new Layout([...shape, modes[modes.length - 1].extent], stride));
  });
}

/** The indices that A maps to 0 through its static zero strides. */
export function nullspace(layout: AnyLayout): Layout {
  if (!(layout instanceof Layout)) return UNIT;
  const strides = leaves(layout.stride);
  const isNull = (_: unknown, i: number): boolean => strides[i] === 0;
  const extents = leaves(layout.shape);
  if (!strides.includes(0)) return UNIT;
  return new Layout(unwrap(extents.filter(isNull)), unwrap(leaves(compactStride(extents)).filter(isNull)));
}
