import { type Access, type Instruction, isAfterSkip } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import type { Pattern } from './pattern.ts';
import type { Judge, Verdict } from './verdict.ts';

const VECTOR_BYTES = [16, 8, 4, 2];

export interface Merged extends Verdict {
  readonly bytes: number;
  /** The first of the accesses that make up each vector. */
  readonly instructions: Instruction[];
}

/** By barrier interval and kind, the instructions of one pattern on one buffer, by their base address. */
type Neighbours = Map<string, Map<number, Instruction>>;

/**
 * The compiler may turn a thread's loads, or its stores, into one vector if they fill an aligned run in every thread
 * and no barrier parts them. Gives the cost of the widest such vector, for each access whose instructions all have one.
 */
export function mergedCosts(judge: Judge, accesses: readonly Access[]): Map<Access, Merged> {
  const narrow = accesses.filter(({ op, bytes, unknown }) => (op === 'ld' || op === 'st') && bytes < 16 && !unknown);
  const groups = new Map<Buffer, Map<Pattern, Neighbours>>();
  const neighboursOf = ({ op, bytes, pointer }: Access, instruction: Instruction): Map<number, Instruction> => {
    const { pattern } = judge.patterns.of(instruction);
    const byPattern = groups.get(pointer.buffer) ?? new Map<Pattern, Neighbours>();
    const byKind: Neighbours = byPattern.get(pattern) ?? new Map();
    const key = `${op} ${bytes} ${instruction.interval}`;
    const found = byKind.get(key) ?? new Map<number, Instruction>();
    if (found.size === 0) groups.set(pointer.buffer, byPattern.set(pattern, byKind.set(key, found)));
    return found;
  };
  const entries = narrow.map((access) =>
    access.instructions.map((instruction) => {
      const { pattern, base } = judge.patterns.of(instruction);
      const neighbours = pattern.alignment >= 16 * access.bytes ? neighboursOf(access, instruction) : undefined;
      neighbours?.set(base, instruction);
      return { pattern, base, neighbours, instruction };
    }),
  );

  const merged = new Map<Access, Merged>();
  narrow.forEach((access, i) => {
    for (const bytes of VECTOR_BYTES.filter((width) => width > access.bytes)) {
      const vectors = new Set<Instruction>();
      const allMerge = entries[i].every(({ pattern, base, neighbours, instruction }) => {
        const start = base - (base % (8 * bytes));
        const first = pattern.alignment >= 8 * bytes ? neighbours?.get(start) : undefined;
        let filled = first ? access.bytes : 0;
        while (first && filled < bytes && neighbours?.has(start + 8 * filled)) filled += access.bytes;
        if (first && filled === bytes) vectors.add(first);
        return filled === bytes || isAfterSkip(instruction.round);
      });
      const verdict = allMerge && judge.verdict({ op: access.op, bytes }, access.pointer.buffer.space, [...vectors]);
      if (verdict) return void merged.set(access, { ...verdict, bytes, instructions: [...vectors] });
    }
  });
  return merged;
}
