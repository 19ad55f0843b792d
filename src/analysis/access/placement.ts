import { laneOf } from '../../algebra/lanes.ts';
import { type Access, type Instruction, type Trace, roundLabel } from '../../machine/trace.ts';
import { WARP } from '../../tensor/hardware.ts';
import { accessText } from './cost-findings.ts';
import type { Finding } from './finding.ts';
import type { Patterns } from './pattern.ts';
import { bufferName, placeName } from './tile.ts';
import { lanesUsed } from './wavefronts.ts';

/** The first thread whose address counts and passes the test, or -1. */
export function threadWhere(access: Access, { at, mask }: Instruction, test: (bit: number) => boolean): number {
  const used = lanesUsed(access);
  for (let thread = mask.first; thread < mask.lanes; thread++)
    if (mask.on[thread] && thread % WARP < used && test(laneOf(at, thread))) return thread;
  return -1;
}

export function inRound({ round }: Instruction): string {
  return round ? ` (${roundLabel(round)})` : '';
}

function outOfBounds(patterns: Patterns, access: Access): string | undefined {
  const { buffer, type } = access.pointer;
  const width = access.mayStopShort || type.bits < 8 ? 1 : 8 * access.bytes;
  for (const instruction of access.instructions) {
    const { region, uncertain, tensor } = instruction;
    const isPart = region !== undefined && region.bits > 0 && region.start + region.bits <= buffer.bits;
    const { start, bits } = isPart ? region : { start: 0, bits: buffer.bits };
    // A pointer of unknown origin may point into the middle of its allocation.
    if (uncertain || instruction.shift || (bits === Infinity && buffer.space === 'global')) continue;
    const { pattern, base } = patterns.of(instruction);
    if (base + pattern.lowest >= start && base + pattern.highest + width <= start + bits) continue;
    const thread = threadWhere(access, instruction, (bit) => bit < start || bit + width > start + bits);
    if (thread < 0) continue;
    const [unit, noun] =
      tensor || access.matrices || type.bits !== 8 * access.bytes ? [8, 'byte'] : [type.bits, 'element'];
    const index = Math.floor((laneOf(instruction.at, thread) - start) / unit);
    const size = bits === Infinity ? '' : `, which has ${Math.floor(bits / unit)} ${noun}s`;
    const name = bufferName(isPart ? access.pointer : { buffer, name: buffer.name });
    return `out of bounds: in this ${accessText(access)}, thread ${thread} is at ${noun} ${index} of ${name}${size}${inRound(instruction)}`;
  }
  return undefined;
}

function misaligned(trace: Trace, patterns: Patterns, access: Access): string | undefined {
  const width = 8 * access.bytes;
  if (width === 8 || (width & (width - 1)) !== 0) return undefined;
  for (const instruction of access.instructions) {
    const { pattern, base } = patterns.of(instruction);
    if (instruction.uncertain || (instruction.shift ?? 0) % width || (pattern.alignment >= width && base % width === 0))
      continue;
    const thread = threadWhere(access, instruction, (bit) => bit % width !== 0);
    if (thread < 0) continue;
    const bit = laneOf(instruction.at, thread);
    const place = placeName(trace, access, instruction, bit);
    return `misaligned: in this ${accessText(access)}, thread ${thread} starts at ${place}, and its byte offset ${Math.floor(bit / 8)} is not a multiple of ${access.bytes}${inRound(instruction)}`;
  }
  return undefined;
}

/** The addresses that the hardware refuses, or that are outside their buffer. */
export function placementFindings(trace: Trace, patterns: Patterns, access: Access): Finding[] {
  return [outOfBounds(patterns, access), misaligned(trace, patterns, access)].flatMap((message) =>
    message === undefined ? [] : [{ severity: 'warning', place: access, message }],
  );
}
