import { WARP } from '../../tensor/hardware.ts';
import type { Packing, Part, Sheet } from './sheet.ts';

/** Where a value lies in its thread's registers. */
export interface Bits {
  readonly register: string;
  readonly from: number;
  /** The last bit. */
  readonly to: number;
}

export interface Holding {
  readonly thread: number;
  readonly value: number;
  readonly bits?: Bits;
  /** It gives the address of the row, and holds none of it. */
  readonly addresses: boolean;
}

export interface Slot extends Bits {
  readonly value: number;
  readonly row: number;
  readonly column: number;
  /** More than 1 in a sparse operand, where the slot has half of these columns. */
  readonly columns: number;
}

export interface Register {
  readonly name: string;
  readonly slots: readonly Slot[];
}

function bitsOf({ prefix, registerBits, valueBits, group = 1 }: Packing, value: number): Bits {
  const first = Math.floor(value / group) * group * valueBits;
  const from = first % registerBits;
  return { register: `${prefix}${Math.floor(first / registerBits)}`, from, to: from + group * valueBits - 1 };
}

/** Which threads and registers hold a cell. */
export function holdingsOf({ grid, packing }: Part, row: number, column: number): Holding[] {
  const { holders } = grid;
  const cell = row * grid.columns.count + column;
  const found: Holding[] = [];
  for (let i = holders?.start[cell] ?? 0; holders && i < holders.start[cell + 1]; i++) {
    const value = holders.value[i];
    found.push({
      thread: holders.thread[i],
      value,
      bits: packing && bitsOf(packing, value),
      addresses: !!holders.rowAddress,
    });
  }
  return found;
}

/** A thread's cells, in the order of its values. */
export function cellsHeld({ grid }: Part, thread: number): { value: number; row: number; column: number }[] {
  const { holders, columns } = grid;
  const found = [];
  for (let cell = 0; holders && cell < grid.offsets.length; cell++) {
    for (let i = holders.start[cell]; i < holders.start[cell + 1]; i++) {
      if (holders.thread[i] === thread)
        found.push({ value: holders.value[i], row: Math.floor(cell / columns.count), column: cell % columns.count });
    }
  }
  return found.sort((a, b) => a.value - b.value);
}

/** What a thread holds of a part, register by register. */
export function registersHeld(part: Part, thread: number): Register[] {
  const { packing } = part;
  if (!packing) return [];
  const registers = new Map<string, Slot[]>();
  const columns = packing.group ?? 1;
  for (const cell of cellsHeld(part, thread)) {
    if (cell.value % columns !== 0) continue;
    const slot = { ...cell, ...bitsOf(packing, cell.value), columns };
    if (!registers.get(slot.register)?.push(slot)) registers.set(slot.register, [slot]);
  }
  return [...registers].map(([name, slots]) => ({ name, slots }));
}

export function rangeText(first: number, count: number): string {
  return count > 1 ? `${first}–${first + count - 1}` : `${first}`;
}

export function threadText(thread: number, threads: number): string {
  return threads > WARP
    ? `thread ${thread} (warp ${Math.floor(thread / WARP)}, lane ${thread % WARP})`
    : `thread ${thread}`;
}

export function bitsText({ register, from, to }: Bits, { registerBits }: Packing): string {
  return to - from + 1 === registerBits
    ? register
    : `${register}, ${to > from ? 'bits' : 'bit'} ${rangeText(from, to - from + 1)}`;
}

/** The products with k from `first` on, whose inputs each come from one register. An input that is absent is in memory. */
export interface Feed {
  readonly first: number;
  readonly count: number;
  readonly a?: Holding;
  readonly b?: Holding;
}

/** The inputs that an MMA adds into one output, and who supplies them. */
export function feedsOf({ parts: [a, b, c], cooperate }: Sheet, row: number, column: number): Feed[] {
  const [owner] = c.packing ? holdingsOf(c, row, column) : [];
  const supplier = (part: Part, i: number, j: number): Holding | undefined =>
    part.packing && holdingsOf(part, i, j).find(({ thread }) => !owner || cooperate?.(thread, owner.thread));
  const same = (x?: Holding, y?: Holding): boolean =>
    x?.thread === y?.thread && x?.bits?.register === y?.bits?.register;
  const feeds: Feed[] = [];
  for (let k = 0; k < a.grid.columns.count; k++) {
    const next = { first: k, count: 1, a: supplier(a, row, k), b: supplier(b, k, column) };
    const last = feeds.at(-1);
    if (last && same(last.a, next.a) && same(last.b, next.b))
      feeds[feeds.length - 1] = { ...last, count: last.count + 1 };
    else feeds.push(next);
  }
  return feeds;
}
