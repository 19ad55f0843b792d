import { CuteError } from './error.ts';
import { format } from './format.ts';
import { type Int, valueOf } from './int.ts';
import { type IntTuple, product } from './int-tuple.ts';
import type { Layout } from './layout.ts';

/** The mode `extent:step` of B, which does not split over `shapes`, the coalesced extents of A. */
interface Misfit {
  readonly a: Layout;
  readonly shapes: readonly IntTuple[];
  readonly extent: Int;
  readonly step: Int;
}

function refusal({ a, shapes, extent, step }: Misfit, fault: string, wayOut: string): CuteError {
  const merged = format(shapes) === format(a.shape) ? '' : `, whose shape coalesces to ${format(shapes)}`;
  return new CuteError(
    `the mode ${format(extent)}:${format(step)} does not fit ${format(a)}${merged}: ${fault}. ${wayOut}`,
  );
}

/** The stride, of which `rest` is left, ends in the middle of a round of mode `i`. */
export function strideRefusal(misfit: Misfit, i: number, rest: number): CuteError {
  const step = valueOf(misfit.step);
  const span = valueOf(product(misfit.shapes.slice(0, i + 1)));
  const left = rest === step ? '' : `, which is what the earlier modes leave of ${step}`;
  return refusal(
    misfit,
    `shape ${valueOf(product(misfit.shapes[i]))} does not divide into stride ${rest}${left}`,
    `Use a stride that divides ${span} or is a multiple of it`,
  );
}

/** The extent, of which `rest` is left, is no whole number of rounds of the `steps` that mode `i` has room for. */
export function extentRefusal(misfit: Misfit, i: number, steps: number, rest: number): CuteError {
  const extent = valueOf(misfit.extent);
  const round = (extent / rest) * steps;
  const left = rest === extent ? '' : `, which is what the earlier modes leave of ${extent}`;
  return refusal(
    misfit,
    `shape ${valueOf(product(misfit.shapes[i]))} has room for ${steps} steps, and ${steps} does not divide the extent ${rest}${left}`,
    round > 0 ? `Use an extent that divides ${round} or is a multiple of it` : 'Use positive extents and strides',
  );
}
