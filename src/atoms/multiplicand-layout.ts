import { coalesce } from '../algebra/coalesce.ts';
import { composition } from '../algebra/composition.ts';
import { concatenate } from '../algebra/construction.ts';
import { CuteError } from '../algebra/error.ts';
import { laneOf } from '../algebra/lanes.ts';
import { type AnyLayout, ComposedLayout, Layout } from '../algebra/layout.ts';
import { Swizzle, swizzleFromMasks } from '../algebra/swizzle.ts';
import { indexer } from '../tensor/indexer.ts';

// The shared-memory layouts of CUTLASS 2.x. Each permutes one small tile within a block of lines, and repeats it.

/** (contiguous, strided) */
export type Pitch = readonly [number, number];

type Mode = readonly (readonly [extent: number, stride: number])[];

export interface Multiplicand {
  /** From a coordinate in the tile to an index in the block, whose lines follow each other. */
  readonly tile: readonly [Mode, Mode];
  /** On that index, the first one last. */
  readonly swizzles: readonly Swizzle[];
  /** The elements in a line. */
  readonly line: number;
  /** In memory, from one line of a block to the next. */
  readonly lineStride: number;
  /** In memory, from one tile to the next. */
  readonly steps: Pitch;
}

const isPowerOfTwo = (n: number): boolean => n >= 1 && Number.isInteger(Math.log2(n));
const sizeOf = (mode: Mode): number => mode.reduce((size, [extent]) => size * extent, 1);

function perAccess(accessBits: number, bits: number): number {
  if (!isPowerOfTwo(accessBits / bits))
    throw new CuteError(`a ${accessBits}-bit access does not hold a whole number of ${bits}-bit elements`);
  return accessBits / bits;
}

/** Four lines of eight vectors. A vector's column picks its line, and its row XOR that line its place there. */
function voltaCongruous(operand: 'A' | 'B', bits: number, stride: number): Multiplicand {
  const vector = perAccess(128, bits);
  const line = 8 * vector;
  const half = [2, 4 * vector] as const;
  const lines = [4, line] as const;
  return {
    tile: [[[vector, 1], ...(operand === 'A' ? [half, lines] : [lines, half])], [[4, vector]]],
    swizzles: [new Swizzle(2, Math.log2(vector), 3)],
    line,
    lineStride: stride,
    steps: [line, 4 * stride],
  };
}

/** A line holds one 64-bit vector from each of 32 rows. */
function voltaCrosswise(bits: number, stride: number): Multiplicand {
  const vector = perAccess(64, bits);
  const [line, base] = [32 * vector, Math.log2(vector)];
  // prettier-ignore
  const tile = [[[vector, 1], [8, line]], [[4, 4 * vector], [4, vector], [2, 16 * vector]]] as const;
  const swizzles = [new Swizzle(2, base, 6), new Swizzle(1, base + 1, 3)];
  return { tile, swizzles, line, lineStride: stride * vector, steps: [8 * stride * vector, line] };
}

/** Turing and later: rows of `crosswise` elements are folded into lines of 128 bytes. */
function folded(bits: number, crosswise: number, stride: number): Multiplicand {
  const vector = perAccess(128, bits);
  const line = 8 * vector;
  const fold = line / crosswise;
  if (!isPowerOfTwo(fold) || fold > 8)
    throw new CuteError(`Crosswise is ${crosswise}, and must be a power of two from ${vector} to ${line}`);
  const lines = Math.max(8 / fold, 4);
  // prettier-ignore
  const tile = [[[crosswise, 1]], [[fold, crosswise], [lines, line]]] as const;
  const swizzles = [new Swizzle(Math.log2(lines), Math.log2(vector), 3)];
  return { tile, swizzles, line, lineStride: stride * fold, steps: [line, lines * stride * fold] };
}

/** For 32-bit elements, which ldmatrix cannot transpose. */
function wordCongruous(stride: number): Multiplicand {
  const swizzles = [new Swizzle(2, 3, 2)];
  return { tile: [[[32, 1]], [[4, 32]]], swizzles, line: 32, lineStride: stride, steps: [32, 4 * stride] };
}

/** By the name of the class in `cutlass::layout`. `width` is its second template argument. */
export function multiplicand(name: string, bits: number, width: number, stride: number): Multiplicand {
  if (name === 'VoltaTensorOpMultiplicandCongruous') return voltaCongruous('A', bits, stride);
  if (name === 'VoltaTensorOpMultiplicandBCongruous') return voltaCongruous('B', bits, stride);
  if (name === 'VoltaTensorOpMultiplicandCrosswise') return voltaCrosswise(bits, stride);
  return name === 'TensorOpMultiplicandCongruous' && bits === 32 ? wordCongruous(stride) : folded(bits, width, stride);
}

export const tileOf = ({ tile }: Multiplicand): Pitch => [sizeOf(tile[0]), sizeOf(tile[1])];

function layoutOf(mode: Mode): Layout {
  return coalesce(
    new Layout(
      mode.map(([extent]) => extent),
      mode.map(([, stride]) => stride),
    ),
  );
}

function swizzled(swizzles: readonly Swizzle[], layout: AnyLayout): AnyLayout {
  return swizzles.reduceRight((inner, swizzle) => new ComposedLayout(swizzle, 0, inner), layout);
}

const placed = ({ line, lineStride }: Multiplicand, index: number): number =>
  (index % line) + Math.floor(index / line) * lineStride;

/** The layout's `operator()`, for coordinates that are not negative. */
export function offsetFunction(pattern: Multiplicand): (contiguous: number, strided: number) => number {
  const [width, height] = tileOf(pattern);
  const [across, down] = pattern.steps;
  const inBlock = indexer(swizzled(pattern.swizzles, concatenate(pattern.tile.map(layoutOf))));
  return (contiguous, strided) =>
    placed(pattern, laneOf(inBlock((contiguous % width) + width * (strided % height)), 0)) +
    Math.floor(contiguous / width) * across +
    Math.floor(strided / height) * down;
}

/** Whether the block's bits and those of the two repeats never meet in an offset, so the swizzles can act on offsets. */
function keepsItsBits(pattern: Multiplicand, block: number, repeats: readonly number[]): boolean {
  const { line, lineStride, steps } = pattern;
  const fields = repeats.map((count, i) => (2 ** Math.ceil(Math.log2(count)) - 1) * steps[i]);
  const all = [placed(pattern, block - 1), ...fields];
  const total = all.reduce((sum, field) => sum + field);
  const arePowers = [lineStride, ...steps].every(isPowerOfTwo) && lineStride >= line;
  return arePowers && total < 2 ** 31 && all.reduce((union, field) => union | field) === total;
}

/**
 * The CuTe layout with the same offsets over `extent`: a swizzled layout where the stride is a power of two, and
 * otherwise that under a layout which spaces the lines. `transposed` puts the strided mode first.
 */
export function equivalentLayout(pattern: Multiplicand, extent: Pitch, transposed: boolean): AnyLayout {
  const { line, lineStride, steps } = pattern;
  const tile = tileOf(pattern);
  const block = tile[0] * tile[1];
  const repeats = extent.map((length, i) => Math.ceil(length / tile[i]));
  const isDirect = keepsItsBits(pattern, block, repeats);
  const place = (index: number): number => (isDirect ? placed(pattern, index) : index);
  const repeatStrides = isDirect ? steps : [block, block * repeats[0]];
  const modes = pattern.tile.map((mode, i) =>
    layoutOf([...mode.map(([length, stride]) => [length, place(stride)] as const), [repeats[i], repeatStrides[i]]]),
  );
  const swizzles = pattern.swizzles.map((each) => swizzleFromMasks(place(each.readMask), place(each.writeMask)));
  const spacing = new Layout([line, block / line, ...repeats], [1, lineStride, ...steps]);
  const over = (inner: Layout): AnyLayout =>
    isDirect ? swizzled(swizzles, inner) : new ComposedLayout(spacing, 0, swizzled(swizzles, inner));
  const ordered = (pair: readonly Layout[]): Layout => concatenate(transposed ? pair.toReversed() : pair);

  if (extent.every((length, i) => length % tile[i] === 0 || tile[i] % length === 0))
    return over(ordered(modes.map((mode, i) => composition(mode, new Layout(extent[i], 1)))));
  // An extent that ends inside a tile cannot be cut out of the modes, so it indexes the whole tiles.
  const window = [new Layout(extent[0], 1), new Layout(extent[1], repeats[0] * tile[0])];
  return new ComposedLayout(over(concatenate(modes)), 0, ordered(window));
}
