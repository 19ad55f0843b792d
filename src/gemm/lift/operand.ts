import { coalesce } from '../../algebra/coalesce.ts';
import { composition } from '../../algebra/composition.ts';
import { CuteError } from '../../algebra/error.ts';
import { valueOf } from '../../algebra/int.ts';
import { Basis, type Leaf, asInt } from '../../algebra/int-tuple.ts';
import { type AnyLayout, Layout, compose, plainPart } from '../../algebra/layout.ts';
import { cosize, rank, size } from '../../algebra/measure.ts';
import { modesOf, take } from '../../algebra/modes.ts';
import { bare } from '../../algebra/plain-numbers.ts';
import { tileToShape } from '../../algebra/product.ts';
import { upcastSwizzle } from '../../algebra/swizzle.ts';
import { leaves } from '../../algebra/tree.ts';
import { fitLayout } from '../../analysis/explain/inference/fit.ts';
import { ancestry } from '../../analysis/launch-checks.ts';
import type { Routine } from '../../machine/trace.ts';
import { sizeOf } from '../../tensor/indexer.ts';
import { type Step, Tensor } from '../../tensor/tensor.ts';
import { elementName } from '../element.ts';
import { allOffsets, extentOf, swizzleOf } from '../offsets.ts';
import { holdersOf, shareOfTile } from '../ownership.ts';
import { COPY_BITS, COPY_OPS, LOAD_OPS, type OperandPlan } from '../plan.ts';
import { Obstacle, type Route, isTma, pointerOf, shareOf } from './dataflow.ts';

export interface LiftedOperand {
  readonly plan: OperandPlan;
  /** Rows and K: of the block's tile, and of the whole matrix, where they are known. */
  readonly extents: readonly [number, number];
  readonly whole: readonly number[];
  readonly stages: number;
  /** What each thread copies, as `holdersOf` gives it. */
  readonly copied?: Int32Array;
}

/** As a plan writes it: with no offset under a swizzle, and with no strides if they are column-major. */
export function planText(layout: AnyLayout): string {
  const isPlain = layout instanceof Layout && allOffsets(layout).every((offset, i) => offset === i);
  return bare(isPlain ? layout.shape : layout).replace(' o 0 o ', ' o ');
}

/** The layout with these offsets, which are a table's columns one after another. */
export function layoutText(values: readonly number[], rows: number): string | undefined {
  const fit = fitLayout({ values, rows }, String);
  return 'layout' in fit && fit.layout instanceof Layout ? planText(fit.layout) : undefined;
}

/** The smallest gapless part of a tile, of at least 8×8, that `tile_to_shape` repeats into the whole. */
function smemAtom(tile: Layout, extents: readonly number[]): Layout {
  const wanted = allOffsets(tile).join();
  const [rows, columns] = extents.map((extent) =>
    [8, 16, 32, 64, 128, 256].filter((part) => part < extent && extent % part === 0).concat(extent),
  );
  for (const shape of rows.flatMap((r) => columns.map((c) => [r, c])).sort((x, y) => x[0] * x[1] - y[0] * y[1])) {
    try {
      const atom = coalesce(composition(tile, shape), [1, 1]);
      if (cosize(atom) === size(atom) && allOffsets(tileToShape(atom, extents)).join() === wanted) return atom;
    } catch (error) {
      if (!(error instanceof CuteError)) throw error;
    }
  }
  return coalesce(tile, [1, 1]);
}

function smemOf(tile: Tensor, extents: readonly number[]): AnyLayout {
  const { swizzle: onBytes, type } = pointerOf(tile)!;
  const swizzle = onBytes ? upcastSwizzle(type.bits / 8, onBytes) : swizzleOf(tile.layout);
  const atom = smemAtom(take(plainPart(tile.layout), 0, 2), extents);
  return swizzle ? compose(swizzle, 0, atom) : atom;
}

/** A stride as a number. For TMA's coordinates, a number that is 1 only along the contiguous axis. */
function strideOf(layout: Layout): number {
  const stride: Leaf = leaves(coalesce(layout).stride)[0];
  return stride instanceof Basis ? (stride.path[0] === 0 ? 1 : -stride.path[0]) : valueOf(asInt(stride));
}

function stridesOf(tile: Tensor): number[] {
  return modesOf(plainPart(tile.layout)).slice(0, 2).map(strideOf);
}

/** Which of a global tile's first two modes has a stride of 1; -1 for neither. */
export function contiguousMode(tile: Tensor): number {
  return stridesOf(tile).indexOf(1);
}

/** The extents of the tile's two modes in the matrix: the kernel's argument, or else what the tile was cut from. */
function wholeExtents(tile: Tensor, { path }: Routine): number[] {
  const buffer = pointerOf(tile)?.buffer;
  const given = path.launch?.args?.find((arg) => buffer && arg instanceof Tensor && pointerOf(arg)?.buffer === buffer);
  const modes = modesOf(plainPart(((given as Tensor | undefined) ?? ancestry(tile).at(-1)!).layout));
  return stridesOf(tile).map((stride) => {
    const found = modes.find((mode) => strideOf(mode) === stride);
    return found ? extentOf(found) : NaN;
  });
}

/** `make_tiled_copy`'s two layouts, from what each thread holds. */
function copyLayouts(share: Step, extents: readonly number[], held: Int32Array): { threads?: string; values?: string } {
  const [threads, partition] = [share.threads!, shareOfTile(share.redo, extents, share.threads!)];
  // A tiled copy's first mode is one thread's block of values. `local_partition` has no such mode, and blocks of one.
  const count = rank(partition.layout) > 2 ? sizeOf(partition, 0) : 1;
  const first = Array.from({ length: count }, (_value, value) => held[threads * value]);
  const height = Math.max(...first.map((index) => index % extents[0])) + 1;
  const places = Array.from({ length: threads }, (_value, thread) => [
    (held[thread] % extents[0]) / height,
    Math.floor(held[thread] / extents[0]) / (count / height),
  ]);
  const down = Math.max(...places.map(([row]) => row)) + 1;
  const inverse = (positions: readonly number[]): number[] => positions.map((_position, i) => positions.indexOf(i));
  return {
    threads: layoutText(inverse(places.map(([row, column]) => row + down * column)), down),
    values: layoutText(
      inverse(first.map((index) => (index % extents[0]) + height * Math.floor(index / extents[0]))),
      height,
    ),
  };
}

function instructionOf({ plan }: Routine): Pick<OperandPlan['copy'], 'op' | 'bits'> {
  const width = plan!.values.dst * pointerOf(plan!.dst)!.type.bits;
  const family = plan!.isAsync ? `SM80_CP_ASYNC_CACHE${width === 128 ? 'GLOBAL' : 'ALWAYS'}` : plan!.atom?.op.family;
  return {
    op: COPY_OPS.find((op) => family?.startsWith(op)) ?? 'UniversalCopy',
    bits: COPY_BITS.findLast((bits) => bits <= width) ?? 8,
  };
}

export function liftOperand({ share, load, store, fetch }: Route, name: 'A' | 'B'): LiftedOperand {
  const tile = share.parent;
  const extents = [sizeOf(tile, 0), sizeOf(tile, 1)] as const;
  const held = pointerOf(tile)!.type;
  const type = elementName(held);
  if (!type) throw new Obstacle(`${name} holds ${held.name}, which a plan does not have`, store);
  if (!(extents[0] * extents[1] <= 2 ** 18))
    throw new Obstacle(`the shared tile of ${name} has no known size that a block could hold`, store);
  const isTile = (tensor: Tensor): boolean =>
    rank(tensor.layout) >= 2 && extents.every((extent, i) => sizeOf(tensor, i) === extent);
  const staged = [tile, store.operands[1]]
    .flatMap(ancestry)
    .filter((tensor) => isTile(tensor) && rank(tensor.layout) === 3);
  const global = ancestry(fetch.operands[0]).findLast(isTile);
  if (!global)
    throw new Obstacle(
      `this copy does not read a ${extents.join('×')} tile of ${name}, which is what the MMA takes`,
      fetch,
    );
  const [contiguous, whole] = [contiguousMode(global), wholeExtents(global, fetch)];
  if (contiguous < 0) throw new Obstacle(`neither mode of ${name} has a stride of 1 in global memory`, fetch);
  const loadOp =
    load?.atom?.op.kind === 'copy' && load.atom.op.matrices !== undefined ? load.atom.op.family : 'DefaultCopy';
  const loading = LOAD_OPS.find((op) => op === loadOp);
  if (!loading) throw new Obstacle(`a plan cannot load ${name} with ${loadOp}`, load);
  const common = {
    type,
    major: contiguous === 1 ? 'k' : 'mn',
    smem: planText(smemOf(tile, extents)),
    load: loading,
  } as const;
  const sizes = { extents, whole, stages: Math.max(1, ...staged.map((tensor) => sizeOf(tensor, 2))) };
  if (isTma(store))
    return {
      ...sizes,
      plan: { ...common, copy: { op: 'SM90_TMA_LOAD', bits: 128, threads: '(1,1)', values: '(1,1)' } },
    };

  const copying = shareOf(store.operands[1]);
  if (!copying || !isTile(copying.parent))
    throw new Obstacle(`this copy's destination is not a partition of the ${extents.join('×')} tile of ${name}`, store);
  const copied = holdersOf(shareOfTile(copying.redo, extents, copying.threads!), copying.threads!);
  const { threads, values } = copyLayouts(copying, extents, copied);
  if (!threads || !values)
    throw new Obstacle(
      `the threads of this copy do not each take one block of ${name}, as those of make_tiled_copy do`,
      store,
    );
  // Through registers, the narrower of the two copies is one that both sides allow.
  const [instruction] = [store, fetch].map(instructionOf).sort((x, y) => x.bits - y.bits);
  return { ...sizes, copied, plan: { ...common, copy: { ...instruction, threads, values } } };
}
