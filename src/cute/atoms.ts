import { makeLayout } from '../algebra/construction.ts';
import { Dynamic, valueOf } from '../algebra/int.ts';
import { laneIndices } from '../algebra/lanes.ts';
import { type AnyLayout, shapeOf } from '../algebra/layout.ts';
import { size } from '../algebra/measure.ts';
import { makeFragmentLike } from '../algebra/product.ts';
import type { MmaOperation } from '../atoms/catalogue/operation.ts';
import { CopyAtom, type Side, ThrCopy, TiledCopy } from '../atoms/tiled-copy.ts';
import * as copies from '../atoms/tiled-copy.ts';
import { MmaAtom, type Operand, ThrMma, TiledMma } from '../atoms/tiled-mma.ts';
import * as mmas from '../atoms/tiled-mma.ts';
import { INT } from '../numerics/scalar-type.ts';
import { Counter } from '../tensor/iterator.ts';
import { setFragmentOrigin } from '../tensor/fragment-origin.ts';
import { Tensor, view } from '../tensor/tensor.ts';
import { FragmentType } from './fragment-type.ts';
import type { Machine } from '../machine/machine.ts';
import { fromTerm } from '../machine/terms.ts';
import { type Value, isOperation, isTupleValue } from '../machine/value.ts';
import { type Call, type Definition, fn } from './builtin.ts';
import { fragmentTypeOf } from './operand-fragments.ts';
import { remembered } from './memo.ts';
import { owningTensor, sharedAmong } from './tensors.ts';

const tiledMma = (c: Call, i: number): TiledMma => c.instance(i, 'a TiledMMA', TiledMma);
const thrMma = (c: Call): ThrMma => c.instance(0, "one thread's slice of a TiledMMA, from get_slice", ThrMma);
const copyAtom = (c: Call, i: number): CopyAtom => c.instance(i, 'a Copy_Atom<Operation, Type>', CopyAtom);
const tiledCopy = (c: Call, i: number): TiledCopy => c.instance(i, 'a TiledCopy', TiledCopy);
const thrCopy = (c: Call): ThrCopy => c.instance(0, "one thread's slice of a TiledCopy, from get_slice", ThrCopy);

function mmaOperation(c: Call): MmaOperation {
  const first = c.value(0);
  return isOperation(first) && first.kind === 'mma' ? first : c.instance(0, 'an MMA operation or MMA_Atom', MmaAtom).op;
}

function onLayoutOrTensor(c: Call, f: (layout: AnyLayout) => AnyLayout): Value {
  return c.args[1] instanceof Tensor ? view(c.args[1], f) : f(c.anyLayout(1));
}

function fragment(m: Machine, op: MmaOperation, operand: Operand, partition: Tensor): Tensor {
  mmas.checkFragmentSource(op, operand, partition.layout);
  const type = fragmentTypeOf(op, operand === 'A' ? 'a' : operand === 'B' ? 'b' : 'c');
  if (type instanceof FragmentType) return type.make(m, partition);
  const layout = operand === 'C' ? makeLayout(partition.layout.shape) : makeFragmentLike(partition.layout);
  return setFragmentOrigin(owningTensor(m, type, layout), () => partition);
}

function accumulator(c: Call): Tensor {
  const [mma, shape] = [tiledMma(c, 0), shapeOf(c.tiler(1))];
  const registers = owningTensor(c.m, fragmentTypeOf(mma.op, 'c'), makeLayout(mmas.partitionShape(mma, 'C', shape)));
  if (!registers.owns) return registers;
  const everyThread = (): Dynamic => new Dynamic(laneIndices(valueOf(size(mma.threads))));
  return setFragmentOrigin(registers, () =>
    mmas.partitionOperand(mma, 'C', new Tensor(new Counter(0, INT), makeLayout(shape)), everyThread()),
  );
}

function threadSlice(c: Call): Value {
  const [whole, index] = [c.value(0), c.int(1)];
  sharedAmong(c.m, whole instanceof TiledMma ? size(whole.threads) : size(tiledCopy(c, 0).threadValues, 0), index);
  return whole instanceof TiledMma ? new ThrMma(whole, index) : new ThrCopy(tiledCopy(c, 0), index);
}

function forOperand(operand: Operand): Definition[] {
  const partition = (c: Call): Tensor =>
    remembered(c.m, `.partition_${operand}`, c.args, () =>
      mmas.partitionOperand(thrMma(c), operand, c.tensor(1), thrMma(c).thread),
    ) as Tensor;
  const [rows, columns] = mmas.OPERAND_MODES[operand].map((mode) => 'MNK'[mode]);
  const own = operand === 'A' ? 'a' : operand === 'B' ? 'b' : 'c';
  const shaped = `(MMA, MMA_${rows}, MMA_${columns}, …)`;
  return [
    fn(
      `.partition_${operand}(tensor)`,
      `This thread's elements of the ${rows}×${columns} operand ${operand}, shaped ${shaped}.`,
      partition,
    ),
    fn(
      `.partition_fragment_${operand}(tensor)`,
      `Registers for this thread's elements of ${operand}, shaped ${shaped}.`,
      (c) => fragment(c.m, thrMma(c).op, operand, partition(c)),
    ),
    fn(`.make_fragment_${operand}(partition)`, `Registers shaped like a partition of ${operand}.`, (c) =>
      isTupleValue(c.value(1))
        ? owningTensor(c.m, fragmentTypeOf(mmaOperation(c), own), makeLayout(c.intTuple(1)))
        : fragment(c.m, mmaOperation(c), operand, c.tensor(1)),
    ),
    fn(`.thrfrg_${operand}(layout)`, `The layout of ${operand} as (threads, fragment).`, (c) =>
      onLayoutOrTensor(c, (layout) => mmas.threadFragments(tiledMma(c, 0), operand, layout)),
    ),
    fn(`.get_layout${operand}_TV()`, `(thread, value) → index into the ${rows}×${columns} tile of ${operand}.`, (c) =>
      mmas.threadValueLayout(tiledMma(c, 0), operand),
    ),
    fn(`partition_shape_${operand}(mma, shape)`, `The shape of each thread's share of ${operand}.`, (c) =>
      fromTerm(c.m, mmas.partitionShape(tiledMma(c, 0), operand, shapeOf(c.tiler(1)))),
    ),
    fn(
      `make_tiled_copy_${operand}(atom, mma)`,
      `A tiled copy in which each thread holds what the MMA wants of ${operand}.`,
      (c) => copies.makeOperandCopy(copyAtom(c, 0), tiledMma(c, 1), operand),
    ),
  ];
}

function forSide(letter: 'S' | 'D', side: Side, name: string): Definition[] {
  return [
    fn(`.partition_${letter}(tensor)`, `This thread's elements of the ${name}, shaped (CPY, CPY_M, CPY_N, …).`, (c) =>
      copies.partitionSide(thrCopy(c), side, c.tensor(1)),
    ),
    fn(
      `.retile_${letter}(fragment)`,
      `The same registers, regrouped to be the ${name} of this copy. No data moves.`,
      (c) => view(c.tensor(1), (layout) => copies.retile(thrCopy(c).copy, layout)),
    ),
    fn(`.tidfrg_${letter}(layout)`, `The layout of the ${name} as (thread, values, rest).`, (c) =>
      onLayoutOrTensor(c, (layout) => copies.copyFragments(tiledCopy(c, 0), side, layout)),
    ),
    fn(`.get_layout${letter}_TV()`, `(thread, value) → index into the ${name} tile.`, (c) =>
      copies.sideLayout(tiledCopy(c, 0), side),
    ),
    fn(
      `make_tiled_copy_${letter}(atom, copy)`,
      `A tiled copy whose threads hold what they do in the ${name} of another.`,
      (c) => {
        const model = tiledCopy(c, 1);
        return new TiledCopy(copyAtom(c, 0), copies.sideLayout(model, side), model.tiler, model.axes);
      },
    ),
  ];
}

export const atomDefinitions: readonly Definition[] = [
  fn(
    'make_tiled_mma(atom, [atom_layout], [tile])',
    'Lays MMA atoms over threads along M, N and K. The tile repeats or permutes them over values.',
    (c) =>
      mmas.makeTiledMma(
        mmaOperation(c),
        c.args.length > 1 ? c.layout(1) : undefined,
        c.args.length > 2 ? mmas.asTile(mmaOperation(c), c.layout(1), c.tiler(2)) : undefined,
      ),
  ),
  fn(
    'make_tiled_copy(atom, threads, [values])',
    'A copy of one tile: threads lie as the first layout says, each with a block of values as the second says.',
    (c) => copies.makeTiledCopy(copyAtom(c, 0), c.layout(1), c.args.length > 2 ? c.layout(2) : undefined),
  ),
  fn(
    'make_tiled_copy_impl(atom, layout_tv, tiler)',
    'A tiled copy from its thread-value layout and its tile.',
    (c) => new TiledCopy(copyAtom(c, 0), c.layout(1), c.tiler(2)),
  ),
  fn(
    'make_tiled_copy_C_atom(atom, mma)',
    'The smallest tiled copy of accumulators: one instruction for each thread.',
    (c) => copies.makeAccumulatorAtomCopy(copyAtom(c, 0), tiledMma(c, 1)),
  ),
  fn(
    'make_cotiled_copy(atom, layout_tv, data_layout)',
    'A tiled copy from a map of (thread, value) to offsets, and the layout of the data that those offsets are in.',
    (c) => copies.makeCotiledCopy(copyAtom(c, 0), c.layout(1), c.layout(2)),
  ),
  fn('.get_slice(thread)', "One thread's view of a tiled MMA or copy.", threadSlice),
  fn('.get_thread_slice(thread)', 'The same as get_slice.', threadSlice),
  fn(
    '.get_thr_layout_vmnk()',
    '(thread in the atom, atom along M, N, K) → thread index.',
    (c) => tiledMma(c, 0).threads,
  ),
  fn('.permutation_mnk<I>()', "The MMA's tile along one of M, N and K.", (c) =>
    fromTerm(c.m, mmas.permutationOf(tiledMma(c, 0), c.index(0))),
  ),
  fn('.tile_size_mnk<I>()', "The extent of the MMA's tile along one of M, N and K.", (c) =>
    fromTerm(c.m, size(mmas.permutationOf(tiledMma(c, 0), c.index(0)))),
  ),
  fn('.retile(layout)', "A fragment's layout, regrouped for this copy.", (c) =>
    onLayoutOrTensor(c, (layout) => copies.retile(tiledCopy(c, 0), layout)),
  ),
  fn('tile_shape(mma)', 'The (M, N, K) that a tiled MMA covers.', (c) => fromTerm(c.m, mmas.tileShape(tiledMma(c, 0)))),
  fn('tile_size<I>(mma_or_copy)', 'One extent of the tile that a tiled MMA or copy covers.', (c) =>
    fromTerm(
      c.m,
      size(c.args[0] instanceof TiledCopy ? c.args[0].tiler : mmas.tileShape(tiledMma(c, 0)), ...c.indices()),
    ),
  ),
  fn('thr_size(mma)', 'How many threads a tiled MMA takes.', (c) =>
    fromTerm(c.m, size(tiledMma(c, 0).threads, ...c.indices())),
  ),
  fn('partition_fragment_C(mma, shape)', "Registers for each thread's accumulators of an M×N tile.", accumulator),
  ...(['A', 'B', 'C'] as const).flatMap(forOperand),
  ...forSide('S', 'src', 'source'),
  ...forSide('D', 'dst', 'destination'),
];
