import { count } from '../../algebra/format.ts';
import { LOOP_PASSES } from '../../machine/instructions/atomic.ts';
import { LIMITS } from '../../machine/limits.ts';
import type { Span } from '../../machine/span.ts';
import { type Access, type CallPath, type Trace, isAfterSkip } from '../../machine/trace.ts';
import { shortcutsAround } from './excess.ts';
import type { Merged } from './merging.ts';
import type { Verdict } from './verdict.ts';
import { warpAddresses, warpCost } from './wavefronts.ts';

export const HARDWARE = 'The rule was measured on an NVIDIA H100.';

/** The ideal of the worst instruction if neither its global rows nor lanes on one word had a say. */
export function plainIdeal({ bytes, instructions }: Access, { instruction, warp }: Verdict): number {
  return warpCost({ op: 'st', bytes }, warpAddresses(instructions[instruction], warp)).ideal;
}

/** Says what raises the ideal of a cp.async, if anything does. */
export function sourceExcess(access: Access, verdict: Verdict): string | undefined {
  const plain = access.op === 'cp.async' ? plainIdeal(access, verdict) : verdict.ideal;
  if (verdict.ideal <= plain) return undefined;
  return `Its rows in global memory cost ${verdict.ideal} wavefronts under any shared layout. Whole, aligned rows of 128 bytes would cost ${plain}, which is the profiler's ideal.`;
}

function atomicNotes(access: Access, verdict: Verdict): string[] {
  const { passes = 1 } = access;
  const turns = verdict.ideal / (passes * plainIdeal(access, verdict));
  return [
    ...(turns > 1
      ? [
          'Lanes that update one word take turns under any layout, so the ideal counts them. The compiler may first combine them.',
        ]
      : []),
    ...(passes === LOOP_PASSES
      ? ['This atomic is a loop of a load and a compare-and-swap. With conflicts it takes more than this count.']
      : []),
  ];
}

/** What the count of a cp.async or an atomic rests on. */
export function caveatsOf(access: Access, verdict: Verdict | undefined): string[] {
  if (access.pointer.buffer.space !== 'shared' || !verdict) return [];
  if (access.op === 'atomic') return atomicNotes(access, verdict);
  if (access.op === 'cp.async' && access.instructions[verdict.instruction].sources === undefined)
    return ['The global addresses are not known, so this counts the shared banks alone.'];
  const excess = sourceExcess(access, verdict);
  return excess === undefined ? [] : [excess];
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
export function originNotes({ instructions, path, needsOtherArguments }: Access, { instruction }: Verdict): string[] {
  if (needsOtherArguments) return ['With the guessed arguments, this is not reached.'];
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
