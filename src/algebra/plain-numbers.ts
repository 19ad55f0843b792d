import { numberOf, valueAt } from './evaluator.ts';
import { format } from './format.ts';
import type { IntTuple } from './int-tuple.ts';
import { type AnyLayout, ComposedLayout, type Mapping, PointerFlag, compose } from './layout.ts';
import { recastLayout } from './recast.ts';
import { type Term, mapDynamic } from './term.ts';

// For looking at a layout as a function, where static and run-time are one.

/** An offset, or a coordinate as text. */
export type Output = number | string;

/** Refuses a term with an unknown number. */
export function allStatic<T extends Term>(term: T): T {
  return mapDynamic(term, numberOf);
}

/** A swizzle of byte addresses becomes the same swizzle of element offsets. */
export function onOffsets(layout: AnyLayout): AnyLayout {
  if (!(layout instanceof ComposedLayout && layout.offset instanceof PointerFlag)) return layout;
  return compose(recastLayout(8, layout.offset.bits, layout.outer), 0, layout.inner);
}

export function outputOf(mapping: Mapping, coord: IntTuple): Output {
  const text = valueAt(mapping, coord);
  return text.startsWith('(') ? text : Number(text);
}

/** Without the underscores of static integers. */
export function bare(term: Term | string): string {
  return (typeof term === 'string' ? term : format(term)).replace(/(?<!\w)_(?=-?\d)/g, '');
}
