import { describeCollision } from './collision.ts';
import { flatModes, numberOf, sizeOf, warningsOf } from '../evaluator.ts';
import { complement } from '../complement.ts';
import { concatenate } from '../construction.ts';
import { format } from '../format.ts';
import type { Layout } from '../layout.ts';
import { type AnyLayout, type Tiler, plainPart } from '../layout.ts';
import { cosize } from '../measure.ts';

/** What is wrong with `rest` as the complement of `layout` up to `target`, as a clause. */
function complementFault(layout: Layout, rest: Layout, target: number): string | undefined {
  if (sizeOf(layout) < 1 || target < 1) return undefined;
  const empty = flatModes(rest).find(({ extent }) => extent < 1);
  if (empty)
    return `has a mode of extent ${empty.extent}, so it has no elements: the modes of ${format(layout)} overlap or run backwards`;
  const pair = concatenate([layout, rest]);
  const collision = describeCollision(pair);
  if (collision) return `overlaps ${format(layout)}: in the pair of the two, ${collision}`;
  const reach = numberOf(cosize(pair));
  return reach < target
    ? `falls short: together with ${format(layout)} it ends at offset ${reach - 1}, and the target goes on to ${target - 1}`
    : undefined;
}

/** Warnings, if `complement(layout, target)` is empty, overlaps the layout, or ends before the target does. */
export function checkComplement(layout: AnyLayout, target?: Tiler): readonly string[] {
  return warningsOf(() => {
    const rest = complement(layout, target);
    const fault = complementFault(plainPart(layout), rest, sizeOf(target ?? cosize(layout)));
    return fault ? [`The complement ${format(rest)} ${fault}.`] : [];
  });
}
