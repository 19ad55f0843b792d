import type { Space } from '../../machine/report.ts';
import type { AccessKind, Instruction } from '../../machine/trace.ts';
import { BANKS, BANK_BYTES, WARP } from '../../tensor/hardware.ts';
import { type Pattern, Patterns } from './pattern.ts';
import { SECTOR_BYTES, sectorCost } from './sectors.ts';
import type { Cost } from './summary.ts';
import { kindAt, warpAddresses, warpCost, warpCount } from './wavefronts.ts';

/** The worst warp-wide instruction of an access. In global memory its costs count sectors. */
export interface Verdict extends Cost {
  readonly instruction: number;
  readonly warp: number;
  readonly total: Cost;
}

type Addresses = Pick<Instruction, 'at' | 'mask' | 'sources'>;

export function isWorse(a: Cost, b: Cost): boolean {
  return (a.wavefronts - a.ideal - (b.wavefronts - b.ideal) || a.wavefronts - b.wavefronts) > 0;
}

function worstOf(verdicts: readonly Verdict[]): Verdict | undefined {
  let [worst] = verdicts;
  const total = { wavefronts: 0, ideal: 0 };
  for (const verdict of verdicts) {
    if (isWorse(verdict, worst)) worst = verdict;
    total.wavefronts += verdict.total.wavefronts;
    total.ideal += verdict.total.ideal;
  }
  return verdicts.length > 0 ? { ...worst, total } : undefined;
}

const LINE_BITS = 8 * BANKS * BANK_BYTES;
const scratch = new Float64Array(WARP);

function overWarps(kind: AccessKind, space: Space, instruction: Addresses): Verdict[] {
  return Array.from({ length: warpCount(instruction) }, (_, warp) => {
    const bytes = warpAddresses(instruction, warp, scratch);
    const total = space === 'shared' ? warpCost(kindAt(kind, instruction, warp), bytes) : sectorCost(kind.bytes, bytes);
    return { wavefronts: total.wavefronts, ideal: total.ideal, instruction: 0, warp, total };
  });
}

/** Counts each pattern once: moving all addresses by whole sectors only renames the banks and the sectors. */
export class Judge {
  readonly patterns = new Patterns();
  private readonly known = new Map<Pattern, Map<string, Verdict | undefined>>();
  private readonly numbers = new Map<Pattern, number>();

  /** A cp.async is counted by lines of 128 bytes, on both sides. */
  private keyOfCopy({ sources = 0, mask }: Addresses, start: number): string {
    const { pattern, base } = this.patterns.of({ at: sources, mask });
    if (!this.numbers.has(pattern)) this.numbers.set(pattern, this.numbers.size);
    return `${start % LINE_BITS} ${this.numbers.get(pattern)} ${base % LINE_BITS}`;
  }

  verdict(kind: AccessKind, space: Space, instructions: readonly Addresses[]): Verdict | undefined {
    const name = `${space} ${kind.op} ${kind.bytes} ${kind.matrices} ${kind.bypassesCache} ${kind.isIncrement} ${kind.passes} `;
    return worstOf(
      instructions.flatMap((instruction, index) => {
        const { pattern, base } = this.patterns.of(instruction);
        const byKind = this.known.get(pattern) ?? new Map<string, Verdict | undefined>();
        const key =
          name + (instruction.sources === undefined ? base % (8 * SECTOR_BYTES) : this.keyOfCopy(instruction, base));
        if (!byKind.has(key)) this.known.set(pattern, byKind.set(key, worstOf(overWarps(kind, space, instruction))));
        const verdict = byKind.get(key);
        return verdict ? [{ ...verdict, instruction: index }] : [];
      }),
    );
  }
}
