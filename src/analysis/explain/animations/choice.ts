import { sizeOf } from '../../../algebra/evaluator.ts';
import { composition } from '../../../algebra/composition.ts';
import { makeLayout } from '../../../algebra/construction.ts';
import { unlessRefused } from '../../../algebra/error.ts';
import type { IntTuple } from '../../../algebra/int-tuple.ts';
import { ComposedLayout, Layout, type Tiler, isLayout, plainPart } from '../../../algebra/layout.ts';
import { parse } from '../../../algebra/notation.ts';
import { allStatic, onOffsets } from '../../../algebra/plain-numbers.ts';
import { Swizzle } from '../../../algebra/swizzle.ts';
import type { Term } from '../../../algebra/term.ts';
import { isTuple } from '../../../algebra/tree.ts';
import type { DerivationStep } from '../derivation/derivation.ts';
import { compositionAnimation, inverseAnimation, layoutAnimation } from './chain.ts';
import type { Animation } from './animation.ts';
import { coalesceAnimation, swizzleAnimation } from './modes.ts';
import { complementAnimation, divideAnimation, productAnimation } from './pieces.ts';

/** Of a tensor, its layout. Undefined for what is no term, or has an unknown number. */
function termOf(text: string | undefined): Term | undefined {
  const term = unlessRefused(() => (text === undefined ? undefined : allStatic(parse(text.split(' over ')[0]))));
  return isLayout(term) ? unlessRefused(() => onOffsets(term)) : term;
}

function operationAnimation({ op = '', operands = [], result: text }: DerivationStep): Animation | undefined {
  const [[a, b], result] = [operands.map(termOf), termOf(text)];
  if (!isLayout(a)) return undefined;
  if (op === '()' && b !== undefined) return layoutAnimation(a, b as IntTuple);
  if (op === 'composition' && b !== undefined && !(b instanceof Swizzle)) {
    const indices = isLayout(b) ? b : composition(makeLayout(a.shape), b as Tiler);
    return compositionAnimation(a, indices, isLayout(result) ? result : undefined);
  }
  if (!isLayout(result)) return undefined;
  if (op.endsWith('_divide') && b !== undefined) return divideAnimation(a, b as Tiler);
  if (op.endsWith('_product') && b !== undefined) return productAnimation(a, b as Tiler, result);
  if (op.endsWith('_inverse')) return inverseAnimation(a, result, op === 'left_inverse' ? 'left' : 'right');
  if (op === 'complement' && result instanceof Layout) return complementAnimation(a, result);
  const merges = op === 'coalesce' || op === 'filter';
  return merges ? coalesceAnimation(plainPart(a), plainPart(result), op === 'filter') : undefined;
}

/** The pictures of one step: of its operation, and then of its result. An animation that cannot be exact is left out. */
export function animationsOf(step: DerivationStep): Animation[] {
  const given = termOf(step.result);
  const result = isTuple(given) && step.op === 'slice_and_offset' ? given[0] : given;
  const swizzle = result instanceof ComposedLayout ? result.outer : result;
  // A call such as `tile_to_shape` or `coalesce` of a tensor ends in the step that gives its layout.
  const last = step.steps.at(-1);
  const ends = step.op === undefined && last?.result !== undefined && last.result === step.result?.split(' over ')[0];
  const makers = [
    () => operationAnimation(ends ? last : step),
    () => (isLayout(result) && sizeOf(result) > 0 ? layoutAnimation(result) : undefined),
    () => (swizzle instanceof Swizzle ? swizzleAnimation(swizzle) : undefined),
  ];
  return makers.flatMap((make) => {
    const animation = unlessRefused(make);
    return animation && animation.frames > 0 && unlessRefused(() => animation.frame(animation.start))
      ? [animation]
      : [];
  });
}
