import type { Held } from '../../../machine/holdings.ts';
import type { Value } from '../../../machine/value.ts';

// A TensorSSA carries which elements its fragment held from `load`, through arithmetic, to `store`.

type Items = readonly Value[];

const held = new WeakMap<Items, readonly Held[]>();

export function heldBy(items: Items): readonly Held[] | undefined {
  return held.get(items);
}

export function holding(items: Items, elements: readonly Held[] | undefined): Items {
  if (elements) held.set(items, elements);
  return items;
}

/** For items that were worked out one by one from those of `sources`. The first that is followed counts. */
export function derivedFrom(items: Items, ...sources: Items[]): Items {
  return holding(items, sources.map(heldBy).find(Boolean));
}
