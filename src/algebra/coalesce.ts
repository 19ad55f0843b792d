import { format } from './format.ts';
import { type Int, multiply } from './int.ts';
import { type IntTuple, type Leaf, asInt, filterZeroModes, isStatic, scale, tuplesEqual } from './int-tuple.ts';
import { type AnyLayout, Layout, UNIT, underSwizzle } from './layout.ts';
import { byModes } from './modes.ts';
import { because, isNewStep, isRecording, note, record, recordAs } from './tracer.ts';
import { isTuple, leaves } from './tree.ts';

// CuTe merges from the last mode to the first, and only what the types prove: the later extent and the two strides
// must be static. `keepLast` keeps a final extent of 1, whose stride says how the layout goes on past its size.
function merge(layout: Layout, keepLast: boolean): Layout {
  const shapes = leaves(layout.shape);
  const strides = leaves(layout.stride);
  const last = shapes.length - 1;
  if (last < 0) return UNIT;
  let extent: Int = keepLast && shapes[last] === 1 ? 2 : asInt(shapes[last]);
  let step: Leaf = strides[last];
  const shape: Leaf[] = [];
  const stride: Leaf[] = [];
  for (let i = last - 1; i >= 0; i--) {
    const s = asInt(shapes[i]);
    const joins = s === 1 || extent === 1 || (typeof extent === 'number' && continues(s, strides[i], step));
    if (isRecording()) noteMerge(new Layout(s, strides[i]), new Layout(extent, step), joins);
    if (s === 1) continue;
    if (joins) {
      extent = multiply(s, extent);
    } else {
      shape.push(extent);
      stride.push(step);
      extent = s;
    }
    step = strides[i];
  }
  if (shape.length === 0) return extent === 1 ? UNIT : new Layout(extent, step);
  shape.push(extent);
  stride.push(step);
  return new Layout(shape.reverse(), stride.reverse());
}

function noteMerge(mode: Layout, next: Layout, joins: boolean): void {
  const [own, other] = [format(mode), format(next)];
  const end = scale(asInt(mode.shape), mode.stride);
  if (mode.shape === 1 || next.shape === 1)
    return note(`${mode.shape === 1 ? own : other} takes no step, and is dropped`);
  const isStaticPair = [end, next.shape, next.stride].every(isStatic);
  const verdict = joins
    ? `${own} ends where ${other} starts, so they merge`
    : isStaticPair
      ? `${own} does not end where ${other} starts, so they stay apart`
      : `${own} and ${other} stay apart: CuTe merges only on static numbers`;
  note(verdict, '*', [mode.shape, mode.stride], end);
}

function continues(extent: Int, stride: Leaf, next: Leaf): boolean {
  if (typeof extent === 'number' && typeof stride === 'number') return extent * stride === next;
  return tuplesEqual(scale(extent, stride), next) === 1;
}

function byProfile(layout: Layout, profile: IntTuple, f: (mode: Layout) => Layout): Layout {
  return isTuple(profile) ? byModes(layout, profile, 'profile', (mode, entry) => byProfile(mode, entry, f)) : f(layout);
}

/** The same function with the fewest modes. A tuple as `profile` keeps those modes apart. */
export function coalesce(layout: Layout, profile?: IntTuple): Layout;
export function coalesce(layout: AnyLayout, profile?: IntTuple): AnyLayout;
export function coalesce(layout: AnyLayout, profile: IntTuple = 1): AnyLayout {
  if (isNewStep())
    return record('coalesce', isTuple(profile) ? [layout, profile] : [layout], () => coalesce(layout, profile));
  return underSwizzle(layout, (plain) => byProfile(plain, profile, (mode) => merge(mode, false)));
}

/** Like `coalesce`, and the same function past the layout's size too. Its own size may differ. */
export function coalesceUnbounded(layout: Layout, profile: IntTuple): Layout {
  if (isTuple(profile)) return byProfile(layout, profile, (mode) => merge(mode, true));
  // A last extent of 1 is the one case in which this differs from `coalesce`.
  if (!isRecording() || !isTuple(layout.shape) || leaves(layout.shape).at(-1) === 1) return merge(layout, true);
  because('First, A with as few modes as possible');
  return recordAs('coalesce', [layout], () => merge(layout, true));
}

/** Gives extent 1 to each mode at which `profile`, by default the stride, is a static zero. */
export function filterZeros(layout: Layout, profile: IntTuple = layout.stride): Layout {
  return new Layout(filterZeroModes(profile, layout.shape), layout.stride);
}

/** Drops the modes of static stride zero, and coalesces. */
export function filter(layout: Layout, profile?: IntTuple): Layout;
export function filter(layout: AnyLayout, profile?: IntTuple): AnyLayout;
export function filter(layout: AnyLayout, profile: IntTuple = 1): AnyLayout {
  if (isNewStep())
    return record('filter', isTuple(profile) ? [layout, profile] : [layout], () => filter(layout, profile));
  return underSwizzle(layout, (plain) => byProfile(plain, profile, (mode) => merge(filterZeros(mode), false)));
}
