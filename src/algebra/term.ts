import { MixedBits } from './bits.ts';
import { Dynamic, type Int } from './int.ts';
import { Basis, type IntTuple, type Leaf, Underscore } from './int-tuple.ts';
import { type Lanes, laneOf } from './lanes.ts';
import { ComposedLayout, Layout, type Mapping, PointerFlag } from './layout.ts';
import { Swizzle } from './swizzle.ts';
import { type Tree, mapLeaves } from './tree.ts';

/** Anything that the algebra takes or gives. */
export type Term = Tree<Leaf | Mapping | PointerFlag>;

export function isTermLeaf(x: unknown): x is Leaf | Mapping | PointerFlag {
  return (
    typeof x === 'number' ||
    [Layout, Dynamic, Underscore, Basis, Swizzle, ComposedLayout, PointerFlag].some((type) => x instanceof type)
  );
}

/** Replaces each run-time integer, in the order in which they print. */
export function mapDynamic<T extends Term>(term: T, f: (n: Dynamic) => Int): T {
  const tuple = (t: IntTuple): IntTuple => mapDynamic(t, f);
  return mapLeaves<Leaf | Mapping | PointerFlag, Leaf | Mapping | PointerFlag>(term, (leaf) => {
    if (leaf instanceof Dynamic) return f(leaf);
    if (leaf instanceof Basis) return leaf.scale instanceof Dynamic ? new Basis(f(leaf.scale), leaf.path) : leaf;
    if (leaf instanceof Layout) return new Layout(tuple(leaf.shape), tuple(leaf.stride));
    if (!(leaf instanceof ComposedLayout)) return leaf;
    return new ComposedLayout(mapDynamic(leaf.outer, f), mapDynamic(leaf.offset, f), mapDynamic(leaf.inner, f));
  }) as T;
}

/** The same kind of run-time integer, with other values. */
export function withData(n: Dynamic, data: Lanes, origin = n.origin): Dynamic {
  return n instanceof MixedBits
    ? new MixedBits(n.ones, data, n.flags, origin)
    : new Dynamic(data, n.width, origin, n.divisor);
}

/** The term as one thread has it. */
export function atLane<T extends Term>(term: T, lane: number): T {
  return mapDynamic(term, (n) => (typeof n.data === 'number' ? n : withData(n, laneOf(n.data, lane))));
}
