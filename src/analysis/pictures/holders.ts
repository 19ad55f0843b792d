import type { Holders } from './picture.ts';

/** Gathers who holds which cell, in any order. */
export class HolderList {
  private readonly cells: number[] = [];
  private readonly threads: number[] = [];
  private readonly values: number[] = [];
  private readonly registers: number[] = [];
  private readonly marks: number[] = [];

  constructor(private readonly cellCount: number) {}

  get length(): number {
    return this.cells.length;
  }

  /** `register` is -1 for a value that is not in one. */
  add(cell: number, thread: number, value: number, register: number, startsRow: boolean): void {
    this.cells.push(cell);
    this.threads.push(thread);
    this.values.push(value);
    this.registers.push(register);
    this.marks.push(Number(startsRow));
  }

  finish(): Holders {
    const { cells, threads, values, registers, marks } = this;
    const start = new Uint32Array(this.cellCount + 1);
    for (const cell of cells) start[cell + 1]++;
    for (let cell = 0; cell < this.cellCount; cell++) start[cell + 1] += start[cell];
    const order = new Uint32Array(cells.length);
    const next = start.slice();
    cells.forEach((cell, entry) => (order[next[cell]++] = entry));
    for (let cell = 0; cell < this.cellCount; cell++) {
      if (start[cell + 1] - start[cell] > 1)
        order.subarray(start[cell], start[cell + 1]).sort((a, b) => threads[a] - threads[b] || values[a] - values[b]);
    }
    const column = (source: readonly number[]): Int32Array => new Int32Array(order).map((entry) => source[entry]);
    return {
      start,
      thread: column(threads),
      value: column(values),
      register: registers.some((register) => register >= 0) ? column(registers) : undefined,
      rowAddress: marks.includes(1) ? Uint8Array.from(column(marks)) : undefined,
    };
  }
}
