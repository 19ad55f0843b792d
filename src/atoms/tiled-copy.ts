import { coalesce, filter } from '../algebra/coalesce.ts';
import { composePlain, composition } from '../algebra/composition.ts';
import { concatenate, makeLayout } from '../algebra/construction.ts';
import { zippedDivide } from '../algebra/divide.ts';
import { CuteError, within } from '../algebra/error.ts';
import { count, format } from '../algebra/format.ts';
import { type Int, describeDynamic, multiply, valueOf } from '../algebra/int.ts';
import { type Leaf, _, asInt, productEach } from '../algebra/int-tuple.ts';
import { leftInverse, rightInverse } from '../algebra/inverse.ts';
import { type AnyLayout, Layout, type Tiler, UNIT, plainPart, shapeOf } from '../algebra/layout.ts';
import { dynamicParts, rank, size } from '../algebra/measure.ts';
import { mode, zip } from '../algebra/modes.ts';
import { logicalProduct, rakedProduct } from '../algebra/product.ts';
import { recastLayout, upcast } from '../algebra/recast.ts';
import { slice, sliceAndOffset } from '../algebra/slice.ts';
import { because, unrecorded } from '../algebra/tracer.ts';
import { leaves, padTree, repeat } from '../algebra/tree.ts';
import type { ElementType } from '../tensor/iterator.ts';
import { type Tensor, derive, moved } from '../tensor/tensor.ts';
import type { CopyOperation } from './catalogue/operation.ts';
import { OPERAND_MODES, type Operand, type TiledMma, threadValueLayout, tileShape } from './tiled-mma.ts';
import { partitionedBy } from './tma-operation.ts';

export type Side = 'src' | 'dst';

/** A copy instruction on values of one type. Its layouts map (thread, value) to a value of the whole instruction. */
export class CopyAtom {
  readonly src: Layout;
  readonly dst: Layout;
  readonly ref: Layout;

  constructor(
    readonly op: CopyOperation,
    readonly type: ElementType,
  ) {
    const inValues = (bits: Layout): Layout => {
      const values = within(
        () => `${op.name} cannot move ${type.name} values`,
        () => unrecorded(() => recastLayout(1, type.bits, bits)),
      );
      if (size(values, 0) === size(op.thrId)) return values;
      throw new CuteError(
        `${op.name} splits each ${type.bits}-bit ${type.name} between threads. Use a narrower value type, or another form`,
      );
    };
    this.src = inValues(op.src);
    this.dst = inValues(op.dst);
    this.ref = inValues(op.ref);
  }
}

export class TiledCopy extends CopyAtom {
  constructor(
    atom: CopyAtom,
    /** (thread, value) → column-major index into the tile. */
    readonly threadValues: Layout,
    readonly tiler: Tiler,
    readonly axes?: readonly [string, string],
  ) {
    super(atom.op, atom.type);
    const [runTime] = dynamicParts(threadValues);
    if (runTime)
      throw new CuteError(`a tiled copy needs static thread and value layouts, and has ${describeDynamic(runTime)}`);
    const [threads, values] = [0, 1].map((i) => valueOf(size(threadValues, i)));
    const [atomThreads, atomValues] = [0, 1].map((i) => valueOf(size(this.ref, i)));
    if (threads % atomThreads !== 0) {
      throw new CuteError(
        `${this.op.name} is one instruction of ${atomThreads} threads, and the tiled copy has ${threads}. Use a multiple of ${atomThreads} threads`,
      );
    }
    if (values % atomValues !== 0) throw new CuteError(tooFewValues(this, atomValues, values));
  }
}

export class ThrCopy {
  constructor(
    readonly copy: TiledCopy,
    readonly thread: Int,
  ) {}
}

function tooFewValues({ op, type }: CopyAtom, needed: number, given: number): string {
  if (op.matrices === undefined) {
    return `${op.name} moves ${count(needed, `${type.name} value`)} for each thread at once, and the tile gives each thread ${given}: use a value layout whose size is a multiple of ${needed}, or a narrower copy`;
  }
  const perMatrix = needed / op.matrices;
  const form = [2, 1].find((matrices) => given % (matrices * perMatrix) === 0);
  const verb = op.instruction === 'ldmatrix' ? 'gives each thread' : 'takes from each thread';
  const other =
    form === undefined
      ? 'use a plain copy'
      : op.arch >= 100
        ? 'use a form with fewer matrices'
        : `use the x${form} form (${op.name.replace(/x\d/, `x${op.transposed ? form * 2 : form}`)})`;
  return `this ${op.instruction} ${verb} ${needed} values and the tile has ${given}: ${other}, or make the MMA's tile larger`;
}

export function makeTiledCopy(atom: CopyAtom, threads: Layout, values: Layout = makeLayout(1)): TiledCopy {
  const [runTime] = [threads, values].flatMap(dynamicParts);
  if (runTime)
    throw new CuteError(
      `the thread and value layouts must be static, and have ${describeDynamic(runTime)}. Write it as Int<N>`,
    );
  because('Who owns each element of the tile: (row, column) → thread + threads × value');
  const owners = rakedProduct(threads, values);
  because('Turn that round');
  const elements = rightInverse(owners);
  because('Shape it as (thread, value)');
  const threadValues = composition(elements, makeLayout([size(threads), size(values)]));
  return new TiledCopy(atom, threadValues, productEach(owners.shape));
}

/** A copy whose threads hold just what they hold as that operand of the MMA. */
export function makeOperandCopy(atom: CopyAtom, mma: TiledMma, operand: Operand): TiledCopy {
  const [rows, columns] = OPERAND_MODES[operand];
  const tile = tileShape(mma);
  return new TiledCopy(
    atom,
    threadValueLayout(mma, operand),
    [tile[rows], tile[columns]],
    ['MNK'[rows], 'MNK'[columns]],
  );
}

/** The smallest copy of accumulators that one instruction for each thread fills. */
export function makeAccumulatorAtomCopy(atom: CopyAtom, mma: TiledMma): TiledCopy {
  const all = threadValueLayout(mma, 'C');
  const [needed, given] = [valueOf(size(atom.src, 1)), valueOf(size(all, 1))];
  if (needed > given) throw new CuteError(tooFewValues(atom, needed, given));
  return copyOfElements(atom, composition(all, makeLayout([size(all, 0), needed])), tileShape(mma).slice(0, 2), [
    'M',
    'N',
  ]);
}

/** `held` maps (thread, value) to an index into `shape`. The copy's tile is just the elements that it reaches. */
function copyOfElements(atom: CopyAtom, held: Layout, shape: readonly Int[], axes?: TiledCopy['axes']): TiledCopy {
  const tiler = shape.map((_extent, axis) =>
    filter(
      composition(
        new Layout(
          shape,
          shape.map((_other, i) => Number(i === axis)),
        ),
        held,
      ),
    ),
  );
  return new TiledCopy(atom, composition(leftInverse(composePlain(makeLayout(shape), tiler)), held), tiler, axes);
}

/** `offsets` maps (thread, value) to offsets in memory that is laid out as `data`. */
export function makeCotiledCopy(atom: CopyAtom, offsets: Layout, data: Layout): TiledCopy {
  const held = composition(concatenate([leftInverse(data), UNIT]), offsets);
  const [reached, wanted] = [composition(concatenate([data, UNIT]), mode(held, 1)), mode(offsets, 1)].map((values) =>
    format(coalesce(values)),
  );
  if (reached !== wanted)
    throw new CuteError(
      `a thread's values lie at ${wanted}, but ${format(data)} has them at ${reached}. Choose values that the data layout holds`,
    );
  return copyOfElements(atom, held, leaves(productEach(data.shape)).map(asInt));
}

/** Turns (tile, rest) into (thread, value, rest), as one side of the instruction sees them. */
function splitTile(copy: TiledCopy, side: Side, tiles: AnyLayout): AnyLayout {
  because('Group the threads and values into instructions');
  const instructions = zippedDivide(copy.threadValues, [size(copy.ref, 0), size(copy.ref, 1)]);
  const reference = rightInverse(copy.ref);
  because(`How the instruction's ${side === 'src' ? 'source' : 'destination'} side differs from its reference side`);
  const difference = composition(reference, copy[side]);
  because('Apply that to each instruction');
  const onSide = composePlain(instructions, [difference, _]);
  because('Regroup as (threads, values)');
  const threadValues = coalesce(zip(onSide), [1, [1, 1]]);
  because('Within each tile, turn (row, column) into (thread, value)');
  const held = composition(tiles, [threadValues, _]);
  because('Unpack the modes');
  return slice([[_, _], _], held);
}

export function copyFragments(copy: TiledCopy, side: Side, layout: AnyLayout): AnyLayout {
  if (rank(layout) < rank(copy.tiler)) {
    throw new CuteError(
      `the copy's tile ${format(copy.tiler)} has ${count(rank(copy.tiler), 'mode')}, but the tensor ${format(layout.shape)} has only ${rank(layout)}. Give the thread and value layouts the tensor's rank`,
    );
  }
  because("Cut into the copy's tiles");
  return within(
    () => `${format(layout.shape)} cannot be cut into the copy's tiles of ${format(copy.tiler)}`,
    () => splitTile(copy, side, zippedDivide(layout, copy.tiler)),
  );
}

/** (thread, value) → column-major index into the tile, on one side. */
export function sideLayout(copy: TiledCopy, side: Side): Layout {
  return plainPart(slice([_, _, 0], splitTile(copy, side, makeLayout([shapeOf(copy.tiler), 1]))));
}

/** On the shared-memory side of ldmatrix and stmatrix, a thread supplies the address of a row, and holds none of it. */
export function rowLength(atom: CopyAtom, side: Side): number | undefined {
  return atom.op.instruction === (side === 'src' ? 'ldmatrix' : 'stmatrix') ? valueOf(size(atom[side], 1)) : undefined;
}

export function partitionSide({ copy, thread: index }: ThrCopy, side: Side, parent: Tensor): Tensor {
  const redo = (tensor: Tensor, thread = index): Tensor => {
    const fragments = copyFragments(copy, side, tensor.layout);
    because('Fix the thread, and keep its values');
    return moved(tensor, sliceAndOffset([thread, _, repeat(rank(tensor.layout), _)], fragments));
  };
  const threads = valueOf(size(copy.threadValues, 0));
  return partitionedBy(copy, derive({ parent, redo, threads, axes: copy.axes, rowLength: rowLength(copy, side) }));
}

/** Regroups a fragment (value, rows, columns, …) so that its first mode is what one tile of the copy moves. */
export function retile(copy: TiledCopy, layout: AnyLayout): AnyLayout {
  const values = size(layout, 0);
  const owners = composition(rightInverse(copy.threadValues), makeLayout(shapeOf(copy.tiler)));
  const groups = upcast(valueOf(multiply(size(copy.threadValues, 0), values)), owners);
  const ordered = logicalProduct(makeLayout(values), rightInverse(groups));
  const tiles = zippedDivide(layout, [values, ...productEach(groups.shape)]);
  const regrouped = composition(tiles, [zippedDivide(ordered, makeLayout(size(copy.ref, 1))), _]);
  return slice([_, padTree<Leaf>(0, _, 'append', rank(layout))], regrouped);
}
