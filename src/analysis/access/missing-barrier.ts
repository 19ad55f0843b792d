import { group } from 'd3';
import { laneOf } from '../../algebra/lanes.ts';
import { type Access, type Trace, isAfterSkip } from '../../machine/trace.ts';
import { WARP } from '../../tensor/hardware.ts';
import type { Finding } from './finding.ts';
import type { Patterns } from './pattern.ts';
import { inRound } from './placement.ts';
import { placeName } from './tile.ts';
import { lanesUsed } from './wavefronts.ts';
import { MOST_ADDRESSES, type Write as Use, isWrite } from './writers.ts';

// A read and a write of one byte of shared memory, by two warps, with no barrier of the block between them. Only rounds that
// ran and conditions that are known count, so each finding is proven.

interface Pair {
  readonly write: Use;
  readonly read: Use;
  readonly threads: readonly [writer: number, reader: number];
  readonly bit: number;
}

/** Gives `visit` each thread's first byte, and the one past its last. It stops at the first result. */
function findInBytes<T>(
  { access, instruction }: Use,
  visit: (thread: number, from: number, to: number) => T | undefined,
): T | undefined {
  const [{ at, mask }, used] = [instruction, lanesUsed(access)];
  for (let thread = mask.first; thread < mask.lanes; thread++) {
    if (!mask.on[thread] || thread % WARP >= used) continue;
    const from = Math.floor(laneOf(at, thread) / 8);
    const found = visit(thread, from, from + access.bytes);
    if (found) return found;
  }
  return undefined;
}

/** Those of `own` whose addresses reach into the range of one of `others`. Most stages of a pipeline end here. */
function overlapping(patterns: Patterns, own: readonly Use[], others: readonly Use[]): Use[] {
  const rangeOf = ({ access, instruction }: Use): [number, number] => {
    const { pattern, base } = patterns.of(instruction);
    return [base + pattern.lowest, base + pattern.highest + 8 * access.bytes];
  };
  const ranges = others.map(rangeOf);
  return own.filter((use) => {
    const [low, high] = rangeOf(use);
    return ranges.some(([from, to]) => low < to && from < high);
  });
}

function firstPair(writes: readonly Use[], reads: readonly Use[]): Pair | undefined {
  const writers = new Map<number, readonly [Use, number]>();
  for (const write of writes)
    findInBytes(write, (thread, from, to) => {
      for (let byte = from; byte < to; byte++) writers.set(byte, [write, thread]);
    });
  for (const read of reads) {
    const pair = findInBytes(read, (reader, from, to): Pair | undefined => {
      for (let byte = from; byte < to; byte++) {
        const found = writers.get(byte);
        if (found && found[1] >> 5 !== reader >> 5)
          return { write: found[0], read, threads: [found[1], reader], bit: 8 * byte };
      }
      return undefined;
    });
    if (pair) return pair;
  }
  return undefined;
}

function findingOf(trace: Trace, { write, read, threads: [writer, reader], bit }: Pair): Finding {
  const sides = [
    { use: write, text: `thread ${writer} writes` },
    { use: read, text: `thread ${reader} reads` },
  ];
  const [earlier, later] = sides.toSorted((a, b) => a.use.instruction.time - b.use.instruction.time);
  const { access, instruction } = later.use;
  const before = `${earlier.text} it on line ${earlier.use.access.span.line}${inRound(earlier.use.instruction)}`;
  const message = `missing barrier: ${later.text} ${placeName(trace, access, instruction, bit)}${inRound(instruction)}, and ${before}. They are in different warps, so this is a race`;
  return { severity: 'warning', place: access, message, code: 'missing-barrier' };
}

/** `accesses` are those of one shared buffer, in a launch in which all warps take every barrier together. */
export function missingBarriers(trace: Trace, patterns: Patterns, accesses: readonly Access[]): Finding[] {
  const uses = accesses
    .filter(({ op, pointer }) => op !== 'atomic' && pointer.type.bits >= 8)
    .flatMap((access) => access.instructions.map((instruction) => ({ access, instruction })))
    .filter(({ instruction: { uncertain, shift } }) => !uncertain && shift === undefined);
  const findings = new Map<Access['span'], Finding>();
  let budget = MOST_ADDRESSES;
  // A barrier may stand in a round that was skipped.
  for (const stretch of group(
    uses,
    ({ instruction }) => 2 * instruction.interval + Number(isAfterSkip(instruction.round)),
  ).values()) {
    const [all, loads] = [
      stretch.filter(({ access }) => isWrite(access)),
      stretch.filter(({ access }) => !isWrite(access)),
    ];
    if (all.length * loads.length > budget) break;
    const writes = overlapping(patterns, all, loads);
    const reads = overlapping(patterns, loads, writes);
    budget -= [...writes, ...reads].reduce(
      (sum, { access, instruction }) => sum + instruction.mask.count * access.bytes,
      0,
    );
    const pair = budget >= 0 ? firstPair(writes, reads) : undefined;
    const finding = pair && findingOf(trace, pair);
    if (finding && !findings.has(finding.place.span)) findings.set(finding.place.span, finding);
  }
  return [...findings.values()];
}
