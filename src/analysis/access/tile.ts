import { CuteError } from '../../algebra/error.ts';
import { valueOf } from '../../algebra/int.ts';
import { product } from '../../algebra/int-tuple.ts';
import { laneOf } from '../../algebra/lanes.ts';
import { Layout } from '../../algebra/layout.ts';
import { wrap } from '../../algebra/tree.ts';
import type { Access, Instruction, Trace } from '../../machine/trace.ts';
import { ArrayType } from '../../machine/type.ts';
import type { Value } from '../../machine/value.ts';
import { locator, sizeOf } from '../../tensor/indexer.ts';
import { type ElementType, Pointer } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import { variesByThread } from '../pictures/sharing.ts';

/** The tensor or the array through which the program looks at a part of a buffer. */
export interface Tile {
  readonly name: string;
  readonly tensor: Tensor;
  readonly pointer: Pointer;
  /** A C array's last two dimensions are the tensor's first two modes, and the outer ones follow. */
  readonly isArray: boolean;
}

export const MOST_TILE_ELEMENTS = 1 << 17;

function arrayTile(name: string, array: Pointer): Tile | undefined {
  const extents = array.extent === undefined ? [] : [array.extent];
  let type: ElementType = array.type;
  for (; type instanceof ArrayType; type = type.of) extents.push(type.length);
  if (extents.length === 0 || typeof array.at !== 'number' || !extents.every(Number.isInteger)) return undefined;
  const strides = extents.map((_, i) => extents.slice(i + 1).reduce((a, b) => a * b, 1));
  const rowsFirst = (modes: number[]): number[] => [...modes.slice(-2), ...modes.slice(0, -2)];
  const pointer = array.with({ type });
  return {
    name,
    pointer,
    isArray: true,
    tensor: new Tensor(pointer, new Layout(rowsFirst(extents), rowsFirst(strides))),
  };
}

function asTile(name: string, value: Value): Tile | undefined {
  if (value instanceof Pointer) return arrayTile(name, value);
  if (!(value instanceof Tensor) || !(value.iterator instanceof Pointer) || variesByThread(value)) return undefined;
  return { name, tensor: value, pointer: value.iterator, isArray: false };
}

/** The index of the tile's element that holds this bit, or -1. */
function indexAt({ tensor, pointer }: Tile, bit: number): number {
  const count = sizeOf(tensor);
  if (!(count <= MOST_TILE_ELEMENTS)) return -1;
  try {
    const locate = locator(tensor);
    for (let index = 0; index < count; index++) {
      const distance = bit - laneOf(locate(index), 0);
      if (distance >= 0 && distance < pointer.type.bits) return index;
    }
  } catch (error) {
    if (!(error instanceof CuteError)) throw error;
  }
  return -1;
}

export function namedTile(trace: Trace, tensor: Tensor): Tile | undefined {
  const name = trace.bindings.find(({ samples }) => samples.some(({ value }) => value === tensor))?.name;
  return asTile(name ?? (tensor.iterator instanceof Pointer ? tensor.iterator.name : ''), tensor);
}

/** The tile that holds this bit: the one that a copy's partition was cut from, or else the first named one. */
export function tileAt(
  trace: Trace,
  { pointer, path }: Access,
  { tensor }: Instruction,
  bit: number,
): { readonly tile: Tile; readonly index: number } | undefined {
  let parent = tensor;
  while (parent && variesByThread(parent)) parent = parent.step?.parent;
  const named = trace.bindings
    .flatMap(({ name, samples, path: { launch } }) => (launch === path.launch && asTile(name, samples[0].value)) || [])
    .filter((tile) => tile.pointer.buffer === pointer.buffer)
    .sort((a, b) => Number(a.isArray) - Number(b.isArray));
  for (const tile of [parent && namedTile(trace, parent), ...named.slice(0, 8)]) {
    const index = tile ? indexAt(tile, bit) : -1;
    if (tile && index >= 0) return { tile, index };
  }
  return undefined;
}

/** One index for each of the tile's modes. */
export function coordinateOf({ tensor }: Tile, index: number): number[] {
  let rest = index;
  return wrap(tensor.layout.shape).map((mode) => {
    const extent = valueOf(product(mode));
    const digit = rest % extent;
    rest = (rest - digit) / extent;
    return digit;
  });
}

/** As the program would write it: `sA(3,5)` or `tile[3][5]`. */
export function cellName(tile: Tile, index: number): string {
  const digits = coordinateOf(tile, index);
  if (!tile.isArray) return `${tile.name}(${digits.join()})`;
  return tile.name + [...digits.slice(2), ...digits.slice(0, 2)].map((digit) => `[${digit}]`).join('');
}

export function bufferName({ name, buffer }: Pick<Pointer, 'name' | 'buffer'>): string {
  return name || `${buffer.space} memory`;
}

/** The cell that holds this bit if a tile is known, and otherwise the byte. */
export function placeName(trace: Trace, access: Access, instruction: Instruction, bit: number): string {
  const found = tileAt(trace, access, instruction, bit);
  if (found) return cellName(found.tile, found.index);
  const { type } = access.pointer;
  const within = bit - (instruction.region?.start ?? 0);
  const place =
    within % type.bits === 0 && !instruction.tensor
      ? `element ${within / type.bits}`
      : `byte ${Math.floor(within / 8)}`;
  return `${place} of ${bufferName(access.pointer)}`;
}
