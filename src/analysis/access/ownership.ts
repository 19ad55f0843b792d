import { laneOf } from '../../algebra/lanes.ts';
import type { Outcome } from '../../machine/outcome.ts';
import { type Access, type Gap, type Launch, type Trace, accessesByLaunch, ofFirstRun } from '../../machine/trace.ts';
import { WARP } from '../../tensor/hardware.ts';
import { coverageFindings } from './tile-coverage.ts';
import type { Finding } from './finding.ts';
import { missingBarriers } from './missing-barrier.ts';
import type { Pattern, Patterns } from './pattern.ts';
import { inRound, placementFindings, threadWhere } from './placement.ts';
import { placeName } from './tile.ts';
import { type Clash, MOST_ADDRESSES, type Write, Writers, isWrite } from './writers.ts';

/** The read that came just before a write on the same call path, and so most likely gave it its value. */
function sourceOf({ access, instruction }: Write): Write | undefined {
  for (const other of [...access.path.accesses.values()].flat()) {
    const isNear = other.span.line <= access.span.endLine + 1 && other.span.endLine >= access.span.line;
    const read = isNear && !isWrite(other) && other.instructions.find(({ time }) => time === instruction.time - 1);
    if (read) return { access: other, instruction: read };
  }
  return undefined;
}

/** Why the two threads may well store the same value, if there is a reason to think so. */
function excuseFor({ first, second, threads: [a, b] }: Clash): string | undefined {
  const [x, y] = [sourceOf(first), sourceOf(second)];
  if (x && y && x.access.pointer.buffer === y.access.pointer.buffer) {
    const from = laneOf(x.instruction.at, a);
    const updates = x.access.pointer.buffer === first.access.pointer.buffer && from === laneOf(first.instruction.at, a);
    const isSame = !updates && from === laneOf(y.instruction.at, b);
    return isSame ? 'They read it from the same place, so this is repeated work and likely no error' : undefined;
  }
  if (first !== second) return undefined;
  const { at, mask, tensor } = first.instruction;
  const warpOf = (thread: number): number => Math.floor(thread / WARP);
  const isBroadcast = mask.on.every(
    (on, thread) => !on || warpOf(thread) !== warpOf(a) || laneOf(at, thread) === laneOf(at, a),
  );
  if (warpOf(a) === warpOf(b) ? isBroadcast : tensor !== undefined || mask.uniform(at) !== undefined)
    return 'That is harmless only if they store the same value';
  return undefined;
}

function clashFinding(trace: Trace, clash: Clash): Finding {
  const { first, second, threads, bit } = clash;
  const { access, instruction } = second;
  const elsewhere = first.access.span.line === access.span.line ? '' : `, the first on line ${first.access.span.line}`;
  const excuse = excuseFor(clash);
  const fact = `threads ${threads.join(' and ')} both write ${placeName(trace, access, instruction, bit)}${elsewhere}${inRound(instruction)}`;
  return excuse === undefined
    ? {
        severity: 'warning',
        place: access,
        message: `written twice: ${fact}, with no barrier between. Which value stays is not defined`,
      }
    : { severity: 'info', place: access, message: `written twice: ${fact}. ${excuse}` };
}

function unwrittenRead(trace: Trace, patterns: Patterns, writers: Writers, access: Access, until: number): Finding[] {
  const width = 8 * access.bytes;
  const seen = new Map<Pattern, Set<number>>();
  let budget = MOST_ADDRESSES;
  for (const instruction of access.instructions) {
    const { pattern, base } = patterns.of(instruction);
    if (instruction.time >= until || budget < 0) break;
    if (instruction.uncertain || seen.get(pattern)?.has(base)) continue;
    seen.set(pattern, (seen.get(pattern) ?? new Set()).add(base));
    budget -= instruction.mask.count;
    const isInside = (bit: number): boolean => bit >= 0 && bit + width <= access.pointer.buffer.bits;
    // A vector or a matrix row may take in padding, so only its start must have been written.
    const thread = threadWhere(access, instruction, (bit) => isInside(bit) && !writers.covers(bit));
    if (thread < 0) continue;
    const place = placeName(trace, access, instruction, laneOf(instruction.at, thread));
    const message = `never written: thread ${thread} reads ${place}${inRound(instruction)}, which no thread writes`;
    return [{ severity: 'warning', place: access, message }];
  }
  return [];
}

/** `accesses` are those of one launch to one buffer. `seesAll` is false if the launch has code that was not followed. */
function bufferFindings(
  trace: Trace,
  patterns: Patterns,
  launch: Launch,
  accesses: readonly Access[],
  seesAll: boolean,
): Finding[] {
  const { buffer } = accesses[0].pointer;
  const isOrdered = seesAll && !trace.unordered.has(launch);
  const writers = new Writers(patterns, accesses, isOrdered);
  const trusted = seesAll && writers.isComplete && !trace.inBulk.has(buffer) ? writers : undefined;
  const findings = [
    ...accesses.flatMap((access) => placementFindings(trace, patterns, access)),
    ...accesses.flatMap((access) => coverageFindings(trace, access, trusted)),
    ...[...writers.clashes.values()].map((clash) => clashFinding(trace, clash)),
    ...(isOrdered && buffer.space === 'shared' ? missingBarriers(trace, patterns, accesses) : []),
  ];
  if (buffer.space !== 'shared' || !trusted) return findings;
  const until = Math.min(
    trace.untrackedWrites.find((untrackedWrite) => untrackedWrite.buffer === buffer)?.time ?? Infinity,
    ...accesses.filter(isWrite).map(({ lacksFrom = Infinity }) => lacksFrom),
  );
  // Warps that wait for others may run first here, before any of the writes that the trace lacks.
  const isInOrder = ({ instructions }: Access): boolean =>
    until === Infinity || (instructions.at(0)?.time ?? 0) > writers.firstTime;
  const reads = accesses.filter((access) => !isWrite(access) && access.pointer.type.bits >= 8 && isInOrder(access));
  return [...findings, ...reads.flatMap((access) => unwrittenRead(trace, patterns, writers, access, until))];
}

/** What is wrong with who touches which element. A finding that may come from an assumed input is only a remark. */
export function ownershipFindings({ trace, inputs }: Outcome, patterns: Patterns, gaps: readonly Gap[]): Finding[] {
  const findings = [...accessesByLaunch(trace)].flatMap(([launch, accesses]) => {
    const own = ofFirstRun(accesses);
    const seesAll =
      !trace.partlyFollowed.has(launch) &&
      !trace.partlyFollowed.has(undefined) &&
      !gaps.some(({ path }) => path.launch === launch);
    return [...new Set(own.map(({ pointer }) => pointer.buffer))].flatMap((buffer) =>
      bufferFindings(
        trace,
        patterns,
        launch,
        own.filter(({ pointer }) => pointer.buffer === buffer),
        seesAll,
      ),
    );
  });
  if (!inputs.some(({ assumed, value }) => assumed && /\d/.test(value))) return findings;
  return findings.map((finding) => ({
    ...finding,
    severity: 'info',
    message: `with the assumed inputs, ${finding.message}`,
  }));
}
