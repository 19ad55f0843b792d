import { type AnyLayout, ComposedLayout, isLayout } from '../../algebra/layout.ts';
import { Swizzle } from '../../algebra/swizzle.ts';
import type { Origin } from '../../machine/trace.ts';
import { asValue } from '../../machine/type.ts';
import type { Value } from '../../machine/value.ts';
import { type NodeOf, calleeName } from './source.ts';
import { type Program, refuse, requireWritten } from './subject.ts';
import type { Root } from './tensor-roots.ts';

/** One expression on the way from a written layout to a tensor. */
export interface Link {
  readonly layout: AnyLayout;
  readonly origin: Origin;
}

/** The operations that CuTe defines on a swizzled layout, and that leave the swizzle outermost. */
export const KEEPS_SWIZZLE =
  /^(tile_to_shape|composition|make_composed_layout|ComposedLayout|\.?compose|\.?with_shape|coalesce|flatten|group|select|take|layout|(logical|zipped|tiled|flat)_divide|(logical|blocked|raked|zipped|tiled)_product)$/;

/** The expressions that made the root's layout, outermost first. */
export function trailOf({ trace }: Program, root: Root): Link[] {
  const trail: Link[] = [];
  for (let layout: Value | undefined = root.origin.operands[1]; isLayout(layout);) {
    const origin = trace.origins.get(layout);
    if (!origin || trail.some((link) => link.origin === origin)) break;
    trail.push({ layout, origin });
    layout = KEEPS_SWIZZLE.test(origin.name) ? origin.operands.map(asValue).find(isLayout) : undefined;
  }
  return trail;
}

/** Where the root's `Swizzle<…>` is written. */
export function swizzleOrigin(program: Program, root: Root): Origin | undefined {
  const operands = trailOf(program, root).flatMap(({ layout, origin }) => [
    ...origin.operands.map(asValue),
    ...(layout instanceof ComposedLayout ? [layout.outer] : []),
  ]);
  return [...operands, root.swizzle?.map]
    .map((value) => (value instanceof Swizzle ? program.trace.origins.get(value) : undefined))
    .find((origin) => origin?.name === 'Swizzle');
}

/**
 * How near to the tensor an edit is made: at the layout or swizzle that was written first, at the last operation on
 * it, or at the argument of `make_tensor`. A nearer one leaves the layout's other uses alone.
 */
export const LEVELS = ['atom', 'layout', 'argument'] as const;
export type Level = (typeof LEVELS)[number];

export function siteOf(program: Program, root: Root, level: Level): Origin {
  const trail = trailOf(program, root);
  if (level === 'atom') return swizzleOrigin(program, root) ?? trail.at(-1)?.origin ?? root.origin;
  return (level === 'layout' && trail[0]?.origin) || root.origin;
}

function findNode({ source }: Program, { name, span }: Origin): NodeOf<'call' | 'name'> | undefined {
  const word = name.replace(/^\./, '');
  return source
    .nodesAt(span)
    .find(
      (node): node is NodeOf<'call' | 'name'> =>
        (node.kind === 'call' && calleeName(node) === word) || (node.kind === 'name' && node.name === word),
    );
}

export function nodeOf(program: Program, origin: Origin): NodeOf<'call' | 'name'> {
  const { source } = program;
  requireWritten(source, origin.span, origin.name.replace(/^\./, ''), 'the layout');
  return findNode(program, origin) ?? refuse(`the layout on ${source.placeOf(origin.span)} is made inside the library`);
}

/** The value of an input is read from a text of its own, so what made it has no node in this one. */
export function isInput(program: Program, root: Root): boolean {
  const trail = trailOf(program, root);
  const first = trail.at(-1);
  const isUnwritten = first ? !findNode(program, first.origin) : isLayout(root.origin.operands[1]);
  return isUnwritten && program.inputs.length > 0;
}
