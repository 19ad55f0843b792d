import { laneOf } from '../../algebra/lanes.ts';
import { type Access, type Instruction, isAfterSkip } from '../../machine/trace.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Patterns } from './pattern.ts';
import { lanesUsed } from './wavefronts.ts';

/** How many addresses of one buffer are looked at. Past it, the checks say nothing more about that buffer. */
export const MOST_ADDRESSES = 1 << 19;

const PAGE = 16;
const EMPTY_PAGE: readonly number[] = Array.from({ length: PAGE }, () => -1);

export interface Write {
  readonly access: Access;
  readonly instruction: Instruction;
}

/** Two threads that write the same place. */
export interface Clash {
  readonly first: Write;
  readonly second: Write;
  readonly threads: readonly [number, number];
  readonly bit: number;
}

export function isWrite({ op, pointer }: Access): boolean {
  return op === 'cp.async' ? pointer.buffer.space === 'shared' : op !== 'ld' && op !== 'ldmatrix';
}

/** Who wrote each part of one buffer in one launch. */
export class Writers {
  /** For each access, its first clash. */
  readonly clashes = new Map<Access, Clash>();
  /** False if there were too many writes to look at. */
  readonly isComplete: boolean;
  private readonly writes: readonly Write[];
  /** The bits of a part: every write covers whole parts. */
  private readonly grain: number;
  /** For each part, its last writer: 1024 × the index of the write, plus the thread. By page, with -1 for none. */
  private readonly pages = new Map<number, number[]>();

  constructor(patterns: Patterns, accesses: readonly Access[], isOrdered: boolean) {
    this.writes = accesses
      .filter(isWrite)
      .flatMap((access) => access.instructions.map((instruction) => ({ access, instruction })))
      .sort((a, b) => a.instruction.time - b.instruction.time);
    const bitsSet = this.writes.reduce((bits, { access, instruction }) => {
      const { pattern, base } = patterns.of(instruction);
      return bits | (8 * access.bytes) | pattern.alignment | base;
    }, 128);
    this.grain = Math.max(8, bitsSet & -bitsSet);
    let budget = MOST_ADDRESSES;
    this.isComplete = this.writes.every(({ access, instruction }, index) => {
      budget -= (instruction.mask.count * access.bytes * 8) / this.grain;
      if (budget >= 0) this.enter(index, isOrdered);
      return budget >= 0;
    });
  }

  covers(bit: number): boolean {
    const part = Math.floor(bit / this.grain);
    const page = Math.floor(part / PAGE);
    return (this.pages.get(page)?.[part - PAGE * page] ?? -1) >= 0;
  }

  get firstTime(): number {
    return this.writes.at(0)?.instruction.time ?? Infinity;
  }

  private enter(index: number, isOrdered: boolean): void {
    const second = this.writes[index];
    const { access, instruction } = second;
    const { at, mask } = instruction;
    const [parts, used] = [(8 * access.bytes) / this.grain, lanesUsed(access)];
    for (let thread = mask.first; thread < mask.lanes; thread++) {
      if (!mask.on[thread] || thread % WARP >= used) continue;
      const start = Math.floor(laneOf(at, thread) / this.grain);
      for (let part = start; part < start + parts; part++) {
        const number = Math.floor(part / PAGE);
        let page = this.pages.get(number);
        if (!page) this.pages.set(number, (page = EMPTY_PAGE.slice()));
        const before = page[part - PAGE * number];
        page[part - PAGE * number] = 1024 * index + thread;
        if (before < 0 || before % 1024 === thread) continue;
        const first = this.writes[Math.floor(before / 1024)];
        if (areUnordered(first, second, isOrdered) && !this.clashes.has(access))
          this.clashes.set(access, { first, second, threads: [before % 1024, thread], bit: part * this.grain });
      }
    }
  }
}

function areUnordered(first: Write, second: Write, isOrdered: boolean): boolean {
  const isDoubtful = ({ access, instruction }: Write): boolean => access.op === 'atomic' || instruction.uncertain;
  if (first.instruction.interval !== second.instruction.interval || isDoubtful(first) || isDoubtful(second))
    return false;
  if (first === second) return true;
  if (
    first.access === second.access &&
    first.instruction.tensor &&
    first.instruction.tensor === second.instruction.tensor
  )
    return true;
  return isOrdered && !isAfterSkip(first.instruction.round) && !isAfterSkip(second.instruction.round);
}
