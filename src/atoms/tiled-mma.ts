import { complement } from '../algebra/complement.ts';
import { composition } from '../algebra/composition.ts';
import { concatenate, makeLayout } from '../algebra/construction.ts';
import { logicalDivide, zippedDivide } from '../algebra/divide.ts';
import { CuteError, within } from '../algebra/error.ts';
import { count, format } from '../algebra/format.ts';
import { type Int, multiply, valueOf } from '../algebra/int.ts';
import { type IntTuple, _ } from '../algebra/int-tuple.ts';
import { rightInverse } from '../algebra/inverse.ts';
import type { Lanes } from '../algebra/lanes.ts';
import { type AnyLayout, Layout, type Tiler, UNIT, plainPart } from '../algebra/layout.ts';
import { rank, size } from '../algebra/measure.ts';
import { append } from '../algebra/modes.ts';
import { tiledProduct } from '../algebra/product.ts';
import { flatCoord, slice, sliceAndOffset } from '../algebra/slice.ts';
import { mapDynamic } from '../algebra/term.ts';
import { because } from '../algebra/tracer.ts';
import { padTree, repeat, wrap } from '../algebra/tree.ts';
import type { Pointer } from '../tensor/iterator.ts';
import { type Tensor, derive, moved } from '../tensor/tensor.ts';
import type { MmaOperation } from './catalogue/operation.ts';

export type Operand = 'A' | 'B' | 'C';

/** Which of M, N and K each operand has as its rows and columns. */
export const OPERAND_MODES: Readonly<Record<Operand, readonly [number, number]>> = { A: [0, 2], B: [1, 2], C: [0, 1] };

/** The run-time arguments of a wgmma or tcgen05 instruction. */
export interface MmaSettings {
  /** `accumulate_`: 0 for a thread whose instruction overwrites C. NaN if it is not known, and 1 if it is absent. */
  readonly accumulate?: Lanes;
  /** Those of A and of B, in tensor memory. */
  readonly scaleFactors?: readonly Pointer[];
}

export class MmaAtom {
  constructor(
    readonly op: MmaOperation,
    readonly settings: MmaSettings = {},
  ) {}

  /** A copy, of the same class, with these settings changed. */
  with(changes: MmaSettings): this {
    const copy = Object.create(Object.getPrototypeOf(this) as object) as this;
    return Object.assign(copy, this, { settings: { ...this.settings, ...changes } });
  }
}

/** Atoms laid over threads, and repeated over values until they cover a tile. */
export class TiledMma extends MmaAtom {
  /** (thread in the atom, atom along M, N, K) → thread index. */
  readonly threads: Layout;

  constructor(
    op: MmaOperation,
    readonly atomLayout: Layout,
    readonly permutation: readonly Tiler[],
    settings?: MmaSettings,
  ) {
    super(op, settings);
    if (rank(atomLayout) !== 3 || permutation.length !== 3) {
      throw new CuteError(
        `a TiledMMA needs three modes, for M, N and K, in both its atom layout ${format(atomLayout)} and its tile ${format(permutation)}`,
      );
    }
    mapDynamic(permutation, () => {
      throw new CuteError(`the tile ${format(permutation)} has a run-time extent. Write each as Int<N>`);
    });
    because("The threads: the atom's own, repeated as the atom layout says");
    this.threads = tiledProduct(op.thrId, atomLayout);
  }
}

/** One thread's view of a tiled MMA. */
export class ThrMma extends TiledMma {
  constructor(
    mma: TiledMma,
    readonly thread: Int,
  ) {
    super(mma.op, mma.atomLayout, mma.permutation, mma.settings);
  }
}

/** Before CUTLASS 3.4, a layout of three modes stood in place of the tile: how often the atoms are repeated over values. */
export function asTile(op: MmaOperation, atomLayout: Layout, given: Tiler): Tiler {
  if (!(given instanceof Layout) || rank(given) !== 3 || rank(atomLayout) !== 3) return given;
  return [0, 1, 2].map((mode) => multiply(multiply(op.shape[mode], size(atomLayout, mode)), size(given, mode)));
}

export function makeTiledMma(
  op: MmaOperation,
  atomLayout: Layout = new Layout([1, 1, 1], [0, 0, 0]),
  tile: Tiler = _,
): TiledMma {
  return new TiledMma(op, append(atomLayout, UNIT, 3), wrap(padTree(tile, _, 'append', 3)));
}

function atomLayoutOf(op: MmaOperation, operand: Operand): Layout {
  if (operand === 'A' && op.defect) throw new CuteError(op.defect.message);
  return operand === 'A' ? op.a : operand === 'B' ? op.b : op.c;
}

export function permutationOf(mma: TiledMma, mode: number): Tiler {
  if (mode < 0 || mode > 2) throw new CuteError(`an MMA has the modes 0, 1 and 2 (M, N and K), and not ${mode}`);
  const given = mma.permutation[mode];
  return given === _ ? multiply(mma.op.shape[mode], size(mma.threads, mode + 1)) : given;
}

export function tileShape(mma: TiledMma): readonly Int[] {
  return [0, 1, 2].map((mode) => size(permutationOf(mma, mode)));
}

/** An operand's layout as ((thread in the atom, (atom row, atom column)), (value, (rest rows, rest columns, …))). */
export function threadFragments(mma: TiledMma, operand: Operand, layout: AnyLayout): AnyLayout {
  if (rank(layout) < 2) {
    throw new CuteError(
      `operand ${operand} needs at least two modes, and ${format(layout.shape)} has ${count(rank(layout), 'mode')}`,
    );
  }
  const modes = OPERAND_MODES[operand];
  const context = (): string =>
    `${format(layout.shape)} cannot be cut into the MMA's tiles of ${format(modes.map((m) => tileShape(mma)[m]))}`;
  const values = atomLayoutOf(mma.op, operand);
  return within(context, () => {
    because("Cut into the tiled MMA's tiles, in the order of its permutation");
    const permuted = logicalDivide(
      layout,
      modes.map((m) => permutationOf(mma, m)),
    );
    because('Cut into the tiles of one instruction');
    const atoms = zippedDivide(
      permuted,
      modes.map((m) => makeLayout(mma.op.shape[m])),
    );
    because("Within an instruction's tile, turn (row, column) into (thread, value)");
    const held = composition(atoms, [values, _]);
    because('Deal the instructions out to the groups of threads');
    return zippedDivide(held, [_, modes.map((m) => makeLayout(size(mma.threads, m + 1)))]);
  });
}

/** (thread, value) → column-major index into the operand's tile. */
export function threadValueLayout(mma: TiledMma, operand: Operand): Layout {
  const tile = tileShape(mma);
  let fragments = threadFragments(mma, operand, makeLayout(OPERAND_MODES[operand].map((m) => tile[m])));
  if (operand !== 'C') {
    // All atoms along the mode that the operand lacks hold the same elements.
    const shared = new Layout([size(mma.threads, 1), size(mma.threads, 2)], operand === 'A' ? [1, 0] : [0, 1]);
    fragments = composition(fragments, [[_, [shared, _]], _]);
  }
  const positions = rightInverse(concatenate([mma.threads, complement(mma.threads)]));
  const byIndex = composition(new Layout([size(mma.threads), 1], [1, 0]), positions);
  return plainPart(composition(fragments, [byIndex, _]));
}

export function partitionOperand(mma: TiledMma, operand: Operand, parent: Tensor, index: Int): Tensor {
  const [rows, columns] = OPERAND_MODES[operand];
  const redo = (tensor: Tensor, thread = index): Tensor => {
    const fragments = threadFragments(mma, operand, tensor.layout);
    because('Where the thread stands: (in its atom, along M, N, K)');
    const place = wrap(flatCoord(mma.threads, thread));
    const coord = [
      [place[0], [place[rows + 1], place[columns + 1]]],
      [_, repeat(rank(fragments, 1, 1), _)],
    ];
    because('Fix the thread, and keep its values');
    return moved(tensor, sliceAndOffset(coord, fragments));
  };
  const amongBlocks = mma.op.ctaGroup !== undefined;
  return derive({
    parent,
    redo,
    threads: valueOf(size(mma.threads)),
    amongBlocks,
    axes: ['MNK'[rows], 'MNK'[columns]],
  });
}

/** The shape of each thread's share of an operand of that shape. */
export function partitionShape(mma: TiledMma, operand: Operand, shape: IntTuple): IntTuple {
  return slice([0, [_, repeat(rank(shape), _)]], threadFragments(mma, operand, makeLayout(shape))).shape;
}

export function checkFragmentSource(op: MmaOperation, operand: Operand, layout: AnyLayout): void {
  const values = size(atomLayoutOf(op, operand), 1);
  if (rank(layout) >= 3 && size(layout, 0) === values) return;
  throw new CuteError(
    `this MMA holds ${valueOf(values)} values of ${operand} in each thread, so it needs a tensor shaped (${format(values)},rows,columns), and got ${format(layout.shape)}. Pass the result of partition_${operand}`,
  );
}
