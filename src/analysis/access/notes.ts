import { count } from '../../algebra/format.ts';
import { LIMITS } from '../../machine/limits.ts';
import type { Span } from '../../machine/span.ts';
import { type Access, type CallPath, type Trace, isAfterSkip } from '../../machine/trace.ts';
import { shortcutsAround } from './excess.ts';
import type { Merged } from './merging.ts';
import type { Verdict } from './verdict.ts';
import { warpAddresses } from './wavefronts.ts';

export const HARDWARE = 'The rule was measured on an NVIDIA H100.';

const LINE_BYTES = 128;

/** Whether one warp's cp.async reads its source in runs of whole cache lines, as the measured ones did. */
function readsWholeLines({ path, span, op, bytes }: Access, { instruction, warp }: Verdict): boolean | undefined {
  const source = path.accesses.get(span)?.find((other) => other.op === op && other.pointer.buffer.space === 'global');
  const read = source?.instructions.at(instruction);
  if (!read) return undefined;
  const perLine = LINE_BYTES / bytes;
  return warpAddresses(read, warp).every((byte, lane, all) => {
    const step = byte - all[lane - 1];
    return lane % perLine === 0 || Number.isNaN(step) || step === bytes;
  });
}

/** What the measurements do not cover. */
export function caveatsOf(access: Access, verdict: Verdict | undefined): string[] {
  if (access.pointer.buffer.space !== 'shared') return [];
  if (access.op === 'atomic')
    return ['Atomics were not measured. This is the count of a store; lanes that update one word may take longer.'];
  if (access.op !== 'cp.async') return [];
  const isScattered = verdict && readsWholeLines(access, verdict) === false;
  return [
    ...(access.bypassesCache ? ['cp.async.cg was not measured. This is the count of cp.async.ca.'] : []),
    isScattered
      ? `The count assumes a contiguous source. This one is read in runs of under ${LINE_BYTES} bytes, which can cost more.`
      : 'The count assumes a contiguous source.',
  ];
}

export function costText({ wavefronts, ideal }: Pick<Verdict, 'wavefronts' | 'ideal'>, { pointer }: Access): string {
  return `${count(wavefronts, pointer.buffer.space === 'shared' ? 'wavefront' : 'sector')} against an ideal of ${ideal}`;
}

export function mergedNote(merged: Merged, access: Access, asWritten: Verdict): string {
  const vectors = `${merged.bytes}-byte ${access.op === 'ld' ? 'loads' : 'stores'}`;
  return access.pointer.buffer.space === 'shared'
    ? `The compiler merges a thread's neighbouring accesses into ${vectors}, which take ${costText(merged, access)}. One by one, each would take ${costText(asWritten, access)}.`
    : `The compiler may merge a thread's neighbouring accesses into ${vectors}, which take ${costText(merged, access)}.`;
}

/** Where the worst instruction comes from, if not from the first run. */
export function originNotes({ instructions, path }: Access, { instruction }: Verdict): string[] {
  const { rerun } = instructions[instruction];
  if (rerun === 'any') return ['No block that was run reaches this. It has no conflict, whichever threads take part.'];
  return rerun && rerun.join() !== path.launch?.block.join() ? [`This is the count of block (${rerun.join()}).`] : [];
}

/** The blocks and the loop rounds that were run. */
export function coverageOf(trace: Trace, span: Span, path: CallPath, access?: Access): string {
  const instructions = access?.instructions ?? [];
  const blocks = new Set(instructions.map(({ rerun = path.launch?.block }) => String(rerun)));
  if (blocks.has('any')) return 'every block and round';
  if (blocks.size === 0) blocks.add(String(path.launch?.block ?? ''));
  const parts = [[...blocks].map((block) => `block (${block})`).join(' and ')];
  for (const { span: loop, ran, total } of shortcutsAround(trace, { span, path })) {
    const last = instructions.some(({ round }) => isAfterSkip(round)) ? ' and the last' : '';
    const all = Number.isNaN(total) ? '' : ` of ${total}`;
    parts.push(`the first ${count(ran, 'round')}${last}${all} in the loop on line ${loop.line}`);
  }
  if (instructions.length >= LIMITS.instructions) parts.push(`the first ${LIMITS.instructions} instructions`);
  return parts.length === 1 && instructions.some(({ round }) => round) ? `${parts[0]}, every round` : parts.join(', ');
}
