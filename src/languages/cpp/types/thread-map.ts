import { makeLayout } from '../../../algebra/construction.ts';
import { laneIndices, laneOf } from '../../../algebra/lanes.ts';
import { findOperation } from '../../../atoms/catalogue/catalogue.ts';
import type { CopyOperation } from '../../../atoms/catalogue/operation.ts';
import { CopyAtom, TiledCopy } from '../../../atoms/tiled-copy.ts';
import { load } from '../../../machine/memory.ts';
import { drain } from '../../../machine/signals.ts';
import { isScalarType } from '../../../machine/type.ts';
import { Struct, type Value } from '../../../machine/value.ts';
import { INT, scalarType } from '../../../numerics/scalar-type.ts';
import { Mask } from '../../../tensor/mask.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import type { TypeContext } from './context.ts';
import { memberAt, numberAt } from './member-path.ts';

// A tile iterator of CUTLASS 2.x as the tiled copy that gives each thread the same elements.

type Mode = readonly [extent: number, stride: number];
type Pair = readonly [number, number];

const tableOf = (modes: readonly Mode[]): number[] =>
  modes.reduce(
    (table, [extent, stride]) => Array.from({ length: extent }, (_, i) => table.map((at) => at + i * stride)).flat(),
    [0],
  );

/** The modes of the layout with these offsets, if there is one. */
function modesOf(table: readonly number[]): Mode[] {
  if (table.length < 2) return [];
  const turn = table.findIndex((at, i) => at !== i * table[1]);
  const extent = turn < 2 ? table.length : turn;
  return [[extent, table[1]], ...modesOf(table.filter((_, i) => i % extent === 0))];
}

/** Where each thread starts, by the map's own `initial_offset`. `steps` are those of the two coordinates in the tile. */
function startsOf(cx: TypeContext, map: Value | undefined, steps: Pair): number[] {
  const { m } = cx;
  const [threads, initial, { mask }] = [numberAt(cx, map, 'kThreads'), memberAt(cx, map, 'initial_offset'), m];
  if (!(threads > 0) || initial === undefined) return [];
  m.mask = Mask.all(threads);
  try {
    const start = load(m, drain(m.invoke(initial, [new Scalar(INT, laneIndices(threads))])));
    const parts = start instanceof Struct ? [...start.fields.values()].map((cell) => load(m, cell)) : [];
    const along = (i: number, thread: number): number => {
      const part = parts[i];
      return part instanceof Scalar ? steps[i] * laneOf(part.data, thread) : NaN;
    };
    return Array.from({ length: threads }, (_, thread) => along(0, thread) + along(1, thread));
  } finally {
    m.mask = mask;
  }
}

/** Undefined unless the threads hold each element of the tile once, as they do if the map was understood. */
function asCopy(
  cx: TypeContext,
  iterator: Value,
  starts: readonly number[],
  values: readonly Mode[],
  tile: Pair,
  axes: readonly [string, string],
): TiledCopy | undefined {
  const [threads, element] = [modesOf(starts), memberAt(cx, iterator, 'Element')];
  const all = [...threads, ...values];
  if (!isScalarType(element) || all.reduce((n, [extent]) => n * extent, 1) !== tile[0] * tile[1]) return undefined;
  const isOnce = Float64Array.from(tableOf(all))
    .sort()
    .every((at, i) => at === i);
  if (!isOnce || tableOf(threads).join() !== starts.join()) return undefined;
  const vector = scalarType(`uint${values[0][0] * element.bits}_t`) ?? element;
  const parts = [threads, values].map((modes) => modes.filter(([extent], i) => extent > 1 || i === 0));
  const [shape, stride] = [0, 1].map((i) => parts.map((modes) => modes.map((mode) => mode[i])));
  const atom = new CopyAtom(findOperation('UniversalCopy', [vector]) as CopyOperation, element);
  return new TiledCopy(atom, makeLayout(shape, stride), [...tile], axes);
}

/** For an operand's iterator over global or shared memory. */
export function operandCopy(cx: TypeContext, iterator: Value): TiledCopy | undefined {
  const [map, shape] = ['ThreadMap', 'UnderlyingIterator::Shape'].map((path) => memberAt(cx, iterator, path));
  const [lines, length] = ['kStrided', 'kContiguous'].map((name) => numberAt(cx, shape, name));
  const at = (path: string): number => numberAt(cx, map, path);
  const values: Mode[] = [
    [at('kElementsPerAccess'), lines],
    [at('Iterations::kContiguous'), at('Delta::kContiguous') * lines],
    [at('Iterations::kStrided'), at('Delta::kStrided')],
  ];
  return asCopy(cx, iterator, startsOf(cx, map, [lines, 1]), values, [lines, length], ['strided', 'contiguous']);
}

/** For the epilogue's iterator, over all of its steps through a block's tile of the output. */
export function outputCopy(cx: TypeContext, iterator: Value, tile: Pair): TiledCopy | undefined {
  const map = memberAt(cx, iterator, 'ThreadMap');
  const at = (path: string): number => numberAt(cx, map, path);
  const group = at('Shape::kRow') * at('Count::kRow') * at('Shape::kGroup');
  const values: Mode[] = [
    [at('kElementsPerAccess'), tile[0]],
    [at('Iterations::kColumn'), at('Delta::kColumn') * tile[0]],
    ...['kRow', 'kGroup', 'kCluster'].map((level): Mode => [at(`Iterations::${level}`), at(`Delta::${level}`)]),
    [at('Count::kRow'), at('Shape::kRow')],
    [at('Count::kGroup'), group],
    [at('Count::kCluster'), group * at('Count::kGroup')],
  ];
  return asCopy(cx, iterator, startsOf(cx, map, [1, tile[0]]), values, tile, ['M', 'N']);
}
