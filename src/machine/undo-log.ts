import { Buffer } from '../tensor/buffer.ts';
import type { Cell, Value } from './value.ts';

export interface Changes {
  /** Each assigned variable, with the value it had before. */
  readonly cells: ReadonlyMap<Cell, Value>;
  readonly buffers: ReadonlySet<Buffer>;
}

/** Notes what is assigned, so that a branch can be undone and skipped rounds can be forgotten. Marks may nest. */
export class UndoLog {
  private entries: (readonly [Cell, Value] | Buffer)[] = [];
  private readonly bufferEpochs = new WeakMap<Buffer, number>();
  /** Each thing is noted once between two marks. */
  private epoch = 0;
  private open = 0;

  begin(): number {
    this.open++;
    this.epoch++;
    return this.entries.length;
  }

  end(): void {
    if (--this.open === 0) this.entries.length = 0;
  }

  /** Runs `body` with no marks open, so that nothing it assigns is undone later. */
  apart<T>(body: () => T): T {
    const { entries, open } = this;
    Object.assign(this, { entries: [], open: 0 });
    try {
      return body();
    } finally {
      Object.assign(this, { entries, open });
      this.epoch++;
    }
  }

  noteCell(cell: Cell): void {
    if (this.open === 0 || cell.epoch === this.epoch) return;
    cell.epoch = this.epoch;
    this.entries.push([cell, cell.value]);
  }

  noteBuffer(buffer: Buffer): void {
    if (this.open === 0 || this.bufferEpochs.get(buffer) === this.epoch) return;
    this.bufferEpochs.set(buffer, this.epoch);
    this.entries.push(buffer);
  }

  /**
   * The values that each of these variables has had since the mark, before the one that it has now. With `divisions`, only
   * those that it had there.
   */
  history(mark: number, cells: Iterable<Cell>, divisions?: readonly number[]): Map<Cell, Value[]> {
    const values = new Map([...cells].map((cell) => [cell, [] as Value[]]));
    if (divisions) {
      for (const [i, from] of divisions.entries())
        for (const [cell, value] of this.since(from, divisions[i + 1]).cells) values.get(cell)?.push(value);
    } else {
      for (const entry of this.entries.slice(mark))
        if (!(entry instanceof Buffer)) values.get(entry[0])?.push(entry[1]);
    }
    return values;
  }

  /** What is assigned from here on is noted again. Gives the place in the log. */
  divide(): number {
    this.epoch++;
    return this.entries.length;
  }

  since(mark: number, until?: number): Changes {
    const cells = new Map<Cell, Value>();
    const buffers = new Set<Buffer>();
    for (const entry of this.entries.slice(mark, until)) {
      if (entry instanceof Buffer) buffers.add(entry);
      else if (!cells.has(entry[0])) cells.set(...entry);
    }
    return { cells, buffers };
  }
}
