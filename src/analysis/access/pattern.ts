import { laneOf } from '../../algebra/lanes.ts';
import type { Instruction } from '../../machine/trace.ts';

type Addresses = Pick<Instruction, 'at' | 'mask'>;

/** An instruction's addresses, as a shape that many instructions share and a place for it. */
export interface Placed {
  /** Equal for instructions whose threads are the same and whose addresses differ by a constant. */
  readonly pattern: Pattern;
  /** The first running thread's address, in bits. */
  readonly base: number;
}

export interface Pattern extends Addresses {
  /** The largest power of two, up to 128, that divides every distance from the base. */
  readonly alignment: number;
  /** The lowest and the highest address, in bits from the base. */
  readonly lowest: number;
  readonly highest: number;
}

function isShifted(a: Addresses, b: Addresses): boolean {
  const { on, first, lanes, count } = a.mask;
  const [x, y] = [a.at, b.at];
  if (
    a.mask !== b.mask &&
    (lanes !== b.mask.lanes || count !== b.mask.count || on.some((bit, i) => bit !== b.mask.on[i]))
  )
    return false;
  if (typeof x === 'number' || typeof y === 'number') return typeof x === typeof y;
  const shift = x[first] - y[first];
  for (let lane = first; lane < lanes; lane++) if (x[lane] - y[lane] !== shift && on[lane]) return false;
  return true;
}

/** Most instructions of a kernel repeat a few patterns, so whatever depends on the pattern is worked out once. */
export class Patterns {
  private readonly byHash = new Map<number, Pattern[]>();
  private readonly placed = new Map<Addresses, Placed>();
  private last: Pattern | undefined;

  of(instruction: Addresses): Placed {
    let placed = this.placed.get(instruction);
    if (!placed) {
      if (!this.last || !isShifted(this.last, instruction)) this.last = this.find(instruction);
      placed = { pattern: this.last, base: laneOf(instruction.at, instruction.mask.first) };
      this.placed.set(instruction, placed);
    }
    return placed;
  }

  private find(instruction: Addresses): Pattern {
    const { at, mask } = instruction;
    const base = laneOf(at, mask.first);
    let [hash, bitsSet, lowest, highest] = [0, 128, 0, 0];
    for (let lane = mask.first; lane < mask.lanes; lane++) {
      if (!mask.on[lane]) continue;
      const distance = laneOf(at, lane) - base;
      hash = (Math.imul(hash, 31) + (distance | 0) + lane) | 0;
      bitsSet |= distance;
      lowest = Math.min(lowest, distance);
      highest = Math.max(highest, distance);
    }
    const known = this.byHash.get(hash) ?? [];
    const found = known.find((pattern) => isShifted(pattern, instruction));
    if (found) return found;
    const pattern = { at, mask, alignment: bitsSet & -bitsSet, lowest, highest };
    known.push(pattern);
    this.byHash.set(hash, known);
    return pattern;
  }
}
