import { concatenate } from '../../algebra/construction.ts';
import { diceTree, sliceTree } from '../../algebra/coordinate.ts';
import { regroup } from '../../algebra/divide.ts';
import { ComposedLayout, Layout, UNIT, isLayout, underSwizzle } from '../../algebra/layout.ts';
import { append, flatten, group, mode, prepend, replace, select, take, unflatten, zip } from '../../algebra/modes.ts';
import { dice, slice } from '../../algebra/slice.ts';
import type { Term } from '../../algebra/term.ts';
import {
  MAX_RANK,
  flattenTree,
  groupTree,
  isTuple,
  leaves,
  mapLeaves,
  modeOf,
  padTree,
  replaceTree,
  takeTree,
  unflattenTree,
  unwrap,
  wrap,
  zipTree,
} from '../../algebra/tree.ts';
import type { Call } from './call.ts';
import { ANY, type AlgebraFunction, define } from './definition.ts';

function tupleMaker(name: string, help: string): AlgebraFunction {
  return define({ signature: `${name}(modes...)`, help, args: ANY, run: (c) => c.each((i) => c.term(i)) });
}

function padder(side: 'append' | 'prepend', help: string): AlgebraFunction {
  return define({
    signature: `${side}<Rank?>(x, mode)`,
    help,
    args: [1, 2],
    indices: [0, 1],
    run: (c) => {
      const [modes] = c.indices;
      const [x] = c.args;
      // CuTe's only overload for a composed layout is append<Rank>(x, mode). In the other calls it is a leaf.
      if (x instanceof ComposedLayout && side === 'append' && modes !== undefined) return append(x, c.plain(1), modes);
      if (!(x instanceof Layout && (c.count === 1 || c.args[1] instanceof Layout)))
        return padTree(c.term(0), c.term(1), side, modes);
      return (side === 'append' ? append : prepend)(x, c.count > 1 ? c.plain(1) : UNIT, modes);
    },
  });
}

function copies(c: Call): Term[] {
  const [times] = c.indices;
  if (times < 0 || times > MAX_RANK) c.refuse(`the count must be from 0 to ${MAX_RANK}, and it is ${times}`);
  return Array<Term>(times).fill(c.term(0));
}

/** Steps into tuples, and then into the modes of any layout that they hold. */
function part(x: Term, path: readonly number[]): Term {
  return path.reduce<Term>((here, i) => (isLayout(here) ? mode(here, i) : modeOf(here, i)), x);
}

function edge(x: Term, side: 'first' | 'last'): Term {
  return isTuple(x) ? edge(modeOf(x, side === 'first' ? 0 : x.length - 1), side) : x;
}

export const modeFunctions: readonly AlgebraFunction[] = [
  tupleMaker('make_shape', 'A tuple of extents.'),
  tupleMaker('make_stride', 'A tuple of strides.'),
  tupleMaker('make_coord', 'A coordinate. A _ in it keeps that mode when slicing.'),
  tupleMaker('make_step', 'A tuple that orders or selects modes. An X in it skips that mode.'),
  tupleMaker('make_tile', 'A tiler: one layout, extent or _ for each mode.'),
  define({
    signature: 'get<I...>(x)',
    help: 'Mode I of a tuple or a layout. Further indices step into nested modes.',
    args: 1,
    indices: [1, Infinity],
    run: (c) => part(c.term(0), c.indices),
  }),
  define({
    signature: 'front(tuple)',
    help: 'The first leaf.',
    args: 1,
    run: (c) => edge(c.term(0), 'first'),
  }),
  define({
    signature: 'back(tuple)',
    help: 'The last leaf.',
    args: 1,
    run: (c) => edge(c.term(0), 'last'),
  }),
  define({
    signature: 'take<Begin, End>(x)',
    help: 'The modes from Begin up to, but not including, End.',
    args: 1,
    indices: 2,
    run: (c) => {
      const [begin, end] = c.indices;
      return c.isLayout(0) ? take(c.layout(0), begin, end) : takeTree(c.tree(0), begin, end);
    },
  }),
  define({
    signature: 'select<I...>(x)',
    help: 'The listed modes, in the listed order.',
    args: 1,
    indices: ANY,
    run: (c) =>
      c.args[0] instanceof Layout ? select(c.plain(0), c.indices) : c.indices.map((i) => part(c.term(0), [i])),
  }),
  define({
    signature: 'group<Begin, End>(x)',
    help: 'Nests the modes from Begin up to, but not including, End in one mode.',
    args: 1,
    indices: 2,
    run: (c) => {
      const [begin, end] = c.indices;
      return c.isLayout(0) ? group(c.layout(0), begin, end) : groupTree(c.tree(0), begin, end);
    },
  }),
  padder('append', 'Adds a last mode: once, or until there are Rank modes. For a layout it is _1:_0 by default.'),
  padder('prepend', 'Adds a first mode: once, or until there are Rank modes. For a layout it is _1:_0 by default.'),
  define({
    signature: 'replace<I>(x, mode)',
    help: 'Puts another mode in place of mode I.',
    args: 2,
    indices: 1,
    run: (c) =>
      c.isLayout(0) ? replace(c.plain(0), c.indices[0], c.plain(1)) : replaceTree(c.tree(0), c.indices[0], c.term(1)),
  }),
  define({
    signature: 'insert<I>(tuple, mode)',
    help: 'Adds a mode so that it becomes mode I.',
    args: 2,
    indices: 1,
    run: (c) =>
      takeTree(c.tuple(0), 0, Math.abs(c.indices[0])).concat([c.term(1)], takeTree(c.tuple(0), c.indices[0], -1)),
  }),
  define({
    signature: 'remove<I>(tuple)',
    help: 'Drops mode I.',
    args: 1,
    indices: 1,
    run: (c) => {
      modeOf(c.tuple(0), c.indices[0]);
      return c.tuple(0).toSpliced(c.indices[0], 1);
    },
  }),
  define({
    signature: 'reverse(tuple)',
    help: 'The top-level modes, last first.',
    args: 1,
    run: (c) => (isTuple(c.term(0)) ? c.tuple(0).toReversed() : c.term(0)),
  }),
  define({
    signature: 'repeat<N>(x)',
    help: 'A tuple of N copies of x, or x itself if N is 1.',
    args: 1,
    indices: 1,
    run: (c) => (c.indices[0] === 1 ? c.term(0) : copies(c)),
  }),
  define({
    signature: 'tuple_repeat<N>(x)',
    help: 'A tuple of N copies of x, even if N is 1.',
    args: 1,
    indices: 1,
    run: (c) => copies(c),
  }),
  define({
    signature: 'repeat_like(tuple, x)',
    help: 'The nesting of the tuple, with x at every leaf.',
    args: 2,
    run: (c) => mapLeaves(c.term(0), () => c.term(1)),
  }),
  define({
    signature: 'flatten(x)',
    help: 'Removes all nesting from a tuple or a layout.',
    args: 1,
    run: (c) => (c.isLayout(0) ? flatten(c.layout(0)) : flattenTree(c.term(0))),
  }),
  define({
    signature: 'flatten_to_tuple(x)',
    help: 'The leaves as one tuple, even if there is only one.',
    args: 1,
    run: (c) => leaves(c.term(0)),
  }),
  define({
    signature: 'unflatten(x, profile)',
    help: 'Nests the modes of a flat tuple or layout like the profile.',
    args: 2,
    run: (c) => (c.isLayout(0) ? unflatten(c.plain(0), c.ints(1)) : unflattenTree(wrap(c.tree(0)), c.term(1))),
  }),
  define({
    signature: 'wrap(x)',
    help: 'A tuple of one, unless x is already a tuple.',
    args: 1,
    run: (c) => wrap(c.term(0)),
  }),
  define({
    signature: 'unwrap(x)',
    help: 'Strips tuples of one from around x.',
    args: 1,
    run: (c) => unwrap(c.term(0)),
  }),
  define({
    signature: 'tuple_cat(tuples...)',
    help: 'The modes of all the tuples, one after another.',
    args: ANY,
    run: (c) => c.each((i) => c.tuple(i)).flatMap((modes) => modes),
  }),
  define({
    signature: 'zip(x...)',
    help: 'Transposes the top two levels: ((a,b),(x,y)) becomes ((a,x),(b,y)).',
    args: [1, Infinity],
    run: (c) => {
      if (c.count === 1) return c.isLayout(0) ? zip(c.layout(0)) : zipTree(c.term(0));
      return c.count === 2 && c.isLayout(0)
        ? zip(concatenate([c.plain(0), c.plain(1)]))
        : zipTree(c.each((i) => c.term(i)));
    },
  }),
  define({
    signature: 'tile_unzip(layout, tiler)',
    help: 'Gathers the tile halves and the rest halves of a divided layout into two modes.',
    args: 2,
    run: (c) => underSwizzle(c.layout(0), (plain) => regroup(plain, c.tiler(1), 'zipped')),
  }),
  define({
    signature: 'slice(coord, x)',
    help: 'Keeps the modes at which the coordinate has a _.',
    args: 2,
    run: (c) => (c.isLayout(1) ? slice(c.ints(0), c.layout(1)) : sliceTree(c.ints(0), c.term(1))),
  }),
  define({
    signature: 'dice(coord, x)',
    help: 'Keeps the modes at which the coordinate has no _.',
    args: 2,
    run: (c) => {
      const onLayout = isTuple(c.ints(0)) ? c.isLayout(1) : c.args[1] instanceof Layout;
      return onLayout ? dice(c.ints(0), c.plain(1)) : diceTree(c.ints(0), c.term(1));
    },
  }),
];
