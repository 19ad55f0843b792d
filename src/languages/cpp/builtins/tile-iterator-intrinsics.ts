import { laneOf } from '../../../algebra/lanes.ts';
import { Layout } from '../../../algebra/layout.ts';
import {
  ACCESS_BYTES,
  type Position,
  type VoltaTile,
  advanced,
  exchangesHalves,
  loadOffset,
  retreated,
  startOf,
  withBytes,
  withTiles,
} from '../../../atoms/volta-iterator.ts';
import { type Call, type Definition, asType, fn } from '../../../cute/builtin.ts';
import type { Machine } from '../../../machine/machine.ts';
import { type Frame, presentations } from '../../../machine/presentation.ts';
import { UnknownOperand, Unsupported } from '../../../machine/signals.ts';
import { Struct, Unknown, type Value, boolValue } from '../../../machine/value.ts';
import { BOOL } from '../../../numerics/scalar-type.ts';
import { causeOf } from '../../../tensor/cause.ts';
import { WARP } from '../../../tensor/hardware.ts';
import { indexer, sizeOf } from '../../../tensor/indexer.ts';
import { Scalar } from '../../../tensor/scalar.ts';
import { Tensor } from '../../../tensor/tensor.ts';
import type { UserRecord } from '../types/record.ts';
import { uniform, withoutSteps } from './cutlass-layout-intrinsics.ts';
import {
  type Walk,
  across,
  drawnStart,
  lanesOfWarp,
  loadOf,
  readWalk,
  shareOf,
  tileOf,
  writeWalk,
} from './tile-iterator.ts';

const MOST_FRAMES = 256;

/** The frames of each variable that names an iterator, by that iterator's state. */
const watchers = new WeakMap<Struct, Frame[][]>();

const MOVES: Readonly<Record<string, (tile: VoltaTile, from: Position, by: readonly number[]) => Position>> = {
  elements: (tile, from, [count]) => withBytes(from, count * tile.elementBytes),
  tiles: (tile, from, [contiguous, strided]) => withTiles(tile, from, [contiguous, strided]),
  forward: advanced,
  back: retreated,
  group: (_tile, from, [group]) => ({ ...from, group }),
  peek: (tile, from, [contiguous, strided, bytes]) => withBytes(from, bytes + loadOffset(tile, [contiguous, strided])),
};

const BACKWARD_FAULT =
  'operator-- of the Volta B iterator does not undo operator++: CUTLASS adds the step, so it moves forward too. Use add_tile_offset';

const stateOf = (c: Call): Struct => c.instance(0, 'an iterator', Struct);

function record(m: Machine, state: Struct, frame: (label: string) => Frame, text: string): void {
  if (m.unevaluated > 0) return;
  for (const frames of watchers.get(state) ?? []) {
    if (frames.length < MOST_FRAMES) frames.push(frame(`${text}, line ${m.span.line}`));
    else frames[MOST_FRAMES] ??= { label: 'later moves', notes: [`Only the first ${MOST_FRAMES} moves are kept.`] };
  }
}

function started(c: Call): Value {
  const { m } = c;
  const [type, lane] = [c.type(0) as UserRecord, c.scalar(2).data];
  const tile = tileOf(type, uniform(c, 1, 'a stride'));
  const stray = m.mask.find(lane, (id) => id < 0 || id >= WARP);
  if (stray >= 0) m.report('warning', `the lane is ${laneOf(lane, stray)}, and must be 0 to 31. Pass threadIdx.x % 32`);
  const ids = m.launch ? Array.from(m.mask.on, (_, i) => laneOf(lane, i)) : [laneOf(lane, 0), ...lanesOfWarp];
  // What a lane loads is known even where the tile's place is not, so such a tile gets memory of its own.
  const start =
    c.args[0] instanceof Unknown
      ? m.heap.allocate({ space: 'shared', type: asType(type.args[0]), count: NaN }).with({ at: NaN })
      : c.pointer(0);
  return writeWalk(m, type, { tile, start, positions: ids.map((id) => startOf(tile, id)) });
}

/** The arguments are the state, a key of `MOVES`, the move's numbers and its label, and then what each `#` there stands for. */
function moved(c: Call): Value {
  const { m } = c;
  const [state, kind] = [stateOf(c), c.text(1)];
  const shown = c.args.map((_, i) => i).slice(6);
  const label = shown.reduce((text, i) => text.replace('#', String(c.number(i)).replace('NaN', '…')), c.text(5));
  try {
    const before = readWalk(m, state);
    const { tile } = before;
    if (kind === 'back' && tile.isCrosswise) m.halt('operator-- of a crosswise Volta iterator is assert(0)');
    const notes = kind === 'back' && tile.operand === 'B' ? [BACKWARD_FAULT] : [];
    for (const note of notes) m.report('warning', note);
    const by = [2, 3, 4].map((i) => c.scalar(i).data);
    const move = (from: Position, lane: number): Position =>
      MOVES[kind](
        tile,
        from,
        by.map((n) => laneOf(n, lane)),
      );
    const walk = { ...before, positions: before.positions.map(move) };
    const doubt =
      m.uncertainty === undefined ? [] : [`Whether this move is made is not known: ${causeOf(m.uncertainty).text}.`];
    record(m, state, (name) => ({ label: name, notes: [...notes, ...doubt], load: loadOf(m, walk) }), label);
    return writeWalk(m, state.type as UserRecord, walk);
  } catch (error) {
    if (error instanceof UnknownOperand || error instanceof Unsupported)
      record(m, state, (name) => ({ label: name, notes: [`The position is not known: ${error.message}.`] }), label);
    throw error;
  }
}

function address(c: Call): Value {
  const walk = readWalk(c.m, stateOf(c));
  const inOrder = walk.positions.slice(0, c.m.mask.lanes).map((position) => ({ ...position, group: 0 }));
  const { iterator, layout } = shareOf(walk, inOrder);
  const offset = indexer(layout)((c.number(1) * ACCESS_BYTES) / walk.tile.elementBytes);
  return (iterator as Walk['start']).plus(offset);
}

function exchanges(c: Call): Value {
  const { tile, positions } = readWalk(c.m, stateOf(c));
  const own = positions.slice(0, c.m.mask.lanes);
  return new Scalar(
    BOOL,
    across(own, (each) => Number(exchangesHalves(tile, each))),
  );
}

/** The tensor is the iterator's picture. The frames are drawn on `lying`, which is the same with its strided mode first. */
function watched(c: Call): Value {
  const { m } = c;
  const [state, tensor, lying, isMatrix] = [stateOf(c), c.tensor(1), c.tensor(2), c.number(3)];
  const walk = readWalk(m, state);
  if (m.mask.uniform(walk.start.at) === undefined) return tensor;
  const frames = [{ label: `start, line ${m.span.line}`, notes: [], load: loadOf(m, walk) }];
  watchers.set(state, [...(watchers.get(state) ?? []), frames]);
  const line = walk.tile.stride * (walk.tile.isCrosswise ? 4 : 1);
  const start = drawnStart(walk);
  const memory = new Tensor(start, new Layout([Math.ceil(sizeOf(tensor) / line), line], [line, 1]));
  const axes = isMatrix ? (['row', 'column'] as const) : (['strided', 'contiguous'] as const);
  const tiles = [
    { id: 'loads', label: 'Loads on the tile', tile: new Tensor(start, (isMatrix ? tensor : lying).layout), axes },
    { id: 'memory', label: 'Loads in memory', tile: memory, axes: ['line', 'place'] as const },
  ];
  const note = start === walk.start ? undefined : 'Where the tile starts is not known, so it is drawn from address 0.';
  presentations.set(tensor, { note, walk: { frames, tiles } });
  return tensor;
}

/** The specialisations that CUTLASS has. */
function hasIterator(c: Call): Value {
  const [family, isA, isMatrix, isTransposed] = [c.text(0), c.number(1), c.number(2), c.number(3)];
  const congruous = `VoltaTensorOpMultiplicand${isA ? '' : 'B'}Congruous`;
  const isCongruous = family === congruous && (!isMatrix || isTransposed !== isA);
  return boolValue(isCongruous || family === 'VoltaTensorOpMultiplicandCrosswise', true);
}

export const walkIntrinsics: readonly Definition[] = [
  fn('__has_iterator(family, isA, isMatrix, isTransposed)', '', hasIterator),
  fn('__started<Walk>(pointer, stride, lane)', '', started),
  fn('__moved(walk, kind, a, b, c, label, shown…)', '', moved),
  fn('__address(walk, access)', '', address),
  fn('__exchanges(walk)', '', exchanges),
  withoutSteps(fn('__watched(walk, tensor, lying, isMatrix)', '', watched)),
];
