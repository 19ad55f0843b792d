import { laneOf } from '../../algebra/lanes.ts';
import { DEFAULT_SHARED_BYTES, mostSharedBytes } from '../../atoms/capability.ts';
import type { Access, Instruction, Launch, Trace } from '../../machine/trace.ts';
import type { Buffer } from '../../tensor/buffer.ts';
import { Pointer, baseIterator } from '../../tensor/iterator.ts';
import { Tensor } from '../../tensor/tensor.ts';
import type { Program } from './subject.ts';
import { type Event, type Timeline, forEachThread, reads, timelines, writes } from './timeline.ts';

function isMisplaced({ bytes, pointer }: Access, { at, region }: Instruction, thread: number): boolean {
  const { start, bits } = region ?? { start: 0, bits: pointer.buffer.bits };
  const bit = laneOf(at, thread);
  return bit < start || bit + 8 * bytes > Math.min(start + bits, pointer.buffer.bits);
}

/** Why the new access is not the old one at other addresses of shared memory. */
function difference(old: Access, now: Access): string | undefined {
  if (old.op !== now.op || old.bytes !== now.bytes || old.pointer.buffer.space !== now.pointer.buffer.space)
    return `would become ${now.op} of ${now.bytes} bytes, from ${old.op} of ${old.bytes}`;
  if (old.instructions.length !== now.instructions.length) return 'would run another number of times';
  if (now.unknown !== undefined && old.unknown === undefined) return `could no longer be followed: ${now.unknown}`;
  let found: string | undefined;
  for (const [i, before] of old.instructions.entries()) {
    const after = now.instructions[i];
    if (before.mask.on.some((on, thread) => on !== after.mask.on[thread])) return 'would be made by other threads';
    forEachThread(old, before, (thread) => {
      const moved = laneOf(after.at, thread) - laneOf(before.at, thread);
      if (old.pointer.buffer.space !== 'shared') {
        if (moved !== 0) found = 'would reach other places of global memory, which the same code lays out';
      } else if (isMisplaced(now, after, thread) && !isMisplaced(old, before, thread)) {
        found = `would leave ${now.pointer.name}`;
      } else if (moved % ((8 * old.bytes) & (-8 * old.bytes)) !== 0) {
        found = 'would be misaligned';
      }
    });
    if (found) return found;
  }
  return undefined;
}

function forEachPair(event: Event, unit: number, now: Trace, visit: (before: number, after: number) => void): void {
  const { id, index, access, instruction } = event;
  const { at } = now.accesses[id].instructions[index];
  forEachThread(access, instruction, (thread) => {
    const [before, after] = [Math.floor(laneOf(instruction.at, thread) / unit), Math.floor(laneOf(at, thread) / unit)];
    for (let i = 0; i * unit < 8 * access.bytes; i++) visit(before + i, after + i);
  });
}

/** The first instruction at which the old and the new addresses stop corresponding one to one. */
function firstMismatch({ events, unit }: Timeline, now: Trace, betweenBarriers: boolean): Event | undefined {
  const [forward, backward] = [new Map<number, number>(), new Map<number, number>()];
  return events.find((event, i) => {
    if (betweenBarriers && event.instruction.interval !== events[i - 1]?.instruction.interval) {
      forward.clear();
      backward.clear();
    }
    let fails = false;
    forEachPair(event, unit, now, (before, after) => {
      const known = forward.get(before);
      if (known === after) return;
      fails ||= known !== undefined || backward.has(after);
      forward.set(before, after);
      backward.set(after, before);
    });
    return fails;
  });
}

/** Whether every load reads what a recorded store wrote, and the same store in both runs. */
function keepsWriters({ events, unit }: Timeline, now: Trace): boolean {
  const [oldWriters, newWriters] = [new Map<number, number>(), new Map<number, number>()];
  let stores = 0;
  return events.every((event) => {
    let holds = true;
    forEachPair(event, unit, now, (before, after) => {
      if (reads(event.access)) holds &&= oldWriters.has(before) && oldWriters.get(before) === newWriters.get(after);
      if (!writes(event.access)) return;
      oldWriters.set(before, ++stores);
      newWriters.set(after, stores);
    });
    return holds;
  });
}

/** The shared buffers of known size, by launch. */
function sharedBuffers(trace: Trace): Map<Launch | undefined, Set<Buffer>> {
  const found = new Map<Launch | undefined, Set<Buffer>>();
  const held = trace.bindings.map(({ path, samples: [{ value }] }) => ({
    path,
    pointer: value instanceof Tensor ? baseIterator(value.iterator) : value,
  }));
  for (const { path, pointer } of [...trace.accesses, ...held]) {
    if (pointer instanceof Pointer && pointer.buffer.space === 'shared' && Number.isFinite(pointer.buffer.bits))
      found.set(path.launch, (found.get(path.launch) ?? new Set()).add(pointer.buffer));
  }
  return found;
}

function bytesOf(buffers: Iterable<Buffer> = []): number {
  return [...buffers].reduce((sum, { bits }) => sum + bits / 8, 0);
}

/** For each launch, the bytes of shared memory before and after. */
function sharedBytes(old: Trace, now: Trace): (readonly [number, number])[] {
  const [before, after] = [sharedBuffers(old), sharedBuffers(now)];
  return old.launches.map((launch, i) => [bytesOf(before.get(launch)), bytesOf(after.get(now.launches[i]))]);
}

export function growthInBytes(old: Trace, now: Trace): number {
  return Math.max(0, ...sharedBytes(old, now).map(([before, after]) => after - before));
}

function whyTooLarge({ source, trace, python }: Program, now: Trace): string | undefined {
  // The DSL's shared memory is all dynamic, and its launch asks for as much as it needs.
  const asksForMore = python !== undefined || source.text.includes('cudaFuncAttributeMaxDynamicSharedMemorySize');
  for (const [before, after] of sharedBytes(trace, now)) {
    const mayExceed = before > DEFAULT_SHARED_BYTES || asksForMore;
    const limit = mayExceed ? (mostSharedBytes(source.arch) ?? DEFAULT_SHARED_BYTES) : DEFAULT_SHARED_BYTES;
    if (after > before && after > limit)
      return `the block would need ${after} bytes of shared memory, and may have ${limit}`;
  }
  const isStatic = (buffer: Buffer): boolean =>
    !python &&
    !source.all('variable').some(({ name, specifiers }) => name === buffer.name && specifiers.includes('extern'));
  const largest = (run: Trace): number =>
    Math.max(0, ...[...sharedBuffers(run).values()].map((buffers) => bytesOf([...buffers].filter(isStatic))));
  return largest(now) > Math.max(DEFAULT_SHARED_BYTES, largest(trace))
    ? `static shared memory would pass its limit of ${DEFAULT_SHARED_BYTES} bytes`
    : undefined;
}

function newProblem(old: Trace, now: Trace): string | undefined {
  for (const severity of ['error', 'warning'] as const) {
    const [before, after] = [old, now].map(({ diagnostics }) => diagnostics.filter((d) => d.severity === severity));
    if (after.length <= before.length) continue;
    const added = after.find(({ message }) => !before.some((d) => d.message === message)) ?? after[0];
    return `with it the code has a new ${severity}: ${added.message}`;
  }
  return undefined;
}

/** Why the run of an edited text does not show that it computes what the old one did; undefined if it does. */
export function whyNotEquivalent(program: Program, now: Trace): string | undefined {
  const { source, trace } = program;
  const problem = newProblem(trace, now);
  if (problem) return problem;
  const about = ({ span }: Access, what: string): string => `the access on ${source.placeOf(span)} ${what}`;
  const partners = new Map<Buffer, Buffer>();
  for (const [id, access] of trace.accesses.entries()) {
    const other: Access | undefined = now.accesses[id];
    const found = other ? difference(access, other) : 'would no longer be seen';
    if (found || !other) return about(access, found ?? '');
    const partner = partners.get(access.pointer.buffer) ?? other.pointer.buffer;
    if (partner !== other.pointer.buffer) return about(access, 'would go to another buffer');
    partners.set(access.pointer.buffer, partner);
  }
  if (now.accesses.length > trace.accesses.length || now.gaps.length > trace.gaps.length)
    return 'with it the code makes more accesses than before';
  // Memory may be used again for something else, under another layout. That is safe only across a barrier of the
  // whole block, and the trace does not tell those from a warp's.
  const mayReuse = !source.tokens.some(({ text }) => text === '__syncwarp' || text === 'sync_warp');
  for (const timeline of timelines(trace.accesses).values()) {
    const mismatch = firstMismatch(timeline, now, false);
    if (mismatch && !(mayReuse && keepsWriters(timeline, now) && !firstMismatch(timeline, now, true)))
      return about(mismatch.access, 'would no longer meet the same elements as the others');
  }
  return whyTooLarge(program, now);
}
