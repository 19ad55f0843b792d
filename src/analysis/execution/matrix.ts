import { makeLayout } from '../../algebra/construction.ts';
import { laneOf } from '../../algebra/lanes.ts';
import type { Layout } from '../../algebra/layout.ts';
import { depth, rank, size } from '../../algebra/measure.ts';
import { mode } from '../../algebra/modes.ts';
import { valueOf } from '../../algebra/int.ts';
import type { ScalarType } from '../../numerics/scalar-type.ts';
import { readNumber } from '../../tensor/fragment.ts';
import { indexer } from '../../tensor/indexer.ts';
import type { Pointer } from '../../tensor/iterator.ts';
import type { Order } from './result.ts';

/** Global memory seen as rows, columns and perhaps batches. A cell's index counts along rows first, and batches last. */
export class Matrix {
  readonly shape: readonly number[];
  readonly cells: number;
  /** For each mode, the offset of each of its indices. */
  private readonly offsets: readonly Float64Array[];

  constructor(
    readonly pointer: Pointer,
    readonly type: ScalarType,
    readonly layout: Layout,
  ) {
    this.offsets = Array.from({ length: rank(layout) }, (_, i) => {
      const offset = indexer(mode(layout, i));
      return new Float64Array(valueOf(size(layout, i))).map((_zero, index) => laneOf(offset(index), 0));
    });
    this.shape = this.offsets.map(({ length }) => length);
    this.cells = valueOf(size(layout));
  }

  get order(): Order | undefined {
    const [rows, columns] = this.offsets;
    if (columns.every((offset, i) => offset === i)) return 'row-major';
    return rows.every((offset, i) => offset === i) ? 'column-major' : undefined;
  }

  /** The same shape, packed in that order. */
  inOrder(order: Order): Matrix {
    if (order === this.order) return this;
    const [rows, columns, ...batches] = this.shape;
    const strides = [...(order === 'row-major' ? [columns, 1] : [1, rows]), ...batches.map(() => rows * columns)];
    return new Matrix(this.pointer, this.type, makeLayout([...this.shape], strides));
  }

  /** Whether two cells are one element, or one lies outside the buffer. */
  private get isBroken(): boolean {
    const [[, rowStride = 0], [, columnStride = 0]] = this.offsets;
    const [rows, columns] = this.shape;
    const overlaps = rowStride < columns * columnStride && columnStride < rows * rowStride;
    return overlaps || this.bitOf(this.cells - 1) >= this.pointer.buffer.bits;
  }

  /** If its two strides make sense only the other way round, the matrix that has them so. */
  unswapped(): Matrix | undefined {
    if (depth(this.layout) > 1 || this.shape.includes(1) || !this.isBroken) return undefined;
    const [first, second, ...rest] = this.offsets.map((offsets) => offsets[1]);
    const swapped = new Matrix(this.pointer, this.type, makeLayout([...this.shape], [second, first, ...rest]));
    return swapped.isBroken ? undefined : swapped;
  }

  /** Row-major, in another shape of as many cells. */
  inShape(shape: readonly number[]): Matrix {
    return new Matrix(this.pointer, this.type, makeLayout([...shape], 'right'));
  }

  coordinates(index: number): number[] {
    const [rows, columns, ...batches] = this.shape;
    const line = Math.floor(index / columns);
    return [line % rows, index % columns, ...batches.map(() => Math.floor(line / rows))];
  }

  indexOf([row, column, batch = 0]: readonly number[]): number {
    return (batch * this.shape[0] + row) * this.shape[1] + column;
  }

  bitOf(index: number): number {
    const [rows, columns, batches] = this.offsets;
    const line = Math.floor(index / columns.length);
    const offset =
      rows[line % rows.length] + columns[index % columns.length] + (batches?.[Math.floor(line / rows.length)] ?? 0);
    return laneOf(this.pointer.at, 0) + offset * this.type.bits;
  }

  /** Undefined if it is not known. */
  at(index: number): number | undefined {
    return readNumber(this.pointer.buffer, this.type, 0, this.bitOf(index));
  }

  /** NaN where it is not known. */
  values(): Float64Array {
    return new Float64Array(this.cells).map((_, index) => this.at(index) ?? NaN);
  }
}
