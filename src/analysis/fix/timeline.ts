import { laneOf } from '../../algebra/lanes.ts';
import type { Access, Instruction } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { lanesUsed } from '../access/wavefronts.ts';
import type { Source } from './source.ts';

export interface Event {
  /** The index of the access in its trace, and of the instruction in its access. */
  readonly id: number;
  readonly index: number;
  readonly access: Access;
  readonly instruction: Instruction;
}

/** The instructions of one shared buffer, in the order in which they ran. */
export interface Timeline {
  readonly events: readonly Event[];
  /** Every access is made of whole units of this many bits. */
  readonly unit: number;
}

export function reads({ op }: Access): boolean {
  return op === 'ld' || op === 'ldmatrix' || op === 'atomic';
}

export function writes({ op }: Access): boolean {
  return op !== 'ld' && op !== 'ldmatrix';
}

/** The trace does not tell a barrier of the whole block from a warp's. */
export function hasOnlyBlockBarriers({ texts }: Source): boolean {
  return ![...texts.values()].some((text) => /__syncwarp|sync_warp/.test(text));
}

export function forEachThread(access: Access, { mask }: Instruction, visit: (thread: number) => void): void {
  const used = lanesUsed(access);
  for (let thread = 0; thread < mask.on.length; thread++) if (mask.on[thread] && thread % 32 < used) visit(thread);
}

export function forEachUnit(
  { access, instruction }: Pick<Event, 'access' | 'instruction'>,
  unit: number,
  visit: (index: number) => void,
): void {
  forEachThread(access, instruction, (thread) => {
    const at = laneOf(instruction.at, thread);
    for (let bit = 0; bit < 8 * access.bytes; bit += unit) visit(Math.floor((at + bit) / unit));
  });
}

export function timelines(accesses: readonly Access[]): Map<Buffer, Timeline> {
  const found = new Map<Buffer, { events: Event[]; unit: number }>();
  for (const [id, access] of accesses.entries()) {
    const { buffer } = access.pointer;
    if (buffer.space !== 'shared') continue;
    const timeline = found.get(buffer) ?? { events: [], unit: 128 };
    found.set(buffer, timeline);
    timeline.unit = Math.min(timeline.unit, (8 * access.bytes) & (-8 * access.bytes));
    for (const [index, instruction] of access.instructions.entries())
      timeline.events.push({ id, index, access, instruction });
  }
  for (const { events } of found.values()) events.sort((a, b) => a.instruction.time - b.instruction.time);
  return found;
}
